"""Delete old records of routine work. Decisions, the audit chain and fetches that changed or failed are kept."""

from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, Connection, Table, delete, func, select

from vouch.store.tables.fetches import fetches
from vouch.store.tables.operations import alerts, deliveries, step_runs
from vouch.store.tables.quality import question_results
from vouch.store.tables.vetting import drift_warnings, gate_results

_BATCH_ROWS = 20_000


def forget_some(db: Connection, before: datetime) -> int:
    """One short transaction's worth. Returns the rows removed; call it until that is 0."""
    # Health and "why is this URL not served?" read the last row of each step and of each address.
    last_steps = select(func.max(step_runs.c.id)).group_by(step_runs.c.step)
    last_results = select(func.max(question_results.c.id)).group_by(*question_results.c["question_id", "outcome"])
    later = fetches.alias("later")
    repeated = select(later.c.id).where(later.c.document_id == fetches.c.document_id, later.c.id > fetches.c.id)
    routine = (fetches.c.outcome == "listed") | ((fetches.c.outcome == "unchanged") & repeated.exists())
    old: dict[Table, ColumnElement[Any]] = {
        fetches: (fetches.c.fetched_at < before) & routine,
        step_runs: (step_runs.c.started_at < before) & step_runs.c.id.not_in(last_steps),
        gate_results: gate_results.c.checked_at < before,
        question_results: (question_results.c.evaluated_at < before) & question_results.c.id.not_in(last_results),
        drift_warnings: drift_warnings.c.checked_at < before,
        alerts: alerts.c.raised_at < before,
    }
    removed = 0
    for table, condition in old.items():
        ids = select(table.c.id).where(condition).order_by(table.c.id).limit(_BATCH_ROWS).correlate(None)
        removed += db.execute(delete(table).where(table.c.id.in_(ids))).rowcount
    return removed + db.execute(delete(deliveries).where(deliveries.c.queued_at < before)).rowcount
