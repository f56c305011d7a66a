"""When the documents of topics appeared. Only what is served to everyone counts, as in the wiki."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, func

from vouch.store.access.serving import visible
from vouch.store.tables.documents import documents, versions
from vouch.store.tables.wiki import topic_members, topics


class Appearance(NamedTuple):
    """`at` is when the document was published or, failing that, first seen."""

    document_id: str
    version_id: int
    topic_id: str
    parent_id: str | None
    at: datetime
    published_at: datetime | None


def appearances(db: Connection, topic_id: str | None = None) -> Sequence[Appearance]:
    """Newest first, in one topic and its sub-topics or in all. Copies do not count."""
    at = func.coalesce(versions.c.published_at, documents.c.first_seen_at)
    query = (
        visible(None, documents.c.id, versions.c.id, topics.c.id, topics.c.parent_id, at, versions.c.published_at)
        .join(topic_members, topic_members.c.document_id == documents.c.id)
        .join(topics, topics.c.id == topic_members.c.topic_id)
        .where(documents.c.duplicate_of.is_(None), topics.c.retired_at.is_(None), ~topic_members.c.stray)
    )
    if topic_id is not None:
        query = query.where((topics.c.id == topic_id) | (topics.c.parent_id == topic_id))
    return [Appearance(*row) for row in db.execute(query.order_by(at.desc(), documents.c.id))]
