"""The hash-chained audit log. It holds ids and hashes, never document text."""

import json
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Connection, insert, or_, select

from vouch.records import User, sha256
from vouch.store import marks
from vouch.store.access.serving import readable_by, source_readable_by
from vouch.store.database import note_act
from vouch.store.tables.catalogue import sources
from vouch.store.tables.documents import documents
from vouch.store.tables.operations import audit, remarks

SYSTEM = "system"
_MAX_WORDS = 10
_FETCHED_ROWS = 5_000


@dataclass(frozen=True)
class Entry:
    sequence: int
    at: datetime
    who: str
    action: str
    subject: str
    detail: str
    remark: str | None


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
    if who != SYSTEM:
        note_act(db)


def verify(db: Connection) -> ChainCheck:
    """Call in a snapshot, or an entry appended meanwhile would look like a removed one."""
    count, previous = 0, ""
    try:
        with db.execute(select(audit).order_by(audit.c.sequence).execution_options(yield_per=_FETCHED_ROWS)) as rows:
            for row in rows.mappings():
                if row["sequence"] != count + 1:
                    return ChainCheck(count, previous, f"entry {count + 1} was removed")
                if row["hash"] != _link(previous, dict(row)):
                    return ChainCheck(count, previous, f"entry {count + 1} was changed")
                count, previous = count + 1, row["hash"]
    except (ValueError, TypeError):  # SQLite lets anything be written to any column.
        return ChainCheck(count, previous, f"an entry after {count} was changed")
    head = marks.get(db, "audit_head") or "0:"
    if head == f"{count}:{previous}":
        return ChainCheck(count, previous, None)
    last = head.partition(":")[0]
    cut = last.isdecimal() and int(last) > count
    return ChainCheck(count, previous, f"the entries after {count} were removed" if cut else "its end was rewritten")


def entries(db: Connection, user: User, words: str = "", limit: int = 50, offset: int = 0) -> list[Entry]:
    """Newest first, without those about a source that is closed to `user`. Each word is in a who, action or subject."""
    query = select(*audit.c["sequence", "at", "who", "action", "subject", "detail"], remarks.c.text).outerjoin(remarks)
    if not user.local:
        closed = select(sources.c.id).where(~source_readable_by(user))
        inside = select(documents.c.id).join(sources).where(documents.c.id == audit.c.subject, ~readable_by(user))
        query = query.where(audit.c.subject.not_in(closed), ~inside.exists())
    for word in words.split()[:_MAX_WORDS]:
        query = query.where(or_(*(c.icontains(word, autoescape=True) for c in audit.c["who", "action", "subject"])))
    return [Entry(*row) for row in db.execute(query.order_by(audit.c.sequence.desc()).limit(limit).offset(offset))]


def _head(db: Connection) -> tuple[int, str]:
    sequence, _, link = (marks.get(db, "audit_head") or "0:").partition(":")
    return int(sequence), link


def _link(previous: str, entry: dict[str, Any]) -> str:
    # Stored chains depend on this serialisation, so it never changes.
    at = entry["at"].astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")
    fields = [entry[name] for name in ("sequence", "who", "action", "subject", "detail", "remark_id")]
    return sha256(json.dumps([previous, at, *fields], separators=(",", ":")))
