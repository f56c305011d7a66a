"""Restore a workspace from a backup, whole or not at all."""

import json
import shutil
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from itertools import chain
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from filelock import FileLock, Timeout

from vouch.access.users import local_operator
from vouch.backup import container
from vouch.backup.container import Manifest, Member
from vouch.backup.ledger_replay import replay
from vouch.catalogue import replication
from vouch.catalogue.sync import stored_sources
from vouch.errors import ConflictError, StoreError
from vouch.records import sha256
from vouch.settings import find_home, load_settings
from vouch.store import Connection, Store, audit, marks, migrations
from vouch.store.backup import ledger_files, lineage, outside_copies, transfer
from vouch.store.backup.ledger import Ledger
from vouch.store.backup.outside_copies import OutsideCopy
from vouch.store.backup.places import Place, locate
from vouch.store.documents import documents
from vouch.store.documents.secrets import mask_stored_secrets
from vouch.store.files.atomic import replace_file
from vouch.store.files.blobs import Blobs
from vouch.store.files.folders import Files
from vouch.store.withdrawal import withdrawals
from vouch.wiki.folder import write_folder
from vouch.workspace import RESTORING, Workspace

_OURS = {*container.FILES, "vouch.db", "vouch.db-wal", "vouch.db-shm", "vouch.db-journal", "blobs", "locks", "wiki"}
# The root of a new volume has this, and is empty all the same.
_IGNORED = {"lost+found"}


@dataclass(frozen=True)
class AppliedLedger:
    place: str
    written_at: datetime


@dataclass(frozen=True)
class Restored:
    """`applied` counts, by kind, what the `ledgers` changed. `notes` says what is still to be put in place."""

    home: Path
    made_at: datetime
    document_count: int
    ledgers: list[AppliedLedger]
    applied: dict[str, int]
    notes: list[str]


def restore(file: str, home: Path | None = None) -> Restored:
    """`home` must be new or empty. VOUCH_DATABASE_URL and VOUCH_BLOB_URL choose another store than its own.

    The ledgers beside the file are applied, and those where it was first written and in the home that it was made of.
    """
    home, place = find_home(home), locate(file)
    _require_empty(home)
    _check(place)
    with _claimed(home), place.reading() as stream:
        manifest, members = container.read(stream, place.shown)
        for name in container.FILES:
            member = next(members, None)
            if member is None or member.name != name:
                raise container.damaged(place.shown, f"it has no {name}")
            replace_file(home / name, member.data)
        settings = load_settings(home)
        if settings.blob_url:
            Files(settings.blob_url).create()
        with closing(Store(home, settings.database_url, migrated=False)) as store:
            blobs = Blobs(settings.blob_url or str(home / "blobs"))
            backup_id, ledgers = _fill(store, blobs, place, manifest, members)
        ws = Workspace(home, settings, restoring=True)
        with closing(ws.store):
            return _finish(ws, place, manifest, backup_id, ledgers)


def _require_empty(home: Path) -> None:
    if home.exists() and not home.is_dir():
        raise ConflictError(f"{home} is not a folder. Name a new or empty one with --home.")
    present = {path.name for path in home.iterdir()} - _IGNORED if home.exists() else set()
    if present - ({RESTORING, *_OURS} if RESTORING in present else set()):
        raise ConflictError(f"{home} is not empty, so nothing was restored. Name a new or empty folder with --home.")


def _check(place: Place) -> None:
    """Read it all once before anything is written."""
    with place.reading() as stream:
        manifest, members = container.read(stream, place.shown)
        for member in members:
            if member.name.startswith("raw/") and member.name != f"raw/{sha256(member.data)}":
                raise container.damaged(place.shown, "some raw bytes do not match their hash")
    if manifest.revision not in migrations.REVISIONS:
        raise StoreError(f"{place.shown} holds a store from a newer Vouch. Upgrade Vouch to restore it.")


@contextmanager
def _claimed(home: Path) -> Iterator[None]:
    """Every command refuses a home that has the marker, and removing it is the last step."""
    made = [folder for folder in (home, *home.parents) if not folder.exists()]
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    _require_empty(home)  # Checking the file took time.
    marker = home / RESTORING
    marker.mkdir(exist_ok=True)
    try:
        held = FileLock(marker / "lock").acquire(timeout=0)
    except Timeout:
        raise ConflictError(f"Another restore into {home} is under way. Wait for it to end.") from None
    with held:
        try:
            _clear(home)
            with suppress(PermissionError):  # A mounted volume may belong to someone else.
                home.chmod(0o700)
            yield
        except BaseException:
            _clear(home)
            shutil.rmtree(marker)
            for folder in made:
                with suppress(OSError):
                    folder.rmdir()
            raise
        shutil.rmtree(marker)


def _clear(home: Path) -> None:
    for path in (home / name for name in _OURS):
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)


def _fill(
    store: Store, blobs: Blobs, place: Place, manifest: Manifest, members: Iterable[Member]
) -> tuple[str, dict[str, Ledger]]:
    """One transaction, so that a database server is left whole or empty. Returns the backup's id and its ledgers."""

    def batches() -> Iterator[tuple[str, list[transfer.Row]]]:
        for name, data in members:
            kind, _, rest = name.partition("/")
            if kind != "raw":
                yield rest.partition("/")[0], [json.loads(line) for line in data.splitlines()]
            elif not blobs.has(rest):
                undo.callback(blobs.remove, blobs.put(data))

    with ExitStack() as undo:
        with store.write() as db:
            if not transfer.is_empty(db):
                raise ConflictError("The database at `database_url` has tables. Restore into an empty one.")
            migrations.upgrade(db, manifest.revision)
            transfer.load(db, manifest.tables, batches())
            migrations.upgrade(db)
            backup_id = manifest.id or lineage.derived_id(db, manifest.made_at)
            folders = [place.parent, *(locate(copy.place).parent for copy in _last_local_backup(db))]
            ledgers = ledger_files.find([*folders, locate(manifest.home)], backup_id, lineage.origin(db))
            transfer.index(db)
            marks.put(db, RESTORING, "yes")  # Other machines must not serve these rows before the ledgers are applied.
        undo.pop_all()
    return backup_id, ledgers


def _last_local_backup(db: Connection) -> list[OutsideCopy]:
    """A backup is recorded before it is written, so its rows say where it first lay."""
    return [copy for copy in outside_copies.newest_first(db, "backup")[:1] if "://" not in copy.place]


def _finish(ws: Workspace, place: Place, manifest: Manifest, backup_id: str, ledgers: dict[str, Ledger]) -> Restored:
    operator = local_operator()
    with ws.store.write() as db:
        replication.share_restored(ws, db)
        withdrawals.expire_wiki_files(db)  # The blob store may hold pages that were written after the backup.
        chain_problem = audit.verify(db).problem
        made_at = manifest.made_at
        audit.append(db, ws.now(), operator.name, "restore", "workspace", of=made_at.isoformat(), backup=backup_id)
        if place.shown not in {copy.place for copy in outside_copies.newest_first(db, "backup")}:
            outside_copies.record(db, OutsideCopy("backup", place.shown, made_at))
        lineage.note_backup(db, backup_id)
        lineage.renew(db, ws.home)
        count = len(documents.list_documents(db, operator))
        folders = {
            id: each.url for id, each in stored_sources(db).items() if each.url.startswith("file:") and each.enabled
        }
    mask_stored_secrets(ws.store, ws.blobs, ws.now())  # First, since a ledger has the hashes of masked text.
    replayed = replay(ws, list(ledgers.values()))
    write_folder(ws)
    with ws.store.write() as db:
        marks.remove(db, RESTORING)
    notes = [*chain(_setting_notes(ws, manifest), _folder_notes(folders), replayed.notes)]
    notes += [f"The audit log was broken before the backup was made: {chain_problem}."] if chain_problem else []
    used = [AppliedLedger(place, each.written_at) for place, each in ledgers.items()]
    return Restored(ws.home, manifest.made_at, count, used, dict(replayed.applied), notes)


def _setting_notes(ws: Workspace, manifest: Manifest) -> Iterator[str]:
    for name in ("database_url", "blob_url"):
        if getattr(ws.settings, name):
            yield f"It was restored to VOUCH_{name.upper()}. Keep that variable set, or put `{name}` in vouch.toml."
    if unset := [name for name in manifest.left_out if name not in ("database_url", "blob_url")]:
        yield f"Backups hold no secrets. Set these again in vouch.toml: {', '.join(unset)}."
    for name in ("dbt_project", "expectations_folder"):
        if (folder := getattr(ws.settings, name)) and not (ws.home / folder.expanduser()).is_dir():
            yield f"`{name}` names {folder}, which is not here. Put it back before the next run."


def _folder_notes(folders: dict[str, str]) -> Iterator[str]:
    for source_id, url in folders.items():
        folder = Path(url2pathname(urlsplit(url).path))
        if not folder.is_dir():
            yield f"Source {source_id} reads {folder}, which is not here. Its documents are served, but not refreshed."
