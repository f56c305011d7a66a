"""Mask the secrets in text that was stored under earlier rules.

Versions change in place here and nowhere else. A mask is as long as its secret, so every span holds, and the text
gets the hash that its source would give today, so the next fetch finds it unchanged and decisions stand.
"""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, insert, select, update

from vouch.records import Content, Span
from vouch.store import audit, marks
from vouch.store.access import serving
from vouch.store.database import Store, chunks, upsert
from vouch.store.documents import labels, versions
from vouch.store.files.blobs import Blobs
from vouch.store.search import passages, vectors
from vouch.store.tables import documents as stored
from vouch.store.tables import index
from vouch.store.tables.fetches import compared
from vouch.store.tables.memory import memories
from vouch.store.tables.vetting import findings
from vouch.store.vetting import outdated
from vouch.store.withdrawal import purge, vacuum
from vouch.text.masks import mask, masked_title
from vouch.text.passages import Passage, split_passages
from vouch.text.secrets import RULES, mask_secrets, secret_findings, without_secrets

_MARK = "secret_rules"
_VERSIONS_AT_ONCE = 50


def mask_stored_secrets(store: Store, blobs: Blobs, now: datetime) -> None:
    """Does nothing once it has finished under today's rules. If it is killed, the next call resumes."""
    if _is_done(store):
        return
    with store.lock("secrets"):
        if _is_done(store):
            return
        with store.read() as db:
            version_ids = list[int](db.scalars(select(stored.texts.c.version_id).order_by(stored.texts.c.version_id)))
        for ids in chunks(version_ids, _VERSIONS_AT_ONCE):
            with store.read() as db:
                contents = {version_id: versions.content_of(db, version_id) for version_id in ids}
            for version_id, content in contents.items():
                if (masked := without_secrets(content)) != content:
                    with store.write() as db:
                        _replace(db, blobs, version_id, masked, now)
        with store.write() as db:
            _mask_shared_memory(db)
        if version_ids:
            vacuum.scrub(store)
        with store.write() as db:
            marks.put(db, _MARK, str(RULES))


def _is_done(store: Store) -> bool:
    with store.read() as db:
        return int(marks.get(db, _MARK) or 0) >= RULES


def _replace(db: Connection, blobs: Blobs, version_id: int, masked: Content, now: datetime) -> None:
    version, before = versions.get(db, version_id), versions.content_of(db, version_id)
    document_id, masks = version.document_id, serving.masks_of(db, [version_id])[version_id]
    title = labels.edited_title(db, version_id)
    old = db.execute(select(index.passages).filter_by(version_id=version_id)).all()
    new = _passages(title or masked.title, masked.text, masks)

    parts: dict[str, Any] = {
        "title": masked.title,
        "text": masked.text,
        "hidden": masked.hidden,
        "metadata": dict(masked.metadata),
    }
    if masked.links:
        parts["links"] = versions.link_rows(masked.links)
    db.execute(update(stored.texts).filter_by(version_id=version_id).values(parts))
    rehashed = {"content_hash": masked.content_hash}
    db.execute(update(stored.versions).filter_by(id=version_id).values(**rehashed, scan_hash=masked.scan_hash))
    marks.put(db, f"{marks.MASKED}{version_id}:{before.content_hash}", "yes")
    db.execute(update(compared).filter_by(document_id=document_id, content_hash=before.content_hash).values(rehashed))
    outdated.rehash(db, version_id, before.text)
    noted = secret_findings(before)
    if found := [vars(each) | {"version_id": version_id} for each in secret_findings(masked) if each not in noted]:
        db.execute(insert(findings), found)

    # Serving it again drops all that was taken from its words: keywords, tags, entities and evidence.
    if (index_key := db.scalar(select(index.served.c.index_key).filter_by(version_id=version_id))) is not None:
        _carry_vectors(db, old, new)
        rows = passages.rows_for(new, masked, version.url)
        passages.replace_service(db, passages.Change(document_id, version_id), index_key, rows, now)
    vectors.drop_all_unused(db)
    purge.erase_wiki_words(db, document_id)
    marks.expire_files(db)
    if version.raw_hash:
        purge.disown_raw(db, [version.raw_hash])
        blobs.remove(version.raw_hash)
    audit.append(db, now, audit.SYSTEM, "mask", document_id, version=version.number, content_hash=masked.content_hash)


def _passages(title: str, text: str, masks: Sequence[Span]) -> list[Passage]:
    return split_passages(masked_title(title, text, masks), mask(text, masks))


def _carry_vectors(db: Connection, old: Sequence[Any], new: Sequence[Passage]) -> None:
    """A passage means the same without its secret, so search goes on and opening a workspace loads no model."""
    for part in new:
        middle = (part.span.start + part.span.end) // 2
        nearest = min(old, key=lambda each: max(each.start - middle, middle - each.end))
        rows = db.execute(select(index.vectors).filter_by(text_hash=nearest.text_hash)).mappings()
        upsert(db, index.vectors, [{**row, "text_hash": part.text_hash} for row in rows], replace=False)


def _mask_shared_memory(db: Connection) -> None:
    for memory_id, text in db.execute(select(memories.c.id, memories.c.text).where(memories.c.shared)).all():
        if (masked := mask_secrets(text)) != text:
            db.execute(update(memories).filter_by(id=memory_id).values(text=masked))
