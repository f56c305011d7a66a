"""After an upgrade, extract text again from the stored bytes that an older extractor read. Nothing is fetched."""

import logging
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from vouch.catalogue.sync import stored_sources
from vouch.catalogue.urls import path_of
from vouch.errors import NotFoundError, StoreError
from vouch.intake.attempts import Cause, ExtractError, Part
from vouch.intake.formats import ENTRY, FORMATS
from vouch.records import Content, Status, Version, sha256
from vouch.store import Connection
from vouch.store.documents import documents, duplicates, versions
from vouch.store.documents.versions import Arrival
from vouch.store.intake import fetches, reextractions
from vouch.store.vetting import decisions, outdated
from vouch.store.withdrawal import withdrawals
from vouch.text.links import targets
from vouch.workspace import Workspace

log = logging.getLogger(__name__)
_Extractor = Callable[..., tuple[Part, ...]]
# Each extractor of an earlier release, and the one that has replaced it.
_SUCCESSORS = {f"{name}/{old}": f"{name}/{new}" for name, new in (FORMATS | ENTRY).items() for old in range(1, new)}


def reread(ws: Workspace) -> None:
    """A reading that differs becomes a version for the stages. One transaction a document, so it can be resumed."""
    with ws.store.read() as db:
        document_ids, sources = reextractions.last_read_by(db, _SUCCESSORS), stored_sources(db)
    if not document_ids:
        return
    from vouch.intake.extraction import extract_parts

    extract = lru_cache(maxsize=1)(extract_parts)  # A mailbox is parsed once for all its messages.
    for document_id in document_ids:
        with suppress(NotFoundError):  # It was purged since the list was read.
            with ws.store.read() as db:
                history = versions.of_document(db, document_id)
                stored = {version: versions.content_of(db, version.id) for version in _in_use(history)}
            ignore = tuple(sources[history[0].source_id].ignore)
            try:
                read = {version: _read(ws, version, old, ignore, extract) for version, old in stored.items()}
            except StoreError as error:  # The blob store is down, so the next run goes on.
                log.warning("Stored documents could not be read again. %s", error)
                return
            with ws.store.write() as db:
                unchanged = versions.of_document(db, document_id) == history
                if unchanged and documents.state_of(db, document_id) == "active":
                    _store(ws, db, history, stored, read)


def _in_use(history: Sequence[Version]) -> list[Version]:
    """The last fetched version, after the one that is served in its place, if any."""
    fetched = next(version for version in reversed(history) if not version.edited_by)
    served = next((version for version in reversed(history) if version.status is Status.ADMITTED), fetched)
    return [fetched] if served == fetched or served.edited_by or history[-1].edited_by else [served, fetched]


def _read(
    ws: Workspace, version: Version, old: Content, ignore: tuple[str, ...], extract: _Extractor
) -> Content | None:
    """None if the stored version cannot be read again. The text is empty if all of it is now hidden."""
    if (extractor := _SUCCESSORS.get(old.extractor)) is None:
        return old
    if (data := _raw_bytes(ws, version)) is None:
        return None
    address = version.url.partition("#")[0]
    try:
        if extractor.partition("/")[0] in ENTRY:
            from vouch.intake.extraction import finish
            from vouch.intake.html.fragments import read_fragment

            parts = [Part(finish(replace(read_fragment(data.decode()), title=old.title), extractor))]
        elif address.startswith("file:"):
            parts = list(extract(data, name=path_of(address).name, ignore=ignore))
        else:
            if old.media_type.startswith("text/"):
                data.decode()  # Any other encoding may have been named only by the reply's headers.
            parts = list(extract(data, url=address, content_type=old.media_type, ignore=ignore))
    except ExtractError as error:
        return replace(old, text="", extractor=extractor) if error.cause is Cause.EMPTY else None
    except UnicodeDecodeError:
        return None
    if any(part.key for part in parts):
        with ws.store.read() as db:
            key = reextractions.address_of(db, version.document_id).partition("#")[2]
        parts = [part for part in parts if part.key == key and not part.problem]
    # A format of its own may now read what was plain text. The reverse means that a reply's headers are missed.
    if not parts or (parts[0].content.extractor != extractor and parts[0].content.extractor.startswith("plain/")):
        return None
    # A feed may have given these.
    return replace(parts[0].content, authors=old.authors, published_at=old.published_at)


def _raw_bytes(ws: Workspace, version: Version) -> bytes | None:
    """Bytes that held a secret or a purged message were not kept, but a local file may still be the same."""
    if version.raw_hash and ws.blobs.has(version.raw_hash):
        with suppress(StoreError):
            return ws.blobs.get(version.raw_hash)
    with ws.store.read() as db:
        address = reextractions.address_of(db, version.document_id).partition("#")[0]
        is_last = fetches.last_fetched_version(db, version.document_id) == version
        raw_hash = reextractions.last_raw_hash(db, version.source_id, address)
    if is_last and raw_hash and address.startswith("file:") and path_of(address).is_file():
        from vouch.intake.extraction import read_file

        with suppress(ExtractError):
            return data if sha256(data := read_file(path_of(address), ws.settings)) == raw_hash else None
    return None


def _differs(new: Content, old: Content) -> bool:
    """New links make a version too, since the stages have not seen their addresses."""
    return new.text != old.text or targets(new.links) != targets(old.links)


def _store(
    ws: Workspace,
    db: Connection,
    history: Sequence[Version],
    stored: dict[Version, Content],
    read: dict[Version, Content | None],
) -> None:
    *_, fetched = stored
    document_id, new = fetched.document_id, read[fetched]
    if (extractor := _SUCCESSORS.get(stored[fetched].extractor)) is None:  # An overlapping run has done it.
        return
    differing = [version for version, content in read.items() if content and _differs(content, stored[version])]
    if new is None:
        reextractions.confirm(db, fetched.id, extractor)
        # A fresh fetch would be other text, which no decision covers.
        if not any(each.operator for version in history for each in decisions.in_force(db, version.id)):
            withdrawals.forget_validators(
                db, fetched.source_id, [reextractions.address_of(db, document_id).partition("#")[0]]
            )
    elif not differing:
        reextractions.put_spans(db, fetched.id, new)
        reextractions.confirm(db, fetched.id, extractor)
    elif history[-1].edited_by:
        reextractions.confirm(db, fetched.id, extractor, new.content_hash)
    elif not new.text:
        reextractions.confirm(db, fetched.id, extractor)
        documents.set_state(db, document_id, "gone", ws.now())
        fetches.note_error(db, document_id, "It holds no visible text.")
        duplicates.link(db, fetched.content_hash)
    else:
        # The last fetched comes last even if it reads the same, so that it stays the latest.
        for version in dict.fromkeys([*differing, fetched]):
            if (content := read[version]) and content.text:
                arrival = Arrival(
                    version.url, version.fetched_at, version.redirects, version.raw_hash, reextractions.RUN_ID
                )
                added = versions.add(db, document_id, content, version.tier, arrival)
                duplicates.link(db, added.content_hash)
                outdated.carry_over(db, version.id, added.id)
