"""Aggregate sentence scores into a text's. A long text is judged by the share of it that is slanted, not a count."""

from collections.abc import Sequence

import numpy as np

from vouch.records import Bias
from vouch.text.language import ENGLISH
from vouch.vetting.bias import cues
from vouch.vetting.bias.features import Wording, pooled
from vouch.vetting.bias.leaning import leaning_of
from vouch.vetting.bias.weights import EMOTION, FALLACY, POLITICS, SLANT, Weights

# A sentence counts by its words up to here, so that headings and fragments count for little.
_FULL_SENTENCE_WORDS = 25
# The mean chance over its sentences at which a long text is as likely as not to be slanted, emotive or fallacious.
_EVEN_DENSITY = np.array([0.64, 0.35, 0.6])
_LONG_TEXT_SHARPENING = 0.6
# Tone alone, or with one sharp word, stays under the default threshold.
_UNSHOWN_CEILING = 0.65
_SHOWN_DENSITY = 0.25
# One mark of care in this many sentences earns most of that mark's credit.
_SENTENCES_PER_MARK = 12


def judge_sentences(wordings: Sequence[Wording], vectors: np.ndarray, weights: Weights) -> np.ndarray:
    """A row for each sentence: the chances that it is slanted, that it is emotive and that it is about politics."""
    features = np.array([wording.features for wording in wordings], np.float32)
    return _chance(np.hstack([features, vectors]) @ weights.heads[:-1, :FALLACY] + weights.heads[-1, :FALLACY])


def judge_arguments(
    wordings: Sequence[Wording], passage_rows: np.ndarray, passage_vectors: np.ndarray, weights: Weights
) -> np.ndarray:
    """For each sentence, the chance that its passage argues fallaciously. An argument often takes several."""
    rows, starts, counts = np.unique(passage_rows, return_index=True, return_counts=True)
    features = [pooled(wordings[start : start + count]) for start, count in zip(starts, counts, strict=True)]
    logits = np.hstack([features, passage_vectors[rows]]) @ weights.heads[:-1, FALLACY] + weights.heads[-1, FALLACY]
    return np.repeat(_chance(logits), counts)


def score_text(text: str, wordings: Sequence[Wording], chances: np.ndarray, weights: Weights) -> Bias:
    """`chances` has a row for each sentence and a column for each of the heads."""
    sizes = np.minimum([wording.words / _FULL_SENTENCE_WORDS for wording in wordings], 1)
    means = np.average(chances, axis=0, weights=sizes)
    slant, emotional, logical = _by_density(means[[SLANT, EMOTION, FALLACY]], max(1.0, float(sizes.sum()))).tolist()
    overall = _needing_phrases(slant, wordings, sizes)
    politics = float(means[POLITICS])
    leaning, confidence = leaning_of(text, politics, overall, weights)
    scores = overall, overall * politics, emotional, logical, _quality(wordings, float(sizes.sum()), overall)
    overall, political, emotional, logical, quality = (round(score, 3) for score in scores)
    return Bias(overall, political, emotional, logical, quality, leaning, confidence and round(confidence, 3), ENGLISH)


def _by_density(means: np.ndarray, sentences: float) -> np.ndarray:
    """One sentence keeps its own chance. With more of them the mean is surer, and is set against the even density."""
    length = 1 - 1 / sentences
    return _chance((1 + _LONG_TEXT_SHARPENING * length) * (_logit(means) - length * _logit(_EVEN_DENSITY)))


def _needing_phrases(slant: float, wordings: Sequence[Wording], sizes: np.ndarray) -> float:
    """The part of a score above one half is earned by phrases to point at: several, and spread through the text."""
    phrases = np.array([len(w.charged) + sum(mark.code not in cues.CARE for mark in w.cues) for w in wordings])
    spread = np.average(phrases > 0, weights=sizes) / _SHOWN_DENSITY
    earned = np.clip(min(spread, (phrases.sum() - 1) / 2), 0, 1)
    ceiling = _UNSHOWN_CEILING + (1 - _UNSHOWN_CEILING) * float(earned)
    return slant if slant <= 0.5 else 0.5 + (slant - 0.5) * (ceiling - 0.5) / 0.5


def _quality(wordings: Sequence[Wording], sentences: float, overall: float) -> float:
    """Plain statement scores one half; nuance, citations, other views and stated limits raise it; slant lowers it."""
    codes = [code for wording in wordings for code in {mark.code for mark in wording.cues}]
    counts = np.array([codes.count(code) for code in sorted(cues.CARE)])
    care = 1 - np.exp(-2 * counts / max(1, sentences / _SENTENCES_PER_MARK))
    return float((0.5 + 0.5 * care.mean()) * (1 - overall**2))


def _chance(logits: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-logits))


def _logit(chances: np.ndarray) -> np.ndarray:
    bounded = np.clip(chances, 1e-4, 1 - 1e-4)
    return np.log(bounded / (1 - bounded))
