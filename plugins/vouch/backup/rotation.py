"""List and rotate the backups under `backup_url`. The newest scheduled ones are kept, and all made by hand."""

import re
import secrets
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from vouch.access.roles import require
from vouch.backup.writer import Backup, write_backup
from vouch.errors import UsageError
from vouch.records import Role, User
from vouch.store import audit
from vouch.store.backup import lineage, outside_copies
from vouch.store.backup.outside_copies import BACKUP_LOCK
from vouch.store.backup.places import Place, locate
from vouch.store.health import runs
from vouch.workspace import Workspace

_SCHEDULED = re.compile(r"vouch-scheduled-\d{8}T\d{6}Z-[0-9a-f]{8}\.tar\.gz")


@dataclass(frozen=True)
class KeptBackup:
    """`present` is None for a remote place, which is not asked."""

    place: str
    made_at: datetime
    scheduled: bool
    present: bool | None


def scheduled_backup(ws: Workspace) -> dict[str, int]:
    """Counts the backups `written` and `removed`, and the new one's `size_bytes`. Without `backup_url` all are 0."""
    ws.refresh_ledger(force=True)  # Each day, for a disk that was away at the time of an act.
    if not ws.settings.backup_url:
        return {"written": 0, "removed": 0, "size_bytes": 0, "raw_missing": 0}
    folder = locate(ws.settings.backup_url, ws.home)
    with ws.store.lock(BACKUP_LOCK):
        made = write_backup(ws, audit.SYSTEM, folder / _new_name(ws, "scheduled"))
        # Older backups may hold the only copy of what the workspace has lost.
        removed = 0 if made.raw_missing else _remove_old(ws, folder)
    if made.raw_missing:
        message = "The workspace has lost raw bytes, so its backup lacks them and old backups stay. Run `vouch doctor`."
        with ws.store.write() as db:
            runs.raise_alert(db, ws.now(), "backup", "workspace", message)
    return {"written": 1, "removed": removed, "size_bytes": made.size_bytes, "raw_missing": made.raw_missing}


def back_up_now(ws: Workspace, user: User) -> Backup:
    """For the dashboard. An admin cannot choose the place, since a backup holds what admins may not read."""
    require(user, Role.ADMIN)
    if not ws.settings.backup_url:
        raise UsageError("There is no place for backups. Set `backup_url` in vouch.toml.")
    return write_backup(ws, user.name, locate(ws.settings.backup_url, ws.home) / _new_name(ws, "manual"))


def list_backups(ws: Workspace, user: User) -> list[KeptBackup]:
    """Every backup on record, newest first."""
    require(user, Role.ADMIN)
    with ws.store.read() as db:
        copies = outside_copies.newest_first(db, "backup")
    return [KeptBackup(c.place, c.made_at, bool(_SCHEDULED.search(c.place)), _present(c.place)) for c in copies]


def _present(place: str) -> bool | None:
    try:
        return None if "://" in place else Path(place).is_file()
    except OSError:
        return None


def _new_name(ws: Workspace, manner: str) -> str:
    # Workspaces may share a folder and a schedule.
    return f"vouch-{manner}-{ws.now():%Y%m%dT%H%M%SZ}-{secrets.token_hex(4)}.tar.gz"


def _remove_old(ws: Workspace, folder: Place) -> int:
    """Goes by what this workspace itself recorded and never lists the folder, so nobody else's file can match."""
    inherited = lineage.identity(ws.store, ws.home).inherited
    with ws.store.read() as db:
        recorded = [copy.place for copy in outside_copies.newest_first(db, "backup", after_id=inherited)]
    names = [(shown, shown.rpartition("/")[2]) for shown in recorded]
    ours = [folder / name for shown, name in names if _SCHEDULED.fullmatch(name) and (folder / name).shown == shown]
    whole = [place for place in ours if place.is_file()]
    kept = whole[: ws.settings.backups_kept]
    for place in (place for place in ours if place not in kept):
        place.remove()
        with ws.store.write() as db:
            outside_copies.forget_place(db, place.shown)
    return len(whole) - len(kept)
