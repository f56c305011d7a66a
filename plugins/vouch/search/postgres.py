"""On PostgreSQL, each index names its best passages, and those are scored both ways."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain

import numpy as np

from vouch.search.backend import TIER_WEIGHTS, Scope, built_otherwise
from vouch.search.ranking import MIN_COSINE, Frequencies, Signals, rarity_of
from vouch.store.postgres import bm25, meanings
from vouch.store.postgres.lexemes import lexemes
from vouch.store.search import searchable

_LEAST_DEPTH = 200
_DEPTH_A_RESULT = 4
# One long document can fill a list, so a search that comes up short looks this much deeper.
_DEEPER = 5


class PostgresBackend:
    def __init__(self, scope: Scope, vector: np.ndarray) -> None:
        self._db, self._model, self._vector = scope.db, scope.model, vector.tolist()
        self._allowed = allowed = searchable.allowed(scope.db, scope.user, scope.filters)
        if meanings.any_of_another_model(scope.db, allowed, scope.model, len(vector)):
            raise built_otherwise(scope.model)
        self._nearest = cache(lambda depth: meanings.nearest(scope.db, allowed, vector.tolist(), depth))

    def signals(self, wordings: Sequence[Sequence[str]], count: int) -> Iterator[Signals]:
        queries = [bm25.weigh(self._db, phrases) for phrases in wordings]
        depth, has_more = max(_LEAST_DEPTH, _DEPTH_A_RESULT * count), True
        while has_more:
            nearest = self._nearest(depth)
            if not nearest and searchable.any_passage(self._db, self._allowed):
                raise built_otherwise(self._model)
            best = [bm25.best(self._db, self._allowed, query, depth) for query in queries]
            if passage_ids := sorted(set(nearest).union(*best)):
                yield self._scored(passage_ids, nearest, list(zip(queries, best, strict=True)))
            more_near = len(nearest) == depth and min(nearest.values()) >= MIN_COSINE
            depth, has_more = depth * _DEEPER, more_near or any(len(each) == depth for each in best)

    def frequencies(self, phrases: Sequence[tuple[str, str]], version_ids: Sequence[int]) -> Frequencies:
        holding, totals = np.zeros((len(version_ids), len(phrases))), np.zeros(len(phrases))
        known = {phrase.words: phrase for phrase in bm25.weigh(self._db, [*chain(*phrases)]).phrases}
        for column, spellings in enumerate(phrases):
            for phrase in filter(None, {known.get(tuple(lexemes(spelling))) for spelling in spellings}):
                counted = bm25.passages_by_version(self._db, version_ids, phrase)
                holding[:, column] = np.maximum(holding[:, column], [counted.get(id, 0) for id in version_ids])
                totals[column] = max(totals[column], phrase.passages)
        sizes = bm25.passages_by_version(self._db, version_ids)
        passages = np.array([sizes[id] for id in version_ids])
        return Frequencies(holding, passages, rarity_of(totals, bm25.count_passages(self._db)))

    def _scored(
        self, passage_ids: list[int], nearest: dict[int, float], best: list[tuple[bm25.Query, dict[int, float]]]
    ) -> Signals:
        cosines = nearest | meanings.cosines(self._db, self._vector, [id for id in passage_ids if id not in nearest])
        if len(cosines) < len(passage_ids):
            raise built_otherwise(self._model)
        keyword = np.zeros(len(passage_ids))
        for query, known in best:
            scores = known | bm25.scores(self._db, query, [id for id in passage_ids if id not in known])
            keyword = np.maximum(keyword, [scores.get(id, 0) for id in passage_ids])
        versions = searchable.versions_of(self._db, passage_ids)
        return Signals(
            passage_ids=np.array(passage_ids),
            version_ids=np.array([versions[id][0] for id in passage_ids]),
            weights=np.array([TIER_WEIGHTS[versions[id][1]] for id in passage_ids]),
            keyword=keyword,
            cosine=np.array([cosines[id] for id in passage_ids]),
        )
