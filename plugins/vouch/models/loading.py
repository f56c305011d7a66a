"""Chooses a model's engine, and keeps one of each for the process."""

import os
import threading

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
