"""Receipts, quarantines, and what depends on the versions that leave."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from sqlalchemy import Connection, Select, delete, exists, func, insert, select, update

from vouch.records import Reason, Status, User, Version
from vouch.store.access.serving import readable_by, source_readable_by
from vouch.store.database import chunks, note_act, upsert
from vouch.store.documents.versions import as_version, select_versions
from vouch.store.search import passages
from vouch.store.tables.catalogue import sources
from vouch.store.tables.claims import claims, evidence
from vouch.store.tables.documents import documents, versions
from vouch.store.tables.fetches import url_states
from vouch.store.tables.memory import memory_spans
from vouch.store.tables.operations import remarks
from vouch.store.tables.use import reads
from vouch.store.tables.wiki import article_inputs, articles
from vouch.store.tables.withdrawals import quarantined_versions, quarantines, receipts

Action = Literal["withdraw", "purge", "reinstate", "quarantine", "release"]


@dataclass(frozen=True)
class StoredReceipt:
    id: int
    action: Action
    subject: str
    who: str
    started_at: datetime
    finished_at: datetime | None
    reason: str | None
    effects: dict[str, Any]


@dataclass(frozen=True)
class Reader:
    """Someone who was served a document. `user` is None for an asker with no identity."""

    user: str | None
    document: str
    door: str
    times: int
    last_at: datetime


@dataclass(frozen=True)
class Quarantine:
    since: datetime
    was_enabled: bool


def open_receipt(
    db: Connection, action: Action, subject: str, who: str, at: datetime, remark_id: int | None, effects: dict[str, Any]
) -> int:
    row = {"action": action, "subject": subject, "who": who, "started_at": at, "remark_id": remark_id}
    receipt_id: int = db.execute(insert(receipts).returning(receipts.c.id), row | {"effects": effects}).scalar_one()
    return receipt_id


def update_receipt(db: Connection, receipt_id: int, effects: dict[str, Any], finished_at: datetime | None) -> None:
    note_act(db)  # The act may have been killed before it reached the ledger.
    db.execute(update(receipts).filter_by(id=receipt_id).values(effects=effects, finished_at=finished_at))


def list_receipts(db: Connection, user: User, subject: str | None = None) -> list[StoredReceipt]:
    """Newest first, leaving out those about sources that are closed to the user."""
    columns = receipts.c["id", "action", "subject", "who", "started_at", "finished_at"]
    query = select(*columns, remarks.c.text, receipts.c.effects).select_from(receipts.outerjoin(remarks))
    if subject is not None:
        query = query.where(receipts.c.subject == subject)
    if not user.local:
        open_sources = select(sources.c.id).where(source_readable_by(user))
        open_documents = select(documents.c.id).join(sources).where(readable_by(user))
        query = query.where(receipts.c.subject.in_(open_sources) | receipts.c.subject.in_(open_documents))
    return [StoredReceipt(*row) for row in db.execute(query.order_by(receipts.c.id.desc()))]


def was_reinstated(db: Connection, document_id: str) -> bool:
    return db.scalar(select(receipts.c.id).filter_by(subject=document_id, action="reinstate").limit(1)) is not None


def duplicates_of(db: Connection, document_id: str) -> set[str]:
    """Other documents with nearly its text now, or with exactly one of its texts in any version."""
    original = func.coalesce(documents.c.duplicate_of, documents.c.id)
    own_original = db.scalar(select(original).where(documents.c.id == document_id))
    hashes = select(versions.c.content_hash).where(versions.c.document_id == document_id)
    equal = select(versions.c.document_id).where(versions.c.content_hash.in_(hashes))
    query = select(documents.c.id).where((original == own_original) | documents.c.id.in_(equal))
    return set(db.scalars(query.where(documents.c.id != document_id)))


def articles_built_on(db: Connection, version_ids: Sequence[int]) -> list[str]:
    query = select(articles.c.id).join(article_inputs, article_inputs.c.revision_id == articles.c.revision_id)
    return sorted({row.id for row in _among(db, query, article_inputs.c.version_id, version_ids)})


def any_article(db: Connection) -> bool:
    return db.scalar(select(articles.c.id).limit(1)) is not None


def expire_wiki_files(db: Connection) -> None:
    db.execute(update(articles).values(written_hash=None))


def count_saved_turns(db: Connection, version_ids: Sequence[int]) -> int:
    return len(set(_among(db, select(memory_spans.c.memory_id), memory_spans.c.version_id, version_ids)))


def claimants(db: Connection, version_ids: Sequence[int]) -> list[str]:
    """The active documents with a claim that was judged against these versions."""
    query = select(documents.c.id).select_from(evidence.join(claims))
    query = query.join(versions, versions.c.id == claims.c.version_id).join(documents)
    rows = _among(db, query.where(documents.c.state == "active"), evidence.c.version_id, version_ids)
    return sorted({row.id for row in rows})


def readers_of(db: Connection, version_ids: Sequence[int], until: datetime | None) -> list[Reader]:
    keys = reads.c.user_name, versions.c.document_id, reads.c.door
    query = select(*keys, func.count(), func.max(reads.c.read_at)).select_from(reads.join(versions)).group_by(*keys)
    if until is not None:
        query = query.where(reads.c.read_at <= until)
    found = [Reader(*row) for row in _among(db, query, reads.c.version_id, version_ids)]
    return sorted(found, key=lambda reader: (reader.user is None, reader.user or "", reader.document, reader.door))


def forget_validators(db: Connection, source_id: str, urls: Sequence[str]) -> None:
    """The next fetch reads these addresses in full."""
    db.execute(delete(url_states).where(url_states.c.source_id == source_id, url_states.c.url.in_(urls)))


def quarantine_of(db: Connection, source_id: str) -> Quarantine | None:
    row = db.execute(select(*quarantines.c["since", "was_enabled"]).filter_by(source_id=source_id)).one_or_none()
    return Quarantine(*row) if row else None


def is_halted(db: Connection, source_id: str) -> bool:
    """Quarantined, and not enabled again since."""
    quarantined = exists().where(quarantines.c.source_id == sources.c.id)
    return bool(db.scalar(select(quarantined & ~sources.c.enabled).where(sources.c.id == source_id)))


def arrived_since(db: Connection, source_id: str, since: datetime) -> list[Version]:
    """Oldest first. An operator's edit counts, since it was made from what had arrived."""
    query = select_versions().where(documents.c.source_id == source_id, documents.c.state != "purged")
    query = query.where(versions.c.fetched_at >= since, versions.c.status != Status.WITHDRAWN)
    return [as_version(row) for row in db.execute(query.order_by(versions.c.id))]


def in_quarantine(db: Connection, source_id: str) -> list[Version]:
    query = select_versions().join(quarantined_versions, quarantined_versions.c.version_id == versions.c.id)
    query = query.where(documents.c.source_id == source_id, documents.c.state != "purged")
    return [as_version(row) for row in db.execute(query.order_by(versions.c.id))]


def with_earlier_admission(db: Connection, source_id: str, since: datetime) -> set[str]:
    """The source's active documents that have an admitted version from before `since`."""
    query = select(documents.c.id).join(versions).where(documents.c.source_id == source_id)
    earlier = (versions.c.fetched_at < since) & (versions.c.status == Status.ADMITTED)
    return set(db.scalars(query.where(documents.c.state == "active", earlier)))


def quarantine(db: Connection, source_id: str, state: Quarantine, arrived: Sequence[Version], at: datetime) -> None:
    """The versions' decisions stay in force, so that a release needs no new ones."""
    upsert(db, quarantines, [{"source_id": source_id, **vars(state)}])
    for version in arrived:
        before = {"status": version.status, "reason": version.reason}
        db.execute(insert(quarantined_versions), {"version_id": version.id, "source_id": source_id, **before})
        db.execute(update(versions).filter_by(id=version.id).values(status=Status.WITHDRAWN, reason=Reason.OPERATOR))
        if passages.served_version_id(db, version.document_id) == version.id:
            passages.unserve(db, version.document_id, at)


def release(db: Connection, source_id: str) -> None:
    for row in db.execute(select(quarantined_versions).filter_by(source_id=source_id)).all():
        db.execute(update(versions).filter_by(id=row.version_id).values(status=row.status, reason=row.reason))
    close_quarantine(db, source_id)


def close_quarantine(db: Connection, source_id: str) -> None:
    """Whatever it still holds stays withdrawn for good."""
    db.execute(delete(quarantined_versions).filter_by(source_id=source_id))
    db.execute(delete(quarantines).filter_by(source_id=source_id))


def _among(db: Connection, query: Select[Any], column: Any, version_ids: Sequence[int]) -> Iterator[Any]:
    for ids in chunks(version_ids):
        yield from db.execute(query.where(column.in_(ids)))
