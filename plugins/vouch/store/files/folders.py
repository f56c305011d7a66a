"""A folder in any fsspec file system: on this machine, or in an object store that several machines share."""

import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from vouch.errors import StoreError
from vouch.proxies import fsspec_options
from vouch.settings import without_credentials
from vouch.store.files.atomic import flush_file, flush_name

TASK_LOGS = "task_logs"
_PARTIAL = "partial"
# An upload to these appears whole or not at all, and a rename there would be a second copy.
_OBJECT_STORES = {"s3", "gs", "gcs", "abfs", "az"}


class Files:
    """Names are relative to the folder. A missing file raises FileNotFoundError, and any other failure StoreError."""

    def __init__(self, url: str) -> None:
        self._url = url

    def create(self) -> None:
        """On an object store, this makes the bucket if there is none."""
        with self._named_failures("created"):
            self._system.makedirs(self._opened[1], exist_ok=True)

    def read(self, name: str) -> bytes:
        with self._named_failures("read"):
            return bytes(self._system.cat_file(self._path(name)))

    def write(self, name: str, data: bytes, partial: str | None = None) -> None:
        """Readers see the old file or the new one, whole. A writer that holds a lock may name the `partial` file."""
        partial = partial or f"{_PARTIAL}/{uuid.uuid4().hex}.partial"
        with self._named_failures("written"):
            if self._is_object_store:
                self._system.pipe_file(self._path(name), data)
                return
            try:
                self._write_and_rename(name, data, partial)
            except FileNotFoundError:  # A purge swept the half-written file away.
                self._write_and_rename(name, data, partial)

    def upload(self, local: Path, name: str) -> None:
        """For a large file, under a name that nobody reads yet."""
        with self._named_failures("written"):
            self._make_parent(name)
            self._system.put_file(str(local), self._path(name))

    def download(self, name: str, local: Path) -> None:
        with self._named_failures("read"):
            self._system.get_file(self._path(name), str(local))

    def has(self, name: str) -> bool:
        with self._named_failures("read"):
            try:
                self._system.info(self._path(name))  # Some systems' `exists` takes any failure for a no.
            except FileNotFoundError:
                return False
        return True

    def names(self, folder: str) -> list[str]:
        """Every file below `folder`, relative to it."""
        with self._named_failures("listed"):
            return [path.removeprefix(self._path(f"{folder}/")) for path in self._system.find(self._path(folder))]

    def remove(self, name: str) -> None:
        with self._named_failures("changed"), suppress(FileNotFoundError):
            self._system.rm_file(self._path(name))
            if self._is_local:
                flush_name(self._path(name))

    def remove_folder(self, folder: str) -> None:
        with self._named_failures("changed"), suppress(FileNotFoundError):
            self._system.rm(self._path(folder), recursive=True)

    def remove_older(self, folder: str, age_s: float) -> int:
        """Remove and count the files below `folder` that are older than `age_s`; with 0, all of them."""
        removed = 0
        for path in (self._path(f"{folder}/{name}") for name in self.names(folder)):
            with self._named_failures("changed"), suppress(FileNotFoundError):
                if not age_s or time.time() - self._system.modified(path).timestamp() > age_s:
                    self._system.rm_file(path)
                    removed += 1
        return removed

    def remove_half_written(self, older_than_s: float) -> None:
        """What a killed writer left behind."""
        # Every run asks, and importing fsspec would be a tenth of one that has nothing new.
        if ":" in self._url or any(Path(self._url, _PARTIAL).expanduser().glob("*")):
            self.remove_older(_PARTIAL, older_than_s)

    def _write_and_rename(self, name: str, data: bytes, partial: str) -> None:
        self._make_parent(partial)
        self._make_parent(name)
        try:
            self._system.pipe_file(self._path(partial), data)
            if self._is_local:
                flush_file(self._path(partial))
            self._system.mv(self._path(partial), self._path(name))
            if self._is_local:
                flush_name(self._path(name))
        except OSError:
            with suppress(OSError):
                self._system.rm_file(self._path(partial))
            raise

    def _make_parent(self, name: str) -> None:
        if not self._is_object_store:
            self._system.makedirs(self._path(name).rpartition("/")[0], exist_ok=True)

    def _path(self, name: str) -> str:
        return f"{self._opened[1]}/{name}"

    @property
    def _system(self) -> Any:
        return self._opened[0]

    @property
    def _is_local(self) -> bool:
        return "file" in self._system.protocol

    @property
    def _is_object_store(self) -> bool:
        return self._url.partition("://")[0] in _OBJECT_STORES

    @cached_property
    def _opened(self) -> tuple[Any, str]:
        import fsspec

        # A remembered listing would hide what other machines have written since. SFTP keeps none, and refuses this.
        options = {} if self._url.startswith(("sftp://", "ssh://")) else {"use_listings_cache": False}
        try:
            system, root = fsspec.url_to_fs(self._url, **options, **fsspec_options(self._url))
        except (ValueError, ImportError) as error:
            raise StoreError(f"`blob_url` cannot be used: {error}. Correct it, or install its driver.") from None
        return system, root.rstrip("/")

    @contextmanager
    def _named_failures(self, verb: str) -> Iterator[None]:
        is_remote = "://" in self._url
        # Each remote system's client has errors of its own, such as botocore's for missing credentials.
        failures = Exception if is_remote else OSError
        try:
            yield
        except failures as error:
            if isinstance(error, StoreError) or (isinstance(error, FileNotFoundError) and verb == "read"):
                raise
            cause = without_credentials(str(getattr(error, "strerror", None) or error)).rstrip(".")
            advice = "that it exists, and its credentials" if is_remote else "its disk and permissions"
            raise StoreError(f"{without_credentials(self._url)} cannot be {verb}: {cause}. Check {advice}.") from error
