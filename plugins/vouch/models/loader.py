"""Chooses a model's engine, and keeps one of each for the process."""

import os
import threading
from contextlib import suppress
from pathlib import Path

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
        self.location = _locate(name, settings.model_folder)
        self._key = (task, self.location, settings.model_runtime, settings.model_threads, settings.model_cache)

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

        graph = folder_of(self.task, self.location, self._settings.model_cache) / GRAPH
        if self._settings.model_runtime == "auto" and os.path.exists(graph):  # noqa: PTH110 - It never raises.
            threading.Thread(target=load_quietly, name="warm").start()

    def require_folder(self) -> None:
        """Raises ModelError if the model is to come from a folder that does not exist."""
        if _is_path(self.location) and not Path(self.location).expanduser().is_dir():
            advice = f"Check `{self.task}_model` and `model_folder`."
            raise ModelError(f"The model folder {self.location} does not exist.\n{advice}")

    def _open(self) -> Engine:
        self.require_folder()
        threads = self._settings.model_threads or _cores()
        if self._settings.model_runtime == "auto":
            from vouch.models.cache import open_prepared

            if engine := open_prepared(self.task, self.location, self._settings.model_cache, threads):
                return engine
        from vouch.models.reference import open_reference

        return open_reference(self.task, self.location, threads)


def _locate(name: str, folder: Path | None) -> str:
    """A model under `model_folder` keeps its name, so what was stored under that name stays valid."""
    if folder is None or _is_path(name):
        return name
    return str(folder.expanduser().absolute() / name)


def _is_path(name: str) -> bool:
    return name.startswith(("/", ".", "~"))


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
