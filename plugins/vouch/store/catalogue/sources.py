"""The store's copy of the catalogue."""

import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, fields
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, delete, insert, select, update

from vouch.store import marks
from vouch.store.access import users
from vouch.store.database import chunks
from vouch.store.tables.catalogue import source_readers, sources
from vouch.store.tables.documents import document_urls, documents
from vouch.store.tables.fetches import source_fetches
from vouch.store.tables.operations import audit, remarks
from vouch.store.tables.operations import marks as marks_table

_COLUMNS = ("id", "url", "kind", "tier", "name", "pillar", "category", "frequency", "enabled")
_RETRY = "retry:"


@dataclass(frozen=True)
class FetchState:
    """How a source's fetches have gone. `listed` is false once it has left the file."""

    listed: bool
    last_fetched_at: datetime | None
    last_succeeded_at: datetime | None
    last_error: str | None
    backlog: int
    retry_asked: bool = False


@dataclass(frozen=True)
class Event:
    """A row of the audit log about a source."""

    at: datetime
    who: str
    action: str
    reason: str | None
    detail: dict[str, Any]


@dataclass(frozen=True)
class PastFetch:
    fetched_at: datetime
    outcome: str
    cause: str | None
    duration_s: float
    new: int
    changed: int
    unchanged: int
    failed: int
    gone: int


def events(db: Connection, source_id: str) -> list[Event]:
    """Newest first."""
    query = select(audit.c.at, audit.c.who, audit.c.action, remarks.c.text, audit.c.detail)
    query = query.select_from(audit.outerjoin(remarks)).order_by(audit.c.sequence.desc())
    rows = db.execute(query.where(audit.c.subject == source_id, audit.c.action.startswith("source.")))
    return [Event(at, who, action, reason, json.loads(detail)) for at, who, action, reason, detail in rows]


def past_fetches(db: Connection, source_id: str, limit: int | None) -> list[PastFetch]:
    """Newest first."""
    query = select(*(source_fetches.c[each.name] for each in fields(PastFetch))).order_by(source_fetches.c.id.desc())
    return [PastFetch(*row) for row in db.execute(query.where(source_fetches.c.source_id == source_id).limit(limit))]


def entries(db: Connection) -> dict[str, dict[str, Any]]:
    rows = db.execute(select(sources).order_by(sources.c.id)).mappings()
    return {row["id"]: row["entry"] | {name: row[name] for name in _COLUMNS} for row in rows}


def listed_ids(db: Connection) -> set[str]:
    return set(db.scalars(select(sources.c.id).where(sources.c.listed)))


def fetch_states(db: Connection) -> dict[str, FetchState]:
    columns = sources.c["id", "listed", "last_fetched_at", "last_succeeded_at", "last_error", "backlog"]
    retry_asked = select(marks_table.c.name).where(marks_table.c.name == _RETRY + sources.c.id).exists()
    rows = db.execute(select(*columns, retry_asked).order_by(sources.c.id))
    return {source_id: FetchState(*rest) for source_id, *rest in rows}


def put(db: Connection, entry: Mapping[str, Any], at: datetime) -> None:
    row = {name: entry[name] for name in _COLUMNS}
    row |= {"entry": dict(entry), "listed": True, "restricted": bool(entry["readers"])}
    if not db.execute(update(sources).where(sources.c.id == entry["id"]).values(row)).rowcount:
        db.execute(insert(sources), row | {"added_at": at})


def unlist(db: Connection, source_id: str) -> None:
    db.execute(update(sources).where(sources.c.id == source_id).values(listed=False, enabled=False))


def make_due(db: Connection, source_id: str) -> None:
    db.execute(update(sources).where(sources.c.id == source_id).values(last_fetched_at=None, last_error=None))


def ask_retry(db: Connection, source_id: str) -> None:
    """It is due until its next fetch, and keeps its last error meanwhile."""
    marks.put(db, _RETRY + source_id, "asked")


def close_restricted(db: Connection, also: Iterable[str] = ()) -> None:
    """Nobody may read a restricted source, or those in `also`, until `open_restricted` is called."""
    db.execute(delete(source_readers))
    db.execute(update(sources).where(sources.c.id.in_(list(also))).values(restricted=True))


def closed_beyond_entries(db: Connection) -> bool:
    """Whether `close_restricted` has closed a source that its entry leaves open."""
    return any(not row.entry.get("readers") for row in db.execute(select(sources).where(sources.c.restricted)).all())


def open_restricted(db: Connection) -> None:
    """Let each restricted source be read by those whom its entry names, or puts in a group that it names."""
    close_restricted(db)
    named = [(source_id, name) for source_id, entry in entries(db).items() for name in entry.get("readers", ())]
    db.execute(update(sources).values(restricted=sources.c.id.in_({source_id for source_id, _ in named})))
    members = users.members_by_group(db)
    if readers := {(source_id, user) for source_id, name in named for user in members.get(name, [name])}:
        db.execute(insert(source_readers), [{"source_id": id, "user_name": name} for id, name in sorted(readers)])


def apply_blocks(db: Connection, is_blocked: Callable[[str], bool]) -> None:
    """Mark the documents that have a blocked address, their own or one that they were redirected to."""
    addresses = db.execute(select(document_urls.c.document_id, document_urls.c.url))
    blocked = sorted({document_id for document_id, url in addresses if is_blocked(url)})
    db.execute(update(documents).where(documents.c.blocked).values(blocked=False))
    for ids in chunks(blocked):
        db.execute(update(documents).where(documents.c.id.in_(ids)).values(blocked=True))


def note_fetch(db: Connection, source_id: str, at: datetime, error: str | None, backlog: int) -> None:
    values = {"last_fetched_at": at, "last_error": error} | (
        {} if error else {"last_succeeded_at": at, "backlog": backlog}
    )
    db.execute(update(sources).where(sources.c.id == source_id).values(values))
    marks.remove(db, _RETRY + source_id)
