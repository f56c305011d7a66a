"""The metadata, column types and constructors that all tables share."""

from datetime import UTC, datetime
from typing import Any

from sqlalchemy import BigInteger, Column, DateTime, ForeignKey, Integer, MetaData, Table, Text, TypeDecorator

metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_N_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        "ck": "ck_%(table_name)s_%(constraint_name)s",
    }
)
# SQLite counts rows only in a column declared exactly INTEGER, which holds 64 bits there.
Id = BigInteger().with_variant(Integer, "sqlite")


class Time(TypeDecorator[datetime]):
    """Stored as UTC without a zone, and read back with one."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Any) -> datetime | None:
        return value and (value.astimezone(UTC).replace(tzinfo=None) if value.tzinfo else value)

    def process_result_value(self, value: datetime | None, dialect: Any) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


def required(name: str, *parts: Any, **options: Any) -> Column[Any]:
    return Column(name, *parts, nullable=False, **options)


def address_key(name: str) -> Column[Any]:
    """A URL in a primary key. On PostgreSQL, a unique index of its hash stands in for that key."""
    return Column(name, Text, primary_key=True, info={"hashed": True})


def counted_table(name: str, *parts: Any) -> Table:
    """A table whose `id` counts up and is never reused."""
    return Table(name, metadata, Column("id", Id, primary_key=True), *parts, sqlite_autoincrement=True)


def version_id(**options: Any) -> Column[Any]:
    return required("version_id", Id, ForeignKey("versions.id"), **options)


def span() -> tuple[Column[Any], Column[Any]]:
    return required("start", Integer), required("end", Integer)
