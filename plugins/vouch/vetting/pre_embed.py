"""Embed versions in the background during the fetch, the first stages and their gates, which leave cores idle."""

import threading
from collections.abc import Collection, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from typing import Self

from vouch.errors import ModelError
from vouch.records import Stage
from vouch.store.database import chunks
from vouch.store.documents import versions
from vouch.store.search import vectors
from vouch.store.vetting import assessments
from vouch.text.passages import Passage
from vouch.workspace import Workspace

_VERSIONS_AT_A_TIME = 16
# Stopping waits for this many, and no more.
_TEXTS_AT_A_TIME = 128
# About a kilobyte each. Past this, the bias stage embeds for itself.
_MOST_HELD = 200_000
_PAUSE_S = 0.25


class PreEmbedder:
    """Vectors wait in memory and only the bias stage stores them, so a run ends the same with or without this.

    Text that turns out to need a mask has another hash, so its unmasked vector is never taken.
    """

    def __init__(self, ws: Workspace) -> None:
        self._ws, self._is_on = ws, ws.settings.model_threads != 1
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="pre-embed")
        self._jobs: dict[int, Future[None]] = {}
        self._held: dict[str, bytes] = {}
        self._stopping = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping = True
        self._thread.shutdown(cancel_futures=True)

    @contextmanager
    def following_arrivals(self) -> Iterator[None]:
        """Meanwhile, embed new versions as they are stored."""
        ended = threading.Event()
        if self._is_on:
            with self._ws.store.read() as db:
                self._thread.submit(self._follow, versions.last_id(db), ended)
        try:
            yield
        finally:
            ended.set()

    def start(self, only: Collection[int] | None = None) -> None:
        """Embed the versions that wait, in the order in which the bias stage will take them."""
        if self._is_on:
            with self._ws.store.read() as db:
                waiting = assessments.yet_to_pass(db, Stage.BIAS)
            for ids in chunks([each for each in waiting if only is None or each in only], _VERSIONS_AT_A_TIME):
                self._jobs |= dict.fromkeys(ids, self._thread.submit(self._embed, ids))

    def take(self, version_id: int, passages: Sequence[Passage]) -> dict[str, bytes]:
        """What was made for these passages, by hash. After a failure that is nothing: the stage meets it for itself."""
        if job := self._jobs.pop(version_id, None):
            wait([job])
        keys = (passage.text_hash for passage in passages)
        return {key: vector for key in keys if (vector := self._held.pop(key, None))}

    def _follow(self, last_id: int, ended: threading.Event) -> None:
        ids: Sequence[int] = ()
        while not ended.wait(0 if len(ids) == _VERSIONS_AT_A_TIME else _PAUSE_S):
            with self._ws.store.read() as db:
                ids = versions.ids_after(db, last_id, _VERSIONS_AT_A_TIME)
            if ids:
                self._embed(ids)
                last_id = ids[-1]

    def _embed(self, version_ids: Sequence[int]) -> None:
        from vouch.search.embeddings import packed_vectors

        if self._stopping or len(self._held) >= _MOST_HELD:
            return
        try:
            for batch in chunks(list(self._missing(version_ids).items()), _TEXTS_AT_A_TIME):
                if not self._stopping:
                    self._held |= packed_vectors(self._ws, dict(batch))
        except ModelError:
            self._stopping = True

    def _missing(self, version_ids: Sequence[int]) -> dict[str, str]:
        from vouch.search.embeddings import passages_of

        texts: dict[str, str] = {}
        for version_id in version_ids:
            with self._ws.store.read() as db:
                content = versions.content_of(db, version_id)
                masks = assessments.load_without_claims(db, version_id).masks
            texts |= {passage.text_hash: passage.embedded_text for passage in passages_of(content, masks)}
        # In this order, since a vector leaves memory on its way into the store.
        unheld = [key for key in texts if key not in self._held]
        with self._ws.store.read() as db:
            stored = vectors.load(db, self._ws.settings.embedding_model, unheld)
        return {key: texts[key] for key in unheld if key not in stored}
