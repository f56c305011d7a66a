"""Versions that come from reading the same bytes again, with a better extractor."""

from collections.abc import Collection
from typing import Any

from sqlalchemy import ColumnElement, Connection, exists, select, update

from vouch.records import Content, Status, Version
from vouch.store import marks
from vouch.store.documents.versions import as_version, link_rows, select_versions
from vouch.store.tables.documents import documents, texts, versions
from vouch.store.tables.fetches import url_states

RUN_ID = "reread"  # In place of the run that fetched it. Such a version keeps its original's time and raw bytes.
_LATER = versions.alias("later")


def _reads_again(later: Any) -> ColumnElement[bool]:
    same_fetch = (later.c.fetched_at == versions.c.fetched_at) & later.c.raw_hash.is_not_distinct_from(
        versions.c.raw_hash
    )
    follows = (later.c.document_id == versions.c.document_id) & (later.c.id > versions.c.id)
    condition: ColumnElement[bool] = follows & (later.c.run_id == RUN_ID) & same_fetch & versions.c.edited_by.is_(None)
    return condition


# Rejecting a document must not put its earlier, wrong reading back in service.
REJECTED_ON_REREADING = (
    exists().where(_reads_again(_LATER), _LATER.c.status.concat("") == Status.REJECTED).correlate(versions)
)


def earlier_readings(db: Connection, version: Version) -> list[Version]:
    """The versions that this one reads again, newest first."""
    if version.number == 1:
        return []
    query = select_versions().join(_LATER, _reads_again(_LATER)).where(_LATER.c.id == version.id)
    return [as_version(row) for row in db.execute(query.order_by(versions.c.id.desc()))]


def last_read_by(db: Connection, extractors: Collection[str]) -> list[str]:
    """The active documents whose last fetched text one of these made. The parts of one file come together."""
    superseded = exists().where(
        _LATER.c.document_id == versions.c.document_id, _LATER.c.id > versions.c.id, _LATER.c.edited_by.is_(None)
    )
    query = select(documents.c.id).select_from(versions.join(texts))
    query = query.join(documents, documents.c.id == versions.c.document_id).where(documents.c.state == "active")
    query = query.where(texts.c.extractor.in_(extractors), versions.c.edited_by.is_(None), ~superseded)
    return list(db.scalars(query.where(versions.c.status != Status.WITHDRAWN).order_by(documents.c.url)))


def confirm(db: Connection, version_id: int, extractor: str, content_hash: str | None = None) -> None:
    """Note that `extractor` has had its turn at a version. `content_hash` is of its reading, if that is not stored."""
    db.execute(update(texts).where(texts.c.version_id == version_id).values(extractor=extractor))
    if content_hash:
        marks.put(db, f"reread_as:{version_id}", content_hash)


def put_spans(db: Connection, version_id: int, content: Content) -> None:
    """From a reading with the same text and addresses."""
    spans = {"anchors": content.anchors, "links": link_rows(content.links)}
    db.execute(update(texts).where(texts.c.version_id == version_id).values(spans))


def unstored_hash(db: Connection, version_id: int) -> str | None:
    """Of what today's extractor makes of a version that an operator has edited."""
    return marks.get(db, f"reread_as:{version_id}")


def address_of(db: Connection, document_id: str) -> str:
    return str(db.scalar(select(documents.c.url).filter_by(id=document_id)))


def last_raw_hash(db: Connection, source_id: str, url: str) -> str | None:
    state = db.scalar(select(url_states.c.state).filter_by(source_id=source_id, url=url))
    return state.get("raw_hash") if state else None
