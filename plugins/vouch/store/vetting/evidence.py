"""Which versions may serve as evidence."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, bindparam, func, select

from vouch.records import Status, Tier
from vouch.store.access.serving import masks_of, readable_by, visible
from vouch.store.database import chunks, upsert
from vouch.store.tables.catalogue import sources
from vouch.store.tables.claims import evidence_terms
from vouch.store.tables.documents import documents, texts, versions
from vouch.store.tables.index import served
from vouch.text.masks import mask, masked_title

_ORIGINAL = func.coalesce(documents.c.duplicate_of, documents.c.id)
_COLUMNS = (
    versions.c.id,
    documents.c.id,
    documents.c.source_id,
    documents.c.url,
    versions.c.content_hash,
    _ORIGINAL,
    versions.c.published_at,
    versions.c.fetched_at,
    versions.c.number,
    sources.c.entry["product"].as_string(),
    sources.c.entry["version"].as_string(),
)
_TEXTS = select(*texts.c["version_id", "title", "text"]).where(texts.c.version_id.in_(bindparam("ids", expanding=True)))


@dataclass(frozen=True)
class Witness:
    """A version that may give evidence. `original_id` is the first of its document's copies, or the document itself."""

    version_id: int
    document_id: str
    source_id: str
    url: str
    content_hash: str
    original_id: str
    published_at: datetime | None
    fetched_at: datetime
    version: int
    product: str | None
    edition: str | None

    @property
    def described(self) -> str:
        """What says whose manual it is, since a page need not."""
        return " ".join(filter(None, [self.product, self.edition, self.source_id, *self.url.split("/")[2:]]))


def in_service(*columns: Any) -> Select[Any]:
    """Select from the served, verified versions that anyone may read."""
    return visible(None, *columns).where(_verified())


def awaiting_service(*columns: Any) -> Select[Any]:
    """Select from the versions that will be `in_service` once they are admitted and indexed."""
    return (
        select(*columns)
        .select_from(documents)
        .join(versions, versions.c.id == documents.c.latest_version_id)
        .join(sources, sources.c.id == documents.c.source_id)
        .outerjoin(served, served.c.document_id == documents.c.id)
        .where(documents.c.state == "active", ~documents.c.blocked, sources.c.tier != Tier.BLOCKED, readable_by(None))
        .where(versions.c.status.in_([Status.UNDECIDED, Status.ADMITTED]), versions.c.set_aside_by.is_(None))
        .where(versions.c.id.is_distinct_from(served.c.version_id), _verified())
    )


def served_witnesses(db: Connection, among: frozenset[int] | None, *, of_any_tier: bool) -> list[Witness]:
    """A page that says that it is superseded gives no evidence."""
    query = in_service(*_COLUMNS)
    if of_any_tier:
        query = select(*_COLUMNS).select_from(served).join(versions, versions.c.id == served.c.version_id)
        query = query.join(documents, documents.c.id == served.c.document_id).join(sources)
        query = query.where(versions.c.id.in_(among or ()))
    rows = db.execute(query.where(served.c.superseded.is_(None)).order_by(versions.c.id))
    return [_witness(row) for row in rows if among is None or row[0] in among]


def coming_witnesses(db: Connection, apart_from: str, promised: set[int]) -> list[Witness]:
    """The versions not yet indexed that are admitted, or that are among those `promised` to be."""
    query = awaiting_service(*_COLUMNS, versions.c.status).where(documents.c.source_id != apart_from)
    rows = db.execute(query.order_by(versions.c.id))
    return [_witness(row) for row in rows if row.status == Status.ADMITTED or row[0] in promised]


def original_of(db: Connection, document_id: str) -> str:
    return db.scalar(select(_ORIGINAL).where(documents.c.id == document_id)) or document_id


def masked_texts(db: Connection, version_ids: Sequence[int]) -> dict[int, tuple[str, str]]:
    """The title and text of witnesses, as they are or will be served. An erased version is left out."""
    found, masks = {}, masks_of(db, version_ids)
    for ids in chunks(version_ids):
        for row in db.execute(_TEXTS, {"ids": list(ids)}):
            own = masks[row.version_id]
            found[row.version_id] = masked_title(row.title, row.text, own), mask(row.text, own)
    return found


def load_terms(db: Connection, rules: str, version_ids: Sequence[int]) -> dict[int, bytes]:
    query = select(evidence_terms).where(evidence_terms.c.rules == rules)
    return {
        row.version_id: row.terms
        for ids in chunks(version_ids)
        for row in db.execute(query.where(evidence_terms.c.version_id.in_(ids)))
    }


def save_terms(db: Connection, rules: str, by_version: Mapping[int, bytes]) -> None:
    """Keep the terms of those versions that are in service."""
    for ids in chunks(list(by_version)):
        kept: Sequence[int] = db.scalars(select(served.c.version_id).where(served.c.version_id.in_(ids))).all()
        upsert(db, evidence_terms, [{"version_id": id, "rules": rules, "terms": by_version[id]} for id in kept])


def _witness(row: Sequence[Any]) -> Witness:
    return Witness(*row[: len(_COLUMNS)])


def _verified() -> ColumnElement[bool]:
    # A source's demotion counts at once, though its versions keep their tier until the next run decides them again.
    return (versions.c.tier == Tier.VERIFIED) & (func.coalesce(documents.c.tier, sources.c.tier) == Tier.VERIFIED)
