"""Filtered, paged queries of the library's documents."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Select, case, func, literal, null, or_, select

from vouch.records import Status, Tier, User
from vouch.store.access.serving import readable_by, shown_title, source_readable_by, visible
from vouch.store.documents import tags
from vouch.store.documents.documents import shown_status
from vouch.store.tables.catalogue import sources
from vouch.store.tables.documents import document_tags, documents, texts, versions
from vouch.store.tables.index import served

_MOST_WORDS = 12


@dataclass(frozen=True)
class Wanted:
    """Each of `words` is in the title, the address or a tag. An empty field allows everything."""

    words: str = ""
    source: str | None = None
    tier: Tier | None = None
    tag: str | None = None
    status: Status | None = None


class Listed(NamedTuple):
    """`title` is not masked."""

    id: str
    source: str
    url: str
    title: str | None
    tier: str
    status: str
    reason: str | None
    dated: datetime
    served_version_id: int | None


class Listing:
    """With `operating`, every document that the user may see, by its latest version. Else only what they are served."""

    def __init__(self, db: Connection, user: User, wanted: Wanted, operating: bool) -> None:
        self._db = db
        query = _operated(user) if operating else _served(user)
        query = query.outerjoin(texts, texts.c.version_id == versions.c.id)
        self._query = query.where(*_conditions(db, wanted, query))

    def page(self, offset: int, limit: int) -> list[Listed]:
        return [Listed(*row) for row in self._db.execute(self._newest().offset(offset).limit(limit))]

    def count(self, most: int) -> int:
        """Counting stops at `most`, since counting everything is what would make a large library slow."""
        found = self._query.with_only_columns(documents.c.id).limit(most).subquery()
        return self._db.execute(select(func.count()).select_from(found)).scalar_one()

    def common_tags(self, among_newest: int, limit: int) -> list[str]:
        newest: list[str] = list(self._db.scalars(self._newest().with_only_columns(documents.c.id).limit(among_newest)))
        query = select(document_tags.c.tag).where(document_tags.c.document_id.in_(newest)).group_by(document_tags.c.tag)
        return list(self._db.scalars(query.order_by(func.count().desc(), document_tags.c.tag).limit(limit)))

    def _newest(self) -> Select[Any]:
        return self._query.order_by(documents.c.first_seen_at.desc(), documents.c.id.desc())


def source_ids(db: Connection, user: User) -> list[str]:
    """The sources that have a document, of those that `user` may see."""
    query = select(sources.c.id).where(select(documents.c.id).where(documents.c.source_id == sources.c.id).exists())
    return list(db.scalars((query if user.local else query.where(source_readable_by(user))).order_by(sources.c.id)))


def _columns(status: ColumnElement[Any], reason: ColumnElement[Any]) -> list[Any]:
    return [
        *documents.c["id", "source_id", "url"],
        shown_title,
        func.coalesce(versions.c.tier, sources.c.tier).label("tier"),
        status.label("status"),
        reason,
        func.coalesce(versions.c.published_at, versions.c.fetched_at, documents.c.first_seen_at),
        served.c.version_id,
    ]


def _served(user: User) -> Select[Any]:
    return visible(user, *_columns(literal(Status.ADMITTED.value), null()))


def _operated(user: User) -> Select[Any]:
    blocked = documents.c.blocked | (sources.c.tier == Tier.BLOCKED)
    query = (
        select(*_columns(shown_status, case((blocked, "blocked"), (documents.c.state == "active", versions.c.reason))))
        .select_from(documents)
        .join(sources, sources.c.id == documents.c.source_id)
        .outerjoin(versions, versions.c.id == documents.c.latest_version_id)
        .outerjoin(served, served.c.document_id == documents.c.id)
    )
    return query if user.local else query.where(readable_by(user))


def _conditions(db: Connection, wanted: Wanted, query: Select[Any]) -> list[ColumnElement[bool]]:
    columns = query.selected_columns
    equal = ((documents.c.source_id, wanted.source), (columns.tier, wanted.tier), (columns.status, wanted.status))
    conditions = [column == value for column, value in equal if value]
    if wanted.tag:
        conditions.append(documents.c.id.in_(tags.carrying(tags.current_names(db, [wanted.tag]))))
    for word in wanted.words.encode(errors="replace").decode().replace("\0", " ").split()[:_MOST_WORDS]:
        tagged = select(document_tags.c.tag).where(
            document_tags.c.document_id == documents.c.id,
            document_tags.c.tag.contains(word.casefold(), autoescape=True),
        )
        # SQLite folds only ASCII letters, so the usual capitals of any other are tried too.
        titled = [shown_title.icontains(form, autoescape=True) for form in {word, word.lower(), word.capitalize()}]
        conditions.append(or_(*titled, documents.c.url.icontains(word, autoescape=True), tagged.exists()))
    return conditions
