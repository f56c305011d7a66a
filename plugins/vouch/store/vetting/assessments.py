"""Each stage's result for each version, and which versions wait for which stage."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, bindparam, delete, exists, insert, or_, select, update

from vouch.records import Assessment, Bias, Effect, Finding, Stage, StageResult, Status, Tier, Version
from vouch.store.database import chunks, upsert
from vouch.store.documents.versions import DECIDING_ORDER, as_version, content_of, select_versions
from vouch.store.search import passages
from vouch.store.tables.catalogue import sources
from vouch.store.tables.documents import documents, versions
from vouch.store.tables.index import served
from vouch.store.tables.vetting import findings, stage_results
from vouch.store.vetting import claims

STAGES = list(Stage)
ERROR = "error"
# Each stage makes these for each version, and building a statement takes longer than running it.
_FINDINGS = select(findings).where(findings.c.version_id == bindparam("id")).order_by(findings.c.id)
_CLEARING = delete(findings).where(findings.c.version_id == bindparam("id"), findings.c.stage == bindparam("stage"))
_BIAS = select(stage_results.c.scores).where(
    stage_results.c.version_id == bindparam("id"), stage_results.c.stage == Stage.BIAS, stage_results.c.outcome != ERROR
)
_RESULT = select(stage_results.c.version_id).where(
    stage_results.c.version_id == bindparam("id"),
    stage_results.c.stage == bindparam("stage"),
    stage_results.c.outcome != ERROR,
)
_TWIN = (
    select(stage_results.c.version_id, stage_results.c.scores)
    .join(versions)
    .where(versions.c.content_hash == bindparam("content"), versions.c.scan_hash == bindparam("scan"))
    .where(stage_results.c.stage == bindparam("stage"), stage_results.c.rules == bindparam("rules"))
    .where(stage_results.c.outcome != ERROR, versions.c.set_aside_by.is_(None))
    .limit(1)
)


@dataclass(frozen=True)
class StageRun:
    """How one stage's result came about."""

    stage: Stage
    rules: str
    duration_s: float
    at: datetime
    run_id: str | None = None
    gated: bool = False


@dataclass(frozen=True)
class StageRecord:
    stage: Stage
    outcome: str
    rules: str
    finished_at: datetime
    scores: dict[str, Any]


def waiting_for(db: Connection, stage: Stage) -> list[Version]:
    """Versions that the previous gate let through and that have no result here, in the order of deciding."""
    query = _in_play().where(~_has(stage, stage_results.c.outcome != ERROR))
    if position := STAGES.index(stage):
        query = query.where(_has(STAGES[position - 1], stage_results.c.gated))
    return [as_version(row) for row in db.execute(query)]


def yet_to_pass(db: Connection, stage: Stage) -> list[int]:
    """The ids of the versions that wait for this stage or an earlier one, in the order of deciding."""
    query = _in_play().where(~_has(stage, stage_results.c.outcome != ERROR))
    return list(db.scalars(query.with_only_columns(versions.c.id)))


def has_result(db: Connection, version_id: int, stage: Stage) -> bool:
    return db.scalar(_RESULT, {"id": version_id, "stage": stage}) is not None


def has_cleared(db: Connection, version_id: int, stage: Stage) -> bool:
    """Whether the gate after `stage` let the version through, and no later one set it aside."""
    query = select(versions.c.id).where(versions.c.id == version_id, versions.c.set_aside_by.is_(None))
    return db.scalar(query.where(_has(stage, stage_results.c.gated))) is not None


def checked_but_undecided(db: Connection) -> list[Version]:
    query = _in_play().where(versions.c.status == Status.UNDECIDED)
    return [
        as_version(row) for row in db.execute(query.where(_has(Stage.FACT_CHECK, stage_results.c.outcome != ERROR)))
    ]


def judged_by_other_rules(db: Connection, rules: Mapping[Stage, str] | None) -> list[Version]:
    """The decided versions, latest or in service, that any of these rules has not seen; without `rules`, all."""
    in_service = exists().where(served.c.version_id == versions.c.id)
    query = _in_play().where(versions.c.status != Status.UNDECIDED)
    query = query.where((versions.c.id == documents.c.latest_version_id) | in_service)
    if rules is not None:
        query = query.where(or_(*(_has(stage, stage_results.c.rules != name) for stage, name in rules.items())))
    return [as_version(row) for row in db.execute(query)]


def save(db: Connection, version_id: int, result: StageResult, run: StageRun, outcome: str | None = None) -> None:
    db.execute(_CLEARING, {"id": version_id, "stage": run.stage})
    if result.findings:
        db.execute(insert(findings), [vars(finding) | {"version_id": version_id} for finding in result.findings])
    if run.stage is Stage.SANITISE:
        passages.expire(db, [version_id])  # If it is in service, its masks may have changed.
    if run.stage is Stage.FACT_CHECK:
        claims.replace(db, version_id, result.claims)
    flagged = any(finding.effect is not Effect.NOTE for finding in result.findings)
    _put(db, version_id, run, outcome or ("flagged" if flagged else "passed"), dict(result.scores))


def save_error(db: Connection, version_id: int, run: StageRun, error: str) -> None:
    """Earlier findings stay, since a version in service still needs its masks."""
    _put(db, version_id, run, ERROR, {"error": error})


def reopen(db: Connection, version_ids: Sequence[int], first: Stage) -> None:
    """Send versions through `first` and the later stages again. Their status holds until they are decided anew."""
    again = stage_results.c.stage.in_(STAGES[STAGES.index(first) :])
    for ids in chunks(version_ids):
        db.execute(delete(stage_results).where(stage_results.c.version_id.in_(ids), again))
        db.execute(update(versions).where(versions.c.id.in_(ids)).values(set_aside_by=None))


def cached(db: Connection, version: Version, stage: Stage, rules: str) -> StageResult | None:
    """The stage's result for another version in which everything scanned was the same."""
    same = {"content": version.content_hash, "scan": version.scan_hash, "stage": stage, "rules": rules}
    twin = db.execute(_TWIN, same).first()
    if twin is None:
        return None
    return StageResult(tuple(f for f in _findings(db, twin.version_id) if f.stage is stage), twin.scores)


def load(db: Connection, version_id: int, text: str) -> Assessment:
    return Assessment(_findings(db, version_id), bias_of(db, version_id), claims.load(db, version_id, text))


def load_without_claims(db: Connection, version_id: int) -> Assessment:
    """All that a decision needs: claims reach it as findings."""
    return Assessment(_findings(db, version_id), bias_of(db, version_id))


def bias_of(db: Connection, version_id: int) -> Bias:
    return Bias(**db.scalar(_BIAS, {"id": version_id}) or {})


def stages_of(db: Connection, version_id: int) -> list[StageRecord]:
    rows = db.execute(select(stage_results).where(stage_results.c.version_id == version_id))
    records = [StageRecord(Stage(row.stage), row.outcome, row.rules, row.finished_at, row.scores) for row in rows]
    return sorted(records, key=lambda record: STAGES.index(record.stage))


def _findings(db: Connection, version_id: int) -> tuple[Finding, ...]:
    rows = db.execute(_FINDINGS, {"id": version_id})
    return tuple(Finding(Stage(r.stage), r.code, r.start, r.end, r.message, Effect(r.effect)) for r in rows)


def _put(db: Connection, version_id: int, run: StageRun, outcome: str, scores: dict[str, Any]) -> None:
    row = {"version_id": version_id, "stage": run.stage, "outcome": outcome, "rules": run.rules, "scores": scores}
    row |= {"duration_s": run.duration_s, "finished_at": run.at, "gated": run.gated, "run_id": run.run_id}
    upsert(db, stage_results, [row])


def _in_play() -> Select[Any]:
    return (
        select_versions()
        .join(sources, sources.c.id == documents.c.source_id)
        .where(documents.c.state == "active", ~documents.c.blocked, sources.c.tier != Tier.BLOCKED)
        .where(versions.c.set_aside_by.is_(None), versions.c.status != Status.WITHDRAWN)
        .order_by(*DECIDING_ORDER)
    )


def _has(stage: Stage, condition: ColumnElement[bool]) -> ColumnElement[bool]:
    return exists().where(stage_results.c.version_id == versions.c.id, stage_results.c.stage == stage, condition)


def copy(db: Connection, from_id: int, to_id: int) -> None:
    """Give a version the results of another that has the same text."""
    for table in (stage_results, findings):
        rows = db.execute(select(table).where(table.c.version_id == from_id)).mappings()
        if copied := [{name: row[name] for name in row if name != "id"} | {"version_id": to_id} for row in rows]:
            db.execute(insert(table), copied)
    claims.replace(db, to_id, claims.load(db, from_id, content_of(db, from_id).text))
