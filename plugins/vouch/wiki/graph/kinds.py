"""Tell what kind of thing a name stands for, from its own words and those around it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from enum import IntEnum

from vouch.store.wiki.entities import EntityKind
from vouch.wiki.graph.lexicon import FUNCTION_WORDS, HEADS, LEGAL_FORMS, NOUNS, PARTICLES, ROLES, either
from vouch.wiki.graph.names import Occurrence, head_of

_KIND_OF_NOUN = {noun: kind for kind, nouns in NOUNS.items() for noun in nouns}
_NOUN = either(frozenset(_KIND_OF_NOUN))
_NO_MODIFIER = either(FUNCTION_WORDS - {"new", "first", "second", "former", "most", "s"})
_MODIFIERS = rf"(?:(?!{_NO_MODIFIER} )[\w'’-]+ ){{0,5}}?"
_PHRASE_ENDS = r"(?=[,.;:)]| (?:of|for|at|in|that|which|who|with|and|to|on|from|by|\w+ed|\w+ing|built|written|run)\b)"
_ASIDE = r"(?: \([^()]{1,40}\))?"
_IS_A = re.compile(rf"{_ASIDE} (?:is|was) (?:an?|the) {_MODIFIERS}({_NOUN}){_PHRASE_ENDS}")
_IS_SOMETHING = re.compile(
    rf"{_ASIDE} (?:is|are) (?:an?|the|one of the) (?!(?:\w+ )?(?:bit|lot|little|latest|same|only|result|good|bad)\b)"
    rf"|{_ASIDE} (?:stands for|refers to|is defined as)\b"
)
_APPOSED = re.compile(rf"{_ASIDE}(?:, | - )(?:who is |which is )?(?:an? |the )?{_MODIFIERS}({_NOUN}){_PHRASE_ENDS}")
_CALLED = re.compile(rf"\b(?!standard )({_NOUN})(?:,? (?:called|named|known as))? $", re.IGNORECASE)
_CLASSED = re.compile(rf" (?:[\d.]+ )?({either(NOUNS['tool'] - {'language'} | NOUNS['concept'] | {'project'})})\b")
_DOES = re.compile(
    rf"{_ASIDE} (?:provides|allows|lets|enables|makes|offers|represents|defines|describes|specifies|introduce[sd]"
    r"|proposes|implements|supports|consists|contains|owns|runs|operates|sells|produces|was (?:founded|born|created))\b"
)
BYLINE = re.compile(r"(?:Authors?|Written by): ")
_SUBJECT = re.compile(r"(?:The |An? )?$")
_BEFORE: dict[EntityKind, re.Pattern[str]] = {
    "person": re.compile(
        r"(?:[\"”] (?:said|says)|[Tt]hanks to|(?:written|created|founded|invented)(?: in \d{4})? by|\d\d-year-old) $"
    ),
    "organisation": re.compile(rf"\b(?:{either(ROLES)} at|(?:shares|stake) in|takeover of|subsidiary of) (?:the )?$"),
    "tool": re.compile(
        r"\b(?:written in|implemented in|install(?:ed|ing)?|running on|runs on|uses|depends on|relies on) $"
    ),
}
_AFTER: dict[EntityKind, re.Pattern[str]] = {
    "person": re.compile(r", (?:who|\d\d,)| (?:himself|herself)\b| (?:said|says|has said|admitted|believes) s?he\b"),
    "organisation": re.compile(
        rf"(?:['’]s?)? (?:{either(ROLES - {'developer', 'maintainer', 'author', 'player', 'star'})} [A-Z]|shares\b"
        r"|chief executive|spokes)| (?:said|says|has said|announced) (?:it|its)\b"
    ),
    "tool": re.compile(r" v?\d{1,2}\.(?:\d{1,2}|x)\b(?!%)| (?:depends on|requires|is written in|is implemented in) "),
}
_PRONOUN_FOLLOWS = re.compile(r" (?:says|said|wrote|writes|\w+ed|was|had|used to)\b[a-z, ]{0,25} (?:s?he|his|her)\b")
_EARLIER_REFERENT = re.compile(r"[A-Z]|\b(?:s?he|his|her|him|the|at|in|of|for|to|with)\b")
_GOVERNED = re.compile(r"\b(?:of|in|at|for|on|from|with|to|than|and) (?:the )?$")
# After anything else the name only qualifies a noun, as in "Python packaging".
_VERB_OR_BREAK = re.compile(rf"[,.;:]| [(-]| (?:{either(FUNCTION_WORDS)}|said|\w+ed|\w+s(?! (?:are|have|were)\b))\b")
_KIND_NOUN = re.compile(rf" {_NOUN}\b")
# How far back the words around a name are read: all of them, a noun for it, and a phrase that leads to it.
_CONTEXT_CHARS, _NOUN_CHARS, _PHRASE_CHARS = 70, 30, 40
_STRONG, _FAIR, _WEAK = 3, 2, 1
_LONGEST_PERSON_WORDS = 4


class Bearing(IntEnum):
    """How directly a sentence says what an entity is."""

    NAMES = 0
    IS_ABOUT = 1
    CHARACTERISES = 2
    INTRODUCES = 3
    DESCRIBES = 4
    DEFINES = 5


def kind_of(
    name: str, occurrences: Sequence[Occurrence], sentences: Sequence[str], surname_used: bool
) -> EntityKind | None:
    words = name.lower().split()
    if words[-1] in LEGAL_FORMS:
        return "organisation"
    if len(words) > 1 and not name.islower():
        if words[-1][0].isdigit():
            return "concept"
        for kind, heads in HEADS.items():
            if head_of(name) in heads or (kind, words[0]) == ("project", "project"):
                return kind
    elif len(words) > 1:
        return _KIND_OF_NOUN.get(words[-1], "concept")
    votes = Counter[EntityKind]()
    for each in occurrences:
        for kind, weight in _signs(each, sentences[each.sentence]):
            votes[kind] += weight
    articled = sum(sentences[each.sentence].endswith(("the ", "The "), 0, each.span.start) for each in occurrences)
    if not could_be_a_person(name) or 2 * articled >= len(occurrences):
        del votes["person"]
    elif surname_used:
        votes["person"] += _STRONG
    elif len(words) == 1 and votes["person"] < _STRONG:
        del votes["person"]
    return votes.most_common(1)[0][0] if votes else None


def could_be_a_person(name: str) -> bool:
    words = [word for word in name.split() if word not in PARTICLES]
    shaped = all(word[0].isupper() and (word.endswith(".") or not word.isupper()) for word in words)
    return (
        shaped
        and len(words) <= _LONGEST_PERSON_WORDS
        and not re.search(r"[\d&]", name)
        and not any(head_of(name) in x for x in HEADS.values())
    )


def _around(occurrence: Occurrence, sentence: str) -> tuple[str, str]:
    start, end = occurrence.span
    return sentence[max(0, start - _CONTEXT_CHARS) : start], sentence[end : end + 2 * _CONTEXT_CHARS]


def _called(before: str) -> EntityKind | None:
    """The kind of the noun in "software giant X"."""
    found = _CALLED.search(before[-_NOUN_CHARS:])
    kind = _KIND_OF_NOUN.get(found[1].lower()) if found else None
    # Only a role takes a capital. Any other such word is part of a name.
    return kind if found and (kind == "person" or found[1].islower()) else None


def _signs(occurrence: Occurrence, sentence: str) -> Iterator[tuple[EntityKind, int]]:
    before, after = _around(occurrence, sentence)
    if _PRONOUN_FOLLOWS.match(after) and not _EARLIER_REFERENT.search(sentence, 1, occurrence.span.start):
        yield "person", _STRONG
    if occurrence.titled or (BYLINE.match(sentence) and before.endswith((": ", ", ", " and "))):
        yield "person", _STRONG
    if kind := _called(before):
        yield kind, _FAIR
    if found := _IS_A.match(after) or _APPOSED.match(after):
        if not _GOVERNED.search(before):
            yield _KIND_OF_NOUN[found[1]], _STRONG
    elif found := _CLASSED.match(after):
        yield _KIND_OF_NOUN[found[1]], _WEAK
    for kind, pattern in _BEFORE.items():
        if pattern.search(before[-_PHRASE_CHARS:]):
            yield kind, _FAIR if kind == "organisation" else _WEAK
    for kind, pattern in _AFTER.items():
        if pattern.match(after):
            yield kind, _FAIR


def bearing_of(occurrence: Occurrence, sentence: str, kind: EntityKind | None) -> Bearing:
    before, after = _around(occurrence, sentence)
    subject = _SUBJECT.fullmatch(before)
    if subject and (noun := _KIND_NOUN.match(after)) and _KIND_OF_NOUN[noun[0][1:]] == kind != "person":
        after = after[noun.end() :]
    if subject and (_IS_A.match(after) or (_IS_SOMETHING.match(after) and kind not in (None, "person"))):
        return Bearing.DEFINES
    if (found := _APPOSED.match(after)) and kind in (None, _KIND_OF_NOUN[found[1]]) and not _GOVERNED.search(before):
        return Bearing.DESCRIBES
    called = _called(before)
    stands_free = _VERB_OR_BREAK.match(after)
    if called and kind in (None, called) and (stands_free or (called == "person" and after.startswith(" "))):
        return Bearing.INTRODUCES
    if subject and _DOES.match(after):
        return Bearing.CHARACTERISES
    return Bearing.IS_ABOUT if subject and stands_free else Bearing.NAMES
