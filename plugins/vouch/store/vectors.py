"""One vector for each text and model, shared by every stage, search and the wiki."""

from collections.abc import Mapping, Sequence

from sqlalchemy import Connection, bindparam, func, select

from vouch.store.database import chunks, upsert
from vouch.store.tables.index import vectors

DTYPE = "<f2"
_STORED = select(vectors.c.text_hash, vectors.c.vector).where(
    vectors.c.model == bindparam("model"), vectors.c.text_hash.in_(bindparam("hashes", expanding=True))
)


def load(db: Connection, model: str, text_hashes: Sequence[str]) -> dict[str, bytes]:
    return {
        row.text_hash: row.vector
        for hashes in chunks(text_hashes)
        for row in db.execute(_STORED, {"model": model, "hashes": list(hashes)})
    }


def save(db: Connection, model: str, by_text_hash: Mapping[str, bytes]) -> None:
    rows = [{"model": model, "text_hash": text_hash, "vector": vector} for text_hash, vector in by_text_hash.items()]
    upsert(db, vectors, rows, replace=False)


def count(db: Connection) -> int:
    return db.execute(select(func.count()).select_from(vectors)).scalar_one()
