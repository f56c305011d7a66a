"""Put versions into service and take them out."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, delete, exists, func, insert, select, update

from vouch.records import Content, Outcome, Stage, Status
from vouch.store import marks
from vouch.store.backend import is_embedded
from vouch.store.intake.reextractions import REJECTED_ON_REREADING
from vouch.store.postgres import indexes
from vouch.store.tables.documents import documents, versions
from vouch.store.tables.index import passages, served, service_intervals
from vouch.store.tables.vetting import decisions, stage_results
from vouch.text.keywords import indexed_text, name_in
from vouch.text.language import ENGLISH, language_of
from vouch.text.passages import Passage


@dataclass(frozen=True)
class Change:
    """A document whose service differs from its decisions. With no `version_id`, it is to leave."""

    document_id: str
    version_id: int | None


class Row(NamedTuple):
    start: int
    end: int
    text_hash: str
    context: str
    text: str


class SelfReport(NamedTuple):
    """What a page says of its own age."""

    superseded: tuple[str, str] | None = None
    review_due: str | None = None


_NOTHING = SelfReport()
_NAMING_FIELDS, _NAMES_CHARS = ("aliases", "alias", "tags", "keywords"), 300
_GATED = exists().where(
    stage_results.c.version_id == versions.c.id, stage_results.c.stage == Stage.REVIEW, stage_results.c.gated
)
_WANTED = (
    select(func.max(versions.c.id))
    .where(versions.c.document_id == documents.c.id, documents.c.state == "active")
    # The bare column would draw SQLite to its index, and so through every admitted version for each document.
    .where(versions.c.status.concat("") == Status.ADMITTED, versions.c.set_aside_by.is_(None))
    .where(~REJECTED_ON_REREADING)
    .where(_GATED.correlate(versions) | (versions.c.id == served.c.version_id))
    .correlate(documents, served)
    .scalar_subquery()
)
_PENDING = (
    select(documents.c.id, _WANTED)
    .outerjoin(served, served.c.document_id == documents.c.id)
    .where(_WANTED.is_distinct_from(served.c.version_id) | (served.c.index_key != bindparam("key")))
    .order_by(documents.c.source_id, documents.c.url)
)
_PENDING_AMONG = _PENDING.where(documents.c.id.in_(bindparam("ids", expanding=True)))


def pending_changes(db: Connection, index_key: str, document_ids: Sequence[str] | None = None) -> list[Change]:
    """An active document should serve its newest admitted version that has passed the last gate."""
    if document_ids is None:
        return [Change(*row) for row in db.execute(_PENDING, {"key": index_key})]
    return [Change(*row) for row in db.execute(_PENDING_AMONG, {"key": index_key, "ids": list(document_ids)})]


def is_pending(db: Connection, change: Change, index_key: str) -> bool:
    """False if another writer has made the change, or overtaken it, since it was read."""
    return pending_changes(db, index_key, [change.document_id]) == [change]


def rows_for(parts: Sequence[Passage], content: Content, url: str) -> list[Row]:
    """The first passage is also found by the document's file name, folders, aliases and tags."""
    is_english = language_of(content.text) == ENGLISH
    names = [name_in(url), *(content.metadata.get(field, "")[:_NAMES_CHARS] for field in _NAMING_FIELDS)]
    rows = []
    for part in parts:
        # The index reads the context as it stands, so only its other spellings are added.
        spelt = indexed_text(part.context, is_english=is_english).removeprefix(part.context)
        words = indexed_text("\n".join([part.text, *names]), is_english=is_english)
        rows.append(Row(*part.span, part.text_hash, part.context, f"{words}\n{spelt}"))
        names = []
    return rows


def replace_service(
    db: Connection, change: Change, index_key: str, rows: Sequence[Row], at: datetime, says: SelfReport = _NOTHING
) -> None:
    unserve(db, change.document_id, at)
    if change.version_id is None:
        return
    admits = (decisions.c.version_id == change.version_id) & (decisions.c.outcome == Outcome.ADMIT)
    decision_id = db.scalar(select(func.max(decisions.c.id)).where(admits))
    version = {"version_id": change.version_id}
    db.execute(
        insert(served),
        version
        | {
            "document_id": change.document_id,
            "decision_id": decision_id,
            "index_key": index_key,
            **says._asdict(),
        },
    )
    db.execute(insert(service_intervals), version | {"started_at": at})
    if rows:
        db.execute(insert(passages), [version | row._asdict() for row in rows])
        if not is_embedded(db):  # There, a trigger indexes the words, and each reader holds the vectors.
            indexes.add_version(db, change.version_id)
    marks.advance_generation(db)


def unserve(db: Connection, document_id: str, at: datetime) -> None:
    version_id = db.scalar(delete(served).where(served.c.document_id == document_id).returning(served.c.version_id))
    if version_id is not None:
        running = (service_intervals.c.version_id == version_id) & service_intervals.c.ended_at.is_(None)
        db.execute(update(service_intervals).where(running).values(ended_at=at))
        marks.advance_generation(db)


def expire(db: Connection, version_ids: Sequence[int]) -> list[str]:
    """Mark served versions whose masks have changed as due for indexing again. Returns their documents."""
    stale = update(served).where(served.c.version_id.in_(version_ids)).values(index_key="")
    return list(db.scalars(stale.returning(served.c.document_id)))


def served_version_ids(db: Connection) -> list[int]:
    return list(db.scalars(select(served.c.version_id).order_by(served.c.version_id)))


def served_version_id(db: Connection, document_id: str) -> int | None:
    return db.scalar(select(served.c.version_id).where(served.c.document_id == document_id))
