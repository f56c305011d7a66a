"""Make what is served agree with what was decided."""

from collections.abc import Sequence
from dataclasses import replace

from vouch.store.access import serving
from vouch.store.documents import documents, labels, versions
from vouch.store.search import passages
from vouch.workspace import Workspace

# Raise this when passages are cut differently: every served version is then indexed again.
_PASSAGE_RULES = 1


def pending_changes(ws: Workspace, document_ids: Sequence[str] | None = None) -> list[passages.Change]:
    with ws.store.read() as db:
        return passages.pending_changes(db, index_key(ws), document_ids)


def apply_change(ws: Workspace, change: passages.Change) -> bool:
    """Move one document's service in a single transaction. False if another writer got there first."""
    from vouch.search.embeddings import embed_passages, passages_of  # A run with nothing new never loads numpy.

    parts = []
    if change.version_id is not None:
        with ws.store.read() as db:
            if documents.state_of(db, change.document_id) != "active":
                return False
            masks = serving.masks_of(db, [change.version_id])[change.version_id]
            content, title = versions.content_of(db, change.version_id), labels.edited_title(db, change.version_id)
            parts = passages_of(replace(content, title=title or content.title), masks)
        embed_passages(ws, parts, change.document_id)
    with ws.store.write() as db:
        return passages.serve(db, change, index_key(ws), parts, ws.now())


def index_documents(ws: Workspace, document_ids: Sequence[str]) -> None:
    for change in pending_changes(ws, document_ids):
        apply_change(ws, change)


def index_key(ws: Workspace) -> str:
    return f"{_PASSAGE_RULES}:{ws.settings.embedding_model}"
