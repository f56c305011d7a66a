"""Classify the political leaning of a text, when its choice of words makes that clear."""

import re
from itertools import pairwise

import numpy as np

from vouch.vetting.bias.weights import Weights

_TOKEN = re.compile(r"[A-Za-z]+(?:['-][A-Za-z]+)*|[.,;:]")
_READ_CHARS = 12_000
# Counts as this much unseen text, so that a few words cannot look as sure as an article.
DAMPING = 600.0
_SURE = 0.7
_NOT_POLITICAL = 0.35
_POLITICAL = 0.5
# The centre is a whole article, calmly worded, that pulls to neither side.
_ARTICLE_CHARS = 1000
_CALM = 0.2
_EVEN = 0.58
_FEWEST_PARTISAN_TERMS = 2
_FAR = 0.9


def terms_of(text: str) -> set[str]:
    """Lower-case words and pairs of them. Names would tell the outlet and the year instead of the side."""
    words = [word if word.islower() else "" for word in _TOKEN.findall(text[:_READ_CHARS].replace("’", "'"))]
    return {*filter(None, words), *(f"{first} {second}" for first, second in pairwise(words) if first and second)}


def partisan_balance(signs: np.ndarray) -> float:
    """How far the terms that are typical of the right (1) outnumber those typical of the left (-1)."""
    return float(signs.sum() / np.sqrt(np.abs(signs).sum() + 2))


def leaning_of(text: str, politics: float, overall: float, weights: Weights) -> tuple[str | None, float | None]:
    """The leaning and the chance that it is right. `politics` is the chance that the text is about politics."""
    if politics < _NOT_POLITICAL:
        return "neutral", 1 - politics
    if politics < _POLITICAL:
        return None, None
    known = weights.sides[sorted(weights.terms[term] for term in terms_of(text) if term in weights.terms)]
    rarity, pulls, signs = known.T
    by_words = rarity @ pulls / np.sqrt(rarity @ rarity + DAMPING) + weights.side_intercept
    right = float(1 / (1 + np.exp(-by_words - weights.partisan_weight * partisan_balance(signs))))
    side, chance = ("right", right) if right > 0.5 else ("left", 1 - right)
    if chance < _EVEN and overall < _CALM and len(text) >= _ARTICLE_CHARS:
        return "center", 1 - overall
    # The calibration is on articles. Less than one needs that side's own vocabulary as well.
    vocabulary = signs.sum() if side == "right" else -signs.sum()
    if chance < _SURE or (len(text) < _ARTICLE_CHARS and vocabulary < _FEWEST_PARTISAN_TERMS):
        return None, None
    return f"far-{side}" if min(overall, chance) >= _FAR else side, chance
