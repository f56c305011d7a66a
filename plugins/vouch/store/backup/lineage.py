"""A workspace's identity, which tells it from copies with the same rows, and the backups that it descends from."""

import json
import secrets
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from pathlib import Path

from sqlalchemy import Connection, func, select

from vouch.records import sha256
from vouch.store import marks
from vouch.store.backend import is_embedded
from vouch.store.database import Store
from vouch.store.tables.operations import audit
from vouch.store.tables.withdrawals import outside_copies

_MARK, _BACKUPS = "identity", "backup_ids"


@dataclass(frozen=True)
class Identity:
    """Rows of `outside_copies` up to the id `inherited` were recorded by the workspace that this is a copy of."""

    id: str
    home: str | None
    inherited: int


def identity(store: Store, home: Path) -> Identity:
    """A store that turns up under another home may be a copy, so it becomes a new workspace."""
    with store.read() as db:
        if known := _known(db, home):
            return known
    with store.write() as db:
        was_restored = db.scalar(select(audit.c.sequence).filter_by(subject="workspace", action="restore").limit(1))
        return _known(db, home) or renew(db, home, inherits=bool(was_restored or marks.get(db, _MARK)))


def renew(db: Connection, home: Path, *, inherits: bool = True) -> Identity:
    inherited = db.scalar(select(func.max(outside_copies.c.id))) if inherits else None
    new = Identity(secrets.token_hex(8), _place(db, home), inherited or 0)
    marks.put(db, _MARK, json.dumps(asdict(new)))
    return new


def note_backup(db: Connection, backup_id: str) -> None:
    """Call once the backup's snapshot is taken: a ledger that names a backup must be later than it."""
    marks.put(db, _BACKUPS, f"{marks.get(db, _BACKUPS) or ''} {backup_id}")


def backup_ids(db: Connection) -> list[str]:
    """The backups that hold an earlier state of this workspace: its own, and those that it was restored from."""
    ids = set((marks.get(db, _BACKUPS) or "").split())
    query = select(*audit.c["action", "at", "detail"]).filter_by(subject="workspace")
    for action, at, detail in db.execute(query.where(audit.c.action.in_(["backup", "restore"]))).all():
        if "backup" not in (facts := json.loads(detail)):
            ids.add(derived_id(db, datetime.fromisoformat(facts["of"]) if action == "restore" else at))
    return sorted(ids)


def derived_id(db: Connection, made_at: datetime) -> str:
    """For a backup whose manifest has no id. Its rows and the workspace's give the same one."""
    return sha256(f"{origin(db)}\n{made_at.astimezone(UTC).isoformat()}")[:16]


def origin(db: Connection) -> str:
    """What a workspace has in common with all its copies and backups. It is empty until the audit log has an entry."""
    return (db.scalar(select(audit.c.hash).filter_by(sequence=1)) or "")[:8]


def _known(db: Connection, home: Path) -> Identity | None:
    saved = marks.get(db, _MARK)
    return known if saved and (known := Identity(**json.loads(saved))).home == _place(db, home) else None


def _place(db: Connection, home: Path) -> str | None:
    return str(home.resolve()) if is_embedded(db) else None
