"""The exports and backups that a purge should name."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from sqlalchemy import Connection, delete, insert, select

from vouch.store.backup.places import locate
from vouch.store.database import Store
from vouch.store.tables.withdrawals import outside_copies

BACKUP_LOCK = "backup"


@dataclass(frozen=True)
class OutsideCopy:
    kind: Literal["export", "backup"]
    place: str
    made_at: datetime


def record(db: Connection, copy: OutsideCopy) -> None:
    """Call for every export and backup, so that a purge can name it."""
    db.execute(insert(outside_copies), vars(copy))


def between(db: Connection, start: datetime, end: datetime | None) -> list[OutsideCopy]:
    query = select(*outside_copies.c["kind", "place", "made_at"]).where(outside_copies.c.made_at >= start)
    if end is not None:
        query = query.where(outside_copies.c.made_at <= end)
    return [OutsideCopy(*row) for row in db.execute(query.order_by(outside_copies.c.id))]


def newest_first(db: Connection, kind: str, after_id: int = 0) -> list[OutsideCopy]:
    query = select(*outside_copies.c["kind", "place", "made_at"]).filter_by(kind=kind)
    query = query.where(outside_copies.c.id > after_id)
    return [OutsideCopy(*row) for row in db.execute(query.order_by(outside_copies.c.id.desc()))]


def forget_place(db: Connection, place: str, *, keep_last: bool = False) -> None:
    """With `keep_last`, only the copies that the last one has overwritten."""
    ids = _ids_at(db, place)
    db.execute(delete(outside_copies).where(outside_copies.c.id.in_(ids[:-1] if keep_last else ids)))


def forget_last(db: Connection, place: str) -> None:
    db.execute(delete(outside_copies).where(outside_copies.c.id.in_(_ids_at(db, place)[-1:])))


def _ids_at(db: Connection, place: str) -> list[int]:
    return list(db.scalars(select(outside_copies.c.id).filter_by(place=place).order_by(outside_copies.c.id)))


def remove_half_written_backups(store: Store) -> None:
    """What killed backups left on this machine. Call it with `BACKUP_LOCK` held."""
    with store.read() as db:
        places = {copy.place for copy in newest_first(db, "backup")}
    for place in places:
        if "://" not in place:
            locate(place).remove_half_written()
