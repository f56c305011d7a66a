"""Raw bytes, kept compressed under their hash in any fsspec file system."""

import gzip
import time
import uuid
import zlib
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from vouch.errors import StoreError
from vouch.records import sha256

# A half-written file that is younger may be another fetch's.
_IN_FLIGHT_S = 300


class Blobs:
    def __init__(self, url: str) -> None:
        self._url = url

    def put(self, data: bytes) -> str:
        raw_hash = sha256(data)
        files, path = self._locate(raw_hash)
        if not files.exists(path):
            packed = gzip.compress(data, compresslevel=3, mtime=0)
            try:
                try:
                    self._write(path, packed)
                except FileNotFoundError:  # A purge swept the half-written file away.
                    self._write(path, packed)
            except OSError as error:
                cause = error.strerror or error
                raise StoreError(f"Raw bytes could not be written: {cause}. Check the disk and permissions.") from error
        return raw_hash

    def get(self, raw_hash: str) -> bytes:
        files, path = self._locate(raw_hash)
        try:
            return gzip.decompress(files.cat_file(path))
        except (OSError, EOFError, zlib.error) as error:
            raise StoreError(f"The raw bytes {raw_hash} are missing or damaged: {error}") from error

    def has(self, raw_hash: str) -> bool:
        files, path = self._locate(raw_hash)
        return bool(files.exists(path))

    def remove(self, raw_hash: str) -> None:
        self._remove(self._locate(raw_hash)[1])

    def hashes(self) -> set[str]:
        files, root = self._root
        return {path.rpartition("/")[2].removesuffix(".gz") for path in files.find(f"{root}/raw")}

    def remove_half_written(self, older_than_s: float = _IN_FLIGHT_S) -> None:
        """What a killed fetch left behind."""
        # Every run asks, and importing fsspec would be a tenth of one that has nothing new.
        if ":" not in self._url and not any(Path(self._url, "partial").expanduser().glob("*")):
            return
        files, root = self._root
        for path in files.find(f"{root}/partial"):
            with suppress(FileNotFoundError):
                if not older_than_s or time.time() - files.modified(path).timestamp() > older_than_s:
                    self._remove(path)

    def _write(self, path: str, packed: bytes) -> None:
        files, root = self._root
        partial = f"{root}/partial/{uuid.uuid4().hex}.partial"
        for each in (partial, path):
            files.makedirs(each.rpartition("/")[0], exist_ok=True)
        try:
            files.pipe_file(partial, packed)
            files.mv(partial, path)
        except OSError:
            with suppress(OSError):
                files.rm_file(partial)
            raise

    def _remove(self, path: str) -> None:
        try:
            with suppress(FileNotFoundError):
                self._root[0].rm_file(path)
        except OSError as error:
            raise StoreError(f"Raw bytes could not be removed: {error}. Check the folder's permissions.") from error

    @cached_property
    def _root(self) -> tuple[Any, str]:
        import fsspec

        try:
            files, root = fsspec.url_to_fs(self._url)
        except (ValueError, ImportError) as error:
            raise StoreError(f"`blob_url` cannot be used: {error}") from None
        return files, root.rstrip("/")

    def _locate(self, raw_hash: str) -> tuple[Any, str]:
        files, root = self._root
        return files, f"{root}/raw/{raw_hash[:2]}/{raw_hash}.gz"
