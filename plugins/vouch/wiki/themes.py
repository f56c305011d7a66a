"""Find an article's sections by choosing the headings first, so that whatever stands under one is about it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from vouch.store.topics import Name
from vouch.wiki.material import Vectors
from vouch.wiki.naming import Embed, Sample, candidates, capitalised, parts_of, share_a_word
from vouch.wiki.phrases import key_of

MOST_THEMES = 7
_CANDIDATES = 70
_COUNTED_TEXTS = 5
# How near a heading's meaning must be to a text, and how much nearer than to the article's other texts.
_FIT_IF_SAID, _LIFT_IF_SAID = 0.2, 0.03
_FIT_UNSAID, _LIFT_UNSAID = 0.3, 0.15
_SHARE_OF_BEST_FIT = 0.55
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
    said = np.array([[row in phrase.uses for row in range(len(samples))] for phrase in phrases])
    titled = np.array([[sample.has_in_title(phrase.key) for sample in samples] for phrase in phrases])
    fit = meanings @ vectors.T
    lift = fit - fit.mean(axis=1, keepdims=True)
    is_subject = np.array([phrase.is_subject for phrase in phrases])
    belongs = said & (fit >= _FIT_IF_SAID) & (lift >= _LIFT_IF_SAID)
    if not literal:
        # One person's name is much like another's, and one sport like the next.
        is_name = np.array([[phrase.text[0].isupper()] for phrase in phrases])
        outdone = is_subject[:, None] & (fit < 0.9 * fit[is_subject].max(axis=0))
        belongs |= (fit >= _FIT_UNSAID) & (lift >= _LIFT_UNSAID) & ~is_name & ~outdone
    # A word may be used in another sense, which shows as a far weaker fit than the best.
    belongs &= fit >= _SHARE_OF_BEST_FIT * fit.max(axis=1, keepdims=True)
    gains = (0.4 * fit + lift + 0.05 * said + 0.1 * titled) * belongs
    merit = np.array([1.15 if phrase.is_subject or len(phrase.key) > 1 else 1.0 for phrase in phrases])
    # What most of the article says, or its title, sets no section apart.
    merit *= [len(parts_of(title)) > 1 or not set(phrase.key) <= set(key_of(title)) for phrase in phrases]
    merit *= said.mean(axis=1) <= 0.6
    merit *= ~is_subject | (fit.mean(axis=1) < _FIT_OF_A_FIELD)
    chosen, free = list[int](), np.ones(len(samples), bool)
    while len(chosen) < MOST_THEMES:
        enough = ((belongs & free).sum(axis=1) >= 2) & (is_subject | ((belongs & said & free).sum(axis=1) >= 2))
        scores = np.sort(gains * free, axis=1)[:, -_COUNTED_TEXTS:].sum(axis=1) * merit * enough
        if not scores.any():
            break
        chosen.append(best := int(np.argmax(scores)))
        free &= ~belongs[best]
        merit *= meanings @ meanings[best] < _SYNONYMS
        merit *= [not share_a_word(phrase.key[-1:], phrases[best].key[-1:]) for phrase in phrases]
    themes = []
    for position, at in enumerate(chosen):
        own = np.flatnonzero(belongs[at] & (gains[chosen].argmax(axis=0) == position))
        if rows := sorted(map(int, own), key=lambda row: -gains[at, row]):
            holder = next((row for row in (*rows, *phrases[at].uses) if said[at, row]), rows[0])
            themes.append(Theme(Name(capitalised(phrases[at].text), samples[holder].document_id), rows))
    return themes
