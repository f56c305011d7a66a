"""A key-value table, for values such as the generation that tells long-lived readers to refresh."""

from sqlalchemy import Connection, bindparam, delete, select

from vouch.store.database import upsert
from vouch.store.tables.operations import marks

FILES_EXPIRED = "files_expired"
# Followed by a version's id and the hash that its text had before secrets in it were masked.
MASKED = "masked:"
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


def expire_files(db: Connection) -> None:
    """Call in the transaction that changes what everyone may read. The next read rewrites the files made from that."""
    advance_generation(db)
    put(db, FILES_EXPIRED, str(generation(db)))
