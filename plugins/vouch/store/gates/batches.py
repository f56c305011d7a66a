"""The batches that gates judge, and what they found. Rows hold lengths, hashes and scores, never text."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, Connection, ScalarSelect, Text, case, cast, func, insert, literal, select, update

from vouch.records import Effect, Stage
from vouch.store import marks
from vouch.store.database import chunks
from vouch.store.tables import operations
from vouch.store.tables.claims import claims
from vouch.store.tables.documents import documents, versions
from vouch.store.tables.vetting import decisions, findings, gate_results, stage_results
from vouch.store.vetting.assessments import ERROR


@dataclass(frozen=True)
class Check:
    """One expectation's result over one batch. `result` is what Data Docs draw, where that was kept."""

    suite: str
    expectation: str
    column_name: str | None
    description: str
    severity: str
    success: bool
    row_count: int
    broken_count: int
    result: dict[str, Any] | None = field(default=None, compare=False)


def batch(db: Connection, stage: Stage) -> list[dict[str, Any]]:
    """A row for each version that has been through `stage` and not yet through its gate."""
    query = (
        select(
            stage_results.c.version_id,
            documents.c.source_id,
            *versions.c["document_id", "tier", "content_hash", "scan_hash", "length_chars", "fetched_at"],
            func.length(versions.c.url).label("url_chars"),
            *stage_results.c["outcome", "rules", "duration_s", "scores"],
            *_columns_of(stage),
        )
        .select_from(stage_results)
        .join(versions, versions.c.id == stage_results.c.version_id)
        .join(documents, documents.c.id == versions.c.document_id)
        .where(stage_results.c.stage == stage, ~stage_results.c.gated, stage_results.c.outcome != ERROR)
        .where(versions.c.set_aside_by.is_(None))
        .order_by(stage_results.c.version_id)
    )
    rows = [dict(row) for row in db.execute(query).mappings()]
    return [row.pop("scores") | row for row in rows]


def let_through(db: Connection, stage: Stage, version_ids: Sequence[int]) -> None:
    for ids in chunks(version_ids):
        these = (stage_results.c.stage == stage) & stage_results.c.version_id.in_(ids)
        db.execute(update(stage_results).where(these).values(gated=True))


def set_aside(db: Connection, stage: Stage, version_ids: Sequence[int]) -> None:
    for ids in chunks(version_ids):
        db.execute(update(versions).where(versions.c.id.in_(ids)).values(set_aside_by=stage))


def set_aside_ids(db: Connection) -> list[int]:
    return list(db.scalars(select(versions.c.id).where(versions.c.set_aside_by.is_not(None))))


def record(db: Connection, run_id: str, gate: str, at: datetime, checks: Sequence[Check]) -> None:
    if checks:
        db.execute(insert(gate_results), [vars(c) | {"run_id": run_id, "gate": gate, "checked_at": at} for c in checks])


def _columns_of(stage: Stage) -> list[Any]:
    if stage is Stage.REVIEW:
        earlier = stage_results.alias("earlier")
        # As a condition, `gated` would draw SQLite to its index, and so through every row for each version.
        passed = select(func.count(case((earlier.c.gated, 1)))).where(earlier.c.version_id == versions.c.id)
        return [
            passed.scalar_subquery().label("gates_passed"),
            *(_last_decision(name).label(f"decision_{name}") for name in ("outcome", "reason", "tier")),
            _last_decision("decided_by").label("decided_by"),
            func.length(_last_decision("who")).label("decider_chars"),
            _binds_text().label("decision_binds_text"),
        ]
    found = select(func.count()).where(findings.c.version_id == versions.c.id, findings.c.stage == stage)
    outside = (findings.c.start < 0) | (findings.c.start > findings.c.end) | (findings.c.end > versions.c.length_chars)
    columns = [
        found.scalar_subquery().label("findings"),
        found.where(findings.c.effect.in_([Effect.HOLD, Effect.REJECT])).scalar_subquery().label("alarms"),
        found.where(outside).scalar_subquery().label("spans_outside_text"),
    ]
    if stage is Stage.FACT_CHECK:
        for name, pick in (("lowest_confidence", func.min), ("highest_confidence", func.max)):
            picked = select(pick(claims.c.confidence)).where(claims.c.version_id == versions.c.id)
            columns.append(picked.scalar_subquery().label(name))
    return columns


def _binds_text() -> ColumnElement[bool]:
    """Decisions are append-only, so one that was made before a secret was masked keeps the earlier hash."""
    decided = _last_decision("content_hash").correlate(versions)
    name = literal(marks.MASKED) + cast(versions.c.id, Text) + ":" + decided
    return (decided == versions.c.content_hash) | name.in_(select(operations.marks.c.name))


def _last_decision(name: str) -> ScalarSelect[Any]:
    own = select(decisions.c[name]).where(decisions.c.version_id == versions.c.id)
    return own.order_by(decisions.c.id.desc()).limit(1).scalar_subquery()
