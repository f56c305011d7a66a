"""A store's rows as JSON values, out of one database and into another of any kind.

Tables are read from the database and not from `store.tables`, which describes only the latest revision.
"""

import base64
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import (
    JSON,
    Column,
    Connection,
    DateTime,
    LargeBinary,
    MetaData,
    Table,
    delete,
    exc,
    insert,
    inspect,
    select,
    text,
    update,
)

from vouch.errors import StoreError
from vouch.store.backend import is_embedded
from vouch.store.postgres import indexes
from vouch.store.tables import whole_schema
from vouch.store.tables.documents import texts, versions

Row = list[Any]
# Rows of `texts` can be megabytes long, and each fetch is a round trip to a server.
_FETCHED_TEXTS, _FETCHED_ROWS = 20, 1_000


@dataclass(frozen=True)
class Shape:
    """`last_id` is the highest id ever given out, which may belong to a deleted row."""

    name: str
    columns: Sequence[str]
    last_id: int | None = None


def shapes(db: Connection) -> list[Shape]:
    """Every table, each after those that it refers to."""
    return [Shape(table.name, table.c.keys(), _last_id(db, table)) for table in whole_schema().sorted_tables]


def dump(db: Connection, tables: Sequence[Shape]) -> Iterator[tuple[str, Row]]:
    stored = _reflect(db, tables)
    for shape in tables:
        table = stored[shape.name]
        columns = [table.c[name] for name in shape.columns]
        encoders = [_codec(column)[0] for column in columns]
        at_once = _FETCHED_TEXTS if shape.name == texts.name else _FETCHED_ROWS
        keys = (table.c[key.name] for key in whole_schema().tables[shape.name].primary_key)
        query = select(*columns).order_by(*keys).execution_options(yield_per=at_once)
        with db.execute(query) as rows:
            for row in rows:
                yield shape.name, _converted(encoders, row)


def raw_hashes(db: Connection) -> list[str]:
    query = select(versions.c.raw_hash).where(versions.c.raw_hash.is_not(None)).distinct()
    return list(db.scalars(query.order_by(versions.c.raw_hash)))


def is_empty(db: Connection) -> bool:
    return not inspect(db).get_table_names()


def load(db: Connection, tables: Sequence[Shape], batches: Iterable[tuple[str, list[Row]]]) -> None:
    """Fill a new store. Once it is at the latest revision, call `index`."""
    try:
        _load(db, tables, batches)
    except (exc.StatementError, exc.InvalidRequestError, LookupError, TypeError, ValueError) as error:
        if isinstance(error, exc.OperationalError):
            raise
        # The database's own message may quote a row.
        raise StoreError(f"The backup's rows do not fit its format ({type(error).__name__}). Use another.") from None


def index(db: Connection) -> None:
    """SQLite's keyword index has followed the passages already, as it does on any insert."""
    if not is_embedded(db):
        indexes.add_all(db)


def _load(db: Connection, tables: Sequence[Shape], batches: Iterable[tuple[str, list[Row]]]) -> None:
    stored, columns = _reflect(db, tables), {shape.name: shape.columns for shape in tables}
    for shape in reversed(tables):
        db.execute(delete(stored[shape.name]))  # A migration may have written rows that the backup has too.
    links = []
    for name, values in batches:
        table = stored[name]
        decoders = [_codec(table.c[column])[1] for column in columns[name]]
        rows = [dict(zip(columns[name], _converted(decoders, row), strict=True)) for row in values]
        # A row may refer to a later one of its own table, so those references are filled in last.
        for column in (key.parent.name for key in table.foreign_keys if key.column.table is table):
            for row in rows:
                if _may_refer_ahead(row[column], row["id"]):
                    links.append((table, {"id": row["id"]}, {column: row[column]}))
                    row[column] = None
        if rows:
            db.execute(insert(table), rows)
    for table, key, link in links:
        db.execute(update(table).filter_by(**key).values(link))
    for shape in tables:
        if shape.last_id:
            _set_last_id(db, shape.name, shape.last_id)


def _may_refer_ahead(target: object, own: object) -> bool:
    """Numbered rows arrive in order. A decision that undoes an earlier one must come whole: it cannot be updated."""
    return target > own if isinstance(target, int) and isinstance(own, int) else target is not None


def _reflect(db: Connection, tables: Sequence[Shape]) -> Mapping[str, Table]:
    found = MetaData()
    found.reflect(db, only=[shape.name for shape in tables])
    for column in (column for table in found.tables.values() for column in table.c):
        if isinstance(column.type, JSON):
            column.type.none_as_null = bool(column.nullable)
    return found.tables


def _codec(column: Column[Any]) -> tuple[Callable[[Any], Any] | None, Callable[[Any], Any] | None]:
    if isinstance(column.type, DateTime):
        return datetime.isoformat, datetime.fromisoformat
    if isinstance(column.type, LargeBinary):
        return lambda data: base64.b64encode(data).decode(), base64.b64decode
    return None, None


def _converted(converters: Sequence[Callable[[Any], Any] | None], row: Iterable[Any]) -> Row:
    return [value if value is None or not to else to(value) for to, value in zip(converters, row, strict=True)]


def _last_id(db: Connection, table: Table) -> int | None:
    if not table.dialect_options["sqlite"]["autoincrement"]:
        return None
    if is_embedded(db):
        query = "SELECT seq FROM sqlite_sequence WHERE name = :name"
    else:
        query = "SELECT pg_sequence_last_value(pg_get_serial_sequence(:name, 'id'))"
    last_id: int | None = db.scalar(text(query), {"name": table.name})
    return last_id


def _set_last_id(db: Connection, name: str, last_id: int) -> None:
    values = {"name": name, "last_id": last_id}
    if is_embedded(db):
        db.execute(text("DELETE FROM sqlite_sequence WHERE name = :name"), values)
        db.execute(text("INSERT INTO sqlite_sequence VALUES (:name, :last_id)"), values)
    else:
        db.execute(text("SELECT setval(pg_get_serial_sequence(:name, 'id'), :last_id)"), values)
