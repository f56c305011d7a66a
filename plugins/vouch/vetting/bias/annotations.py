"""Choose the phrases that an operator is shown."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from vouch.records import Bias, Finding, Span, Stage
from vouch.vetting.bias import cues
from vouch.vetting.bias.features import Mark, Wording
from vouch.vetting.bias.weights import FALLACY, SLANT

MAX_FINDINGS = 30
MAX_FINDINGS_PER_CODE = 8
_WEAK_ARGUMENT = "weak_argument"
_SLANTED_SENTENCE = "slanted_sentence"
_MESSAGES = cues.MESSAGES | {
    _WEAK_ARGUMENT: "The sentence reads like a fallacious argument, of no kind that can be named.",
    _SLANTED_SENTENCE: "The sentence reads as one-sided comment, though no single phrase makes it so.",
}
# The slant at which a sentence's charged words are marked: this in a calm text, and falling to 0.5 as its bias rises.
_CHARGED_IN_CALM_TEXT, _FALL_WITH_BIAS = 0.95, 0.9
_FALLACIOUS = 0.7
# Lists and plain statements can resemble bad arguments, but they argue nothing.
_OPINIONATED = 0.3
# Charged words this close together are one phrase.
_PHRASE_GAP_CHARS = 5


def annotate(wordings: Sequence[Wording], chances: np.ndarray, bias: Bias) -> tuple[Finding, ...]:
    """The findings in reading order. Where there are too many, those of the most slanted sentences are kept."""
    kept: list[Mark] = []
    counts: Counter[str] = Counter()
    for row in np.argsort(-chances[:, SLANT], kind="stable").tolist():
        slant, fallacy = chances[row, [SLANT, FALLACY]].tolist()
        for mark in _marks(wordings[row], slant, fallacy, bias):
            if counts[mark.code] < MAX_FINDINGS_PER_CODE and len(kept) < MAX_FINDINGS:
                counts[mark.code] += 1
                kept.append(mark)
    kept.sort(key=lambda mark: mark.span)
    return tuple(Finding(Stage.BIAS, code, *span, _MESSAGES[code]) for code, span in kept)


def _marks(wording: Wording, slant: float, fallacy: float, bias: Bias) -> list[Mark]:
    marks: list[Mark] = []
    for mark in wording.cues:
        if mark.code not in cues.CARE and not any(m.code == mark.code and m.span.overlaps(mark.span) for m in marks):
            marks.append(mark)
    # A word is loaded only in context: "stupid" in a manual needs more against it than in a polemic.
    if slant >= _CHARGED_IN_CALM_TEXT - _FALL_WITH_BIAS * min(bias.overall or 0, 0.5):
        marks += [word for word in _phrases(wording.charged) if not any(word.span.overlaps(m.span) for m in marks)]
    if not marks and min(slant, bias.overall or 0) >= 0.5:
        return [Mark(_SLANTED_SENTENCE, wording.span)]
    if not marks and min(fallacy, bias.logical or 0) >= _FALLACIOUS and slant >= _OPINIONATED:
        return [Mark(_WEAK_ARGUMENT, wording.span)]
    return marks


def _phrases(words: Sequence[Mark]) -> Iterator[Mark]:
    phrase = None
    for word in words:
        if phrase and phrase.code == word.code and word.span.start - phrase.span.end <= _PHRASE_GAP_CHARS:
            phrase = Mark(word.code, Span(phrase.span.start, word.span.end))
            continue
        if phrase:
            yield phrase
        phrase = word
    if phrase:
        yield phrase
