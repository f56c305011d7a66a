"""Other names for what a query mentions, as the matching passages themselves define them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from vouch.search.query import keyword_phrases
from vouch.text.blocks import unwrap
from vouch.text.words import STOP_WORDS, terms

_MAX_ALIASES = 2
_WORD = re.compile(r"[^\W_]+")
_SHORT_IN_BRACKETS = re.compile(r" \(([A-Z][A-Za-z]{0,5}[A-Z])s?\)")
_LONG_AFTER = re.compile(r"\b([A-Z]{2,7}),? (?:\(|stands for |is short for )(?:the )?([\w' -]{5,80})")
_NAME = r"[A-Z][\w-]{0,30}(?: [A-Z][\w-]{0,30}){0,4}"
_ALSO_CALLED = re.compile(
    rf"\b(?:The )?({_NAME})(?:,| \(| is| was) ?"
    r"(?:(?:also|formerly|better|locally|commonly) (?:known(?: \w+ly)? as|called)"
    rf"|known(?: \w+ly)? as|nicknamed|a\.k\.a\.) (?:the )?[\"“]?({_NAME})"
)


@dataclass(frozen=True)
class Alias:
    """The query says `used`, and documents may say `other`."""

    used: str
    other: str

    def put_into(self, query: str) -> str:
        return _pattern(self.used).sub(lambda _: self.other, query)

    def phrases_for(self, query: str) -> list[str]:
        """The query's keywords, with the other name as one phrase in the place of the one that it used."""
        rest = _pattern(self.used).sub(" ", query)
        return [*(keyword_phrases(rest) if terms(rest) else []), " ".join(_WORD.findall(self.other.lower()))]


def aliases_for(query: str, texts: Iterable[str]) -> list[Alias]:
    """Nothing is stored, so an alias is known only to those who may read the passage that gives it."""
    found: dict[str, Alias] = {}
    for text in texts:
        for pair in _pairs(unwrap(text)):
            for used, other in (pair, pair[::-1]):
                if _pattern(used).search(query) and not _pattern(other).search(query):
                    found.setdefault(used.lower(), Alias(used, other))
    return list(found.values())[:_MAX_ALIASES]


def _pattern(name: str) -> re.Pattern[str]:
    # In lower case, WHO and IT are other words.
    flags = re.NOFLAG if name.lower() in STOP_WORDS else re.IGNORECASE
    return re.compile(r"\b" + r"[\W_]{1,2}".join(_WORD.findall(name)) + r"\b", flags)


def _pairs(text: str) -> Iterator[tuple[str, str]]:
    for found in _SHORT_IN_BRACKETS.finditer(text):
        before = text[max(0, found.start() - 100) : found.start()]
        starts = [word.start() for word in _WORD.finditer(before)]
        if long := next((before[at:] for at in reversed(starts) if _abbreviates(found[1], before[at:])), None):
            yield found[1], long
    for found in _LONG_AFTER.finditer(text):
        ends = [word.end() for word in _WORD.finditer(found[2])]
        if long := next((found[2][:at] for at in ends if _abbreviates(found[1], found[2][:at])), None):
            yield found[1], long
    for found in _ALSO_CALLED.finditer(text):
        if found[1].lower() not in STOP_WORDS:
            yield found[1], found[2]


def _abbreviates(short: str, long: str) -> bool:
    """Whether `short` is the initials of `long`, with or without its small words."""
    every = _WORD.findall(long.lower())
    return short.lower() in (
        "".join(word[0] for word in kept) for kept in (every, [w for w in every if w not in STOP_WORDS])
    )
