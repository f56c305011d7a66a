"""In the embedded store, every passage is scored: the vectors are in memory, and SQLite ranks all its matches."""

from collections.abc import Iterator, Sequence

import numpy as np

from vouch.records import Tier
from vouch.search.backend import TIER_WEIGHTS, Scope, built_otherwise
from vouch.search.matrix import current_matrix
from vouch.search.ranking import Frequencies, Signals, rarity_of
from vouch.store import Store
from vouch.store.search import searchable


class SqliteBackend:
    def __init__(self, store: Store, scope: Scope, vector: np.ndarray) -> None:
        self._db = scope.db
        self._matrix = matrix = current_matrix(store, scope.db, scope.model)
        tiers = searchable.tiers(scope.db, scope.user, scope.filters)
        version_ids, of_row = matrix.versions
        weights = [TIER_WEIGHTS[tiers.get(version_id, Tier.BLOCKED)] for version_id in version_ids]
        self._weights = np.array(weights, np.float32)[of_row]
        self._rows = np.flatnonzero(self._weights)
        if len(self._rows):
            if not matrix.embedded[self._rows].all() or matrix.vectors.shape[1] != len(vector):
                raise built_otherwise(scope.model)
            self._cosine = matrix.vectors @ vector

    def signals(self, wordings: Sequence[Sequence[str]], count: int) -> Iterator[Signals]:
        if len(self._rows):
            keyword = np.max([self._keyword_scores(phrases) for phrases in wordings], axis=0)
            whole = self._matrix.passage_ids, self._matrix.version_ids, self._weights, keyword, self._cosine
            yield Signals(*(values[self._rows] for values in whole))

    def frequencies(self, phrases: Sequence[tuple[str, str]], version_ids: Sequence[int]) -> Frequencies:
        passage_ids, versions = self._matrix.passage_ids, self._matrix.version_ids

        def by_version(of_passages: np.ndarray) -> np.ndarray:
            return np.bincount(of_passages, minlength=max(version_ids) + 1)[version_ids]

        holding, totals = np.zeros((len(version_ids), len(phrases))), np.zeros(len(phrases))
        for column, spellings in enumerate(phrases):
            for found in (self._matrix.postings.holding(self._db, spelling) for spelling in set(spellings)):
                counted = by_version(versions[found])
                holding[:, column], totals[column] = (
                    np.maximum(holding[:, column], counted),
                    max(totals[column], len(found)),
                )
        return Frequencies(holding, by_version(versions), rarity_of(totals, len(passage_ids)))

    def _keyword_scores(self, phrases: Sequence[str]) -> np.ndarray:
        total = np.zeros(len(self._matrix.passage_ids))
        for phrase in phrases:
            positions, scores = self._matrix.postings.scored(self._db, phrase)
            total[positions] += scores
        return total.astype(np.float32)
