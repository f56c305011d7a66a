"""What topics and articles are made from: served texts, with the vectors that the index already holds."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from vouch.records import ServedText, Span, User
from vouch.store.access import serving
from vouch.store.database import chunks
from vouch.store.search import vectors
from vouch.store.wiki import topics
from vouch.wiki.statements import ParsedText
from vouch.workspace import Workspace

Vectors = NDArray[np.float32]
Embed = Callable[[Sequence[str]], Vectors]

_VERSIONS_A_READ = 500
_PASSAGES_TO_HALVE = 4


@dataclass(frozen=True, eq=False)
class Material:
    served: ServedText
    passages: tuple[Span, ...]
    passage_vectors: Vectors

    @cached_property
    def vector(self) -> Vectors:
        return gist(self.passage_vectors)

    @cached_property
    def parsed(self) -> ParsedText:
        return ParsedText(self.served)


def direction(rows: Vectors) -> Vectors:
    """The mean of the rows, at unit length."""
    return unit(rows.mean(axis=0))


def gist(passages: Vectors) -> Vectors:
    """A document's direction. Early passages count most: they say what it is about, and later ones go into detail."""
    weights = 1 / (1 + np.arange(len(passages)) / _PASSAGES_TO_HALVE)
    return direction((passages * weights[:, None]).astype(np.float32))


def unit(rows: Vectors) -> Vectors:
    return rows / np.maximum(np.linalg.norm(rows, axis=-1, keepdims=True), 1e-9)


def unpack(packed: Sequence[bytes]) -> Vectors:
    return np.frombuffer(b"".join(packed), vectors.DTYPE).reshape(len(packed), -1).astype(np.float32)


def pack(vector: Vectors) -> bytes:
    return vector.astype(vectors.DTYPE).tobytes()


def document_vectors(ws: Workspace, version_ids: Sequence[int]) -> dict[int, Vectors]:
    """By version. One that has left service, or still waits for the current model, is left out."""
    found: dict[int, Vectors] = {}
    for ids in chunks(version_ids, _VERSIONS_A_READ):
        with ws.store.read() as db:
            stored = topics.passage_vectors(db, ws.settings.embedding_model, ids)
        found |= {key: gist(unpack([vector for _, vector in parts])) for key, parts in stored.items()}
    return found


def load_material(ws: Workspace, version_ids: Sequence[int], reader: User | None = None) -> list[Material]:
    with ws.store.read() as db:
        texts = serving.served_texts(db, version_ids, reader)
        stored = topics.passage_vectors(db, ws.settings.embedding_model, version_ids)
    return [
        Material(texts[key], tuple(span for span, _ in stored[key]), unpack([vector for _, vector in stored[key]]))
        for key in version_ids
        if key in texts and key in stored
    ]
