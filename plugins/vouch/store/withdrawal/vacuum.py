"""Remove deleted text from the database's files."""

import sqlite3
import time
from contextlib import closing

from sqlalchemy import text

from vouch.errors import StoreError
from vouch.store.backend import is_embedded
from vouch.store.database import Store

_PATIENCE_S = 10.0
_ATTEMPT_S = 0.25


def within_reach(store: Store) -> bool:
    """On a database server, erasure is the deletion of rows, and its files are its own business."""
    return is_embedded(store.engine)


def scrub(store: Store, *, keywords: bool = True, patience_s: float = _PATIENCE_S) -> bool:
    """Call after the deleting transaction, with none open. False if old copies may remain; calling again is safe.

    Deleted rows are zeroed as they go, but the keyword index keeps their words until it is merged, and the
    write-ahead log keeps old pages until it is emptied. Merging rewrites the whole index, so pass `keywords=False`
    for text that was never in it. Only SQLite's files are within reach.
    """
    if not within_reach(store):
        return False
    if keywords:
        with store.write() as db:
            db.execute(text("INSERT INTO keywords(keywords) VALUES ('optimize')"))
    try:
        return _empty_sqlite_log(str(store.engine.url.database), patience_s)
    except sqlite3.DatabaseError as error:
        raise StoreError(f"The store failed: {error}. Check the workspace's disk and permissions.") from error


def _empty_sqlite_log(path: str, patience_s: float) -> bool:
    deadline = time.monotonic() + patience_s
    # A checkpoint that waits for readers holds writers up, so it waits briefly, on a connection of its own.
    with closing(sqlite3.connect(path, timeout=_ATTEMPT_S, isolation_level=None)) as connection:
        while connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
            if time.monotonic() >= deadline:
                return False
            time.sleep(_ATTEMPT_S)
    return True
