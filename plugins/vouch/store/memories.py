"""Memories. Every read takes the user, and none returns an owner's name."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, delete, false, func, insert, select, update

from vouch.records import Citation, Span, User
from vouch.store.access.serving import readable_by
from vouch.store.database import note_act
from vouch.store.tables.catalogue import sources
from vouch.store.tables.documents import documents, versions
from vouch.store.tables.memory import memories, memory_spans


@dataclass(frozen=True)
class Memory:
    """`citations` are what a saved turn's answer cited, as far as they are still served."""

    id: str
    text: str
    shared: bool
    confirmed: bool
    tags: tuple[str, ...]
    created_at: datetime
    by_assistant: bool = False
    citations: tuple[Citation, ...] = ()


@dataclass(frozen=True)
class SharedMemory:
    """What anybody may know of one. Its time could point to its author, so it has none."""

    id: str
    text: str
    shared: bool = True


class Embedding(NamedTuple):
    model: str
    vector: bytes


_COMMON = memories.c.shared & memories.c.confirmed
_NEWEST_FIRST = memories.c.created_at.desc(), memories.c.id


def add(db: Connection, user: User, memory: Memory, embedding: Embedding | None) -> None:
    row = {name: value for name, value in vars(memory).items() if name != "citations"}
    db.execute(insert(memories), row | {"owner": user.name} | (embedding._asdict() if embedding else {}))
    for position, cited in enumerate(memory.citations):
        query = select(versions.c.id).where(versions.c.document_id == cited.document)
        if version_id := db.scalar(query.where(versions.c.number == cited.version)):
            place = {"version_id": version_id, "start": cited.start, "end": cited.end}
            db.execute(insert(memory_spans), {"memory_id": memory.id, "position": position} | place)


def count_owned(db: Connection, user: User) -> int:
    return db.scalar(select(func.count()).select_from(memories).where(_owned(user))) or 0


def owned(db: Connection, user: User, *, id: str | None = None, text: str | None = None) -> list[Memory]:
    query = select(memories).where(_owned(user), _still_readable(user)).order_by(*_NEWEST_FIRST)
    if id is not None:
        query = query.where(memories.c.id == id)
    if text is not None:
        query = query.where(memories.c.text == text)
    return [_memory(row) for row in db.execute(query)]


def common(db: Connection) -> list[SharedMemory]:
    """In the order of their ids, which are random: the order of their arrival could point to an author."""
    query = select(memories.c.id, memories.c.text).where(_COMMON).order_by(memories.c.id)
    return [SharedMemory(*row) for row in db.execute(query)]


def recallable(db: Connection, user: User | None) -> list[tuple[Memory, Embedding]]:
    """The user's own memories and the shared ones, newest first. No identity means no memory at all."""
    if user is None:
        return []
    query = select(memories).where(_COMMON | (_owned(user) & _still_readable(user)), memories.c.vector.is_not(None))
    return [(_memory(row), Embedding(row.model, row.vector)) for row in db.execute(query.order_by(*_NEWEST_FIRST))]


def spans_of(db: Connection, user: User) -> defaultdict[str, list[tuple[int, Span]]]:
    """The version id and span of what each of the user's saved turns cited."""
    found = defaultdict(list)
    for row in db.execute(select(memory_spans).join(memories).where(_owned(user)).order_by(memory_spans.c.position)):
        found[row.memory_id].append((row.version_id, Span(row.start, row.end)))
    return found


def set_embeddings(db: Connection, embeddings: Sequence[tuple[str, Embedding]]) -> None:
    for id, embedding in embeddings:
        db.execute(update(memories).where(memories.c.id == id).values(embedding._asdict()))


def confirm(db: Connection, user: User, id: str) -> None:
    db.execute(update(memories).where(_owned(user), memories.c.id == id).values(confirmed=True))


def remove_owned(db: Connection, user: User, id: str | None = None) -> int:
    """One memory or, without an id, all of the user's, hidden turns included. Returns how many went."""
    note_act(db)
    change = delete(memories).where(_owned(user))
    return db.execute(change if id is None else change.where(memories.c.id == id)).rowcount


def remove_common(db: Connection, id: str) -> bool:
    return bool(db.execute(delete(memories).where(_COMMON, memories.c.id == id)).rowcount)


def _owned(user: User) -> ColumnElement[bool]:
    # A service may bear the name of a person who was revoked.
    return false() if user.service else memories.c.owner == user.name


def _still_readable(user: User) -> ColumnElement[bool]:
    closed = (
        select(memory_spans.c.position)
        .join(versions, versions.c.id == memory_spans.c.version_id)
        .join(documents, documents.c.id == versions.c.document_id)
        .join(sources, sources.c.id == documents.c.source_id)
        .where(memory_spans.c.memory_id == memories.c.id, ~readable_by(user))
    )
    return ~closed.exists()


def _memory(row: Any) -> Memory:
    return Memory(row.id, row.text, row.shared, row.confirmed, tuple(row.tags), row.created_at, row.by_assistant)
