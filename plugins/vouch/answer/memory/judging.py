"""Estimate the chance that a remembered statement answers a question."""

import math
from collections.abc import Sequence

from vouch.models import Models

MIN_CONFIDENCE = 0.5


def chances(models: Models, question: str, statements: Sequence[str]) -> list[float]:
    return [1 / (1 + math.exp(4 - float(score))) for score in models.reranker.score(question, statements)]
