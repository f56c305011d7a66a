"""Documents by their served version, with no sign of any newer one that waits."""

from typing import Any

from sqlalchemy import Connection, Row, func, select

from vouch.records import Document, ServedText, Status, Tier, User
from vouch.store.access.serving import masks_of, served_texts, shown_title, visible
from vouch.store.tables.documents import document_urls, documents, texts, versions
from vouch.store.tables.vetting import decisions

_LAST_DECISION = select(func.max(decisions.c.id)).where(decisions.c.version_id == versions.c.id).label("last_decision")


def list_served(db: Connection, user: User | None, source_id: str | None = None) -> list[Document]:
    query = visible(
        user, versions, documents.c.source_id, documents.c.url.label("address"), _LAST_DECISION, shown_title
    )
    query = query.join(texts, texts.c.version_id == versions.c.id).order_by(documents.c.source_id, documents.c.url)
    rows = db.execute(query if source_id is None else query.where(documents.c.source_id == source_id)).all()
    masked = served_texts(db, [id for id, spans in masks_of(db, [row.id for row in rows]).items() if spans], user)
    return [_document(row, masked[row.id].title if row.id in masked else row.title) for row in rows]


def find_served(db: Connection, user: User | None, *ids_or_urls: str) -> tuple[Document, ServedText] | None:
    """Where several sources hold one address, the most trusted."""
    aliased = select(document_urls.c.document_id).where(document_urls.c.url.in_(ids_or_urls))
    query = visible(user, versions, documents.c.source_id, documents.c.url.label("address"), _LAST_DECISION)
    query = query.where(documents.c.id.in_(ids_or_urls) | documents.c.id.in_(aliased)).order_by(documents.c.source_id)
    if (row := max(db.execute(query), key=lambda each: Tier(each.tier).weight, default=None)) is None:
        return None
    served = served_texts(db, [row.id], user)[row.id]
    return _document(row, served.title), served


def _document(row: Row[Any], title: str) -> Document:
    return Document(
        id=row.document_id,
        source=row.source_id,
        url=row.address,
        title=title,
        status=Status.ADMITTED,
        reason=None,
        version=row.number,
        served_version=row.number,
        content_hash=row.content_hash,
        published_at=row.published_at,
        last_error=None,
        tier=Tier(row.tier),
        updated_at=row.fetched_at,
        last_decision=str(row.last_decision),
    )
