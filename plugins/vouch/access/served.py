"""Resolve a reference or a citation to the text that one user may read now."""

from collections.abc import Iterable
from contextlib import suppress

from vouch.catalogue.sync import sync
from vouch.catalogue.urls import canonical
from vouch.errors import NotFoundError
from vouch.records import Citation, Document, ServedText, Span, User
from vouch.store import Connection
from vouch.store.access import serving
from vouch.store.documents.served_documents import find_served
from vouch.store.search import passages
from vouch.workspace import Workspace


def served_document(db: Connection, user: User | None, reference: str) -> tuple[Document, ServedText]:
    """The document with this id or URL. One that is held, withdrawn or restricted looks like one that never was."""
    spellings = [reference]
    with suppress(ValueError):
        spellings.append(canonical(reference))
    if (found := find_served(db, user, *spellings)) is None:
        raise NotFoundError("No document with that id or URL is served. Give one from a search or a citation.")
    return found


def read_cited(ws: Workspace, user: User, citations: Iterable[Citation]) -> dict[Citation, ServedText]:
    """The text behind each citation. One that has since been replaced, withdrawn or restricted is left out."""
    citations = list(citations)
    sync(ws, strict=False)
    with ws.store.read() as db:
        in_service = [passages.served_version_id(db, id) for id in {citation.document for citation in citations}]
        texts = serving.served_texts(db, [id for id in in_service if id is not None], user)
    by_version = {(text.document_id, text.version): text for text in texts.values()}
    return {cited: text for cited in citations if (text := by_version.get((cited.document, cited.version)))}


def mask_reasons(ws: Workspace, served: ServedText) -> dict[Span, str]:
    with ws.store.read() as db:
        return serving.mask_reasons(db, served.version_id) if served.masks else {}
