"""Embed each passage once."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from vouch.records import Content, Span
from vouch.store.documents import documents
from vouch.store.search import vectors
from vouch.text.masks import mask, masked_title
from vouch.text.passages import Passage, split_passages
from vouch.workspace import Workspace


def passages_of(content: Content, masks: Sequence[Span]) -> list[Passage]:
    """The passages that the index will hold, so that a stage which embeds them leaves it no work."""
    return split_passages(masked_title(content.title, content.text, masks), mask(content.text, masks))


def packed_vectors(ws: Workspace, texts: Mapping[str, str]) -> dict[str, bytes]:
    """Each text's vector as the store keeps it, under the same key."""
    if not texts:
        return {}
    rows = ws.models.embedder.embed(list(texts.values())).astype(vectors.DTYPE)
    return {key: row.tobytes() for key, row in zip(texts, rows, strict=True)}


def embed_passages(
    ws: Workspace, passages: Sequence[Passage], document_id: str | None, *, made: Mapping[str, bytes] | None = None
) -> NDArray[np.float32]:
    """A row for each passage, computed only for texts neither stored nor `made`. With no document, none is stored."""
    model = ws.settings.embedding_model
    hashes = [passage.text_hash for passage in passages]
    with ws.store.read() as db:
        known = vectors.load(db, model, hashes)
    missing = {key: passage.embedded_text for key, passage in zip(hashes, passages, strict=True) if key not in known}
    if missing:
        fresh = {key: made[key] for key in missing if key in made} if made else {}
        fresh |= packed_vectors(ws, {key: text for key, text in missing.items() if key not in fresh})
        known |= fresh
        if document_id:
            with ws.store.write() as db:
                if documents.state_of(db, document_id) != "purged":  # As it may have been while the model ran.
                    vectors.save(db, model, fresh)
    if not hashes:
        return np.zeros((0, 0), np.float32)
    return np.stack([np.frombuffer(known[key], vectors.DTYPE) for key in hashes]).astype(np.float32)
