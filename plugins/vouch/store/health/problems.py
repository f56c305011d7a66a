"""Queries of current problems. Anything about a source is shown only to those who may see that source."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import ColumnElement, Connection, case, func, select, true

from vouch.records import Reason, Status, Tier, User
from vouch.store.access.serving import readable_by, source_readable_by
from vouch.store.tables.catalogue import sources
from vouch.store.tables.documents import documents, versions
from vouch.store.tables.fetches import source_fetches
from vouch.store.tables.operations import alerts, step_runs
from vouch.store.tables.vetting import gate_results
from vouch.store.tables.withdrawals import quarantines
from vouch.store.vetting import contested


@dataclass(frozen=True)
class FailedStep:
    step: str
    run_id: str
    started_at: datetime
    error: str


@dataclass(frozen=True)
class FailedCheck:
    gate: str
    checked_at: datetime
    description: str
    severity: str
    broken_count: int
    row_count: int


@dataclass(frozen=True)
class UnreadDocument:
    source: str
    url: str
    error: str


@dataclass(frozen=True)
class QueueGroup:
    """`since` is when the oldest of the held versions was fetched."""

    source: str
    reason: Reason
    count: int
    since: datetime


@dataclass(frozen=True)
class CountedFetch:
    fetched_at: datetime
    outcome: str
    cause: str | None


_ACTIVE = (documents.c.state == "active") & ~documents.c.blocked & (sources.c.tier != Tier.BLOCKED)
_LATEST = documents.join(sources).join(versions, versions.c.id == documents.c.latest_version_id)


def visible_source_ids(db: Connection, user: User) -> set[str]:
    """The sources that `user` may operate on, removed ones too."""
    return set(db.scalars(select(sources.c.id).where(_source_seen_by(user))))


def last_causes(db: Connection, user: User) -> dict[str, str | None]:
    """Each source that `user` may see, with the cause of what its last fetch could not read."""
    own = select(source_fetches.c.cause).where(source_fetches.c.source_id == sources.c.id)
    cause = own.order_by(source_fetches.c.id.desc()).limit(1).scalar_subquery()
    return dict(db.execute(select(sources.c.id, cause).where(_source_seen_by(user)).order_by(sources.c.id)).all())


def before_outage(db: Connection) -> dict[str, CountedFetch | None]:
    """The sources whose last fetch fell in an outage of our own, each with its last fetch that counts."""
    own = select(source_fetches.c.outage).where(source_fetches.c.source_id == sources.c.id)
    in_outage = own.order_by(source_fetches.c.id.desc()).limit(1).scalar_subquery()
    counted = select(*source_fetches.c["fetched_at", "outcome", "cause"]).where(~source_fetches.c.outage)
    found: dict[str, CountedFetch | None] = {}
    cut_off: list[str] = list(db.scalars(select(sources.c.id).where(in_outage)))
    for source_id in cut_off:
        query = counted.where(source_fetches.c.source_id == source_id).order_by(source_fetches.c.id.desc()).limit(1)
        row = db.execute(query).first()
        found[source_id] = None if row is None else CountedFetch(*row)
    return found


def queue(db: Connection, user: User) -> list[QueueGroup]:
    """The largest group first."""
    held_for = func.coalesce(versions.c.reason, Reason.OPERATOR.value)
    reason = case((versions.c.status == Status.HELD, held_for), else_=Reason.CONTRADICTED.value).label("waits_for")
    group, count = (sources.c.id, reason), func.count()
    query = select(*group, count, func.min(versions.c.fetched_at)).select_from(_LATEST).group_by(*group)
    waits = (versions.c.status == Status.HELD) | documents.c.id.in_(contested.documents_in_question(db))
    query = query.where(_ACTIVE, seen_by(user), waits).order_by(count.desc(), *group)
    return [QueueGroup(source, Reason(why), *rest) for source, why, *rest in db.execute(query)]


def last_scheduled_ingest(db: Connection) -> datetime | None:
    """When ingest last ran, by hand or not, if Airflow's schedule has ever started it."""
    ingests = select(step_runs.c.started_at).order_by(step_runs.c.id.desc()).limit(1)
    scheduled = db.scalar(ingests.where(step_runs.c.step == "index", step_runs.c.run_id.startswith("scheduled__")))
    # Not any step, since `vouch add` vets and indexes too.
    fetched = db.scalar(ingests.where(step_runs.c.step == "fetch"))
    return scheduled and max(scheduled, fetched or scheduled)


def count_set_aside(db: Connection, user: User) -> int:
    query = select(func.count()).select_from(_LATEST).where(versions.c.set_aside_by.is_not(None))
    return db.execute(query.where(_ACTIVE, seen_by(user))).scalar_one()


def injected_sources(db: Connection, user: User, since: datetime) -> dict[str, int]:
    """By source, the documents that raised an alert and that are still stopped for it."""
    alerted = select(alerts.c.subject).where(alerts.c.code == Reason.INJECTION, alerts.c.raised_at > since)
    query = select(sources.c.id, func.count()).select_from(_LATEST).group_by(sources.c.id).order_by(sources.c.id)
    stopped = documents.c.id.in_(alerted) & (versions.c.reason == Reason.INJECTION)
    return {row[0]: row[1] for row in db.execute(query.where(_ACTIVE, seen_by(user), stopped))}


def unread_documents(db: Connection, user: User) -> list[UnreadDocument]:
    """Those whose last fetch failed though their source works."""
    query = select(sources.c.id, documents.c.url, documents.c.last_error).select_from(documents.join(sources))
    query = query.where(_ACTIVE, seen_by(user), sources.c.enabled, sources.c.last_error.is_(None))
    query = query.where(documents.c.last_error.is_not(None)).order_by(sources.c.id, documents.c.url)
    return [UnreadDocument(row.id, row.url, row.last_error) for row in db.execute(query)]


def failed_steps(db: Connection) -> list[FailedStep]:
    """Each step's failure in the last run that had the step. Its later success clears it."""
    last = select(func.max(step_runs.c.id)).group_by(step_runs.c.step)
    latest = select(step_runs.c.step, step_runs.c.run_id).where(step_runs.c.id.in_(last)).subquery()
    query = select(*step_runs.c["step", "run_id", "started_at", "error"]).order_by(step_runs.c.id)
    query = query.join(latest, (latest.c.step == step_runs.c.step) & (latest.c.run_id == step_runs.c.run_id))
    # A retry repeats its step within the run. Only fetching is split into parts, which do not clear each other.
    stands = step_runs.c.id.in_(last) | (step_runs.c.step == "fetch")
    return [FailedStep(**row) for row in db.execute(query.where(step_runs.c.error.is_not(None), stands)).mappings()]


def failed_checks(db: Connection, since: datetime) -> list[FailedCheck]:
    """Newest first."""
    query = select(*gate_results.c[tuple(FailedCheck.__annotations__)]).order_by(gate_results.c.id.desc())
    query = query.where(~gate_results.c.success, gate_results.c.gate != "drift", gate_results.c.checked_at > since)
    return [FailedCheck(**row) for row in db.execute(query).mappings()]


def _source_seen_by(user: User) -> ColumnElement[bool]:
    return true() if user.local else source_readable_by(user)


def seen_by(user: User) -> ColumnElement[bool]:
    return true() if user.local else readable_by(user)


def count_unvetted(db: Connection, user: User) -> int:
    """Documents whose latest version has been fetched, and waits for the stages."""
    query = select(func.count()).select_from(_LATEST).where(versions.c.status == Status.UNDECIDED)
    return db.execute(query.where(_ACTIVE, seen_by(user), versions.c.set_aside_by.is_(None))).scalar_one()


def quarantined(db: Connection, user: User) -> dict[str, bool]:
    """The sources in quarantine, and whether each has been enabled since."""
    query = select(sources.c.id, sources.c.enabled).join(quarantines, quarantines.c.source_id == sources.c.id)
    return dict(db.execute(query.where(_source_seen_by(user)).order_by(sources.c.id)).all())
