"""Model scores for pairs of texts, cached so that each is computed once."""

import json
from collections.abc import Callable, Sequence
from typing import NamedTuple

from vouch.records import sha256
from vouch.store.vetting import claims
from vouch.workspace import Workspace

Pair = tuple[str, str]


class Inference(NamedTuple):
    entailment: float
    neutral: float
    contradiction: float


class Scorer:
    """Without `keep`, nothing is stored."""

    def __init__(self, ws: Workspace, *, keep: bool) -> None:
        self._ws, self._keep = ws, keep
        self._known: dict[str, list[float]] = {}

    def infer(self, pairs: Sequence[Pair]) -> list[Inference]:
        """For each (evidence, claim)."""
        rows = self._cached(self._ws.settings.nli_model, pairs, lambda new: self._ws.models.nli.judge(new).tolist())
        return [Inference(*row) for row in rows]

    def relevance(self, claim: str, texts: Sequence[str]) -> list[float]:
        def rank(new: list[Pair]) -> list[list[float]]:
            return [[logit] for logit in self._ws.models.reranker.score(claim, [text for text, _ in new]).tolist()]

        rows = self._cached(self._ws.settings.reranker_model, [(text, claim) for text in texts], rank)
        return [logit for (logit,) in rows]

    def _cached(
        self, model: str, pairs: Sequence[Pair], run: Callable[[list[Pair]], list[list[float]]]
    ) -> list[list[float]]:
        hashes = [sha256(json.dumps([model, *pair])) for pair in pairs]
        if unknown := [key for key in hashes if key not in self._known]:
            with self._ws.store.read() as db:
                self._known |= claims.load_scores(db, unknown)
        if missing := {key: pair for key, pair in zip(hashes, pairs, strict=True) if key not in self._known}:
            fresh = dict(zip(missing, run(list(missing.values())), strict=True))
            self._known |= fresh
            if self._keep:
                with self._ws.store.write() as db:
                    claims.save_scores(db, fresh)
        return [self._known[key] for key in hashes]
