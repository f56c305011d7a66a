"""Raw bytes, kept compressed under their hash in any fsspec file system."""

import gzip
import uuid
import zlib
from functools import cached_property
from typing import Any

from vouch.errors import StoreError
from vouch.records import sha256


class Blobs:
    def __init__(self, url: str) -> None:
        self._url = url

    def put(self, data: bytes) -> str:
        raw_hash = sha256(data)
        files, path = self._locate(raw_hash)
        if not files.exists(path):
            partial = f"{path}.{uuid.uuid4().hex}.partial"
            try:
                files.makedirs(path.rpartition("/")[0], exist_ok=True)
                files.pipe_file(partial, gzip.compress(data, compresslevel=3, mtime=0))
                files.mv(partial, path)
            except OSError as error:
                raise StoreError(f"Raw bytes could not be written: {error}") from error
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
