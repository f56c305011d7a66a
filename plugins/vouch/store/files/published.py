"""A file or flat folder in the home that is replaced whole, and that other machines get through the blob store."""

import json
import shutil
import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from filelock import FileLock

from vouch.errors import StoreError
from vouch.store.files.folders import Files

_POINTER = "current.json"
# S3's client tries a silent server for minutes, and one page of the dashboard reads a dozen marts.
READER_PATIENCE_S, _ASK_AGAIN_S = 10.0, 60.0

_unanswered_at: dict[Path, float] = {}


@dataclass(frozen=True)
class _Edition:
    """One upload, in a folder named by its id. `files` is None where a single file was published."""

    id: str
    files: list[str] | None


class Published:
    """Writers take turns under a lock of the store. Without `shared`, there is only the copy at `path`.

    An edition is uploaded beside the last one, and one small write points at it, so nobody sees half of one.
    """

    def __init__(self, path: Path, shared: Files | None, folder: str) -> None:
        self.path, self._shared, self._folder = path, shared, folder
        self._stamp = path.with_name(f".{path.name}.edition")

    def replace_with(self, new: Path) -> None:
        """`new` is moved into place."""
        if not self._shared:
            _move(new, self.path)
            return
        last = self._current(self._shared)
        edition = _Edition(uuid.uuid4().hex, sorted(each.name for each in new.iterdir()) if new.is_dir() else None)
        for name, local in self._pairs(edition, new):
            self._shared.upload(local, name)
        self._shared.write(f"{self._folder}/{_POINTER}", json.dumps(asdict(edition)).encode())
        with self._changing_copy():
            self._install(new, edition)
        # The last edition stays, since another machine may be in the middle of fetching it.
        self._prune(self._shared, keep={edition.id, last.id if last else ""})

    def fetch(self) -> bool:
        """Bring the copy at `path` up to date, and say whether there is one."""
        if self._shared and self._held() != _id(self._current(self._shared)):
            with self._changing_copy():
                self._download(self._shared)
        return self.path.exists()

    def fetch_or_keep(self) -> bool:
        """For readers: while the blob store is down, the last copy stays in service."""
        if not (self._shared and self.path.exists()):
            return self.fetch()
        if self._is_known_to_be_behind(self._shared):
            with suppress(StoreError):
                return self.fetch()
        return True

    def withdraw(self) -> None:
        if self._shared:
            self._shared.remove(f"{self._folder}/{_POINTER}")
            self._prune(self._shared, keep=set())
        _remove(self.path)
        self._stamp.unlink(missing_ok=True)

    def _is_known_to_be_behind(self, shared: Files) -> bool:
        if self.path in _unanswered_at and time.monotonic() - _unanswered_at[self.path] < _ASK_AGAIN_S:
            return False
        answers: list[_Edition | None] = []

        def ask() -> None:
            with suppress(StoreError):
                answers.append(self._current(shared))

        (asking := threading.Thread(target=ask, daemon=True)).start()
        asking.join(READER_PATIENCE_S)
        if not answers:
            _unanswered_at[self.path] = time.monotonic()
            return False
        return self._held() != _id(answers[0])

    def _download(self, shared: Files) -> None:
        edition = self._current(shared)
        if self._held() == _id(edition):  # Another process has just done it.
            return
        if edition is None:
            _remove(self.path)
            self._stamp.unlink()
            return
        _remove(arriving := self.path.with_name(f".{self.path.name}.arriving"))
        if edition.files is not None:
            arriving.mkdir()
        for name, local in self._pairs(edition, arriving):
            shared.download(name, local)
        self._install(arriving, edition)

    def _install(self, new: Path, edition: _Edition) -> None:
        self._stamp.write_text("changing")
        _move(new, self.path)
        self._stamp.write_text(edition.id)

    def _pairs(self, edition: _Edition, local: Path) -> list[tuple[str, Path]]:
        folder = f"{self._folder}/{edition.id}"
        if edition.files is None:
            return [(f"{folder}/{self.path.name}", local)]
        return [(f"{folder}/{name}", local / Path(name).name) for name in edition.files]

    def _current(self, shared: Files) -> _Edition | None:
        try:
            return _Edition(**json.loads(shared.read(f"{self._folder}/{_POINTER}")))
        except (FileNotFoundError, ValueError, TypeError):  # A damaged pointer is made good by the next publish.
            return None

    def _held(self) -> str | None:
        with suppress(FileNotFoundError):
            return self._stamp.read_text() if self.path.exists() else None
        return None

    def _prune(self, shared: Files, keep: set[str]) -> None:
        for old in {name.partition("/")[0] for name in shared.names(self._folder)} - keep - {_POINTER}:
            shared.remove_folder(f"{self._folder}/{old}")

    @contextmanager
    def _changing_copy(self) -> Iterator[None]:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(self.path.with_name(f".{self.path.name}.lock")):
                yield
        except OSError as error:
            raise StoreError(f"{self.path} could not be brought up to date: {error}. Try again.") from error


def _id(edition: _Edition | None) -> str | None:
    return edition.id if edition else None


def _move(new: Path, path: Path) -> None:
    """Open readers keep the old file."""
    if not new.is_dir():
        new.replace(path)
        return
    _remove(old := path.with_suffix(".old"))
    if path.exists():
        path.rename(old)
    new.rename(path)
    _remove(old)


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)
