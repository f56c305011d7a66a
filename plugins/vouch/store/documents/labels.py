"""The titles and notes that operators give documents."""

from sqlalchemy import Connection, delete, exists, select, update

from vouch.store.tables.documents import document_tags, documents, tag_merges, tag_removals, versions
from vouch.store.tables.index import passages, served


def title_and_note(db: Connection, document_id: str) -> tuple[str | None, str | None]:
    title, note = db.execute(select(*documents.c["edited_title", "note"]).where(documents.c.id == document_id)).one()
    return title, note


def edited_title(db: Connection, version_id: int) -> str | None:
    query = select(documents.c.edited_title).join(versions, versions.c.document_id == documents.c.id)
    return db.scalar(query.where(versions.c.id == version_id))


def put(db: Connection, document_id: str, title: str | None, note: str | None) -> None:
    db.execute(update(documents).where(documents.c.id == document_id).values(edited_title=title, note=note))


def passage_hashes(db: Connection, document_id: str) -> list[str]:
    query = select(passages.c.text_hash).join(served, served.c.version_id == passages.c.version_id)
    return list(db.scalars(query.where(served.c.document_id == document_id)))


def erase(db: Connection, document_id: str) -> None:
    """Its title, note and tags, and any merge whose name no other document carries."""
    put(db, document_id, None, None)
    for table in (document_tags, tag_removals):
        db.execute(delete(table).where(table.c.document_id == document_id))
    db.execute(delete(tag_merges).where(~exists().where(document_tags.c.tag == tag_merges.c.into_tag)))
