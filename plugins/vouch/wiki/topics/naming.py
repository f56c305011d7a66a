"""Name a topic by its product and subject. Where no author gave the subject, a phrase of its pages does."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from vouch.store.wiki.topics import Name
from vouch.text.masks import MASK
from vouch.text.words import stem
from vouch.wiki.entries import name_line
from vouch.wiki.labels import capitalised, without_number
from vouch.wiki.material import Embed, Material, Vectors, direction
from vouch.wiki.phrases import Key, Phrase, common_phrases, key_of, sample_text, spread

# The main classes of the Dewey Decimal Classification, and of IPTC's Media Topics.
_SHELVES = """arts business crime education entertainment environment health history language law literature medicine
philosophy politics religion science society sport technology weather"""
_FIELDS, _LEAST_FIELD_FIT = _SHELVES.split(), 0.2
_SHORTLIST = 200
# A name has to fit the page at this quantile, and so the three quarters that it fits better.
_MOST_PAGES = 0.25
# A phrase gains by being nearer to its group than to any rival, up to a point.
_MOST_APART = 0.15
# Scores are products, which a fit of zero or less would upset.
_FLOOR = 0.01
_PLAIN_BONUS, _WEIGHT_OF_USE = 1.3, 0.25
# The pages that must use a phrase. A name or a compound is narrow, so it needs more.
_LEAST_SHARE, _LEAST_SHARE_OF_A_NAME, _LEAST_FRAMED = 0.2, 0.6, 0.08
_USES_IN_A_TITLE = 3
_SYNONYMS = 0.65
# A second phrase must score this share of the first's. It is said
# where the first covers too few pages, and it adds enough.
_SECOND_SHARE, _ENOUGH_COVERED, _LEAST_ADDED = 0.45, 0.6, 0.2
_LEAST_IN_TITLES = 0.2
_LONGEST_NAME = 100


@dataclass(frozen=True)
class Sample:
    """Prose from one document. The first line is its title."""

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
        return _spaced(key_of(self.text.partition("\n")[0].replace("-", " ")))


@dataclass(frozen=True)
class Surroundings:
    """What to tell a group from: its neighbours' pages and centres, and the names in use."""

    samples: Sequence[Sample]
    centres: Sequence[Vectors]
    names: Collection[str]
    is_manual: bool


def sample_of(material: Material) -> Sample:
    """A command's purpose counts as its title."""
    line = name_line(material.parsed)
    title = " ".join([without_number(material.served.title), material.parsed.words(line.description) if line else ""])
    return Sample(material.served.document_id, f"{title}\n{sample_text(material.parsed)}")


def title_of(material: Material) -> Name | None:
    text = without_number(material.served.title)
    return Name(text, material.served.document_id) if 0 < len(text) <= _LONGEST_NAME and MASK not in text else None


def full_name(prefix: str, subject: str) -> str:
    """The product is said once: under "Ray Tune", "Tune Examples" is "Ray Tune: Examples"."""
    own = prefix.split()
    for start in range(len(own)):
        if rest := re.fullmatch(rf"{re.escape(' '.join(own[start:]))} (.+)", subject):
            return subject if len(own) == 1 else f"{prefix}: {capitalised(rest[1])}"
    says_it = not prefix or re.search(rf"(?<!\w){re.escape(prefix)}(?!\w)", subject)
    return subject if says_it else f"{prefix}: {subject}"


def parts_of(name: str) -> tuple[str, str]:
    """Its product, which may be empty, and its subject."""
    prefix, _, subject = name.rpartition(": ")
    return prefix, subject


def field_of(centre: Vectors, embed: Embed) -> str:
    """The shelf that a large group of unfiled pages belongs on, or "". A match report seldom says "sport"."""
    fits = embed(_FIELDS) @ centre
    return capitalised(_FIELDS[int(fits.argmax())]) if fits.max() >= _LEAST_FIELD_FIT else ""


def is_a_field(name: str) -> bool:
    return name.lower() in _FIELDS


def name_group(materials: Sequence[Material], prefix: str, around: Surroundings, embed: Embed) -> Name | None:
    """The phrase whose meaning suits most of the pages, with a second where one is too wide or too narrow."""
    samples, said = [sample_of(material) for material in materials], prefix.casefold().split()
    phrases = [
        each
        for each in common_phrases([each.text for each in samples], _SHORTLIST, _LEAST_FRAMED)
        if len(each.uses) >= max(2, (len(samples) - 1) * (_LEAST_SHARE if _is_plain(each) else _LEAST_SHARE_OF_A_NAME))
        if not any(word.startswith(own) for word in each.key for own in said)
    ]
    if not phrases:
        return None
    meanings, vectors = embed([each.text for each in phrases]), np.stack([each.vector for each in materials])
    fits, centre = np.maximum(meanings @ vectors.T, _FLOOR), direction(vectors)
    rivals = meanings @ np.stack(around.centres or [centre]).T
    apart, lift = meanings @ centre - rivals.max(axis=1), meanings @ centre - rivals.mean(axis=1)
    shares = np.array([_share(each, samples, around.samples) for each in phrases]) + _FLOOR
    is_plain = np.array([_is_plain(each) for each in phrases])
    telling = np.maximum(fits.mean(axis=1) + np.minimum(apart, _MOST_APART), _FLOOR) * np.sqrt(shares)
    # Within one manual the field goes without saying, and what sets the pages apart does not.
    scores = (
        telling
        if around.is_manual
        else np.maximum(np.quantile(fits, _MOST_PAGES, axis=1) + lift / 2, _FLOOR) * shares**_WEIGHT_OF_USE
    )
    scores = scores * np.where(is_plain, _PLAIN_BONUS, 1)
    # In a manual every page mentions everything, and only a title says what it is about.
    dwells = np.array(
        [
            [x.has_in_title(each.key) or (not around.is_manual and row in each.uses) for row, x in enumerate(samples)]
            for each in phrases
        ]
    )
    scores = scores * (_LEAST_IN_TITLES + dwells.mean(axis=1)) if around.is_manual else scores
    taken = set(map(key_of, around.names))
    for best in np.argsort(-scores, kind="stable"):
        first = second = phrases[best]
        others = np.array([_goes_with(first, each) for each in phrases]) & (meanings @ meanings[best] < _SYNONYMS)
        text = full_name(prefix, capitalised(first.text))
        adds = (dwells & ~dwells[best]).mean(axis=1) * others * is_plain * (scores >= _SECOND_SHARE * scores[best])
        if key_of(text) in taken and others.any() and not around.is_manual:
            second = phrases[int(np.argmax(telling * others))]
            text = f"{text} ({second.text})"
        elif key_of(text) not in taken and dwells[best].mean() < _ENOUGH_COVERED and adds.max() >= _LEAST_ADDED:
            second = phrases[int(np.argmax(scores * adds * (adds >= _LEAST_ADDED)))]
            text = f"{text} and {second.text}"
        if key_of(text) not in taken:
            return Name(text, samples[min(first.uses.keys() & second.uses)].document_id)
    return None


def _share(phrase: Phrase, samples: Sequence[Sample], others: Sequence[Sample]) -> float:
    """How much of the group dwells on the phrase, beyond what its neighbours do."""
    uses = {row: count + _USES_IN_A_TITLE * samples[row].has_in_title(phrase.key) for row, count in phrase.uses.items()}
    outside = spread({row: sample.count(phrase.key) for row, sample in enumerate(others)}) / max(1, len(others))
    return max(0, spread(uses) / len(samples) - outside)


def _is_plain(phrase: Phrase) -> bool:
    return len(phrase.key) == 1 and phrase.text.islower()


def _goes_with(first: Phrase, second: Phrase) -> bool:
    """One document has to hold both, so that the name goes when its words do."""
    return set(map(stem, first.key)).isdisjoint(map(stem, second.key)) and not first.uses.keys().isdisjoint(second.uses)


def _spaced(key: Key) -> str:
    return f" {'  '.join(key)} "
