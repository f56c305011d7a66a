"""The process's copy of the served passages' vectors. It holds no text, and decides nothing about access."""

import threading
from dataclasses import dataclass, replace
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from vouch.search.postings import Postings
from vouch.store import Connection, Store, marks
from vouch.store.search import sqlite_index, vectors


@dataclass(frozen=True)
class Matrix:
    """A row for each passage, in order of id. A row that is not `embedded` has no vector of `model`."""

    model: str
    generation: int
    passage_ids: np.ndarray
    version_ids: np.ndarray
    embedded: np.ndarray
    vectors: np.ndarray

    @cached_property
    def postings(self) -> Postings:
        return Postings(self.passage_ids)

    @cached_property
    def versions(self) -> tuple[list[int], np.ndarray]:
        """The distinct version ids, and each row's position among them."""
        version_ids, of_row = np.unique(self.version_ids, return_inverse=True)
        return version_ids.tolist(), of_row


_matrices: WeakKeyDictionary[Store, Matrix] = WeakKeyDictionary()
_lock = threading.Lock()


def current_matrix(store: Store, db: Connection, model: str) -> Matrix:
    """The matrix of the snapshot that `db` reads."""
    generation = marks.generation(db)
    with _lock:
        known = _matrices.get(store)
        if known and known.model != model:
            known = None
        if not known or known.generation != generation or not known.embedded.all():
            known = _matrices[store] = _refreshed(db, model, generation, known)
        return known


def _refreshed(db: Connection, model: str, generation: int, known: Matrix | None) -> Matrix:
    """Passages never change and their ids are never reused, so only the new ones are read."""
    passage_ids, version_ids = _passages(db, known)
    if known and known.embedded.all() and np.array_equal(passage_ids, known.passage_ids):
        return replace(known, generation=generation)
    count = len(passage_ids)
    embedded, matrix = np.zeros(count, bool), np.zeros((count, 0), np.float32)
    if known and known.embedded.any():
        old_rows = np.searchsorted(known.passage_ids, passage_ids).clip(max=len(known.passage_ids) - 1)
        embedded = (known.passage_ids[old_rows] == passage_ids) & known.embedded[old_rows]
        matrix = known.vectors.take(old_rows, axis=0)
    if not embedded.all():
        for batch in sqlite_index.passage_vectors(db, model, int(passage_ids[~embedded][0])):
            block = np.frombuffer(b"".join(row[1] for row in batch), vectors.DTYPE).reshape(len(batch), -1)
            if not matrix.shape[1]:
                matrix = np.zeros((count, block.shape[1]), np.float32)
            at = np.searchsorted(passage_ids, [row[0] for row in batch])
            matrix[at], embedded[at] = block, True
    return Matrix(model, generation, passage_ids, version_ids, embedded, matrix)


def _passages(db: Connection, known: Matrix | None) -> tuple[np.ndarray, np.ndarray]:
    """Every passage's id and version id. Rows are read from the first version on that `known` lacks."""
    firsts = sqlite_index.first_passage_ids(db)
    ids, versions = (known.passage_ids, known.version_ids) if known else (np.zeros(0, np.int64),) * 2
    first_ids, served = np.array([*firsts.values()], np.int64), np.array([*firsts], np.int64)
    is_known = np.isin(first_ids, ids)
    kept = np.isin(versions, served[is_known])
    if is_known.all():
        return ids[kept], versions[kept]
    from_id = int(first_ids[~is_known].min())
    kept &= ids < from_id
    rows = sqlite_index.passage_versions(db, from_id)
    return np.append(ids[kept], [row[0] for row in rows]), np.append(versions[kept], [row[1] for row in rows])
