"""The quarterly review DAG of the workspace at `VOUCH_HOME`. docs/airflow.md lists what the factory takes."""

from vouch_airflow import quarterly_review_dag

quarterly_review_dag()
