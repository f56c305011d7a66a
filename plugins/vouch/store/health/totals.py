"""Counts over the whole store, which name no source or document."""

from sqlalchemy import Connection, Table, func, select

from vouch.store.tables.documents import documents, versions
from vouch.store.tables.fetches import source_fetches
from vouch.store.tables.index import passages, served
from vouch.store.tables.vetting import decisions


def of_service(db: Connection) -> dict[str, int]:
    return {"documents": _rows(db, served), "passages": _rows(db, passages)}


def of_records(db: Connection) -> dict[str, int]:
    return {table.name: _rows(db, table) for table in (source_fetches, documents, versions, decisions)}


def _rows(db: Connection, table: Table) -> int:
    return db.scalar(select(func.count()).select_from(table)) or 0
