"""The upkeep DAG of the workspace at `VOUCH_HOME`. docs/airflow.md lists what the factory takes."""

from vouch_airflow import upkeep_dag

upkeep_dag()
