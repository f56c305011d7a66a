"""Keep `documents.duplicate_of` right: each copy points at one original, and only originals are looked up."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from sqlalchemy import BindParameter, Connection, Row, bindparam, delete, func, insert, select, update

from vouch.store import marks
from vouch.store.catalogue import editions
from vouch.store.database import chunks
from vouch.store.tables.documents import documents, texts, versions
from vouch.store.tables.fetches import compared, copy_bands

if TYPE_CHECKING:
    from vouch.text.near_duplicates import Sketch

# A band that many documents share comes from boilerplate. Closing it keeps the work for one document constant.
_MOST_IN_A_BAND, _MOST_CANDIDATES = 12, 4

_WITH_LATEST = documents.join(versions, versions.c.id == documents.c.latest_version_id)
_LATEST = select(
    *documents.c["id", "source_id", "state", "first_seen_at", "duplicate_of", "latest_version_id"],
    versions.c.content_hash,
).select_from(_WITH_LATEST)
_ACTIVE = documents.c.state == "active"
_STALE = _LATEST.outerjoin(compared, compared.c.document_id == documents.c.id).where(
    versions.c.content_hash == bindparam("hash"),
    versions.c.document_id == documents.c.id,  # Implied, but without it every document is scanned.
    (_ACTIVE & compared.c.content_hash.is_distinct_from(versions.c.content_hash))
    | (~_ACTIVE & compared.c.content_hash.is_not(None)),
)
_ORIGINAL_OF_EQUAL = (
    select(func.coalesce(documents.c.duplicate_of, documents.c.id))
    .select_from(compared.join(documents))
    .where(compared.c.content_hash == bindparam("hash"), _ACTIVE)
    .limit(1)
)
_IDS: BindParameter[Any] = bindparam("ids", expanding=True)
_COPIES = _LATEST.where(documents.c.duplicate_of.in_(_IDS))
_FORGETTING = [delete(table).where(table.c.document_id.in_(_IDS)) for table in (compared, copy_bands)]
_IN_BANDS = select(copy_bands).where(copy_bands.c.band.in_(bindparam("bands", expanding=True)))


def link(db: Connection, content_hash: str) -> None:
    """Bring `duplicate_of` up to date. Call it with a document's latest text when it changes, leaves or returns."""
    stale = {row.id: row for row in db.execute(_STALE, {"hash": content_hash})}
    for ids in chunks(list(stale)):
        stale |= {row.id: row for row in db.execute(_COPIES, {"ids": ids})}
    for ids in chunks(list(stale)):
        for forgetting in _FORGETTING:
            db.execute(forgetting, {"ids": ids})
    moved = False
    for row in sorted(stale.values(), key=lambda row: (row.first_seen_at, row.latest_version_id)):
        original_id = _place(db, row) if row.state == "active" else None
        if original_id != row.duplicate_of:
            db.execute(update(documents).where(documents.c.id == row.id).values(duplicate_of=original_id))
            moved = True
    if moved:
        marks.advance_generation(db)


def _place(db: Connection, document: Row[Any]) -> str | None:
    """The document's original. One that has none becomes an original itself."""
    # Two versions of a manual are not copies of each other.
    others = editions.other_versions(db, document.source_id)
    equal = _ORIGINAL_OF_EQUAL.where(documents.c.source_id.not_in(others)) if others else _ORIGINAL_OF_EQUAL
    original_id: str | None = db.scalar(equal, {"hash": document.content_hash})
    db.execute(insert(compared), {"document_id": document.id, "content_hash": document.content_hash})
    if original_id:
        return original_id
    own = _sketch_of(db, document)
    bands = own.bands()
    met = db.execute(_IN_BANDS, {"bands": bands}).all()
    sizes, promise = Counter(row.band for row in met), dict.fromkeys(sorted(row.document_id for row in met), 0.0)
    for row in met:
        promise[row.document_id] += 1 / sizes[row.band]
    candidate_ids = sorted(promise, key=lambda id: -promise[id])[:_MOST_CANDIDATES]
    if candidate_ids and (original_id := _nearest(db, own, document.source_id, candidate_ids, others)):
        return original_id
    if rows := [{"band": band, "document_id": document.id} for band in bands if sizes[band] < _MOST_IN_A_BAND]:
        db.execute(insert(copy_bands), rows)
    return None


def _nearest(
    db: Connection, own: "Sketch", source_id: str, candidate_ids: Sequence[str], other_versions: set[str]
) -> str | None:
    from vouch.text.near_duplicates import words_apart

    apart: dict[str, int] = {}
    for row in db.execute(_LATEST.where(documents.c.id.in_(candidate_ids), _ACTIVE).order_by(documents.c.id)).all():
        if (
            row.source_id not in other_versions
            and (words := words_apart(own, _sketch_of(db, row), row.source_id == source_id)) is not None
        ):
            apart[row.id] = words
    return min(apart, key=apart.__getitem__, default=None)


def _sketch_of(db: Connection, document: Row[Any]) -> "Sketch":
    from vouch.text.near_duplicates import sketch  # A run with nothing new never loads numpy.

    return sketch(db.scalar(select(texts.c.text).where(texts.c.version_id == document.latest_version_id)) or "")
