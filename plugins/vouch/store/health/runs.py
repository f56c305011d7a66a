"""The record of steps that ran and of the alerts that they raised."""

from collections.abc import Mapping
from datetime import datetime

from sqlalchemy import Connection, insert, select

from vouch.store.tables.operations import alerts, step_runs


def record_step(
    db: Connection,
    run_id: str,
    step: str,
    at: datetime,
    duration_s: float,
    counts: Mapping[str, int],
    error: str | None,
) -> None:
    row = {"run_id": run_id, "step": step, "started_at": at, "duration_s": duration_s}
    db.execute(insert(step_runs), row | {"counts": dict(counts), "error": error})


def last_success(db: Connection, step: str) -> datetime | None:
    query = select(step_runs.c.started_at).where(step_runs.c.step == step, step_runs.c.error.is_(None))
    return db.scalar(query.order_by(step_runs.c.id.desc()).limit(1))


def raise_alert(db: Connection, at: datetime, code: str, subject: str, message: str) -> None:
    db.execute(insert(alerts), {"raised_at": at, "code": code, "subject": subject, "message": message})
