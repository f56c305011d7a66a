"""Find the passages that a user may be served, by keywords and by meaning."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import islice

import numpy as np

from vouch.catalogue.sync import sync
from vouch.errors import StoreError
from vouch.records import ServedText, Span, Tier, User
from vouch.search import fusion
from vouch.search.aliases import aliases_for
from vouch.search.matrix import Matrix, current_matrix
from vouch.search.query import clean_query, keyword_phrases
from vouch.store import Connection, keywords, serving
from vouch.store.keywords import Filters
from vouch.workspace import Workspace

NO_FILTERS = Filters()
_READ_FOR_ALIASES = 10
_FIGURE = re.compile(r"\d+")
_WEIGHTS = {tier.value: tier.weight for tier in Tier}


@dataclass(frozen=True)
class Match:
    """A passage of a served version. `context` is the title and heading above it."""

    served: ServedText
    span: Span
    context: str
    published_at: datetime | None
    score: float

    @property
    def text(self) -> str:
        return self.span.of(self.served.text)


def retrieve(
    ws: Workspace, query: str, user: User | None, limit: int, filters: Filters = NO_FILTERS, *, by_document: bool
) -> list[Match]:
    """The best passages, without repeats; or, `by_document`, the best passage of each of the best documents."""
    query = clean_query(query)
    sync(ws, strict=False)
    with ws.store.read() as db:
        if not query or limit < 1 or not keywords.any_searchable(db, user):
            return []
    vector = ws.models.embedder.embed_query(query)
    with ws.store.read() as db:
        matrix = current_matrix(ws.store, db, ws.settings.embedding_model)
        weights = _tier_weights(matrix, keywords.searchable_tiers(db, user, filters))
        # From here on, what the user may not read has no part in any score.
        rows = np.flatnonzero(weights)
        if not len(rows):
            return []
        if not matrix.embedded[rows].all() or matrix.vectors.shape[1] != len(vector):
            raise StoreError(f"The index was not built with the model {matrix.model}. Rebuild it with `vouch run`.")
        keyword, cosine = _keyword_scores(db, matrix, keyword_phrases(query))[rows], (matrix.vectors @ vector)[rows]
        signals = fusion.Signals(matrix.version_ids[rows], weights[rows], keyword, cosine)

        def best(signals: fusion.Signals, count: int) -> list[Match]:
            order, scores = fusion.rank(signals, one_a_version=by_document)
            ranked = _matches(db, matrix.passage_ids[rows[order]], scores, user, count, by_document)
            return list(islice(ranked, min(count, len(order))))

        found = best(signals, max(limit, _READ_FOR_ALIASES))
        aliases = aliases_for(query, [match.text for match in found[:_READ_FOR_ALIASES]])
        if not aliases:
            return found[:limit]
        # A passage scores by whichever name it uses, and gains nothing from using both.
        for alias in aliases:
            keyword = np.maximum(keyword, _keyword_scores(db, matrix, alias.phrases_for(query))[rows])
        return best(replace(signals, keyword=keyword), limit)


def _tier_weights(matrix: Matrix, tiers: dict[int, str]) -> np.ndarray:
    """A weight for each row, which is 0 outside `tiers`."""
    version_ids, of_row = np.unique(matrix.version_ids, return_inverse=True)
    weights = [_WEIGHTS[tiers.get(version_id, Tier.BLOCKED)] for version_id in version_ids.tolist()]
    return np.array(weights, np.float32)[of_row]


def _keyword_scores(db: Connection, matrix: Matrix, phrases: list[str]) -> np.ndarray:
    found = keywords.keyword_scores(db, phrases)
    passage_ids = np.array([row[0] for row in found], np.int64)
    if not np.isin(passage_ids, matrix.passage_ids).all():
        raise StoreError("The keyword index names passages that do not exist. Restore the workspace from a backup.")
    scores = np.zeros(len(matrix.passage_ids), np.float32)
    scores[np.searchsorted(matrix.passage_ids, passage_ids)] = [row[1] for row in found]
    return scores


def _matches(
    db: Connection, passage_ids: np.ndarray, scores: np.ndarray, user: User | None, batch_size: int, by_document: bool
) -> Iterator[Match]:
    """Best first, without copies. Text is read a batch at a time, since few of the ranked passages are wanted."""
    seen: dict[str, list[set[str]]] = {}
    for start in range(0, len(passage_ids), batch_size):
        batch = passage_ids[start : start + batch_size].tolist()
        places = keywords.places(db, batch, user)
        texts = serving.served_texts(db, list({place.version_id for place in places.values()}), user)
        matches = []
        for passage_id, score in zip(batch, scores[start:], strict=False):
            place = places[passage_id]
            match = Match(texts[place.version_id], place.span, place.context, place.published_at, float(score))
            # Near copies may differ in just the passage that answers, so passages count as copies only when equal.
            marks = {place.original_id, match.served.content_hash} if by_document else {place.context + match.text}
            matches.append((match, marks))
        # Ties go by address, so that the order in which documents were indexed does not show.
        for match, marks in sorted(matches, key=lambda each: (-each[0].score, each[0].served.url, each[0].span)):
            # A copy that alters a figure must not stand in for its original.
            says = set(_FIGURE.findall(match.text))
            if not any(says <= said or said <= says for mark in marks for said in seen.get(mark, ())):
                yield match
            for mark in marks:
                seen.setdefault(mark, []).append(says)
