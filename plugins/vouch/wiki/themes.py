"""Find an article's sections by choosing the headings first, so that whatever stands under one is about it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from vouch.store.wiki.topics import Name
from vouch.wiki.material import Vectors
from vouch.wiki.naming import Embed, Sample, candidates, capitalised, parts_of, share_a_word
from vouch.wiki.phrases import Phrase, key_of

Flags = NDArray[np.bool_]
Scores = NDArray[np.floating]

MOST_THEMES = 7
_CANDIDATES = 70
_FEWEST_TEXTS, _COUNTED_TEXTS = 2, 5
# How near a heading's meaning must be to a text, and how much nearer than to the article's other texts.
_FIT_IF_SAID, _LIFT_IF_SAID = 0.2, 0.03
_FIT_UNSAID, _LIFT_UNSAID = 0.3, 0.15
_SHARE_OF_BEST_FIT, _SHARE_OF_BEST_SUBJECT = 0.55, 0.9
# What a text gains under a heading, beside its lift.
_FIT_WEIGHT, _SAID_BONUS, _TITLE_BONUS = 0.4, 0.05, 0.1
_BREADTH_BONUS = 1.15
_MOST_SAID = 0.6
# A subject this near to all of an article's texts is its whole field.
_FIT_OF_A_FIELD = 0.22
_SYNONYMS = 0.7


@dataclass(frozen=True)
class Theme:
    """`rows` are the texts that belong under the heading, best first."""

    name: Name
    rows: list[int]


def find_themes(samples: Sequence[Sample], vectors: Vectors, title: str, embed: Embed, *, literal: bool) -> list[Theme]:
    """With `literal`, a text has to use its heading's words, since its vector is that of a longer passage."""
    phrases, meanings = candidates(samples, _CANDIDATES, embed)
    # Each of these has a row for each phrase and a column for each text.
    said = np.array([[row in phrase.uses for row in range(len(samples))] for phrase in phrases])
    titled = np.array([[sample.has_in_title(phrase.key) for sample in samples] for phrase in phrases])
    fit = meanings @ vectors.T
    lift = fit - fit.mean(axis=1, keepdims=True)
    belongs = _belonging(phrases, said, fit, lift, literal=literal)
    gains = (_FIT_WEIGHT * fit + lift + _SAID_BONUS * said + _TITLE_BONUS * titled) * belongs
    chosen = _choose(phrases, meanings, said, belongs, gains, _merit(phrases, title, said, fit))
    themes = []
    for position, at in enumerate(chosen):
        own = np.flatnonzero(belongs[at] & (gains[chosen].argmax(axis=0) == position))
        if rows := sorted(map(int, own), key=lambda row: -gains[at, row]):
            holder = next((row for row in (*rows, *phrases[at].uses) if said[at, row]), rows[0])
            themes.append(Theme(Name(capitalised(phrases[at].text), samples[holder].document_id), rows))
    return themes


def _belonging(phrases: Sequence[Phrase], said: Flags, fit: Scores, lift: Scores, *, literal: bool) -> Flags:
    belongs = said & (fit >= _FIT_IF_SAID) & (lift >= _LIFT_IF_SAID)
    if not literal:
        # One person's name is much like another's, and one sport like the next.
        is_name = np.array([[phrase.text[0].isupper()] for phrase in phrases])
        is_subject = _are_subjects(phrases)
        outdone = is_subject[:, None] & (fit < _SHARE_OF_BEST_SUBJECT * fit[is_subject].max(axis=0))
        belongs |= (fit >= _FIT_UNSAID) & (lift >= _LIFT_UNSAID) & ~is_name & ~outdone
    # A word may be used in another sense, which shows as a far weaker fit than the best.
    return belongs & (fit >= _SHARE_OF_BEST_FIT * fit.max(axis=1, keepdims=True))


def _merit(phrases: Sequence[Phrase], title: str, said: Flags, fit: Scores) -> Scores:
    """What each phrase is worth as a heading. What most of the article says, or its title, sets no section apart."""
    merit = np.array([_BREADTH_BONUS if phrase.is_subject or len(phrase.key) > 1 else 1.0 for phrase in phrases])
    merit *= [len(parts_of(title)) > 1 or not set(phrase.key) <= set(key_of(title)) for phrase in phrases]
    merit *= said.mean(axis=1) <= _MOST_SAID
    merit *= ~_are_subjects(phrases) | (fit.mean(axis=1) < _FIT_OF_A_FIELD)
    return merit


def _choose(
    phrases: Sequence[Phrase], meanings: Vectors, said: Flags, belongs: Flags, gains: Scores, merit: Scores
) -> list[int]:
    """One by one, the heading that gains most from the texts that have none yet. Its synonyms then drop out."""
    chosen, free, is_subject = list[int](), np.ones(said.shape[1], bool), _are_subjects(phrases)
    while len(chosen) < MOST_THEMES:
        open_to = belongs & free
        enough = (open_to.sum(axis=1) >= _FEWEST_TEXTS) & (is_subject | ((open_to & said).sum(axis=1) >= _FEWEST_TEXTS))
        scores = np.sort(gains * free, axis=1)[:, -_COUNTED_TEXTS:].sum(axis=1) * merit * enough
        if not scores.any():
            break
        chosen.append(best := int(np.argmax(scores)))
        free &= ~belongs[best]
        merit = merit * (meanings @ meanings[best] < _SYNONYMS)
        merit *= [not share_a_word(phrase.key[-1:], phrases[best].key[-1:]) for phrase in phrases]
    return chosen


def _are_subjects(phrases: Sequence[Phrase]) -> Flags:
    return np.array([phrase.is_subject for phrase in phrases])
