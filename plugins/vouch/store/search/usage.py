"""Record and count questions, gaps, reads and flags."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import date, datetime
from typing import Literal

from sqlalchemy import Connection, func, insert, select

from vouch.records import User
from vouch.store import marks
from vouch.store.access.serving import readable_by
from vouch.store.database import upsert
from vouch.store.tables.catalogue import sources
from vouch.store.tables.documents import documents
from vouch.store.tables.use import flags, gaps, queries, reads
from vouch.store.tables.wiki import topic_members

Manner = Literal["listed", "quoted", "opened"]
SAVES = "saves:"


@dataclass(frozen=True)
class Query:
    asked_at: datetime
    door: str
    status: str
    retrieved: int
    inferred: int
    user_provided: int
    suggestion: int
    retrieval_ms: float
    relevance: float | None
    confidence: float | None


@dataclass(frozen=True)
class Gap:
    asked_at: datetime
    user_name: str | None
    topic_id: str | None


@dataclass(frozen=True)
class Read:
    read_at: datetime
    user_name: str | None
    version_id: int
    door: str
    manner: Manner


@dataclass(frozen=True)
class Flag:
    version_id: int
    user_name: str
    document_id: str
    source_id: str
    flagged_at: datetime
    remark: str | None


Event = Query | Gap | Read


def record(db: Connection, events: Sequence[Event]) -> None:
    for kind, table in ((Query, queries), (Gap, gaps), (Read, reads)):
        if rows := [asdict(event) for event in events if isinstance(event, kind)]:
            db.execute(insert(table), rows)


def count_save(db: Connection, day: date, door: str) -> None:
    """Only a count for the day is kept, so that nothing ties a save to its question or its user."""
    name = f"{SAVES}{day.isoformat()}:{door}"
    marks.put(db, name, str(int(marks.get(db, name) or 0) + 1))


def topic_of(db: Connection, document_id: str) -> str | None:
    return db.scalar(select(topic_members.c.topic_id).where(topic_members.c.document_id == document_id))


def save_flags(db: Connection, raised: Sequence[Flag]) -> None:
    upsert(db, flags, [asdict(flag) for flag in raised])


def flags_by_source(db: Connection, reader: User | None) -> dict[str, int]:
    """The most flagged first. Given a `reader`, only the documents that they may read."""
    query = select(flags.c.source_id, func.count()).group_by(flags.c.source_id)
    if reader:
        query = query.where(flags.c.document_id.in_(select(documents.c.id).join(sources).where(readable_by(reader))))
    return dict(db.execute(query.order_by(func.count().desc(), flags.c.source_id)).all())


def gaps_by_topic(db: Connection, asker: User | None) -> dict[str | None, int]:
    """Counts only, since whose gap it was is the asker's own business."""
    query = select(gaps.c.topic_id, func.count()).group_by(gaps.c.topic_id)
    if asker:
        query = query.where(gaps.c.user_name == asker.name)
    return dict(db.execute(query.order_by(gaps.c.topic_id.nulls_first())).all())
