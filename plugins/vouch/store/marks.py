"""Single named values, such as the generation that tells long-lived readers to refresh."""

from sqlalchemy import Connection, bindparam, delete, select

from vouch.store.database import upsert
from vouch.store.tables.operations import marks

_VALUE = select(marks.c.value).where(marks.c.name == bindparam("name"))


def get(db: Connection, name: str) -> str | None:
    return db.scalar(_VALUE, {"name": name})


def put(db: Connection, name: str, value: str) -> None:
    upsert(db, marks, [{"name": name, "value": value}])


def remove(db: Connection, name: str) -> None:
    db.execute(delete(marks).where(marks.c.name == name))


def generation(db: Connection) -> int:
    return int(get(db, "generation") or 0)


def advance_generation(db: Connection) -> None:
    """Call in the transaction that changes what anyone may be served."""
    put(db, "generation", str(generation(db) + 1))
