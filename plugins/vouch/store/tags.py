"""Documents' tags."""

from collections.abc import Iterable

from sqlalchemy import Connection, select

from vouch.store.database import upsert
from vouch.store.tables.documents import document_tags


def tidy(tag: str) -> str:
    """Tags that differ only in case or spacing are one tag."""
    return " ".join(tag.casefold().split())


def add(db: Connection, document_id: str, tags: Iterable[str]) -> None:
    """An operator's tags."""
    names = {tidy(tag) for tag in tags} - {""}
    upsert(db, document_tags, [{"document_id": document_id, "tag": tag, "by_operator": True} for tag in names])


def of_document(db: Connection, document_id: str) -> tuple[str, ...]:
    query = select(document_tags.c.tag).where(document_tags.c.document_id == document_id)
    return tuple(db.scalars(query.order_by(~document_tags.c.by_operator, document_tags.c.tag)))
