"""Chooses a model's engine, and keeps one of each for the process."""

import os
import threading
from contextlib import suppress

from vouch.errors import ModelError
from vouch.models.engine import Engine, Task
from vouch.settings import Settings

_engines: dict[tuple[object, ...], Engine] = {}
_locks: dict[tuple[object, ...], threading.Lock] = {}


class LazyEngine:
    def __init__(self, task: Task, name: str, settings: Settings) -> None:
        self.task = task
        self.name = name
        self._settings = settings
        self._key = (task, name, settings.model_runtime, settings.model_threads, settings.model_cache)

    def load(self) -> Engine:
        with _locks.setdefault(self._key, threading.Lock()):
            if self._key not in _engines:
                _engines[self._key] = self._open()
            return _engines[self._key]

    def warm(self) -> None:
        """Start loading on another core, if that needs no download or export. A failure is left for `load` to raise."""
        from vouch.models.cache import GRAPH, folder_of

        def load_quietly() -> None:
            with suppress(ModelError):
                self.load()

        graph = folder_of(self.task, self.name, self._settings.model_cache) / GRAPH
        if self._settings.model_runtime == "auto" and os.path.exists(graph):  # noqa: PTH110 - It never raises.
            threading.Thread(target=load_quietly, name="warm").start()

    def _open(self) -> Engine:
        threads = self._settings.model_threads or _cores()
        if self._settings.model_runtime == "auto":
            from vouch.models.cache import open_prepared

            if engine := open_prepared(self.task, self.name, self._settings.model_cache, threads):
                return engine
        from vouch.models.reference import open_reference

        return open_reference(self.task, self.name, threads)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
