"""The spans that a reviewer has called outdated."""

import re
from collections import defaultdict
from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import Any

from sqlalchemy import Connection, delete, func, insert, select, update

from vouch.records import Span, sha256
from vouch.store import marks
from vouch.store.database import chunks
from vouch.store.tables.claims import outdated
from vouch.store.tables.documents import documents, texts, versions
from vouch.store.vetting.overruled import is_overruled
from vouch.text.blocks import split_blocks, unwrap
from vouch.text.sentences import sentences_of

_WORD = re.compile(r"\S+")
_OF_DOCUMENT = versions.join(documents, documents.c.id == versions.c.document_id)
_KIN = func.coalesce(documents.c.duplicate_of, documents.c.id).label("original_id"), versions.c.content_hash
_MARKED = select(outdated, *_KIN).select_from(_OF_DOCUMENT.join(outdated)).where(~is_overruled(outdated.c.decision_id))


def mark_outdated(db: Connection, version_id: int, span: Span, decision_id: int) -> None:
    """Take a span out of service, here and wherever it stands unchanged in later versions and copies.

    Words that the page says twice, such as "It is free.", are known by their paragraph.
    """
    text = _text(db, version_id)
    for block in split_blocks(text):
        if block.span.overlaps(span):
            is_unique = span in sentences_of(text, block) and unwrap(text).count(unwrap(span.of(text))) == 1
            unit = span if is_unique else block.span
            if inside := [at for at, word in enumerate(_words(text, unit)) if word.overlaps(span)]:
                row = {"decision_id": decision_id, "version_id": version_id, "block_hash": _block_hash(text, unit)}
                row |= {"start": max(span.start, unit.start), "end": min(span.end, unit.end)}
                db.execute(insert(outdated), row | {"first_word": inside[0], "last_word": inside[-1]})
    marks.advance_generation(db)


def rehash(db: Connection, version_id: int, before: str) -> None:
    """Keep a version's marks after secrets in its text were masked, which moves no offset."""
    text, of_version = _text(db, version_id), update(outdated).filter_by(version_id=version_id)
    for unit in _units(before):
        if unit.of(before) != unit.of(text):
            rehashed = of_version.filter_by(block_hash=_block_hash(before, unit))
            db.execute(rehashed.values(block_hash=_block_hash(text, unit)))


def carry_over(db: Connection, old_id: int, new_id: int) -> None:
    """Mark in a new reading of the same bytes the words that were marked in the old one."""
    version = db.execute(select(*_KIN).select_from(_OF_DOCUMENT).where(versions.c.id == old_id)).one()
    old, new = _text(db, old_id), _text(db, new_id)
    for row in db.execute(_MARKED).all():
        is_kin = row.original_id == version.original_id or row.content_hash == version.content_hash
        if is_kin and not _find_again(new, [row]):
            for span in _find_again(old, [row]):
                if moved := _aligned(old, span, new):
                    mark_outdated(db, new_id, moved, row.decision_id)


def _aligned(old: str, span: Span, new: str) -> Span | None:
    before, after = (_words(text, Span(0, len(text))) for text in (old, new))
    matcher = SequenceMatcher(None, [word.of(old) for word in before], [word.of(new) for word in after])
    pairs = ((before[a + i], after[b + i]) for a, b, size in matcher.get_matching_blocks() for i in range(size))
    kept = [now for then, now in pairs if then.overlaps(span)]
    return Span(kept[0].start, kept[-1].end) if kept else None


def unmark_outdated(db: Connection, decision_id: int) -> None:
    if db.execute(delete(outdated).where(outdated.c.decision_id == decision_id)).rowcount:
        marks.advance_generation(db)


def marking_decisions(db: Connection) -> set[int]:
    """The ids of the decisions whose marks are in force."""
    return {row.decision_id for row in db.execute(_MARKED)}


def marked_places(db: Connection) -> list[tuple[int, int]]:
    """The version and start of each mark in force."""
    return sorted((row.version_id, row.start) for row in db.execute(_MARKED))


def outdated_spans(db: Connection, version_ids: Sequence[int]) -> defaultdict[int, list[Span]]:
    """The outdated spans of each version, in order."""
    found: defaultdict[int, list[Span]] = defaultdict(list)
    marked = defaultdict(list)
    for row in db.execute(_MARKED):
        marked[row.original_id].append(row)
        marked[row.content_hash].append(row)
    for ids in chunks(version_ids if marked else []):
        query = select(versions.c.id, *_KIN).select_from(_OF_DOCUMENT).where(versions.c.id.in_(ids))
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
    for unit in _units(text):
        block_hash = _block_hash(text, unit)
        for row in rows:
            if row.block_hash == block_hash:
                words = _words(text, unit)
                spans.append(Span(words[row.first_word].start, words[row.last_word].end))
    return spans


def _units(text: str) -> list[Span]:
    return [unit for block in split_blocks(text) for unit in {block.span, *sentences_of(text, block)}]


def _text(db: Connection, version_id: int) -> str:
    return db.scalar(select(texts.c.text).where(texts.c.version_id == version_id)) or ""


def _words(text: str, span: Span) -> list[Span]:
    return [Span(*word.span()) for word in _WORD.finditer(text, *span)]


def _block_hash(text: str, span: Span) -> str:
    return sha256(unwrap(span.of(text)))
