"""Integrity checks of the database and the index. None takes the write lock."""

from dataclasses import dataclass

from sqlalchemy import ColumnElement, Connection, exists, func, select, text

from vouch.store.backend import is_embedded
from vouch.store.postgres.tables import keywords, meanings
from vouch.store.tables.documents import documents, texts, versions
from vouch.store.tables.index import passages, served, vectors

_INVALID_INDEXES = text("SELECT indexrelid::regclass::text FROM pg_index WHERE NOT indisvalid ORDER BY 1")


@dataclass(frozen=True)
class IndexCounts:
    """`stray_keywords` counts passages that the keyword index lacks, and its entries that have no passage."""

    documents: int
    passages: int
    unembedded: int
    stray_keywords: int


def damage(db: Connection) -> list[str]:
    """What SQLite finds wrong with its file and references. A server checks its own, but may hold a broken index."""
    if not is_embedded(db):
        return [f"the index `{name}` is invalid" for name in db.scalars(_INVALID_INDEXES)]
    found = [line for line in db.scalars(text("PRAGMA integrity_check(5)")) if line != "ok"]
    orphaned = sorted({row[0] for row in db.execute(text("PRAGMA foreign_key_check"))})
    return found + [f"rows of `{table}` point at rows that are gone" for table in orphaned]


def kept_raw_hashes(db: Connection) -> dict[str, str]:
    """The raw bytes that should exist, each with a document that was made from them."""
    query = select(versions.c.raw_hash, func.min(documents.c.id)).group_by(versions.c.raw_hash)
    query = query.select_from(versions.join(documents).join(texts, texts.c.version_id == versions.c.id))
    query = query.where(versions.c.raw_hash.is_not(None), documents.c.state != "purged")
    return {row[0]: row[1] for row in db.execute(query)}


def index_counts(db: Connection, model: str, index_key: str) -> IndexCounts:
    """Passages made under another `index_key` are due to be made again, so they need no vector."""
    embedded: ColumnElement[bool] = exists().where(
        vectors.c.text_hash == passages.c.text_hash, vectors.c.model == model
    )
    if not is_embedded(db):
        embedded &= exists().where(meanings.c.passage_id == passages.c.id, meanings.c.model == model)
    current = select(func.count()).select_from(passages.join(served)).where(served.c.index_key == index_key)
    return IndexCounts(
        documents=db.execute(select(func.count()).select_from(served)).scalar_one(),
        passages=db.execute(select(func.count()).select_from(passages)).scalar_one(),
        unembedded=db.execute(current.where(~embedded)).scalar_one(),
        stray_keywords=_stray_keywords(db),
    )


def _stray_keywords(db: Connection) -> int:
    if not is_embedded(db):
        worded = exists().where(keywords.c.passage_id == passages.c.id)
        return db.execute(select(func.count()).select_from(passages).where(~worded)).scalar_one()
    # Selecting from `keywords` would read `passages` itself; only the shadow table says what was indexed.
    query = text(
        "SELECT (SELECT count(*) FROM passages WHERE id NOT IN (SELECT id FROM keywords_docsize))"
        " + (SELECT count(*) FROM keywords_docsize WHERE id NOT IN (SELECT id FROM passages))"
    )
    return int(db.execute(query).scalar_one())
