"""One user's reading history, and the candidates for recommendation."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, func, select

from vouch.records import User
from vouch.store.access.serving import visible
from vouch.store.tables.documents import documents, versions
from vouch.store.tables.use import reads

_original = func.coalesce(documents.c.duplicate_of, documents.c.id)


class PastRead(NamedTuple):
    document_id: str
    read_at: datetime
    manner: str


class Offer(NamedTuple):
    """A served document. Copies share `original_id`."""

    document_id: str
    version_id: int
    original_id: str
    tier: str


def of_user(db: Connection, user_name: str) -> Sequence[PastRead]:
    """The last time that each document was opened or quoted, newest first. A search result was only passed by."""
    last = func.max(reads.c.read_at)
    query = select(versions.c.document_id, last, reads.c.manner).join(versions, versions.c.id == reads.c.version_id)
    query = query.where(reads.c.user_name == user_name, reads.c.manner != "listed")
    query = query.group_by(versions.c.document_id, reads.c.manner).order_by(last.desc(), func.max(reads.c.id).desc())
    return [PastRead(*row) for row in db.execute(query)]


def offers(db: Connection, user: User) -> dict[str, Offer]:
    query = visible(user, documents.c.id, versions.c.id, _original, versions.c.tier).order_by(versions.c.id)
    return {row[0]: Offer(*row) for row in db.execute(query)}
