"""Choose among the candidates, and estimate the chance that the choice is right."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from vouch.answer.candidates import Candidate

MIN_CONFIDENCE = 0.42


@dataclass(frozen=True)
class Choice:
    candidate: Candidate
    confidence: float


def choose(question: str, candidates: Sequence[Candidate]) -> Choice | None:
    if not candidates:
        return None
    z = np.array(
        [
            0.21 * c.margin + 0.21 * c.relevance + 0.54 * c.passage_relevance + 1.14 * c.statement.opens_document
            for c in candidates
        ]
    )
    shares = np.exp(z - z.max()) / np.exp(z - z.max()).sum()
    best = candidates[int(z.argmax())]
    logit = (
        0.1 * best.margin + 0.164 * best.relevance + 1.79 * shares.max() + 0.53 * best.statement.opens_document - 3.15
    )
    confidence = float(1 / (1 + np.exp(-logit)))
    return Choice(best, confidence) if confidence >= MIN_CONFIDENCE else None
