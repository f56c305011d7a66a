"""The fetch history that the drift check compares, and its warnings."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection, delete, insert, select

from vouch.records import Status
from vouch.store.tables.documents import documents, versions
from vouch.store.tables.fetches import source_fetches
from vouch.store.tables.vetting import drift_warnings

_EARLIER_FETCHES, _EARLIER_VERSIONS = 30, 200


@dataclass(frozen=True)
class FetchVolume:
    """One fetch that worked. `volume` counts the documents that were new, changed or gone."""

    fetched_at: datetime
    volume: int
    backlog: int


@dataclass(frozen=True)
class Arrived:
    length_chars: int
    rejected: bool


@dataclass(frozen=True)
class History:
    """`fetches` are oldest first, and end with the one that brought `latest`."""

    source_id: str
    fetches: Sequence[FetchVolume]
    latest: Sequence[Arrived]
    earlier: Sequence[Arrived]


@dataclass(frozen=True)
class Drift:
    source_id: str
    checked_at: datetime
    measure: str
    summary: str


def histories(db: Connection, run_id: str, least_volume: int) -> list[History]:
    """Of the sources that brought at least so much in this run."""
    volume = source_fetches.c.new + source_fetches.c.changed + source_fetches.c.gone
    worked = source_fetches.c.outcome != "failed"
    busy = select(source_fetches.c.source_id, source_fetches.c.id).order_by(source_fetches.c.id)
    busy = busy.where(source_fetches.c.run_id == run_id, worked, volume >= least_volume)
    found = []
    for source_id, fetch_id in {row.source_id: row.id for row in db.execute(busy)}.items():
        fetches = select(source_fetches.c.fetched_at, volume, source_fetches.c.backlog)
        fetches = fetches.where(source_fetches.c.source_id == source_id, source_fetches.c.id <= fetch_id, worked)
        newest = db.execute(fetches.order_by(source_fetches.c.id.desc()).limit(_EARLIER_FETCHES)).all()
        arrived = select(versions.c.length_chars, versions.c.status == Status.REJECTED).join(documents)
        arrived = arrived.where(documents.c.source_id == source_id, versions.c.edited_by.is_(None))
        earlier = arrived.where(versions.c.run_id != run_id).order_by(versions.c.id.desc()).limit(_EARLIER_VERSIONS)
        history = History(
            source_id,
            [FetchVolume(*row) for row in reversed(newest)],
            [Arrived(*row) for row in db.execute(arrived.where(versions.c.run_id == run_id))],
            [Arrived(*row) for row in db.execute(earlier)],
        )
        found.append(history)
    return found


def record(db: Connection, run_id: str, warnings: Sequence[Drift]) -> None:
    """In place of what an earlier try of the run found."""
    db.execute(delete(drift_warnings).where(drift_warnings.c.run_id == run_id))
    if warnings:
        db.execute(insert(drift_warnings), [vars(warning) | {"run_id": run_id} for warning in warnings])


def since(db: Connection, time: datetime) -> list[Drift]:
    """Newest first."""
    query = select(*drift_warnings.c[tuple(Drift.__annotations__)]).where(drift_warnings.c.checked_at > time)
    return [Drift(*row) for row in db.execute(query.order_by(drift_warnings.c.id.desc()))]
