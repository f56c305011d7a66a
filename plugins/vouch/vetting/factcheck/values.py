"""Read numbers, quantities and dates as ranges of values, so that 412 m agrees with 1,350 feet and not with 230 m."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

from vouch.records import Span
from vouch.text.lexicon import MONTHS
from vouch.vetting.factcheck.keywords import key_of
from vouch.vetting.factcheck.units import CURRENCIES, MULTIPLES, NUMBERS, ORDINAL_LETTERS, UNITS, Unit

DATE, BARE = "date", "number"
# A label names a thing (type 2, Python 3.11, the 8th edition), where the other kinds measure one.
LABEL = "label:"

_MONTH = rf"(?:{'|'.join(sorted((name.title() for name in MONTHS), key=len, reverse=True))})\b\.?"
_DAY = r"\d{1,2}(?:st|nd|rd|th)?\b"
_DATES = re.compile(
    rf"\b(?:(?P<iso>\d{{4}})-(?P<iso_month>[01]\d)-(?P<iso_day>[0-3]\d)\b"
    rf"|(?:(?P<day_first>{_DAY}) (?:of )?)?(?P<month>{_MONTH})(?: (?P<day>{_DAY}))?(?: ?,| of)? (?P<year>[12]\d{{3}})\b"
    rf"|(?P<decade>[12]\d\d0)['’]?s\b|(?P<century>\d\d?)(?:st|nd|rd|th)[ -]century\b)"
)
_WORDS = "|".join(sorted(NUMBERS, key=len, reverse=True))
_ANY_NUMBER = re.compile(rf"\d|\b(?:{_WORDS}|once|twice)\b")
_DIGITS = r"\d{1,3}(?:,\d{3}){1,6}(?:\.\d{1,9})?|\d{1,18}(?:\.\d{1,9}){0,3}"
_NUMBER = re.compile(
    rf"(?<![\w.,/])(?<![^\W\d]-)(?P<currency>[$€£¥] ?)?(?P<minus>(?<![^ (])[-−])?"
    rf"(?:(?P<digits>{_DIGITS})(?!\d)|(?P<words>(?:{_WORDS})(?:[ -](?:{_WORDS}))?)\b)"
    rf"(?:(?P<joint> ?[-–] ?| to | and | or )(?P<upper>{_DIGITS}|(?:{_WORDS})\b))?"
    rf"(?P<multiples>(?: ?(?:{'|'.join(MULTIPLES)})\b){{0,2}})",
    re.IGNORECASE | re.ASCII,
)
_UNIT = re.compile(
    r"[ -]?(?:degrees? (?=[CFK]|cel|cen|fah|kel))?(?P<square>square )?(?P<unit>%|per cent|° ?[CF]|[^\W\d]{1,12}[23]?"
    r"(?:/[hs])?)(?!\w)(?P<hourly> (?:per|an) hour)?"
)
_NEXT_WORDS = re.compile(r"(?:[ -][^\W\d]{2,30}){1,3}")
_PLURAL = re.compile(r" (?:[a-z]{2,30}s|people|men|women|children)\b")
_DATING = re.compile(r"\b(?:in|since|until|the|its|their) $", re.IGNORECASE)
_LAST_WORD = re.compile(r"(\w[\w+#]{0,30})\.? $")
_HEDGES = re.compile(
    r"\b(?:(?P<about>about|around|approximately|roughly|nearly|almost|some|estimated|circa|close to)"
    r"|(?P<below>up to|at most|(?:less|fewer|no more) than|under|below|within)"
    r"|(?P<above>at least|(?:more|greater|no less|no fewer) than|over|above|exceeds?)) $",
    re.IGNORECASE,
)
_YEAR_BOUND = re.compile(r"\b(?:(?P<below>before|by)|(?P<above>after)|(?P<about>around|about|circa|c\.)) $", re.I)
_NAMING = """version release v type phase stage grade level class chapter section figure table page step part volume
edition number no model series season episode rule article line platform route room gate item option round"""
_LABELLERS = frozenset(_NAMING.split())
_TIMES = {"once": 1, "twice": 2}
_HOW_OFTEN = re.compile(r"\b(twice|once(?= an? (?:day|week|month|year)| every| ?[.;]|$))")
_YEARS = range(1000, 2101)
# How far a round or a hedged number may lie from the true one.
_ROUNDING = 0.05
_HALF = 0.49  # Of the last digit, and a little less, so that neighbouring numbers do not touch.
_ABOUT_YEARS = 5


@dataclass(frozen=True)
class Value:
    """Anything from `low` to `high`. Only values of one `kind` compare. The span takes in the hedge and the unit.

    A date is the number that its digits make, as in 20301231.
    """

    kind: str
    low: float
    high: float
    span: Span

    def agrees_with(self, other: "Value") -> bool:
        return self.kind == other.kind and self.low <= other.high and other.low <= self.high

    def is_confirmed_by(self, other: "Value") -> bool:
        """More than 400 agrees with more than 900, but does not confirm it."""
        inside = self.low <= other.low and other.high <= self.high
        return self.agrees_with(other) and (inside or (self.kind != DATE and math.isfinite(other.high - other.low)))


def values_of(text: str) -> list[Value]:
    """In order. `text` is on one line."""
    if not _ANY_NUMBER.search(text.lower()):
        return []
    dates = [_date(found) for found in _DATES.finditer(text)]
    rest = _DATES.sub(lambda found: "_" * len(found[0]), text) if dates else text
    numbers = [value for found in _NUMBER.finditer(rest) for value in _numbers(rest, found)]
    times = [Value("count:time", _TIMES[at[1]], _TIMES[at[1]], Span(*at.span())) for at in _HOW_OFTEN.finditer(text)]
    return sorted(dates + numbers + times, key=lambda value: value.span)


def clashes(ours: Sequence[Value], theirs: Sequence[Value]) -> list[tuple[Value, Value]]:
    """The pairs of one kind in which neither value is found on the other side."""
    own = [value for value in ours if not any(map(value.agrees_with, theirs))]
    other = [value for value in theirs if not any(map(value.agrees_with, ours))]
    return [(a, b) for a in own for b in other if a.kind == b.kind]


def reworded(claim: str, ours: Sequence[Value], evidence: str, theirs: Sequence[Value]) -> str:
    """The claim with the evidence's wording for each value that it confirms: models cannot convert or round."""
    for value in reversed(ours):
        other = next(filter(value.is_confirmed_by, theirs), None)
        # "Before 1950" would lose its preposition.
        if other and (value.kind != DATE or math.isfinite(value.high - value.low)):
            claim = claim[: value.span.start] + other.span.of(evidence) + claim[value.span.end :]
    return claim


def _date(found: re.Match[str]) -> Value:
    if found["decade"]:
        first = int(found["decade"])
        return _years(first, first + (9 if first % 100 else 99), Span(*found.span()))
    if found["century"]:
        return _years(int(found["century"]) * 100 - 100, int(found["century"]) * 100, Span(*found.span()))
    month = int(found["iso_month"] or MONTHS[found["month"].rstrip(".").lower()])
    day = int((found["iso_day"] or found["day_first"] or found["day"] or "0").rstrip(ORDINAL_LETTERS))
    start = int(found["iso"] or found["year"]) * 10_000 + month * 100
    return Value(DATE, start + day, start + (day or 31), Span(*found.span()))


def _years(first: float, last: float, span: Span) -> Value:
    return Value(DATE, first * 10_000, last * 10_000 + 1231, span)


def _numbers(text: str, found: re.Match[str]) -> Iterator[Value]:
    written = found["digits"] or found["words"]
    before = text[max(0, found.start() - 32) : found.start()]
    hedge = _HEDGES.search(before)
    start = found.start() - (len(hedge[0]) if hedge else 0)
    unit, end = _unit(text, found)
    labeller = found["digits"] and not unit and _labeller(before, found.start())
    if not unit and not found["multiples"] and len(written) == 4 and written.isdigit() and int(written) in _YEARS:
        counts_things = _counted(text, end) and _PLURAL.match(text, end) and not _DATING.search(before)
        if not counts_things and labeller not in _LABELLERS:
            yield _year(found, _YEAR_BOUND.search(before))
            return
    if labeller or written.count(".") > 1 or text[found.end() : found.end() + 2] in ("st", "nd", "rd", "th"):
        yield _label(labeller or "", written, Span(found.start(), found.end("digits" if found["digits"] else "words")))
    elif unit or written.lower() != "one" or _counted(text, end):
        counted = "" if unit else _counted(text, end)
        unit = unit or Unit(f"count:{counted}" if counted else BARE)
        low, high = _range(found, hedge, whole=bool(counted))
        yield Value(unit.dimension, low * unit.scale + unit.offset, high * unit.scale + unit.offset, Span(start, end))


def _year(found: re.Match[str], hedge: re.Match[str] | None) -> Value:
    span = Span(found.start() - (len(hedge[0]) if hedge else 0), found.end())
    first = last = int(found["digits"])
    upper = found["upper"] or ""
    if upper.isdigit() and len(upper) in (2, 4):
        last = max(first, int(found["digits"][: 4 - len(upper)] + upper))
    if hedge and hedge["about"]:
        first, last = first - _ABOUT_YEARS, last + _ABOUT_YEARS
    return _years(*_opened(first, last, hedge), span)


def _opened(low: float, high: float, hedge: re.Match[str] | None) -> tuple[float, float]:
    """A hedge such as "up to" or "after" leaves one end of a range open."""
    return -math.inf if hedge and hedge["below"] else low, math.inf if hedge and hedge["above"] else high


def _label(name: str, written: str, span: Span) -> Value:
    """Version 3 takes in 3.11, which takes in 3.11.2."""
    parts = [int(part) for part in written.replace(",", "").split(".") if part.isdigit()]
    low = sum(part * 1000.0**-place for place, part in enumerate(parts))
    return Value(LABEL + name, low, low + 0.999 * 1000.0 ** (1 - len(parts)), span)


def _labeller(before: str, position: int) -> str:
    found = _LAST_WORD.search(before)
    if not found or (found[0].endswith(". ") and len(found[1]) > 3):
        return ""
    word = found[1]
    if word.lower() in _LABELLERS:
        return "version" if word.lower() in ("v", "release") else word.lower()
    opens_sentence = position == len(found[0]) and word.endswith(("ly", "ing", "ed"))
    return key_of(word) if not word.islower() and word[0].isalpha() and not opens_sentence else ""


def _unit(text: str, found: re.Match[str]) -> tuple[Unit | None, int]:
    after = _UNIT.match(text, found.end())
    name = after["unit"].lower().replace(" ", "") if after else ""
    if found["currency"]:
        scale = {"m": 1e6, "k": 1e3}.get(name)
        return Unit(CURRENCIES[found["currency"][0]], scale or 1), after.end() if after and scale else found.end()
    unit = UNITS.get(name) or (UNITS.get(f"°{name}") if after and "degree" in after[0] else None)
    if not after or not unit:
        return None, found.end()
    if unit.dimension == "length" and after["square"]:
        return Unit("area", unit.scale**2), after.end()
    if unit.dimension == "length" and after["hourly"]:
        return Unit("speed", unit.scale / 3600), after.end()
    return unit, after.end("unit")


def _counted(text: str, end: int) -> str:
    """The key of what a number counts: "track" in "two railway tracks"."""
    found = _NEXT_WORDS.match(text, end)
    phrase = list(takewhile(key_of, re.split("[ -]", found[0][1:]))) if found else []
    plurals = [word for word in phrase if word.endswith("s")]
    return key_of((plurals or phrase or [""])[0])


def _range(found: re.Match[str], hedge: re.Match[str] | None, *, whole: bool) -> tuple[float, float]:
    multiple = math.prod(MULTIPLES[word] for word in found["multiples"].lower().split())
    low, slack = _read(found["digits"] or found["words"])
    low = high = -low if found["minus"] else low
    if found["upper"] and found["upper"].count(".") < 2:
        low, high = sorted((low, _read(found["upper"])[0]))
    if whole and multiple == 1 and high < 100:
        slack = 0
    if hedge and hedge["about"]:
        slack = max(slack, abs(high) * _ROUNDING, _last_zero(high))
    return _opened((low - slack) * multiple, (high + slack) * multiple, hedge)


def _last_zero(number: float) -> float:
    """A hedged 40 reaches further than a twentieth of it."""
    return 3 if 20 <= number < 100 and number % 10 == 0 else 0


def _read(written: str) -> tuple[float, float]:
    """A number, and how far from it a value that was rounded to it may lie."""
    digits = written.replace(",", "")
    if not digits[0].isdigit():
        return sum(NUMBERS.get(word, 0) for word in re.split("[ -]", digits.lower())), _HALF
    whole, _, decimals = digits.partition(".")
    number = float(digits)
    if decimals:
        return number, _HALF * 10.0 ** -len(decimals)
    zeros = len(whole) - len(whole.rstrip("0")) if number >= 100 else 0
    return number, min(_HALF * 10**zeros, max(_HALF, number * _ROUNDING))
