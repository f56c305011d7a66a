"""Write a consistent snapshot as a backup while others go on writing, with vouch.toml in its portable form."""

import json
import re
import secrets
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from datetime import datetime
from itertools import chain, groupby
from typing import get_args

import tomlkit
from pydantic import SecretStr
from tomlkit.exceptions import TOMLKitError

from vouch.access.roles import require
from vouch.backup import container
from vouch.backup.container import Manifest, Member
from vouch.catalogue import replication
from vouch.catalogue.sync import LOCK as CATALOGUE_LOCK
from vouch.errors import ConflictError, StoreError, UsageError
from vouch.records import Role, User, sha256
from vouch.settings import Settings, read_config_text, without_credentials
from vouch.store import audit
from vouch.store.backup import lineage, outside_copies, transfer
from vouch.store.backup.outside_copies import OutsideCopy
from vouch.store.backup.places import Place, locate
from vouch.store.migrations import stored_revision
from vouch.workspace import Workspace

# Restored with these, a copy would act on the original's data.
_LOCATIONS = {"database_url", "blob_url"}
_SECRETS = {
    name
    for name, field in Settings.model_fields.items()
    if SecretStr in (field.annotation, *get_args(field.annotation))
}
_COMMENTED_SECRET = re.compile(rf"^[ \t]*#[# \t]*(?:{'|'.join(_SECRETS | _LOCATIONS)})[ \t]*=.*\n?", re.MULTILINE)


_MEMBER_BYTES = 2**21
_ATTEMPTS = 3


@dataclass(frozen=True)
class Backup:
    """`raw_missing` counts raw files that the workspace itself has lost. Their documents' text is in the backup."""

    id: str
    place: str
    made_at: datetime
    size_bytes: int
    raw_missing: int
    settings_left_out: list[str]


class _OvertakenError(ConflictError):
    """A purge removed raw bytes that the snapshot names, so the snapshot holds text that must not be kept."""


def back_up(ws: Workspace, user: User, file: str) -> Backup:
    """`file` is a path or an fsspec URL. Only an earlier backup there is overwritten."""
    require(user, Role.ADMIN)
    if file.endswith("/"):
        raise UsageError("That names a folder. Name a file in it, such as vouch.tar.gz.")
    return write_backup(ws, user.name, locate(file))


def write_backup(ws: Workspace, who: str, place: Place) -> Backup:
    with ws.store.lock(outside_copies.BACKUP_LOCK):
        _require_free(place)
        outside_copies.remove_half_written_backups(ws.store)
        lineage.identity(ws.store, ws.home)  # A copy must learn that it is one before it records its own.
        # Recorded first, so that a purge in the meantime names it.
        with ws.store.write() as db:
            outside_copies.record(db, OutsideCopy("backup", place.shown, ws.now()))
        try:
            made = _write_until_not_overtaken(ws, place)
        except BaseException:
            # On a full disk this fails too, and must not hide the cause.
            with suppress(StoreError), ws.store.write() as db:
                outside_copies.forget_last(db, place.shown)
            raise
        ws.refresh_ledger(force=True)
        with ws.store.write() as db:
            outside_copies.forget_place(db, place.shown, keep_last=True)
            audit.append(db, made.made_at, who, "backup", "workspace", size_bytes=made.size_bytes, backup=made.id)
    return made


def _require_free(place: Place) -> None:
    size_bytes = place.size_bytes()
    if size_bytes is not None and not place.is_file():
        raise UsageError(f"{place.shown} is not a file. Name one, such as {(place / 'vouch.tar.gz').shown}.")
    if size_bytes:
        with place.reading() as stream:
            if not container.is_backup(stream):
                raise ConflictError(f"{place.shown} exists and is not a Vouch backup. Name another file.")


def _write_until_not_overtaken(ws: Workspace, place: Place) -> Backup:
    for _ in range(_ATTEMPTS - 1):
        try:
            return _write(ws, place)
        except _OvertakenError:
            continue
    return _write(ws, place)


def _write(ws: Workspace, place: Place) -> Backup:
    missing: list[str] = []
    backup_id = secrets.token_hex(8)
    with ExitStack() as held:
        # No edit of the catalogue may fall between reading the file and the snapshot's first query.
        with ws.store.lock(CATALOGUE_LOCK):
            shared = replication.exchange(ws)
            catalogue = shared.text.encode() if shared else ws.catalogue_path.read_bytes()
            db = held.enter_context(ws.store.read())
            revision, tables = stored_revision(db), transfer.shapes(db)
        with ws.store.write() as writing:
            lineage.note_backup(writing, backup_id)
        path = ws.home / "vouch.toml"
        settings, left_out = portable(read_config_text(path) if path.exists() else "")
        manifest = Manifest(
            format=container.FORMAT,
            revision=str(revision),
            made_at=ws.now(),
            home=str(ws.home),
            left_out=left_out,
            tables=tables,
            id=backup_id,
        )
        members = chain(
            map(Member, container.FILES, (catalogue, settings.encode())),
            _rows(transfer.dump(db, tables)),
            _raw(ws, transfer.raw_hashes(db), missing),
        )
        with place.writing() as stream:
            container.write(stream, manifest, members)
            _require_not_purged(ws, missing)
    return Backup(backup_id, place.shown, manifest.made_at, place.size_bytes() or 0, len(missing), left_out)


def _rows(rows: Iterable[tuple[str, transfer.Row]]) -> Iterator[Member]:
    for table, of_table in groupby(rows, key=lambda pair: pair[0]):
        number, lines = 1, bytearray()
        for _, row in of_table:
            if len(lines) >= _MEMBER_BYTES:
                yield Member(f"rows/{table}/{number}.jsonl", bytes(lines))
                number, lines = number + 1, bytearray()
            lines += json.dumps(row, separators=(",", ":")).encode() + b"\n"
        yield Member(f"rows/{table}/{number}.jsonl", bytes(lines))


def _raw(ws: Workspace, raw_hashes: Iterable[str], missing: list[str]) -> Iterator[Member]:
    for raw_hash in raw_hashes:
        try:
            data = ws.blobs.get(raw_hash)
        except StoreError:
            ws.blobs.has(raw_hash)  # Raises if the blob store is down, which must not pass for lost bytes.
            data = None
        if data is not None and sha256(data) == raw_hash:
            yield Member(f"raw/{raw_hash}", data)
        else:
            missing.append(raw_hash)


def _require_not_purged(ws: Workspace, missing: list[str]) -> None:
    if missing:
        with ws.store.read() as db:
            if set(missing) - set(transfer.raw_hashes(db)):
                raise _OvertakenError("Documents kept being purged, so no backup was written. Try again.")


def portable(text: str) -> tuple[str, list[str]]:
    """The file without its secrets and locations, and the names of the settings that went."""
    try:
        document = tomlkit.parse(text)
    except TOMLKitError:
        raise UsageError("vouch.toml cannot be read. `vouch settings` says what is wrong with it.") from None
    left_out = [
        name
        for name, value in document.items()
        if name in _SECRETS | _LOCATIONS or without_credentials(str(value)) != str(value)
    ]
    for name in left_out:
        del document[name]
    return _COMMENTED_SECRET.sub("", tomlkit.dumps(document)), left_out
