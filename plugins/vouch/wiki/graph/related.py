"""The documents nearest to one document, found when asked for: no pair is ever compared in advance."""

import math
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from vouch.access.served import served_document
from vouch.catalogue.sync import sync
from vouch.records import Tier, User
from vouch.search.matrix import Matrix
from vouch.search.neighbours import matrix_around
from vouch.store import Connection
from vouch.store.access import serving
from vouch.store.wiki import entities
from vouch.wiki.graph.profiles import profiles_of
from vouch.wiki.material import Vectors, direction
from vouch.workspace import Workspace

_PASSAGES_SHORTLISTED = 300
_SHARERS_SHORTLISTED = 50
_ENTITY_WEIGHT = 0.3
_LOWEST_SCORE = 0.4
_MOST_NAMES_SHOWN = 5
_ROOM_FOR_COPIES = 3


@dataclass(frozen=True)
class RelatedDocument:
    """`score` is `similarity` plus a share for names in common. The most telling of those come first."""

    document: str
    title: str
    url: str
    source: str
    tier: Tier
    score: float
    similarity: float
    shared_entities: tuple[str, ...]


def related_documents(ws: Workspace, user: User | None, document_id: str, limit: int = 8) -> list[RelatedDocument]:
    """Best first, among what `user` may read. Exact copies are left out, and no model is loaded."""
    sync(ws, strict=False)
    with ws.store.read() as db:
        _, served = served_document(db, user, document_id)
        readable = set(serving.visible_version_ids(db, user))
        overlap, names = _shared(db, served.version_id, len(readable))
        sharers = set(sorted(overlap, key=lambda key: -overlap[key])[:_SHARERS_SHORTLISTED])
        matrix = matrix_around(ws, db, user, [served.version_id], _PASSAGES_SHORTLISTED, also=sharers)
        similarity = _similarities(matrix, served.version_id, readable - {served.version_id}, sharers)
        scores = {key: value + _ENTITY_WEIGHT * overlap[key] for key, value in similarity.items()}
        best = sorted((key for key in scores if scores[key] >= _LOWEST_SCORE), key=lambda key: (-scores[key], key))
        best = best[: limit * _ROOM_FOR_COPIES]
        texts = serving.served_texts(db, best, user)
    found, seen = [], {served.content_hash}
    for key in best:
        if (text := texts[key]).content_hash not in seen:
            seen.add(text.content_hash)
            where = text.document_id, text.title, text.url, text.source_id, text.tier
            shared = tuple(dict.fromkeys(names[key]))[:_MOST_NAMES_SHOWN]
            found.append(RelatedDocument(*where, round(scores[key], 3), round(similarity[key], 3), shared))
    return found[:limit]


def _shared(db: Connection, version_id: int, total: int) -> tuple[dict[int, float], dict[int, list[str]]]:
    """For each other version, the part of this one's entities that it names too. Rare ones weigh most."""
    times = {each.entity_id: each.times for each in entities.mentions_in(db, version_id) if each.entity_id}
    profiles = profiles_of(entities.mentions_of(db, list(times)))
    weights = {key: math.log(1 + total / each.document_count) * math.sqrt(times[key]) for key, each in profiles.items()}
    whole = sum(weights.values())
    overlap, names = defaultdict[int, float](float), defaultdict(list)
    for key in sorted(weights, key=lambda key: -weights[key]):
        for other in {each.version_id for each in profiles[key].mentions} - {version_id}:
            overlap[other] += weights[key] / whole
            names[other].append(profiles[key].name.text)
    return overlap, names


def _similarities(matrix: Matrix, version_id: int, allowed: set[int], sharers: set[int]) -> dict[int, float]:
    """Cosines with the `sharers`, and with the versions that hold the nearest passages."""

    def vector(key: int) -> Vectors | None:
        rows = (matrix.version_ids == key) & matrix.embedded
        return direction(matrix.vectors[rows]) if rows.any() else None

    if (own := vector(version_id)) is None:
        return {}
    rows = np.flatnonzero(np.isin(matrix.version_ids, list(allowed)) & matrix.embedded)
    nearest = rows[np.argsort(-(matrix.vectors @ own)[rows])[:_PASSAGES_SHORTLISTED]]
    shortlist = {*matrix.version_ids[nearest].tolist(), *(sharers & allowed)}
    return {key: float(other @ own) for key in shortlist if (other := vector(key)) is not None}
