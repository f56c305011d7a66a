"""The backup file: a gzipped tar of a manifest, two settings files, rows, raw bytes and a checksum, in that order.

Backups outlive releases, so whatever `FORMAT` 1 allows must stay readable.
"""

import gzip
import hashlib
import io
import re
import tarfile
import zlib
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import IO, NamedTuple

from pydantic import BaseModel, TypeAdapter, ValidationError

from vouch.errors import StoreError
from vouch.store.backup.transfer import Shape

FORMAT = 1
MANIFEST = "vouch-backup.json"
FILES = ("sources.yml", "vouch.toml")
_CHECKSUM = "checksum"
_NAME = re.compile(r"sources\.yml|vouch\.toml|rows/\w+/\d+\.jsonl|raw/[0-9a-f]{64}", re.ASCII)
_MAX_MANIFEST_BYTES = 2**20
_MAX_MEMBER_BYTES = 2**30
_BROKEN = (tarfile.TarError, gzip.BadGzipFile, zlib.error, EOFError)


class Member(NamedTuple):
    name: str
    data: bytes


class _Format(BaseModel):
    format: int


class Manifest(_Format):
    """`revision` is the store's. `left_out` names the settings that were taken out of vouch.toml.

    Ledgers know the backup by `id`, which the first release did not write.
    """

    revision: str
    made_at: datetime
    home: str
    left_out: list[str]
    tables: list[Shape]
    id: str | None = None


def write(stream: IO[bytes], manifest: Manifest, members: Iterable[Member]) -> None:
    with (
        gzip.GzipFile("", "wb", compresslevel=3, fileobj=stream, mtime=0) as packed,
        tarfile.open(fileobj=packed, mode="w|") as tar,
    ):

        def add(member: Member) -> None:
            if len(member.data) > _MAX_MEMBER_BYTES:
                raise StoreError(f"{member.name} is over 1 GiB, which no backup can hold. Purge its document.")
            header = tarfile.TarInfo(member.name)
            header.size, header.mode, header.mtime = len(member.data), 0o600, int(manifest.made_at.timestamp())
            tar.addfile(header, io.BytesIO(member.data))
            _forget_headers(tar)
            checksum.update(_line(member))

        checksum = hashlib.sha256()
        add(Member(MANIFEST, manifest.model_dump_json(indent=1).encode()))
        for member in members:
            add(member)
        add(Member(_CHECKSUM, checksum.hexdigest().encode()))


def read(stream: IO[bytes], shown: str) -> tuple[Manifest, Iterator[Member]]:
    """The members are known to be whole only once the last has been read without an error."""
    members = _members(stream, shown)
    data = next(members).data
    try:
        if (number := TypeAdapter(_Format).validate_json(data).format) > FORMAT:
            raise StoreError(f"{shown} has backup format {number}, from a newer Vouch. Upgrade Vouch to restore it.")
        return Manifest.model_validate_json(data), members
    except ValidationError:
        raise damaged(shown, "its manifest cannot be read") from None


def is_backup(stream: IO[bytes]) -> bool:
    """Whether it begins as one."""
    try:
        return bool(next(_members(stream, "")))
    except StoreError:
        return False


def damaged(shown: str, how: str) -> StoreError:
    return StoreError(f"{shown} is damaged: {how}. Nothing was restored. Use another backup.")


def _members(stream: IO[bytes], shown: str) -> Iterator[Member]:
    checksum, begun = hashlib.sha256(), False
    try:
        with gzip.GzipFile(mode="rb", fileobj=stream) as packed, tarfile.open(fileobj=packed, mode="r|") as tar:
            while header := tar.next():
                _forget_headers(tar)
                if not begun and (header.name != MANIFEST or header.size > _MAX_MANIFEST_BYTES):
                    break
                known = not begun or header.name == _CHECKSUM or _NAME.fullmatch(header.name)
                body = tar.extractfile(header) if known and header.isreg() else None
                if body is None or header.size > _MAX_MEMBER_BYTES:
                    raise damaged(shown, "it holds a member that Vouch never writes")
                member, begun = Member(header.name, body.read()), True
                if member.name == _CHECKSUM:
                    if member.data != checksum.hexdigest().encode() or tar.next():
                        raise damaged(shown, "its checksum does not match")
                    while packed.read(2**20):  # gzip checks its own trailer at the very end.
                        pass
                    return
                checksum.update(_line(member))
                yield member
    except _BROKEN:
        pass
    except OSError as error:
        raise StoreError(f"{shown} cannot be read: {error.strerror or type(error).__name__}. Try again.") from None
    if not begun:
        raise StoreError(f"{shown} is not a Vouch backup, or its start is damaged. Name a file from `vouch backup`.")
    raise damaged(shown, "it is cut short or garbled")


def _line(member: Member) -> bytes:
    return f"{hashlib.sha256(member.data).hexdigest()}  {member.name}\n".encode()


def _forget_headers(tar: tarfile.TarFile) -> None:
    """tarfile keeps every header, even when streaming, and so would grow with the workspace."""
    vars(tar)["members"].clear()
