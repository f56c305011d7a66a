"""One vector for each text and model, shared by every stage, search and the wiki."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, delete, exists, func, select

from vouch.records import Span
from vouch.store.database import chunks, upsert
from vouch.store.tables.index import passages, vectors

DTYPE = "<f2"
_USED = exists().where(passages.c.text_hash == vectors.c.text_hash)
_STORED = select(vectors.c.text_hash, vectors.c.vector).where(
    vectors.c.model == bindparam("model"), vectors.c.text_hash.in_(bindparam("hashes", expanding=True))
)


class PassageVector(NamedTuple):
    passage_id: int
    version_id: int
    span: Span
    vector: bytes


def load(db: Connection, model: str, text_hashes: Sequence[str]) -> dict[str, bytes]:
    return {
        row.text_hash: row.vector
        for hashes in chunks(text_hashes)
        for row in db.execute(_STORED, {"model": model, "hashes": list(hashes)})
    }


def save(db: Connection, model: str, by_text_hash: Mapping[str, bytes]) -> None:
    rows = [{"model": model, "text_hash": text_hash, "vector": vector} for text_hash, vector in by_text_hash.items()]
    upsert(db, vectors, rows, replace=False)


def of_versions(db: Connection, model: str, version_ids: Sequence[int]) -> list[PassageVector]:
    """Each version's passages together, in reading order. A version not yet embedded by `model` is left out."""
    query = (
        select(*passages.c["id", "version_id", "start", "end"], vectors.c.vector)
        .join(vectors, (vectors.c.text_hash == passages.c.text_hash) & (vectors.c.model == model))
        .order_by(passages.c.version_id, passages.c.start)
    )
    return [
        PassageVector(passage_id, version_id, Span(start, end), vector)
        for ids in chunks(version_ids)
        for passage_id, version_id, start, end, vector in db.execute(query.where(passages.c.version_id.in_(ids)))
    ]


def drop_unused(db: Connection, text_hashes: Sequence[str]) -> None:
    for some in chunks(text_hashes):
        db.execute(delete(vectors).where(vectors.c.text_hash.in_(some), ~_USED))


def drop_all_unused(db: Connection) -> None:
    db.execute(delete(vectors).where(~_USED))


def count(db: Connection) -> int:
    return db.execute(select(func.count()).select_from(vectors)).scalar_one()
