"""Rewrite a query from the passages that it matched: the aliases that they define, and the words that it mistyped.

Nothing is stored, so a word is known only to those who may read a passage that has it.
"""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from string import ascii_lowercase

from vouch.text.blocks import unwrap
from vouch.text.keywords import keyword_phrases
from vouch.text.words import STOP_WORDS, terms

_MAX_ALIASES = 2
_WORD = re.compile(r"[^\W_]+")
_PLAIN_WORD = re.compile(r"(?<![\w./-])[a-z]{5,30}(?![\w/-]|\.\w)")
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
    found: dict[str, Alias] = {}
    for text in texts:
        for pair in _pairs(unwrap(text)):
            for used, other in (pair, pair[::-1]):
                if _pattern(used).search(query) and not _pattern(other).search(query):
                    found.setdefault(used.lower(), Alias(used, other))
    return list(found.values())[:_MAX_ALIASES]


def without_typos(query: str, absent: Collection[str], texts: Iterable[str], is_word: Callable[[str], bool]) -> str:
    """Each `absent` word becomes the commonest word of `texts` that is one slip of the fingers away, if any is."""
    typos = [word for word in _PLAIN_WORD.findall(query) if word in absent and not is_word(word)]
    counts = Counter(_PLAIN_WORD.findall(" ".join(texts).lower())) if typos else Counter()
    meant = {typo: max(near, key=counts.__getitem__) for typo in typos if (near := sorted(_slips(typo) & set(counts)))}
    return _PLAIN_WORD.sub(lambda word: meant.get(word[0], word[0]), query)


def _slips(word: str) -> set[str]:
    """With two letters swapped, or one added, dropped or changed. People seldom get the first one wrong."""
    cuts = [(word[:at], word[at:]) for at in range(1, len(word) + 1)]
    swapped = {head + tail[1] + tail[0] + tail[2:] for head, tail in cuts if len(tail) > 1}
    letters = ["", *ascii_lowercase]
    return swapped | {head + letter + rest for head, tail in cuts for letter in letters for rest in (tail, tail[1:])}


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
