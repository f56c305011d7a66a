"""Keep a workspace's ledger beside each of its backups, and find the ledgers that apply to one."""

import json
import logging
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from vouch.errors import StoreError, UsageError
from vouch.records import sha256
from vouch.store import Connection, Store, marks
from vouch.store.backup import ledger, lineage, outside_copies
from vouch.store.backup.ledger import Ledger
from vouch.store.backup.places import Place, locate
from vouch.store.health import runs

_PREFIX = "vouch-ledger-"
_LOCK = "ledger"
_WRITTEN, _FAILING = "ledger_written", "ledger_failing"

log = logging.getLogger(__name__)


def refresh(store: Store, home: Path, backup_url: str | None, now: datetime, *, force: bool) -> None:
    """Write the ledger if it has changed. A place that fails raises an alert, and is tried at the next writing."""
    with store.read() as db:
        backups = [copy.place.rpartition("/") for copy in outside_copies.newest_first(db, "backup")]
    if not backups:
        return
    # Read under the lock, so that the last to write has seen every act.
    with store.lock(_LOCK):
        workspace = lineage.identity(store, home).id
        with store.read() as db:
            latest, name = ledger.current(db, workspace, now), f"{_PREFIX}{lineage.origin(db)}-{workspace}.json"
            digest = sha256(latest.model_dump_json(exclude={"sequence", "written_at"}))
            if digest == marks.get(db, _WRITTEN) and not force:
                return
        data, failures = latest.model_dump_json(indent=1).encode(), []
        # The home's copy serves a backup that was moved, or whose disk is not plugged in.
        for folder in dict.fromkeys([str(home), *(folder for folder, _, _ in backups)]):
            try:
                place = _located(folder or "/", backup_url, home)
                files = [name, *(file for at, _, file in backups if at == folder)]  # A backup may have been renamed.
                if folder == str(home) or any((place / file).exists() for file in files):
                    with (place / name).writing() as stream:
                        stream.write(data)
            except (StoreError, UsageError) as error:
                failures.append(str(error))
        with store.write() as db:
            marks.put(db, _WRITTEN, digest)
            _report(db, now, " ".join(failures))


def failure(store: Store) -> str | None:
    """Why a ledger is behind, if one is."""
    with store.read() as db:
        return marks.get(db, _FAILING)


def find(folders: Iterable[Place], backup_id: str, origin: str) -> dict[str, Ledger]:
    """By place: the latest ledger of each workspace that descends from the backup."""
    found: dict[str, Ledger] = {}
    for folder in folders:
        names = []
        with suppress(StoreError):  # A web server lists no folder.
            names = folder.names()
        # Those of unrelated workspaces are not opened, since they may be another user's.
        for file in (folder / name for name in names if name.startswith(_PREFIX + origin) and name.endswith(".json")):
            if backup_id in (each := _read(file)).backups and each not in found.values():
                found[file.shown] = each
    return {
        place: each
        for place, each in found.items()
        if not any(other.workspace == each.workspace and other.sequence > each.sequence for other in found.values())
    }


def _located(folder: str, backup_url: str | None, home: Path) -> Place:
    """The record of a backup has no credentials, and the setting may."""
    with suppress(UsageError):
        if backup_url and (scheduled := locate(backup_url, home)).shown.rstrip("/") == folder:
            return scheduled
    return locate(folder)


def _read(file: Place) -> Ledger:
    advice = "Nothing was restored, since it may name purges. Put a good copy there, or move it away to do without."
    try:
        fields = json.loads(file.read())
        if fields["format"] > ledger.FORMAT:
            raise StoreError(f"The ledger {file.shown} is from a newer Vouch. Upgrade Vouch to restore beside it.")
        return Ledger.model_validate(fields)
    except (ValueError, LookupError, TypeError):
        raise StoreError(f"The ledger {file.shown} is damaged. {advice}") from None


def _report(db: Connection, now: datetime, causes: str) -> None:
    if not causes:
        marks.remove(db, _FAILING)
        return
    message = f"A backup's ledger is behind, so restoring that backup could undo a purge. {causes}"
    log.warning("%s", message)
    if marks.get(db, _FAILING) != message:
        marks.put(db, _FAILING, message)
        runs.raise_alert(db, now, "backup", "workspace", "A backup's ledger cannot be written. Run `vouch doctor`.")
