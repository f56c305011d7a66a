"""What each revision of an article was compiled from."""

from typing import NamedTuple

from sqlalchemy import Connection, select

from vouch.store.tables.catalogue import sources
from vouch.store.tables.documents import documents, versions
from vouch.store.tables.index import served
from vouch.store.tables.wiki import article_inputs


class Input(NamedTuple):
    """`served_id` is the document's version in service now. A restricted source has no `open_source_id`."""

    version_id: int
    facts_hash: str | None
    served_id: int | None
    open_source_id: str | None


def inputs_of(db: Connection, revision_id: int) -> dict[str, Input]:
    """By document."""
    columns = versions.c.id, article_inputs.c.facts_hash, served.c.version_id, sources.c.id, sources.c.restricted
    query = (
        select(documents.c.id, *columns)
        .select_from(article_inputs)
        .join(versions, versions.c.id == article_inputs.c.version_id)
        .join(documents, documents.c.id == versions.c.document_id)
        .join(sources, sources.c.id == documents.c.source_id)
        .outerjoin(served, served.c.document_id == documents.c.id)
        .where(article_inputs.c.revision_id == revision_id)
        .order_by(versions.c.id)
    )
    return {
        document_id: Input(version_id, facts_hash, served_id, None if restricted else source_id)
        for document_id, version_id, facts_hash, served_id, source_id, restricted in db.execute(query)
    }
