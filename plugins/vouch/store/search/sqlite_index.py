"""Reads of the embedded store's index, which a search takes in whole: every vector, and every keyword match."""

import json
from collections.abc import Iterator, Sequence

from sqlalchemy import Connection, func, select, text

from vouch.store.tables.index import passages, vectors

_SCORES = text("SELECT rowid, -bm25(keywords) FROM keywords WHERE keywords MATCH :match")
_HOLDING = text("SELECT json_group_array(rowid) FROM keywords WHERE keywords MATCH :match")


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


def keyword_scores(db: Connection, phrase: str) -> Sequence[tuple[int, float]]:
    """The id and BM25 score of every passage that holds the phrase, whoever may read it."""
    return db.execute(_SCORES, {"match": _quoted(phrase)}).all()


def passages_with(db: Connection, phrase: str) -> list[int]:
    """The id of every passage that holds the phrase. They come as one value, since rows cost far more to read."""
    return list(json.loads(db.scalar(_HOLDING, {"match": _quoted(phrase)})))


def _quoted(phrase: str) -> str:
    """Inside quotes, nothing is FTS5 syntax."""
    return '"' + phrase.replace('"', '""') + '"'
