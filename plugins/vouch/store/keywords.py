"""Reads of the index: keyword matches, vectors, and the versions that a search may return."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, func, select, text

from vouch.errors import StoreError
from vouch.records import Span, Tier, User
from vouch.store import tags
from vouch.store.database import chunks
from vouch.store.serving import visible
from vouch.store.tables.catalogue import sources
from vouch.store.tables.documents import documents, versions
from vouch.store.tables.index import passages, vectors

_dated = func.coalesce(versions.c.published_at, versions.c.fetched_at)


@dataclass(frozen=True)
class Filters:
    """An empty field allows everything. A version's date is when it was published or, failing that, fetched."""

    sources: tuple[str, ...] = ()
    tiers: tuple[Tier, ...] = ()
    pillars: tuple[str, ...] = ()
    kinds: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    since: datetime | None = None
    until: datetime | None = None


class Place(NamedTuple):
    """Where a passage stands. Copies of a document share `original_id`."""

    version_id: int
    original_id: str
    span: Span
    context: str
    published_at: datetime | None


def any_searchable(db: Connection, user: User | None) -> bool:
    return db.scalar(visible(user, versions.c.id).limit(1)) is not None


def searchable_tiers(db: Connection, user: User | None, filters: Filters) -> dict[int, str]:
    """The tier of each version that `user` may be served and `filters` allow, by version id."""
    query = visible(user, versions.c.id, versions.c.tier)
    if filters.sources:
        query = query.where(sources.c.id.in_(filters.sources))
    if filters.tiers:
        query = query.where(versions.c.tier.in_(filters.tiers))
    if filters.pillars:
        query = query.where(func.lower(sources.c.pillar).in_([pillar.lower() for pillar in filters.pillars]))
    if filters.kinds:
        query = query.where(func.coalesce(documents.c.kind, sources.c.kind).in_([k.lower() for k in filters.kinds]))
    if filters.tags:
        query = query.where(documents.c.id.in_(tags.carrying(tags.current_names(db, filters.tags))))
    if filters.since:
        query = query.where(_dated >= filters.since)
    if filters.until:
        query = query.where(_dated <= filters.until)
    return dict(db.execute(query).all())


def first_passage_ids(db: Connection) -> dict[int, int]:
    """By version. A version's passages are written and removed together, so this says whether they changed."""
    query = select(passages.c.version_id, func.min(passages.c.id)).group_by(passages.c.version_id)
    return dict(db.execute(query).all())


def passage_versions(db: Connection, from_id: int) -> Sequence[tuple[int, int]]:
    """The id and version id of every passage from `from_id` on, by id."""
    query = select(passages.c.id, passages.c.version_id).where(passages.c.id >= from_id)
    return db.execute(query.order_by(passages.c.id)).all()


def passage_vectors(db: Connection, model: str, from_id: int) -> Iterator[Sequence[tuple[int, bytes]]]:
    """Batches of the passages from `from_id` on that have a vector of this model."""
    query = (
        select(passages.c.id, vectors.c.vector)
        .join(vectors, (vectors.c.text_hash == passages.c.text_hash) & (vectors.c.model == model))
        .where(passages.c.id >= from_id)
    )
    return db.execute(query).partitions(10_000)


def places(db: Connection, passage_ids: Sequence[int], user: User | None) -> dict[int, Place]:
    original = func.coalesce(documents.c.duplicate_of, documents.c.id).label("original_id")
    columns = (passages.c[name] for name in ("id", "version_id", "start", "end", "context"))
    query = visible(user, *columns, original, versions.c.published_at)
    query = query.join(passages, passages.c.version_id == versions.c.id)
    return {
        row.id: Place(row.version_id, row.original_id, Span(row.start, row.end), row.context, row.published_at)
        for ids in chunks(passage_ids)
        for row in db.execute(query.where(passages.c.id.in_(ids)))
    }


def keyword_scores(db: Connection, phrases: Sequence[str]) -> Sequence[tuple[int, float]]:
    """The id and BM25 score of every passage that holds any of the phrases, whoever may read it."""
    if db.dialect.name != "sqlite":
        raise StoreError("Search needs the SQLite store. Remove the setting `database_url`, or point it at SQLite.")
    return _sqlite_keyword_scores(db, phrases) if phrases else []


def _sqlite_keyword_scores(db: Connection, phrases: Sequence[str]) -> Sequence[tuple[int, float]]:
    # Inside quotes, nothing is FTS5 syntax.
    match = " OR ".join('"' + phrase.replace('"', '""') + '"' for phrase in phrases)
    query = text("SELECT rowid, -bm25(keywords) FROM keywords WHERE keywords MATCH :match")
    return db.execute(query, {"match": match}).all()
