"""Factories for Vouch's DAGs. This package needs only Airflow, so it can be copied into any Airflow's DAG folder."""

from vouch_airflow.deployment import Options
from vouch_airflow.factories import (
    all_dags,
    health_dag,
    ingest_dag,
    monthly_review_dag,
    publish_dag,
    quality_dag,
    quarterly_review_dag,
    upkeep_dag,
)

__all__ = [
    "Options",
    "all_dags",
    "health_dag",
    "ingest_dag",
    "monthly_review_dag",
    "publish_dag",
    "quality_dag",
    "quarterly_review_dag",
    "upkeep_dag",
]
