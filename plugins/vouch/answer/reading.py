"""Read whole documents, as they are served."""

from contextlib import suppress
from dataclasses import dataclass

from vouch.answer.feedback import note_read
from vouch.catalogue.sync import sync
from vouch.catalogue.urls import canonical
from vouch.errors import NotFoundError
from vouch.records import Document, User
from vouch.store import served_documents
from vouch.workspace import Workspace


@dataclass(frozen=True)
class ServedDocument(Document):
    """`text` is masked at equal length, so citations' offsets hold in it."""

    text: str


def list_served(ws: Workspace, user: User | None, source_id: str | None = None) -> list[Document]:
    sync(ws, strict=False)
    with ws.store.read() as db:
        return served_documents.list_served(db, user, source_id)


def read_served(ws: Workspace, user: User | None, reference: str, *, door: str) -> ServedDocument:
    """The document with this id or URL. One that is held, withdrawn or restricted looks like one that never was."""
    spellings = [reference]
    with suppress(ValueError):
        spellings.append(canonical(reference))
    sync(ws, strict=False)
    with ws.store.read() as db:
        found = served_documents.find_served(db, user, *spellings)
    if found is None:
        raise NotFoundError("No document with that id or URL is served. Give one from a search or a citation.")
    document, served = found
    note_read(ws, user, [served.version_id], door)
    return ServedDocument(**vars(document), text=served.text)
