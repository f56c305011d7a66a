"""Name a group of texts by a phrase that many of them use and that means what they are about."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from vouch.store.wiki.topics import Name
from vouch.text.blocks import unwrap
from vouch.text.masks import MASK
from vouch.wiki.material import Material, Vectors, direction
from vouch.wiki.phrases import Key, Phrase, common_phrases, key_of, spread
from vouch.wiki.statements import is_form_line
from vouch.wiki.subjects import SUBJECTS, UMBRELLAS

Embed = Callable[[Sequence[str]], Vectors]

_SHORTLIST = 48
# A phrase whose meaning is further than this from a group does not describe it, however common it is there.
_LEAST_FIT = 0.22
_FIELD_FIT, _PLAIN_FIELD_FIT = 0.27, 0.39
_FIELD_SHARE = 0.25
_NEARLY_AS_FIT = 0.85
# A phrase gains by being nearer to its group than to any rival, up to a point.
_APART_WEIGHT, _MOST_APART = 0.8, 0.15
# Scores are products, which a fit of zero or less would upset.
_FLOOR = 0.01
_COMPOUND_BONUS, _SUBJECT_BONUS, _UMBRELLA_BONUS = 1.25, 1.6, 1.4
_USES_IN_A_TITLE = 3
# A phrase must be in at least one of this many samples.
_SAMPLES_A_USE = 12
_SYNONYMS = 0.6
# A second phrase scores this share of the first's, and is said where the first covers too little and it adds enough.
_SECOND_SHARE, _ENOUGH_COVERED, _LEAST_ADDED = 0.8, 0.7, 0.15
_STEM_CHARS = 5
_SAMPLE_CHARS = 3_000
_LONGEST_NAME = 100
# "Book IV" and "Chapter 12" say nothing about their subject.
_NUMBERED = re.compile(r"\w+ [\dIVXLC]+")


@dataclass(frozen=True)
class Sample:
    """Prose from one document. The first line is its title, or empty."""

    document_id: str
    text: str

    def count(self, key: Key) -> int:
        return self._words.count(_spaced(key))

    def has_in_title(self, key: Key) -> bool:
        return _spaced(key) in self._title_words

    @cached_property
    def _words(self) -> str:
        return _spaced(key_of(self.text))

    @cached_property
    def _title_words(self) -> str:
        return _spaced(key_of(self.text.partition("\n")[0]))


@dataclass(frozen=True)
class Surroundings:
    """The centres of the groups to tell one from, the names in use, its sub-topics' centres and its parent's name."""

    rivals: Sequence[Vectors]
    names: Collection[str]
    parts: Sequence[Vectors]
    parent: str


def sample_of(material: Material, limit_chars: int = _SAMPLE_CHARS) -> Sample:
    text = material.served.text
    title = unwrap(material.served.title)
    lines, length = ["" if _NUMBERED.fullmatch(title) else title], 0
    for block in material.blocks:
        if block.kind in ("paragraph", "item") and length < limit_chars and not is_form_line(block.span.of(text)):
            lines.append(unwrap(block.span.of(text)[:limit_chars]))
            length += len(lines[-1])
    return Sample(material.served.document_id, "\n".join(lines))


def title_of(material: Material) -> Name | None:
    return as_heading(material.served.title, material.served.document_id)


def as_heading(text: str, document_id: str) -> Name | None:
    text = unwrap(text)
    return Name(text, document_id) if 0 < len(text) <= _LONGEST_NAME and MASK not in text else None


def candidates(samples: Sequence[Sample], limit: int, embed: Embed) -> tuple[list[Phrase], Vectors]:
    """The phrases that several samples use and then every broad subject, each with its meaning."""
    found = common_phrases([sample.text for sample in samples], limit)
    own = [phrase for phrase in found if not phrase.is_subject and len(phrase.uses) >= min(2, len(samples))]
    used = {phrase.text: phrase for phrase in found if phrase.is_subject}
    subjects = [used.get(subject) or Phrase(key_of(subject), subject, {}, True) for subject in SUBJECTS]
    meanings = [embed([phrase.text for phrase in own])] if own else []
    return [*own, *subjects], np.concatenate([*meanings, subject_meanings(embed)])


def name_group(
    samples: Sequence[Sample], vectors: Vectors, others: Sequence[Sample], surroundings: Surroundings, embed: Embed
) -> Name | None:
    """`vectors` are those of the samples' documents, and `others` are documents of the neighbouring groups."""
    phrases, meanings = candidates(samples, _SHORTLIST, embed)
    centre = direction(vectors)
    fit = meanings @ centre
    field, is_field = _fields(phrases, fit, is_parent=bool(surroundings.parts))
    shares = np.zeros(len(phrases))
    for at in np.flatnonzero(fit >= _LEAST_FIT):
        shares[at] = _share(phrases[at], samples, others) * (_COMPOUND_BONUS if len(phrases[at].key) > 1 else 1)
    apart = fit - (meanings @ np.stack(surroundings.rivals or [centre]).T).max(axis=1)
    aptness = np.maximum(fit + _APART_WEIGHT * np.minimum(apart, _MOST_APART), _FLOOR)
    scores = aptness * np.sqrt(np.maximum(shares, _FIELD_SHARE * is_field))
    taken = {key_of(name) for name in surroundings.names}
    scores *= [phrase.key not in taken for phrase in phrases]
    if surroundings.parts:
        scores *= _breadth(phrases, meanings, surroundings.parts)
    if not scores.any():
        return None
    best, *rest = np.argsort(-scores, kind="stable")
    first, unlike = phrases[best], meanings @ meanings[best] < _SYNONYMS
    text, holders = capitalised(first.text), set(first.uses)
    has_field = is_field[field] and unlike[field] and fit[field] >= min(_PLAIN_FIELD_FIT, _NEARLY_AS_FIT * fit[best])
    goes_without_saying = first.is_subject or surroundings.parts or phrases[field].key == key_of(surroundings.parent)
    seconds = (phrases[at] for at in rest if unlike[at] and scores[at] >= _SECOND_SHARE * scores[best])
    if has_field and not goes_without_saying:
        text = f"{capitalised(phrases[field].text)}: {first.text}"
    elif second := next((each for each in seconds if _widens(first, each, len(samples))), None):
        text, holders = f"{text} and {second.text}", holders & second.uses.keys()
    return Name(text, samples[min(holders)].document_id)


def parts_of(name: str) -> list[str]:
    """The phrases that a name is made of."""
    return re.split(" and |: ", name)


def share_a_word(one: Key, other: Key) -> bool:
    return not {word[:_STEM_CHARS] for word in one}.isdisjoint(word[:_STEM_CHARS] for word in other)


def capitalised(text: str) -> str:
    return text[0].upper() + text[1:] if text.split()[0].islower() else text


@lru_cache(maxsize=1)
def subject_meanings(embed: Embed) -> Vectors:
    """In the order of `SUBJECTS`."""
    return embed(SUBJECTS)


def _fields(phrases: Sequence[Phrase], fit: Vectors, *, is_parent: bool) -> tuple[int, NDArray[np.bool_]]:
    """The broad subject that fits best, and which phrases could be the group's field.

    Writers seldom name their field, so a subject that fits needs little use. It needs some: to the embedding model,
    rugby is much like cricket.
    """
    is_field = (fit >= _FIELD_FIT) & [phrase.is_subject and len(phrase.uses) > 1 for phrase in phrases]
    field = int(np.argmax(fit * is_field))
    return field, is_field if is_parent else is_field & (fit >= _NEARLY_AS_FIT * fit[field])


def _breadth(phrases: Sequence[Phrase], meanings: Vectors, parts: Sequence[Vectors]) -> NDArray[np.floating]:
    """A parent's name has to suit every part, and not just the largest, as a broad subject may."""
    fits = np.maximum(meanings @ np.stack(parts).T, _FLOOR)
    evenness = (fits.mean(axis=1) / fits.max(axis=1)) ** 2
    as_subject = np.where([phrase.is_subject for phrase in phrases], _SUBJECT_BONUS, 1)
    return evenness * as_subject * [_UMBRELLA_BONUS if phrase.text in UMBRELLAS else 1 for phrase in phrases]


def _share(phrase: Phrase, samples: Sequence[Sample], others: Sequence[Sample]) -> float:
    """How much of the group dwells on the phrase, beyond what its neighbours do."""
    uses = {row: count + _USES_IN_A_TITLE * samples[row].has_in_title(phrase.key) for row, count in phrase.uses.items()}
    if len(uses) < min(len(samples), max(2, len(samples) // _SAMPLES_A_USE)):
        return 0
    outside = spread({row: sample.count(phrase.key) for row, sample in enumerate(others)}) / max(1, len(others))
    return max(0, spread(uses) / len(samples) - outside)


def _widens(first: Phrase, second: Phrase, count: int) -> bool:
    """Whether the first phrase misses enough of the group for the second to be worth saying."""
    if share_a_word(first.key, second.key) or first.uses.keys().isdisjoint(second.uses):
        return False
    if first.is_subject != second.is_subject:
        return False
    added = second.uses.keys() - first.uses.keys()
    return len(first.uses) < _ENOUGH_COVERED * count and len(added) >= _LEAST_ADDED * count


def _spaced(key: Key) -> str:
    return f" {'  '.join(key)} "
