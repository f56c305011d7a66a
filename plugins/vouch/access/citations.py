"""Follow a citation back to its text, as one user may read it now."""

from collections.abc import Iterable

from vouch.catalogue.sync import sync
from vouch.records import Citation, ServedText, User
from vouch.store import passages, serving
from vouch.workspace import Workspace


def read_cited(ws: Workspace, user: User, citations: Iterable[Citation]) -> dict[Citation, ServedText]:
    """The text behind each citation. One that has since been replaced, withdrawn or restricted is left out."""
    citations = list(citations)
    sync(ws, strict=False)
    with ws.store.read() as db:
        in_service = [passages.served_version_id(db, id) for id in {citation.document for citation in citations}]
        texts = serving.served_texts(db, [id for id in in_service if id is not None], user)
    by_version = {(text.document_id, text.version): text for text in texts.values()}
    return {cited: text for cited in citations if (text := by_version.get((cited.document, cited.version)))}
