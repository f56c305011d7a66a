"""Make what is served agree with what was decided."""

from collections.abc import Sequence
from dataclasses import replace

from vouch.store.access import serving
from vouch.store.documents import documents, labels, versions
from vouch.store.intake import reextractions
from vouch.store.search import passages, vectors
from vouch.text.masks import mask
from vouch.text.review_dates import review_due
from vouch.text.supersession import notice_in
from vouch.workspace import Workspace

# Raise this when passages are cut differently: every served version is then indexed again.
_PASSAGE_RULES = 2


def pending_changes(ws: Workspace, document_ids: Sequence[str] | None = None) -> list[passages.Change]:
    with ws.store.read() as db:
        return passages.pending_changes(db, index_key(ws), document_ids)


def apply_change(ws: Workspace, change: passages.Change) -> bool:
    """Move one document's service in a single transaction. False if another writer got there first."""
    from vouch.search.embeddings import embed_passages, passages_of  # A run with nothing new never loads numpy.

    rows, packed = list[passages.Row](), dict[str, bytes]()
    says = passages.SelfReport()
    if change.version_id is not None:
        with ws.store.read() as db:
            if documents.state_of(db, change.document_id) != "active":
                return False
            masks = serving.masks_of(db, [change.version_id])[change.version_id]
            content, title = versions.content_of(db, change.version_id), labels.edited_title(db, change.version_id)
            parts = passages_of(replace(content, title=title or content.title), masks)
            rows = passages.rows_for(parts, content, reextractions.address_of(db, change.document_id))
        notice, due = notice_in(replace(content, text=mask(content.text, masks))), review_due(content)
        says = passages.SelfReport((notice.name, notice.url) if notice else None, due.isoformat() if due else None)
        embedded = embed_passages(ws, parts, change.document_id).astype(vectors.DTYPE)
        packed = {part.text_hash: vector.tobytes() for part, vector in zip(parts, embedded, strict=True)}
    with ws.store.write() as db:
        if not passages.is_pending(db, change, index_key(ws)):
            return False
        vectors.save(db, ws.settings.embedding_model, packed)  # Again, since any purge drops the unused ones.
        passages.replace_service(db, change, index_key(ws), rows, ws.now(), says)
        return True


def index_documents(ws: Workspace, document_ids: Sequence[str]) -> None:
    for change in pending_changes(ws, document_ids):
        apply_change(ws, change)


def index_key(ws: Workspace) -> str:
    return f"{_PASSAGE_RULES}:{ws.settings.embedding_model}"
