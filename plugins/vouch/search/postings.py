"""The keyword index's postings, kept for one state of the index. Common words cost most, and come up most."""

import threading
from collections.abc import Callable

import numpy as np
from cachetools import LRUCache

from vouch.errors import StoreError
from vouch.store import Connection
from vouch.store.search import sqlite_index

_ROOM_BYTES, _ENTRY_BYTES = 32 << 20, 500
Found = tuple[np.ndarray, ...]


class Postings:
    """Passages are named by their positions in `passage_ids`."""

    def __init__(self, passage_ids: np.ndarray) -> None:
        self._passage_ids, self._lock = passage_ids, threading.Lock()
        self._kept: LRUCache[tuple[str, bool], Found] = LRUCache(_ROOM_BYTES, _size_bytes)

    def scored(self, db: Connection, phrase: str) -> Found:
        """The passages that hold the phrase, and its BM25 score in each. A query's score is the sum of its phrases'."""

        def read() -> Found:
            rows = sqlite_index.keyword_scores(db, phrase)
            return self._positions([row[0] for row in rows]), np.array([row[1] for row in rows])

        return self._remembered((phrase, True), read)

    def holding(self, db: Connection, phrase: str) -> np.ndarray:
        with self._lock:
            scored = self._kept.get((phrase, True))
        found = scored or self._remembered(
            (phrase, False), lambda: (self._positions(sqlite_index.passages_with(db, phrase)),)
        )
        return found[0]

    def _remembered(self, key: tuple[str, bool], read: Callable[[], Found]) -> Found:
        with self._lock:
            found = self._kept.get(key)
        if found is None:
            found = read()
            with self._lock:
                self._kept[key] = found
        return found

    def _positions(self, passage_ids: list[int]) -> np.ndarray:
        positions = np.searchsorted(self._passage_ids, passage_ids).astype(np.int32)
        if not np.array_equal(self._passage_ids.take(positions, mode="clip"), passage_ids):
            raise StoreError("The keyword index names passages that do not exist. Restore the workspace from a backup.")
        return positions


def _size_bytes(found: Found) -> int:
    return min(_ROOM_BYTES, _ENTRY_BYTES + sum(each.nbytes for each in found))
