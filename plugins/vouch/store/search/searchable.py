"""The versions that a search may return, and where their passages stand."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from typing import Any, NamedTuple

from sqlalchemy import Connection, Select, bindparam, func, select

from vouch.records import Span, Tier, User
from vouch.store.access.serving import visible
from vouch.store.database import chunks
from vouch.store.documents import tags
from vouch.store.tables.catalogue import sources
from vouch.store.tables.documents import documents, texts, versions
from vouch.store.tables.index import passages, served
from vouch.text.passages import SEPARATOR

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
    documents: tuple[str, ...] = ()  # Ids or addresses.
    other_sources: tuple[str, ...] = ()  # Left out.


class Place(NamedTuple):
    """Where a passage stands. Copies of a document share `original_id`."""

    version_id: int
    original_id: str
    span: Span
    context: str
    published_at: datetime | None
    url: str
    superseded: bool = False

    @property
    def title(self) -> str:
        return self.context.partition(SEPARATOR)[0].partition("\n")[0]


def any_searchable(db: Connection, user: User | None) -> bool:
    return db.scalar(visible(user, versions.c.id).limit(1)) is not None


def any_passage(db: Connection, among: Select[Any]) -> bool:
    return db.scalar(select(passages.c.id).where(passages.c.version_id.in_(among)).limit(1)) is not None


def allowed(db: Connection, user: User | None, filters: Filters, apart_from: Collection[int] = ()) -> Select[Any]:
    """Selects the id of each version that `user` may be served and `filters` allow."""
    query = visible(user, versions.c.id)
    if apart_from:
        query = query.where(versions.c.id.not_in(apart_from))
    if filters.sources:
        query = query.where(sources.c.id.in_(filters.sources))
    if filters.other_sources:
        query = query.where(sources.c.id.not_in(filters.other_sources))
    if filters.documents:
        unlinked = [each.partition("#")[0] for each in filters.documents if "#" in each]
        query = query.where(
            documents.c.id.in_(filters.documents) | documents.c.url.in_([*filters.documents, *unlinked])
        )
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
    return query


def tiers(db: Connection, user: User | None, filters: Filters) -> dict[int, str]:
    """Of every `allowed` version, by id."""
    return dict(db.execute(allowed(db, user, filters).add_columns(versions.c.tier)).all())


def versions_of(db: Connection, passage_ids: Sequence[int]) -> dict[int, tuple[int, str]]:
    """The id and tier of each passage's version."""
    query = select(passages.c.id, versions.c.id, versions.c.tier).join(versions, versions.c.id == passages.c.version_id)
    found = (row for ids in chunks(passage_ids) for row in db.execute(query.where(passages.c.id.in_(ids))))
    return {passage_id: (version_id, tier) for passage_id, version_id, tier in found}


def canonical_urls(db: Connection, version_ids: Sequence[int]) -> dict[int, str]:
    """The address that each page declares as its canonical one, if it does."""
    query = select(*texts.c["version_id", "metadata"])
    rows = (row for ids in chunks(version_ids) for row in db.execute(query.where(texts.c.version_id.in_(ids))))
    return {version_id: metadata.get("canonical", "") for version_id, metadata in rows}


def places(db: Connection, passage_ids: Sequence[int], user: User | None) -> dict[int, Place]:
    return {
        id: Place(version_id, original_id, Span(start, end), context, published_at, url, bool(superseded))
        for ids in chunks(passage_ids)
        for id, version_id, start, end, context, original_id, published_at, url, superseded in db.execute(
            _places(user), {"ids": list(ids)}
        ).all()
    }


@lru_cache(maxsize=256)  # Building a statement takes longer than running it.
def _places(user: User | None) -> Select[Any]:
    original = func.coalesce(documents.c.duplicate_of, documents.c.id).label("original_id")
    columns = passages.c["id", "version_id", "start", "end", "context"]
    query = visible(user, *columns, original, versions.c.published_at, documents.c.url, served.c.superseded)
    query = query.join(passages, passages.c.version_id == versions.c.id)
    return query.where(passages.c.id.in_(bindparam("ids", expanding=True)))
