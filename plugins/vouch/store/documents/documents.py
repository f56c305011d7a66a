"""Documents as operators see them, whether served or not."""

from datetime import datetime
from typing import Any, Literal

from sqlalchemy import Connection, Row, Select, bindparam, case, func, insert, select, update

from vouch.records import Document, Reason, Status, Tier, User, sha256
from vouch.store.access.serving import readable_by, shown_title
from vouch.store.database import upsert
from vouch.store.search import passages
from vouch.store.tables.catalogue import sources
from vouch.store.tables.documents import document_urls, documents, texts, versions
from vouch.store.tables.index import served
from vouch.store.tables.vetting import decisions
from vouch.store.withdrawal.tombstones import tombstone_url

State = Literal["active", "gone", "withdrawn", "purged"]

_SHOWN_AS = {"gone": Status.GONE, "withdrawn": Status.WITHDRAWN, "purged": Status.WITHDRAWN}
shown_status = case(
    (documents.c.state == "gone", Status.GONE.value),
    (documents.c.state != "active", Status.WITHDRAWN.value),
    else_=func.coalesce(versions.c.status, Status.FAILED.value),
)
_in_service = versions.alias("in_service")
_LAST_DECISION = select(func.max(decisions.c.id)).where(decisions.c.version_id == versions.c.id).scalar_subquery()
# A run makes these many times for each document, and building a statement takes longer than running it.
_ID_AT = select(document_urls.c.document_id).where(
    document_urls.c.source_id == bindparam("source"), document_urls.c.url.in_([bindparam("url"), bindparam("hashed")])
)
_STATE = select(documents.c.state).where(documents.c.id == bindparam("id"))


def id_at(db: Connection, source_id: str, url: str) -> str | None:
    return db.scalar(_ID_AT, {"source": source_id, "url": url, "hashed": tombstone_url(url)})


def ensure(db: Connection, source_id: str, url: str, at: datetime) -> str:
    """The id of the source's document at this canonical URL, which is created if it is new."""
    if known := id_at(db, source_id, url):
        return known
    # Rows are never deleted, so no id comes up twice. One is taken if its file has moved and left the address free.
    document_id = sha256(f"{source_id}\n{url}")[:16]
    while db.scalar(_STATE, {"id": document_id}):
        document_id = sha256(document_id)[:16]
    db.execute(insert(documents), {"id": document_id, "source_id": source_id, "url": url, "first_seen_at": at})
    add_alias(db, source_id, url, document_id)
    return document_id


def add_alias(db: Connection, source_id: str, url: str, document_id: str) -> None:
    if id_at(db, source_id, url) is None:
        kept = tombstone_url(url) if state_of(db, document_id) == "purged" else url
        row = {"source_id": source_id, "url": kept, "document_id": document_id}
        upsert(db, document_urls, [row], replace=False)


def describe(db: Connection, document_id: str, tier: Tier, kind: str | None) -> None:
    """Give a one-off document its own tier and, if it is a note, its kind."""
    db.execute(update(documents).where(documents.c.id == document_id).values(tier=tier, kind=kind))


def state_of(db: Connection, document_id: str) -> State:
    state: State = db.execute(_STATE, {"id": document_id}).scalar_one()
    return state


def set_state(db: Connection, document_id: str, state: State, at: datetime) -> None:
    """Any state but active takes the document out of service in the same transaction."""
    if state != "active":
        passages.unserve(db, document_id, at)
    db.execute(update(documents).where(documents.c.id == document_id).values(state=state))


def list_documents(
    db: Connection, user: User, source_id: str | None = None, status: Status | None = None, limit: int | None = None
) -> list[Document]:
    query = _query(user).order_by(documents.c.source_id, documents.c.url).limit(limit)
    if source_id is not None:
        query = query.where(documents.c.source_id == source_id)
    if status is not None:
        query = query.where(shown_status == status)
    return [_document(row) for row in db.execute(query)]


def find(db: Connection, user: User, *ids_or_urls: str) -> list[Document]:
    """The documents with one of these ids or addresses. Several sources may hold the same address."""
    urls = [*ids_or_urls, *map(tombstone_url, ids_or_urls)]
    aliased = select(document_urls.c.document_id).where(document_urls.c.url.in_(urls))
    query = _query(user).where(documents.c.id.in_(ids_or_urls) | documents.c.id.in_(aliased))
    return [_document(row) for row in db.execute(query.order_by(documents.c.source_id))]


def _query(user: User) -> Select[Any]:
    query = (
        select(
            *documents.c["id", "source_id", "url", "state", "blocked", "last_error"],
            *versions.c["status", "reason", "number", "content_hash", "published_at", "fetched_at", "tier"],
            shown_title,
            sources.c.tier.label("source_tier"),
            _in_service.c.number.label("served_number"),
            _LAST_DECISION.label("last_decision"),
        )
        .select_from(documents)
        .join(sources, sources.c.id == documents.c.source_id)
        .outerjoin(versions, versions.c.id == documents.c.latest_version_id)
        .outerjoin(texts, texts.c.version_id == versions.c.id)
        .outerjoin(served, served.c.document_id == documents.c.id)
        .outerjoin(_in_service, _in_service.c.id == served.c.version_id)
    )
    return query if user.local else query.where(readable_by(user))


def _document(row: Row[Any]) -> Document:
    blocked = row.blocked or row.source_tier == Tier.BLOCKED
    reason = Reason.OPERATOR if _SHOWN_AS.get(row.state) is Status.WITHDRAWN else row.reason and Reason(row.reason)
    return Document(
        id=row.id,
        source=row.source_id,
        url=row.url,
        title=row.title,
        status=_SHOWN_AS.get(row.state) or Status(row.status or Status.FAILED),
        reason=Reason.BLOCKED if blocked else reason,
        version=row.number,
        served_version=None if blocked else row.served_number,
        content_hash=row.content_hash,
        published_at=row.published_at,
        last_error=row.last_error,
        tier=Tier(row.tier or row.source_tier),
        updated_at=row.fetched_at,
        last_decision=row.last_decision and str(row.last_decision),
    )
