"""The record of steps that ran and of the alerts that they raised."""

from collections.abc import Mapping
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, insert, select

from vouch.store.tables.operations import alerts, step_runs

_RECENT_STEPS = 500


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


class Step(NamedTuple):
    name: str
    counts: dict[str, int]
    error: str | None


def steps_of(db: Connection, run_id: str) -> list[Step]:
    """Those of a recent run that have ended, in that order."""
    recent = (
        select(*step_runs.c["id", "run_id", "step", "counts", "error"])
        .order_by(step_runs.c.id.desc())
        .limit(_RECENT_STEPS)
    )
    return [Step(row.step, row.counts, row.error) for row in reversed(db.execute(recent).all()) if row.run_id == run_id]


def last_success(db: Connection, step: str) -> datetime | None:
    query = select(step_runs.c.started_at).where(step_runs.c.step == step, step_runs.c.error.is_(None))
    return db.scalar(query.order_by(step_runs.c.id.desc()).limit(1))


def raise_alert(db: Connection, at: datetime, code: str, subject: str, message: str) -> None:
    db.execute(insert(alerts), {"raised_at": at, "code": code, "subject": subject, "message": message})
