"""Versions and their text."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, Row, Select, bindparam, case, func, insert, select, update

from vouch.errors import NotFoundError
from vouch.records import Content, Link, Reason, Status, Tier, Version
from vouch.store.tables.documents import documents, texts, versions

# Deciding in this order, whatever order things arrived in, makes outcomes repeatable.
DECIDING_ORDER = (
    case({tier.value: rank for rank, tier in enumerate(Tier)}, value=versions.c.tier),
    documents.c.source_id,
    documents.c.url,
    versions.c.number,
)

_WITH_SOURCE = select(versions, documents.c.source_id).join(documents, documents.c.id == versions.c.document_id)
_BY_ID = _WITH_SOURCE.where(versions.c.id == bindparam("id"))
_CONTENT = (
    select(texts, versions.c.published_at, versions.c.media_type)
    .join(versions)
    .where(texts.c.version_id == bindparam("id"))
)


@dataclass(frozen=True)
class Arrival:
    """Where and when a version's content came from."""

    url: str
    at: datetime
    redirects: Sequence[str] = ()
    raw_hash: str | None = None
    run_id: str | None = None
    edited_by: str | None = None


def add(db: Connection, document_id: str, content: Content, tier: Tier, arrival: Arrival) -> Version:
    """Store the document's next version, undecided."""
    last = db.scalar(select(func.max(versions.c.number)).where(versions.c.document_id == document_id))
    row = {
        "document_id": document_id,
        "number": (last or 0) + 1,
        "url": arrival.url,
        "redirects": list(arrival.redirects),
        "fetched_at": arrival.at,
        "published_at": content.published_at,
        "content_hash": content.content_hash,
        "scan_hash": content.scan_hash,
        "raw_hash": arrival.raw_hash,
        "media_type": content.media_type,
        "length_chars": len(content.text),
        "tier": tier,
        "status": Status.UNDECIDED,
        "edited_by": arrival.edited_by,
        "run_id": arrival.run_id,
    }
    version_id: int = db.execute(insert(versions).returning(versions.c.id), row).scalar_one()
    parts = {
        name: getattr(content, name)
        for name in ("title", "text", "hidden", "authors", "page_starts", "anchors", "extractor")
    }
    parts["links"] = link_rows(content.links)
    db.execute(insert(texts), parts | {"version_id": version_id, "metadata": dict(content.metadata)})
    db.execute(update(documents).where(documents.c.id == document_id).values(latest_version_id=version_id))
    return get(db, version_id)


def get(db: Connection, version_id: int) -> Version:
    return as_version(db.execute(_BY_ID, {"id": version_id}).one())


def id_of(db: Connection, document_id: str, number: int) -> int:
    query = select(versions.c.id).where(versions.c.document_id == document_id, versions.c.number == number)
    return db.execute(query).scalar_one()


def last_id(db: Connection) -> int:
    return db.scalar(select(func.max(versions.c.id))) or 0


def ids_after(db: Connection, version_id: int, limit: int) -> Sequence[int]:
    return db.scalars(
        select(versions.c.id).where(versions.c.id > version_id).order_by(versions.c.id).limit(limit)
    ).all()


def of_document(db: Connection, document_id: str) -> list[Version]:
    """Oldest first."""
    query = select_versions().where(versions.c.document_id == document_id).order_by(versions.c.number)
    return [as_version(row) for row in db.execute(query)]


def content_of(db: Connection, version_id: int) -> Content:
    """The whole stored text, unmasked: for the stages and for operators, never for serving."""
    row = db.execute(_CONTENT, {"id": version_id}).one_or_none()
    if row is None:
        raise NotFoundError(
            "The text of this version was erased. `vouch docs show` gives what is left of the document."
        )
    return Content(
        title=row.title,
        text=row.text,
        hidden=tuple(row.hidden),
        metadata=row.metadata,
        authors=tuple(row.authors),
        published_at=row.published_at,
        page_starts=tuple(row.page_starts),
        anchors=tuple((at, id) for at, id in row.anchors or ()),
        links=as_links(row.links),
        media_type=row.media_type,
        extractor=row.extractor,
    )


def links_of(db: Connection, version_id: int) -> tuple[Link, ...] | None:
    """None if its text was stored before links were kept, or is erased."""
    rows = db.scalar(select(texts.c.links).where(texts.c.version_id == version_id))
    return None if rows is None else as_links(rows)


def link_rows(links: Sequence[Link]) -> list[tuple[int, int, str]]:
    return [(link.start, link.end, link.url) for link in links]


def as_links(rows: Sequence[tuple[int, int, str]] | None) -> tuple[Link, ...]:
    return tuple(Link(*row) for row in rows or ())


@dataclass(frozen=True)
class TierBasis:
    """What a version's tier was worked out from."""

    version_id: int
    source_id: str
    tier: Tier
    given_tier: Tier | None


def tier_bases(db: Connection, version_id: int | None = None) -> list[TierBasis]:
    """For one version, or for every version that is or could come back in service."""
    current = (versions.c.status == Status.ADMITTED) | (versions.c.id == documents.c.latest_version_id)
    query = select(versions.c.id, documents.c.source_id, versions.c.tier, documents.c.tier)
    query = query.join(documents, documents.c.id == versions.c.document_id).where(documents.c.state != "purged")
    rows = db.execute(
        query.where(current if version_id is None else versions.c.id == version_id).order_by(versions.c.id)
    )
    return [TierBasis(id_, source, Tier(tier), given and Tier(given)) for id_, source, tier, given in rows]


def authors_of(db: Connection, version_id: int) -> list[str]:
    return db.scalar(select(texts.c.authors).where(texts.c.version_id == version_id)) or []


def set_tier(db: Connection, version_id: int, tier: Tier) -> None:
    db.execute(update(versions).where(versions.c.id == version_id).values(tier=tier))


def select_versions() -> Select[Any]:
    return _WITH_SOURCE


def as_version(row: Row[Any]) -> Version:
    return Version(
        id=row.id,
        document_id=row.document_id,
        source_id=row.source_id,
        number=row.number,
        url=row.url,
        redirects=tuple(row.redirects),
        content_hash=row.content_hash,
        scan_hash=row.scan_hash,
        raw_hash=row.raw_hash,
        tier=Tier(row.tier),
        status=Status(row.status),
        reason=row.reason and Reason(row.reason),
        fetched_at=row.fetched_at,
        published_at=row.published_at,
        edited_by=row.edited_by,
    )
