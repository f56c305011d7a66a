"""Enter served passages into the indexes of words and meanings. They leave with their rows, by cascade."""

import struct
from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, Row, func, insert, select, text

from vouch.store.postgres.lexemes import as_tsvector, lexemes
from vouch.store.postgres.meanings import as_pgvector, ensure_hnsw
from vouch.store.postgres.tables import keywords, meanings
from vouch.store.tables.index import passages, served, vectors

_BATCH_PASSAGES = 1_000
# An index key is the rules, a colon and the model.
_MODEL = func.substr(served.c.index_key, func.strpos(served.c.index_key, ":") + 1)
_PASSAGES = (
    select(*passages.c["id", "version_id", "context", "text"], vectors.c.model, vectors.c.vector)
    .join_from(passages, served)
    .outerjoin(vectors, (vectors.c.text_hash == passages.c.text_hash) & (vectors.c.model == _MODEL))
    .order_by(passages.c.id)
)
_COUNTING = text("""
    WITH added AS (SELECT length_words, words FROM keywords WHERE passage_id BETWEEN :first AND :last),
    totalled AS (
        UPDATE keyword_totals SET
            passages = passages + (SELECT count(*) FROM added),
            length_words = length_words + (SELECT coalesce(sum(added.length_words), 0) FROM added)
    )
    INSERT INTO keyword_counts AS kept
    SELECT word, count(*) FROM added, unnest(tsvector_to_array(words)) AS word GROUP BY word
    ON CONFLICT (word) DO UPDATE SET passages = kept.passages + excluded.passages
""")


def add_version(db: Connection, version_id: int) -> None:
    rows = db.execute(_PASSAGES.where(passages.c.version_id == version_id)).all()
    for width in _add(db, rows):
        ensure_hnsw(db, width)
    db.execute(_COUNTING, {"first": rows[0].id, "last": rows[-1].id})


def add_all(db: Connection) -> None:
    """After a restore. The graph is built last, which is several times quicker than growing it."""
    db.execute(text("ANALYZE"))
    last, widths = 0, set()
    while rows := db.execute(_PASSAGES.where(passages.c.id > last).limit(_BATCH_PASSAGES)).all():
        last = rows[-1].id
        widths |= _add(db, rows)
    db.execute(_COUNTING, {"first": 0, "last": last})
    for width in widths:
        ensure_hnsw(db, width)
    db.execute(text("ANALYZE keywords, keyword_counts, meanings"))


def _add(db: Connection, rows: Sequence[Row[Any]]) -> set[int]:
    """Returns the widths of the vectors."""
    worded, embedded = [], []
    for row in rows:
        ids, words = {"passage_id": row.id, "version_id": row.version_id}, lexemes(f"{row.context}\n{row.text}")
        worded.append(ids | {"length_words": len(words), "words": as_tsvector(words)})
        if row.vector:
            values = struct.unpack(f"<{len(row.vector) // 2}e", row.vector)
            embedded.append(ids | {"model": row.model, "width": len(values), "vector": as_pgvector(values)})
    db.execute(insert(keywords), worded)
    if embedded:
        db.execute(insert(meanings), embedded)
    return {row["width"] for row in embedded}
