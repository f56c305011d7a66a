"""Topics, their members, and the vectors that place them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import datetime

from sqlalchemy import Connection, delete, func, select, update

from vouch.records import Span, Tier
from vouch.store.access.serving import shown_title, visible
from vouch.store.database import chunks, upsert
from vouch.store.search import vectors
from vouch.store.tables.documents import documents, texts, versions
from vouch.store.tables.index import served
from vouch.store.tables.wiki import topic_members, topics


@dataclass(frozen=True)
class Name:
    """Words taken from a document, which may be shown only while that document is served to everyone."""

    text: str
    document_id: str


@dataclass(frozen=True)
class StoredTopic:
    id: str
    parent_id: str | None
    name: Name | None
    model: str
    centre: bytes
    source_id: str | None = None
    head_id: str | None = None
    edited_label: str | None = None
    curated: bool = False


@dataclass(frozen=True)
class Member:
    document_id: str
    topic_id: str
    version_id: int
    similarity: float
    stray: bool
    pinned: bool = False


@dataclass(frozen=True)
class CommonVersion:
    """A version served to everyone. `title` is unmasked: it may be shown only if the version has no masks."""

    document_id: str
    version_id: int
    content_hash: str
    title: str
    tier: Tier
    url: str
    source_id: str


def common_versions(db: Connection, only: Sequence[str] | None = None) -> dict[str, CommonVersion]:
    """By document, in the order of their addresses. `only` is a few documents' ids."""
    columns = served.c.document_id, versions.c.id, versions.c.content_hash, shown_title, versions.c.tier
    query = visible(None, *columns, documents.c.url, documents.c.source_id).join(
        texts, texts.c.version_id == versions.c.id
    )
    if only is not None:
        query = query.where(served.c.document_id.in_(only))
    return {
        document_id: CommonVersion(document_id, version_id, content_hash, title, Tier(tier), url, source_id)
        for document_id, version_id, content_hash, title, tier, url, source_id in db.execute(
            query.order_by(documents.c.source_id, documents.c.url)
        )
    }


def passage_vectors(db: Connection, model: str, version_ids: Sequence[int]) -> dict[int, list[tuple[Span, bytes]]]:
    """Each version's passages in reading order. A version not yet embedded by `model` is left out."""
    found = defaultdict(list)
    for row in vectors.of_versions(db, model, version_ids):
        found[row.version_id].append((row.span, row.vector))
    return dict(found)


def live(db: Connection) -> list[StoredTopic]:
    query = select(topics).where(topics.c.retired_at.is_(None)).order_by(func.length(topics.c.id), topics.c.id)
    return [
        StoredTopic(
            row.id,
            row.parent_id,
            as_name(row.label, row.name_document_id),
            row.model,
            row.centre,
            row.source_id,
            row.head_id,
            row.edited_label,
            bool(row.curated),
        )
        for row in db.execute(query)
    ]


def count_ever(db: Connection) -> int:
    return db.execute(select(func.count()).select_from(topics)).scalar_one()


def members(db: Connection) -> dict[str, Member]:
    """By document, whether or not it is still served."""
    query = select(*topic_members.c["document_id", "topic_id", "version_id", "similarity", "stray", "pinned"])
    query = query.join(topics).where(topics.c.retired_at.is_(None))
    return {
        row[0]: Member(**{**row._asdict(), "pinned": bool(row.pinned)})
        for row in db.execute(query.order_by(topic_members.c.document_id))
    }


def save(db: Connection, changed: Sequence[StoredTopic], at: datetime) -> None:
    for topic in sorted(changed, key=lambda topic: topic.parent_id is not None):
        row: dict[str, object] = {"parent_id": topic.parent_id, "model": topic.model, "centre": topic.centre}
        row |= {"source_id": topic.source_id, "head_id": topic.head_id}
        row |= {"edited_label": topic.edited_label, "curated": topic.curated}
        row |= name_columns("label", topic.name)
        if not db.execute(update(topics).where(topics.c.id == topic.id).values(row)).rowcount:
            upsert(db, topics, [{**row, "id": topic.id, "created_at": at}])


def retire(db: Connection, topic_ids: Sequence[str], at: datetime, merged_into: str | None = None) -> None:
    for ids in chunks(topic_ids):
        gone = {"retired_at": at, "edited_label": None, "merged_into": merged_into}
        db.execute(update(topics).where(topics.c.id.in_(ids)).values(gone))
        db.execute(update(topics).where(topics.c.merged_into.in_(ids)).values(merged_into=merged_into))


def successor(db: Connection, topic_id: str) -> str:
    """The topic that an operator merged this one into, or else itself."""
    return db.scalar(select(topics.c.merged_into).where(topics.c.id == topic_id)) or topic_id


def assign(db: Connection, placed: Sequence[Member], at: datetime) -> None:
    upsert(db, topic_members, [asdict(member) | {"assigned_at": at} for member in placed])


def unassign(db: Connection, document_ids: Sequence[str]) -> None:
    for ids in chunks(document_ids):
        db.execute(delete(topic_members).where(topic_members.c.document_id.in_(ids)))


def as_name(text: str | None, document_id: str | None) -> Name | None:
    return Name(text, document_id) if text and document_id else None


def name_columns(column: str, name: Name | None) -> dict[str, str | None]:
    return {column: name.text if name else None, "name_document_id": name.document_id if name else None}
