"""Which versions may serve as evidence, and which of their spans a reviewer has called outdated."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, delete, func, insert, select

from vouch.records import Span, Status, Tier, sha256
from vouch.store import marks
from vouch.store.database import chunks, upsert
from vouch.store.serving import masks_of, readable_by, visible
from vouch.store.tables.catalogue import sources
from vouch.store.tables.claims import evidence_terms, outdated
from vouch.store.tables.documents import documents, texts, versions
from vouch.store.tables.index import served
from vouch.text.blocks import split_blocks, unwrap
from vouch.text.masks import mask, masked_title

_WORD = re.compile(r"\S+")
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
)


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


def served_witnesses(db: Connection, apart_from: str | None) -> list[Witness]:
    return [_witness(row) for row in db.execute(_others(in_service(*_COLUMNS), apart_from))]


def coming_witnesses(db: Connection, apart_from: str | None, promised: set[int]) -> list[Witness]:
    """The versions not yet indexed that are admitted, or that are among those `promised` to be."""
    rows = db.execute(_others(awaiting_service(*_COLUMNS, versions.c.status), apart_from))
    return [_witness(row) for row in rows if row.status == Status.ADMITTED or row[0] in promised]


def original_of(db: Connection, document_id: str) -> str:
    return db.scalar(select(_ORIGINAL).where(documents.c.id == document_id)) or document_id


def masked_texts(db: Connection, version_ids: Sequence[int]) -> dict[int, tuple[str, str]]:
    """The title and text of witnesses, as they are or will be served. An erased version is left out."""
    found, masks = {}, masks_of(db, version_ids)
    for ids in chunks(version_ids):
        for row in db.execute(select(*texts.c["version_id", "title", "text"]).where(texts.c.version_id.in_(ids))):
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


def mark_outdated(db: Connection, version_id: int, span: Span, decision_id: int) -> None:
    """Take a span out of evidence, here and wherever its paragraph stands unchanged in later versions and copies."""
    text = _text(db, version_id)
    for block in split_blocks(text):
        inside = [at for at, word in enumerate(_words(text, block.span)) if word.overlaps(span)]
        if inside:
            row = {"decision_id": decision_id, "version_id": version_id, "block_hash": _block_hash(text, block.span)}
            row |= {"start": max(span.start, block.span.start), "end": min(span.end, block.span.end)}
            db.execute(insert(outdated), row | {"first_word": inside[0], "last_word": inside[-1]})
    marks.advance_generation(db)


def unmark_outdated(db: Connection, decision_id: int) -> None:
    if db.execute(delete(outdated).where(outdated.c.decision_id == decision_id)).rowcount:
        marks.advance_generation(db)


def outdated_spans(db: Connection, version_ids: Sequence[int]) -> defaultdict[int, list[Span]]:
    """The outdated spans of each version, in order."""
    found: defaultdict[int, list[Span]] = defaultdict(list)
    of_document = versions.join(documents, documents.c.id == versions.c.document_id)
    kin = _ORIGINAL.label("original_id"), versions.c.content_hash
    marked = defaultdict(list)
    for row in db.execute(select(outdated, *kin).select_from(of_document.join(outdated))):
        marked[row.original_id].append(row)
        marked[row.content_hash].append(row)
    for ids in chunks(version_ids if marked else []):
        query = select(versions.c.id, *kin).select_from(of_document).where(versions.c.id.in_(ids))
        for version in db.execute(query).all():
            id, original_id, content_hash = version.id, version.original_id, version.content_hash
            rows = {*marked.get(original_id, ()), *marked.get(content_hash, ())}
            spans = {Span(row.start, row.end) for row in rows if row.content_hash == content_hash}
            if moved := [row for row in rows if row.content_hash != content_hash]:
                spans.update(_find_again(_text(db, id), moved))
            if spans:
                found[id] = sorted(spans)
    return found


def _find_again(text: str, rows: Sequence[Any]) -> list[Span]:
    spans = []
    for block in split_blocks(text):
        block_hash = _block_hash(text, block.span)
        for row in rows:
            if row.block_hash == block_hash:
                words = _words(text, block.span)
                spans.append(Span(words[row.first_word].start, words[row.last_word].end))
    return spans


def _witness(row: Sequence[Any]) -> Witness:
    return Witness(*row[: len(_COLUMNS)])


def _verified() -> ColumnElement[bool]:
    # A source's demotion counts at once, though its versions keep their tier until the next run decides them again.
    return (versions.c.tier == Tier.VERIFIED) & (func.coalesce(documents.c.tier, sources.c.tier) == Tier.VERIFIED)


def _others(query: Select[Any], source_id: str | None) -> Select[Any]:
    return query if source_id is None else query.where(documents.c.source_id != source_id)


def _text(db: Connection, version_id: int) -> str:
    return db.scalar(select(texts.c.text).where(texts.c.version_id == version_id)) or ""


def _words(text: str, span: Span) -> list[Span]:
    return [Span(*word.span()) for word in _WORD.finditer(text, *span)]


def _block_hash(text: str, span: Span) -> str:
    return sha256(unwrap(span.of(text)))
