"""Backups that a purge should name, and those that are no longer there."""

from sqlalchemy import Connection, delete, select

from vouch.store.tables.withdrawals import outside_copies
from vouch.store.withdrawals import OutsideCopy


def newest_first(db: Connection, kind: str) -> list[OutsideCopy]:
    query = select(*outside_copies.c["kind", "place", "made_at"]).filter_by(kind=kind)
    return [OutsideCopy(*row) for row in db.execute(query.order_by(outside_copies.c.id.desc()))]


def forget_place(db: Connection, place: str, *, keep_last: bool = False) -> None:
    """With `keep_last`, only the copies that the last one has overwritten."""
    ids = _ids_at(db, place)
    db.execute(delete(outside_copies).where(outside_copies.c.id.in_(ids[:-1] if keep_last else ids)))


def forget_last(db: Connection, place: str) -> None:
    db.execute(delete(outside_copies).where(outside_copies.c.id.in_(_ids_at(db, place)[-1:])))


def _ids_at(db: Connection, place: str) -> list[int]:
    return list(db.scalars(select(outside_copies.c.id).filter_by(place=place).order_by(outside_copies.c.id)))
