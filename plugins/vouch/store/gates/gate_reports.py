"""Queries of the gates' stored results."""

from dataclasses import dataclass, fields
from datetime import datetime

from sqlalchemy import Connection, func, select

from vouch.store.gates.batches import Check
from vouch.store.tables.vetting import gate_results


@dataclass(frozen=True)
class Report:
    """One suite's results over one batch."""

    gate: str
    suite: str
    run_id: str
    checked_at: datetime
    checks: tuple[Check, ...]

    @property
    def verdict(self) -> str:
        severities = {check.severity for check in self.checks if not check.success}
        return "failed" if "critical" in severities else "warned" if severities else "passed"


def last_id(db: Connection) -> int:
    return db.scalar(select(func.max(gate_results.c.id))) or 0


def reports(db: Connection, failed_at_most: int) -> list[Report]:
    """Each suite's latest batch, and the latest batches that broke an expectation. Newest first."""
    newest = func.max(gate_results.c.id)
    batch = gate_results.c["gate", "suite", "run_id", "checked_at"]
    latest = select(*batch, gate_results.c.id).where(gate_results.c.id.in_(select(newest).group_by(batch[1])))
    failed = select(*batch, newest).where(~gate_results.c.success).group_by(*batch).order_by(newest.desc())
    found = sorted([*db.execute(latest), *db.execute(failed.limit(failed_at_most))], key=lambda row: -row[4])
    return [_report(db, *key) for key in dict.fromkeys(tuple(row[:4]) for row in found)]


def _report(db: Connection, gate: str, suite: str, run_id: str, checked_at: datetime) -> Report:
    query = select(*(gate_results.c[each.name] for each in fields(Check))).order_by(gate_results.c.id)
    query = query.filter_by(suite=suite, run_id=run_id, checked_at=checked_at)
    return Report(gate, suite, run_id, checked_at, tuple(Check(*row) for row in db.execute(query)))
