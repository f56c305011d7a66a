"""Raw bytes, kept compressed under their hash."""

import gzip
import zlib

from vouch.errors import StoreError
from vouch.records import sha256
from vouch.store.files.folders import Files

# A half-written file that is younger may be another fetch's.
_IN_FLIGHT_S = 300


class Blobs:
    def __init__(self, url: str) -> None:
        self._files = Files(url)

    def put(self, data: bytes) -> str:
        raw_hash = sha256(data)
        if not self.has(raw_hash):
            self._files.write(_name(raw_hash), gzip.compress(data, compresslevel=3, mtime=0))
        return raw_hash

    def get(self, raw_hash: str) -> bytes:
        try:
            return gzip.decompress(self._files.read(_name(raw_hash)))
        except (OSError, EOFError, zlib.error) as error:
            advice = "Check the disk or `blob_url`, or restore a backup."
            raise StoreError(f"The raw bytes {raw_hash} are missing or damaged: {error}. {advice}") from error

    def has(self, raw_hash: str) -> bool:
        return self._files.has(_name(raw_hash))

    def remove(self, raw_hash: str) -> None:
        self._files.remove(_name(raw_hash))

    def hashes(self) -> set[str]:
        return {name.rpartition("/")[2].removesuffix(".gz") for name in self._files.names("raw")}

    def remove_half_written(self, older_than_s: float = _IN_FLIGHT_S) -> None:
        self._files.remove_half_written(older_than_s)


def _name(raw_hash: str) -> str:
    return f"raw/{raw_hash[:2]}/{raw_hash}.gz"
