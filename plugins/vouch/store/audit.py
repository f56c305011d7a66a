"""The hash-chained audit log. It holds ids and hashes, never document text."""

import json
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Connection, insert, select

from vouch.records import sha256
from vouch.store import marks
from vouch.store.tables.operations import audit, remarks

SYSTEM = "system"


@dataclass(frozen=True)
class ChainCheck:
    entries: int
    head: str
    problem: str | None


def add_remark(db: Connection, subject: str, text: str | None) -> int | None:
    """Keep someone's own words about `subject` where they can be erased."""
    return db.scalar(insert(remarks).values(subject=subject, text=text).returning(remarks.c.id)) if text else None


def append(
    db: Connection, at: datetime, who: str, action: str, subject: str, remark_id: int | None = None, **detail: Any
) -> None:
    """Call in the transaction that makes the change."""
    sequence, previous = _head(db)
    entry = {"sequence": sequence + 1, "at": at, "who": who, "action": action, "subject": subject}
    entry |= {"detail": json.dumps(detail, sort_keys=True, separators=(",", ":")), "remark_id": remark_id}
    link = _link(previous, entry)
    db.execute(insert(audit), entry | {"hash": link})
    # Kept apart from the chain, because removing its last rows would leave a valid, shorter one.
    marks.put(db, "audit_head", f"{sequence + 1}:{link}")


def verify(db: Connection) -> ChainCheck:
    count, previous = 0, ""
    for row in db.execute(select(audit).order_by(audit.c.sequence)).mappings():
        if row["sequence"] != count + 1:
            return ChainCheck(count, previous, f"entry {count + 1} was removed")
        if row["hash"] != _link(previous, dict(row)):
            return ChainCheck(count, previous, f"entry {count + 1} was changed")
        count, previous = count + 1, row["hash"]
    whole = (count, previous) == _head(db)
    return ChainCheck(count, previous, None if whole else f"the entries after {count} were removed")


def _head(db: Connection) -> tuple[int, str]:
    sequence, _, link = (marks.get(db, "audit_head") or "0:").partition(":")
    return int(sequence), link


def _link(previous: str, entry: dict[str, Any]) -> str:
    # Stored chains depend on this serialisation, so it never changes.
    at = entry["at"].astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")
    fields = [entry[name] for name in ("sequence", "who", "action", "subject", "detail", "remark_id")]
    return sha256(json.dumps([previous, at, *fields], separators=(",", ":")))
