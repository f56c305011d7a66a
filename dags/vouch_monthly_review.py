"""The monthly review DAG of the workspace at `VOUCH_HOME`. docs/airflow.md lists what the factory takes."""

from vouch_airflow import monthly_review_dag

monthly_review_dag()
