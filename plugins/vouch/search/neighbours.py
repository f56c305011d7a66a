"""The vectors that finding similar documents needs, without holding a server's whole index in memory."""

from collections.abc import Collection

import numpy as np

from vouch.records import User
from vouch.search.matrix import Matrix, current_matrix
from vouch.store import Connection, marks
from vouch.store.backend import is_embedded
from vouch.store.postgres import meanings
from vouch.store.search import searchable, vectors
from vouch.workspace import Workspace


def matrix_around(
    ws: Workspace,
    db: Connection,
    user: User | None,
    version_ids: Collection[int],
    count: int,
    also: Collection[int] = (),
) -> Matrix:
    """At least these versions, `also`, and the versions of the `count` passages nearest to each of the former."""
    model = ws.settings.embedding_model
    if is_embedded(db):
        return current_matrix(ws.store, db, model)
    own, wanted = _matrix_of(db, model, version_ids), {*version_ids, *also}
    others = searchable.allowed(db, user, searchable.Filters(), apart_from=version_ids)
    for version_id in np.unique(own.version_ids):
        centre = own.vectors[own.version_ids == version_id].mean(axis=0)
        nearest = meanings.nearest(db, others, centre.tolist(), count)
        wanted |= {near_id for near_id, _ in searchable.versions_of(db, list(nearest)).values()}
    return _matrix_of(db, model, wanted)


def _matrix_of(db: Connection, model: str, version_ids: Collection[int]) -> Matrix:
    rows = vectors.of_versions(db, model, sorted(version_ids))
    block = np.frombuffer(b"".join(row.vector for row in rows), vectors.DTYPE).astype(np.float32)
    return Matrix(
        model=model,
        generation=marks.generation(db),
        passage_ids=np.array([row.passage_id for row in rows], np.int64),
        version_ids=np.array([row.version_id for row in rows], np.int64),
        embedded=np.ones(len(rows), bool),
        vectors=block.reshape(len(rows), -1 if rows else 0),
    )
