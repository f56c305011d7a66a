"""The evidence that has come into service since what is served was last held against it."""

from typing import NamedTuple

from sqlalchemy import Connection, func, select

from vouch.store import marks
from vouch.store.tables.documents import versions
from vouch.store.tables.index import served, service_intervals
from vouch.store.vetting.evidence import in_service

_MARK = "evidence_seen"


class Arrivals(NamedTuple):
    """Claimants were in service before, and give no evidence: a newcomer was held against those that do."""

    witness_ids: frozenset[int]
    claimant_ids: list[int]
    last_interval_id: int | None = None


def since_last_seen(db: Connection) -> Arrivals:
    seen, last = marks.get(db, _MARK), db.scalar(select(func.max(service_intervals.c.id))) or 0
    if seen is None or int(seen) == last:
        return Arrivals(frozenset(), [], last if seen is None and last else None)
    earlier = select(service_intervals.c.version_id).where(service_intervals.c.id <= int(seen))
    witnesses = frozenset(db.scalars(in_service(versions.c.id).where(versions.c.id.not_in(earlier))))
    claimants = select(served.c.version_id).where(served.c.version_id.in_(earlier))
    claimants = claimants.where(served.c.version_id.not_in(in_service(versions.c.id).correlate(None)))
    return Arrivals(witnesses, list(db.scalars(claimants)) if witnesses else [], last)


def note_seen(db: Connection, arrivals: Arrivals) -> None:
    marks.put(db, _MARK, str(arrivals.last_interval_id))
