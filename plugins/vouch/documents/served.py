"""Read whole documents, as they are served."""

from dataclasses import dataclass

from vouch.access.served import served_document
from vouch.answer.feedback import note_read
from vouch.catalogue.sync import sync
from vouch.records import Document, User
from vouch.store.documents import served_documents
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
    """The document with this id or URL, which counts as opened."""
    sync(ws, strict=False)
    with ws.store.read() as db:
        document, served = served_document(db, user, reference)
    note_read(ws, user, [served.version_id], door)
    return ServedDocument(**vars(document), text=served.text)
