"""How keywords, meaning and tier make one order."""

from dataclasses import dataclass

import numpy as np

KEYWORD_SHARE = 0.4
# With no keyword in common, a passage further away than this is about something else.
MIN_COSINE = 0.25


@dataclass(frozen=True)
class Signals:
    """A value for each passage."""

    passage_ids: np.ndarray
    version_ids: np.ndarray
    weights: np.ndarray
    keyword: np.ndarray
    cosine: np.ndarray


def rank(signals: Signals, *, one_a_version: bool) -> tuple[np.ndarray, np.ndarray]:
    """The positions of the relevant passages, best first, and their scores from 0 to 1."""
    fused = KEYWORD_SHARE * _against_best(signals.keyword) + (1 - KEYWORD_SHARE) * _against_best(signals.cosine)
    scores = fused * signals.weights
    relevant = np.flatnonzero((signals.keyword > 0) | (signals.cosine >= MIN_COSINE))
    order = relevant[np.argsort(-scores[relevant], kind="stable")]
    if one_a_version:
        order = order[np.sort(np.unique(signals.version_ids[order], return_index=True)[1])]
    return order, scores[order]


def _against_best(scores: np.ndarray) -> np.ndarray:
    return scores.clip(min=0) / max(scores.max(), 1e-12)
