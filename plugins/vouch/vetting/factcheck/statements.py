"""Parse a sentence for its names and values, and decide whether it states a checkable fact."""

import re
from functools import cached_property
from typing import NamedTuple

from vouch.records import Span
from vouch.text.blocks import unwrap
from vouch.vetting.factcheck.keywords import is_negated, key_of, keys_of, poles_of
from vouch.vetting.factcheck.values import DATE, Value, values_of

LONGEST_CHARS = 900
_FEWEST_PARTS = 2
_TOKEN = re.compile(r"\w+(?:-\d{1,3}\b)?|[^\w\s-]")
_ORDERS = """add ask be call check choose click consider create do don't ensure enter follow imagine
install keep let let's make never note open pass please press put read remember run say see select send set specify
start suppose take think try turn type use write"""
# "Use of statins" and "Open access is" open statements, so an order needs what an object would start with.
_INSTRUCTION = re.compile(
    rf"(?:{'|'.join(_ORDERS.split())}) (?:the|an?|this|that|these|it|all|any|each|your|not|sure|to|us)\b"
    r"|(?:never|always|please|let|let's|see|don't|suppose|imagine|consider|avoid|ensure)\b",
    re.IGNORECASE,
)
_NOT_ASSERTED = re.compile(
    r"\b(?:[Yy]our?|[Tt]hou|thy|thee|[Ww]e|[Oo]ur|[Mm]y|(?<![A-Za-z] )I|I(?= (?:am|think|feel|believe|have|had|was|do))"
    r"|[Ii]f|[Uu]nless|[Ww]hether|should|ought|shall|might|may|could|would|must|[Pp]erhaps|[Pp]robably|[Aa]rguably"
    r"|[Aa]llegedly|[Ss]upposedly|[Rr]eportedly|myths?|misconception|rumou?r(?:s|ed)?|(?:wrong|false|mistaken|erroneous)ly"
    r"|(?:claim|belie[fv]e?|think|thought|say|said|argue|assume|hope|fear|hypothesi[sz]e)[sd]? that)\b"
)
_CODE = re.compile(r"[{}\\=<>|]|::|\(\)|\w_\w|`")
_MOST_CODE_MARKS = 4
_OF_THE_DAY = re.compile(
    r"\b(?:today|tonight|yesterday|tomorrow|so far|on (?:mon|tues|wednes|thurs|fri|satur|sun)day"
    r"|(?:this|last|next) (?:morning|evening|night|week|weekend|month|quarter|year|season))\b",
    re.IGNORECASE,
)
_SOFT_END = re.compile(r"[:?]\W{0,3}$")

PRONOUN = re.compile(r"(?:(?P<possessive>Its|His|Her|Their)|It|He|She|They)\b")
_VERBS = """is are was were has have had does do did can will went came met got sold sang bought found taught fought
spent saw became becomes began won lost made took gave wrote built led left ran grew rose fell held uses stores
supports contains carries crosses lies stands needs allows requires"""
_COMMON_VERBS = frozenset(_VERBS.split())
_PLURAL_VERBS = ("are", "were", "have", "do")
_SUBJECT_TOKENS = 8


class Name(NamedTuple):
    """`position` counts tokens."""

    words: tuple[str, ...]
    position: int

    @property
    def keys(self) -> frozenset[str]:
        return frozenset(map(key_of, self.words))


def is_verb(token: str) -> bool:
    return token in _COMMON_VERBS or (token.islower() and token.endswith("ed") and len(token) > 3)


class Statement:
    def __init__(self, text: str, span: Span) -> None:
        self.span = span
        self.text = unwrap(span.of(text))

    @cached_property
    def keys(self) -> frozenset[str]:
        return keys_of(self.text)

    @cached_property
    def values(self) -> list[Value]:
        return values_of(self.text)

    @cached_property
    def negated(self) -> bool:
        return is_negated(self.text)

    @cached_property
    def poles(self) -> frozenset[tuple[str, int]]:
        return poles_of(self.text)

    @cached_property
    def tokens(self) -> list[str]:
        return _TOKEN.findall(self.text)

    @cached_property
    def names(self) -> list[Name]:
        """Each run of capitalised words, in order."""
        runs: list[list[int]] = [[]]
        for at, token in enumerate(self.tokens):
            if not token.islower() and token[0].isalpha() and key_of(token)[:1].isalpha():
                runs[-1].append(at)
            elif runs[-1]:
                runs.append([])
        if runs[0] == [0] and not self._opens_with_name():
            runs[0] = []
        return [Name(tuple(self.tokens[at] for at in run), run[0]) for run in runs if run]

    @cached_property
    def lead(self) -> Name | None:
        """The name that the sentence is about, as far as word order tells: the first, if no verb comes before it."""
        early = (name for name in self.names if name.position < self._verb_at)
        # A name in brackets only abbreviates the words before it.
        return next((name for name in early if self.tokens[name.position - 1] != "("), None)

    def _opens_with_name(self) -> bool:
        """Any first word has a capital. Alone it is a name only where it is a whole, singular subject."""
        first = self.tokens[0]
        if not (first.istitle() and first.isalpha()) or self.text.startswith(("'s", "’s"), len(first)):
            return True
        return self._verb_at == 1 and self.text[len(first)] == " " and self.tokens[1] not in _PLURAL_VERBS

    @property
    def opens_with_pronoun(self) -> bool:
        return bool(PRONOUN.match(self.text))

    @cached_property
    def _verb_at(self) -> int:
        return next((at for at, token in enumerate(self.tokens) if at and is_verb(token)), _SUBJECT_TOKENS)

    @property
    def is_dated(self) -> bool:
        return any(value.kind == DATE for value in self.values)

    @property
    def of_the_day(self) -> bool:
        """Its meaning depends on the day on which it was written."""
        return bool(_OF_THE_DAY.search(self.text))

    @property
    def is_question(self) -> bool:
        return self.text.endswith("?")

    @property
    def is_checkable(self) -> bool:
        """It states a fact: it is no opinion, guess, condition, report of a belief, instruction, question or code."""
        text = self.text
        if len(text) > LONGEST_CHARS or _SOFT_END.search(text[-4:]) or _INSTRUCTION.match(text):
            return False
        if _NOT_ASSERTED.search(text) or len(_CODE.findall(text)) > _MOST_CODE_MARKS:
            return False
        return len(self.keys) > _FEWEST_PARTS or (bool(self.keys) and len(self.tokens) > 4 and bool(self.values))
