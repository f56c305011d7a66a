"""Operators' titles, notes and tags. Every change is audited, without its words."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from vouch.access.roles import allows, require
from vouch.catalogue.sync import sync
from vouch.documents.descriptions import describe_pending
from vouch.errors import ConflictError, NotFoundError, UsageError
from vouch.records import Role, User
from vouch.search.indexer import index_documents
from vouch.store import Connection, audit, marks
from vouch.store.documents import documents, labels, tags
from vouch.store.search import passages, vectors
from vouch.store.wiki import entities
from vouch.vetting import sanitise
from vouch.vetting.inspection import find_document
from vouch.wiki.graph.updating import merge_aliases, read_versions
from vouch.workspace import Workspace

MAX_TITLE_CHARS, MAX_TAG_CHARS, MAX_NOTE_CHARS, MAX_TAGS = 300, 60, 5_000, 50


@dataclass(frozen=True)
class Labels:
    """`title` is the operator's, and null where the document's own is used."""

    document: str
    title: str | None
    note: str | None
    tags: tuple[str, ...]


@dataclass(frozen=True)
class TagCount:
    tag: str
    document_count: int


def labels_of(ws: Workspace, user: User, reference: str) -> Labels:
    document = find_document(ws, user, reference)
    with ws.store.read() as db:
        return _labels(db, document.id)


def label(
    ws: Workspace,
    user: User,
    reference: str,
    title: str | None = None,
    note: str | None = None,
    add: Sequence[str] = (),
    remove: Sequence[str] = (),
) -> Labels:
    """None leaves a title or note as it is, and an empty one clears it. Search has a new title on return."""
    document_id = find_document(ws, user, reference).id
    title = title and _line(title, "title", MAX_TITLE_CHARS)
    note = note and _limited(note, "note", MAX_NOTE_CHARS).replace("\0", "").strip()
    add = [_tag(name) for name in add]
    _scan(ws, [*([title] if title else []), *add])
    with ws.store.write() as db:
        if documents.state_of(db, document_id) == "purged":
            raise ConflictError(
                "This document was purged, so nothing can be kept about it. `vouch receipts` shows why."
            )
        before = _labels(db, document_id)
        if set(tags.current_names(db, remove)) - set(before.tags):
            raise NotFoundError(
                "The document does not have a tag that was to be removed. `vouch docs show` lists them."
            )
        tags.remove(db, document_id, remove)
        tags.add(db, document_id, add)
        labels.put(db, document_id, _or(title, before.title), _or(note, before.note))
        after = _labels(db, document_id)
        if len(after.tags) > max(MAX_TAGS, len(before.tags)):
            raise UsageError(f"A document can have at most {MAX_TAGS} tags. Remove some first.")
        if changed := [part for part in ("title", "note", "tags") if getattr(before, part) != getattr(after, part)]:
            audit.append(db, ws.now(), user.name, "document.labelled", document_id, changed=changed)
        retitled = labels.passage_hashes(db, document_id) if before.title else []
        version_id = passages.served_version_id(db, document_id)
        in_graph = version_id in entities.read_keys(db)
        if "title" in changed and version_id:
            passages.expire(db, [version_id])
            marks.advance_generation(db)
    if "title" in changed:
        index_documents(ws, [document_id])
        # Passages are embedded with their title, and a purge could not find those made with a forgotten one.
        with ws.store.write() as db:
            vectors.drop_unused(db, retitled)
        describe_pending(ws, [document_id])
        if version_id and in_graph:  # Its entities left with its old passages.
            read_versions(ws, [version_id])
            merge_aliases(ws)
    return labels_of(ws, user, document_id)


def list_tags(ws: Workspace, user: User, limit: int | None = None) -> list[TagCount]:
    """The commonest first, over the documents that the user may see."""
    sync(ws, strict=False)
    count = tags.operated_counts if allows(user, Role.REVIEWER) else tags.served_counts
    with ws.store.read() as db:
        return [TagCount(*pair) for pair in count(db, user, limit).items()]


def merge_tags(ws: Workspace, user: User, merged: Sequence[str], into: str) -> TagCount:
    """Rename tags to `into` on every document, now and whenever Vouch would choose them again."""
    require(user, Role.REVIEWER)
    into = _tag(into)
    names = [name for name in dict.fromkeys(map(tags.tidy, merged)) if name != into]
    if not names:
        raise UsageError("Name a tag to merge, other than the one that it is to become.")
    _scan(ws, [into])
    sync(ws, strict=False)
    with ws.store.write() as db:
        known = tags.operated_counts(db, user)
        if missing := [name for name in names if name not in known]:
            raise NotFoundError(
                f"No document has the tag {missing[0][:MAX_TAG_CHARS]!r}. `vouch tags list` shows them."
            )
        (current,) = tags.current_names(db, [into])
        into = current if current in known and current not in names else into
        for name in names:
            tags.merge(db, name, into)
        moved = sum(known[name] for name in names)
        audit.append(db, ws.now(), user.name, "tags.merged", "tags", tags=len(names), documents=moved)
        return TagCount(into, tags.operated_counts(db, user)[into])


def checked_line(ws: Workspace, text: str, noun: str, most_chars: int) -> str:
    """An operator's words that will be served, on one line."""
    _scan(ws, [line := _line(text, noun, most_chars)])
    return line


def _labels(db: Connection, document_id: str) -> Labels:
    return Labels(document_id, *labels.title_and_note(db, document_id), tags.of_document(db, document_id))


def _or(given: str | None, kept: str | None) -> str | None:
    return kept if given is None else given or None


def _tag(name: str) -> str:
    if not (tag := tags.tidy(_line(name, "tag", MAX_TAG_CHARS))):
        raise UsageError("A tag cannot be empty. Give it a name, or leave it out.")
    return tag


def _line(text: str, noun: str, most_chars: int) -> str:
    """On one line, and without characters that a reader cannot see. The joiners are part of some scripts' spelling."""
    kept = (c for c in _limited(text, noun, most_chars) if c.isspace() or c in "\u200c\u200d" or _is_seen(c))
    return " ".join("".join(kept).split())


def _is_seen(character: str) -> bool:
    return unicodedata.category(character) not in ("Cc", "Cf")


def _limited(text: str, noun: str, most_chars: int) -> str:
    if len(text) > most_chars:
        raise UsageError(f"The {noun} has {len(text):,} characters. Shorten it to at most {most_chars:,}.")
    return text.encode(errors="replace").decode()


def _scan(ws: Workspace, texts: Sequence[str]) -> None:
    if texts and sanitise.finds_instruction(ws, "\n\n".join(texts)):
        raise UsageError("This gives or quotes an instruction to an AI reader, so nothing was changed. Reword it.")
