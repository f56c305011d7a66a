"""The fetch log and other records of one address."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Connection, select

from vouch.store.tables.documents import documents, versions
from vouch.store.tables.fetches import fetches


class Availability(NamedTuple):
    state: str
    duplicate_of: str | None
    set_aside_by: str | None


def availability_of(db: Connection, document_id: str) -> Availability:
    query = select(documents.c.state, documents.c.duplicate_of, versions.c.set_aside_by)
    query = query.outerjoin(versions, versions.c.id == documents.c.latest_version_id)
    return Availability(*db.execute(query.where(documents.c.id == document_id)).one())


def last_cause(db: Connection, source_id: str, urls: Sequence[str]) -> str | None:
    """Why the source's last attempt at these addresses read nothing; None if it did, or made none."""
    query = select(fetches.c.cause).where(fetches.c.source_id == source_id, fetches.c.url.in_(urls))
    return db.scalar(query.order_by(fetches.c.id.desc()).limit(1))
