"""Recommend documents from one user's own reading history. It changes no tier, rank or confidence."""

from dataclasses import dataclass
from datetime import datetime, timedelta

import numpy as np

from vouch.catalogue.sync import sync
from vouch.records import Tier, User
from vouch.search.matrix import Matrix
from vouch.search.neighbours import matrix_around
from vouch.store.access import serving
from vouch.store.documents import reading_history, tags
from vouch.store.documents.reading_history import Offer, PastRead
from vouch.wiki.material import Vectors, unit
from vouch.workspace import Workspace

HALF_LIFE_DAYS = 14
_READS_FOLLOWED = 50
_TAGS_NAMED = 2
_PASSAGES_SHORTLISTED = 1_000
_MANNERS = {"opened": 1.0, "quoted": 0.6}
# Documents that are further apart than this share little but a language.
_LEAST_SIMILARITY = 0.35
# Each suggestion uses up some of the read behind it, so that one read does not fill the list.
_USED_UP = 0.8


@dataclass(frozen=True)
class Recommendation:
    """`because` is the document that the user read."""

    document: str
    title: str
    url: str
    source: str
    tier: Tier
    because: str
    why: str


def recommend(ws: Workspace, user: User, limit: int = 10) -> list[Recommendation]:
    """Unread documents like those that the user opened or was quoted. A service token has no history of its own."""
    if user.service:
        return []
    sync(ws, strict=False)
    with ws.store.read() as db:
        if not (history := reading_history.of_user(db, user.name)):
            return []
        offers = reading_history.offers(db, user)
        history = [read for read in history if read.document_id in offers]
        followed = {offers[read.document_id].version_id for read in history[:_READS_FOLLOWED]}
        matrix = matrix_around(ws, db, user, followed, max(_PASSAGES_SHORTLISTED // (len(followed) or 1), 4 * limit))
        pairs = _pairs(matrix, offers, history, ws.now(), limit)
        texts = serving.served_texts(db, list({offer.version_id for pair in pairs for offer in pair}), user)
        tagged = tags.of_documents(db, [text.document_id for text in texts.values()])
    made = []
    for offer, read in pairs:
        text, earlier = texts[offer.version_id], texts[read.version_id]
        shared = [tag for tag in tagged.get(offer.document_id, ()) if tag in tagged.get(read.document_id, ())]
        about = f", also about {' and '.join(shared[:_TAGS_NAMED])}" if shared else ""
        why = f"You read “{earlier.title or earlier.url}”{about}."
        made.append(
            Recommendation(text.document_id, text.title, text.url, text.source_id, text.tier, read.document_id, why)
        )
    return made


def _pairs(
    matrix: Matrix, offers: dict[str, Offer], history: list[PastRead], now: datetime, limit: int
) -> list[tuple[Offer, Offer]]:
    """Each suggestion, with the read that leads to it."""
    vectors, weights = _document_vectors(matrix), dict[Offer, float]()
    for read in history[:_READS_FOLLOWED]:
        if (offer := offers[read.document_id]).version_id in vectors:
            # Ages count from the last read, so that a long absence does not wear every weight down to nothing.
            age_days = (min(history[0].read_at, now) - min(read.read_at, now)) / timedelta(days=1)
            weights[offer] = max(weights.get(offer, 0), _MANNERS[read.manner] * 0.5 ** (age_days / HALF_LIFE_DAYS))
    seen = {offers[read.document_id].original_id for read in history}
    unread = [offer for offer in offers.values() if offer.original_id not in seen and offer.version_id in vectors]
    if not weights or not unread:
        return []
    reads, pull = list(weights), np.array(list(weights.values()))
    similarity = np.stack([vectors[o.version_id] for o in unread]) @ np.stack([vectors[o.version_id] for o in reads]).T
    similarity *= (similarity >= _LEAST_SIMILARITY) * np.array([[Tier(offer.tier).weight] for offer in unread])
    pairs: list[tuple[Offer, Offer]] = []
    while len(pairs) < limit and (scores := similarity * pull).any():
        row, column = map(int, np.unravel_index(scores.argmax(), scores.shape))
        similarity[row] = 0
        if unread[row].original_id not in seen:
            seen.add(unread[row].original_id)
            pairs.append((unread[row], reads[column]))
            pull[column] *= _USED_UP
    return pairs


def _document_vectors(matrix: Matrix) -> dict[int, Vectors]:
    """By version, whose passages are neighbours in the matrix."""
    if not matrix.embedded.any():
        return {}
    starts = np.flatnonzero(np.diff(matrix.version_ids, prepend=-1))
    sums = unit(np.add.reduceat(matrix.vectors, starts))
    return dict(zip(matrix.version_ids[starts].tolist(), sums, strict=True))
