"""The quality DAG of the workspace at `VOUCH_HOME`. docs/airflow.md lists what the factory takes."""

from vouch_airflow import quality_dag

quality_dag()
