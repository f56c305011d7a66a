"""The location of a backup or its ledger: a path or an fsspec URL."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, Any

from vouch.errors import StoreError, UsageError, VouchError
from vouch.settings import without_credentials
from vouch.store.files.atomic import flush_name

_PARTIAL = ".partial"


@dataclass(frozen=True)
class Place:
    """`shown` is safe to print and to record. `files` is an fsspec file system."""

    shown: str
    files: Any
    path: str

    @property
    def local(self) -> bool:
        return "file" in self.files.protocol

    def __truediv__(self, name: str) -> "Place":
        return replace(self, shown=f"{self.shown.rstrip('/')}/{name}", path=f"{self.path.rstrip('/')}/{name}")

    @property
    def parent(self) -> "Place":
        return replace(self, shown=self.shown.rpartition("/")[0], path=self.path.rpartition("/")[0] or "/")

    def names(self) -> list[str]:
        with self._failing("listed"):
            self.files.invalidate_cache(self.path)
            return sorted(path.rstrip("/").rpartition("/")[2] for path in self.files.ls(self.path, detail=False))

    def read(self) -> bytes:
        with self._failing("read"):
            return bytes(self.files.cat_file(self.path))

    def exists(self) -> bool:
        """Unlike fsspec's own test, this does not take a failure for a no."""
        with self._failing("read"), suppress(FileNotFoundError, NotADirectoryError):
            return bool(self.files.info(self.path))
        return False

    def is_file(self) -> bool:
        with self._failing("read"):
            return bool(self.files.isfile(self.path))

    def size_bytes(self) -> int | None:
        """None if nothing is there."""
        with self._failing("read"):
            return int(self.files.size(self.path)) if self.files.exists(self.path) else None

    @contextmanager
    def reading(self) -> Iterator[IO[bytes]]:
        with self._failing("read"):
            stream = self.files.open(self.path, "rb")
        with stream:
            yield stream

    @contextmanager
    def writing(self) -> Iterator[IO[bytes]]:
        """The file takes its name only once it is whole, so an earlier one stays until then."""
        partial = self.path + _PARTIAL
        try:
            with self._failing("written"):
                self.files.makedirs(self.path.rpartition("/")[0] or "/", exist_ok=True)
                with _private_file(Path(partial)) if self.local else self.files.open(partial, "wb") as stream:
                    yield stream
                self.files.mv(partial, self.path)
                if self.local:
                    flush_name(self.path)
        finally:
            self.remove_half_written()

    def remove(self) -> None:
        """With whatever a killed backup left."""
        for path in (self.path, self.path + _PARTIAL):
            with self._failing("removed"), suppress(FileNotFoundError):
                self.files.rm_file(path)

    def remove_half_written(self) -> None:
        """A place that cannot be reached now is tried again the next time."""
        with suppress(StoreError), self._failing("removed"):
            self.files.rm_file(self.path + _PARTIAL)

    @contextmanager
    def _failing(self, verb: str) -> Iterator[None]:
        # Each remote system's client has errors of its own, such as botocore's for a server that is down.
        failures = (OSError, NotImplementedError) if self.local else Exception
        try:
            yield
        except VouchError:
            raise
        except failures as error:
            cause = getattr(error, "strerror", None) or type(error).__name__
            advice = "its disk and permissions" if self.local else "its address, its server and its credentials"
            raise StoreError(f"{self.shown} cannot be {verb}: {cause}. Check {advice}.") from None


def locate(given: str, base: Path | None = None) -> Place:
    """A relative path is taken from `base`, else from the working directory."""
    import fsspec

    if "://" not in given:
        path = str(((base or Path()) / Path(given).expanduser()).resolve())
        return Place(path, fsspec.filesystem("file"), path)
    shown = without_credentials(given).partition("?")[0]
    try:
        return Place(shown, *fsspec.url_to_fs(given))
    except (ValueError, ImportError) as error:
        cause = without_credentials(str(error)).rstrip(".")
        raise UsageError(f"{shown} cannot be used: {cause}. Correct it, or install its driver.") from None


@contextmanager
def _private_file(path: Path) -> Iterator[IO[bytes]]:
    path.unlink(missing_ok=True)
    with open(path, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as stream:
        yield stream
        stream.flush()
        os.fsync(stream.fileno())
