"""The exact values that settings, limits and prices have: switches, amounts and named choices."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass

from vouch.records import Span
from vouch.vetting.factcheck.units import CURRENCIES, MULTIPLES, NUMBERS, UNITS, Unit

_SWITCHES = dict.fromkeys(("on", "true", "yes", "enabled"), 1) | dict.fromkeys(("off", "false", "no", "disabled"), 0)
_UNITS = UNITS | {"s": UNITS["second"], "d": UNITS["day"], "b": UNITS["byte"]}
_SIGNS = "".join(CURRENCIES)
# "On" and "no" are values only where no noun follows them.
_ENDS = r"(?=[`'\"’”]|\s*(?:[.,;:()|]|$|(?:by|out|in|unless|and|but|which|for|when|so|is)\b))"
_LITERAL = re.compile(
    rf"(?<![\w.:/-])(?:(?P<switch>true|false|enabled|disabled|off|(?:on|yes|no){_ENDS})"
    rf"|(?P<sign>[{_SIGNS}] ?)?(?P<number>-?\d+(?:,\d{{3}})*(?:\.\d+)?|(?:{'|'.join(NUMBERS)})\b(?![ "
    rf"-](?:of|{'|'.join(NUMBERS)})\b))"
    rf"(?: (?P<multiple>{'|'.join(MULTIPLES)})\b)?(?: "
    rf"?(?P<unit>{'|'.join(map(re.escape, sorted(_UNITS, key=len, reverse=True)))}|[{_SIGNS}]))?)"
    r"(?![\w-]|[.:/]\d)",
    re.IGNORECASE,
)
_CHOICE = re.compile(r"""(?:\b(?:is|to|of|as)|[:=]|^)\s*[`'"‘“]?([a-zA-Z][\w-]*)[`'"’”]?\s*(?=[,;(]|\.?$|\. |by\b)""")
# A bare number may be in any of the units that the other side spells out, or in pages of 8 kB.
_UNSTATED = (1e-6, 1e-3, 1, 60, 3600, 86_400, 2**10, 2**13, 2**20, 2**30)
_BINARY_OR_DECIMAL = (1, 1.024, 1.024**2, 1 / 1.024, 1 / 1.024**2)


@dataclass(frozen=True)
class Literal:
    """`kind` is `switch`, `choice`, `number`, or a unit's dimension. `amount` is in that dimension's base unit."""

    kind: str
    span: Span
    written: str
    number: float = 0
    amount: float = 0
    word: str = ""

    def equals(self, other: "Literal") -> bool | None:
        """None if they cannot be compared."""
        kinds = {self.kind, other.kind}
        if len(kinds) == 1:
            ratios = _BINARY_OR_DECIMAL if self.kind == "data" else (1,)
            return self.word == other.word and any(math.isclose(self.amount * r, other.amount) for r in ratios)
        if "number" not in kinds or kinds & {"switch", "choice"}:
            return None
        bare, measured = (self, other) if self.kind == "number" else (other, self)
        if bare.number == measured.number:
            return True
        return None if any(math.isclose(bare.number * scale, measured.amount) for scale in _UNSTATED) else False


def literals_in(text: str, span: Span) -> Iterator[Literal]:
    for found in _LITERAL.finditer(text, *span):
        where = Span(*found.span())
        if found["switch"]:
            yield Literal("switch", where, found[0], amount=_SWITCHES[found["switch"].lower()])
            continue
        written, name = found["number"].lower(), (found["sign"] or found["unit"] or "").strip().lower()
        number = float(NUMBERS.get(written, written.replace(",", ""))) * MULTIPLES.get(
            (found["multiple"] or "").lower(), 1
        )
        unit = Unit(CURRENCIES[name]) if name in CURRENCIES else _UNITS.get(name, Unit("number"))
        yield Literal(unit.dimension, where, found[0], number, number * unit.scale)


def choice_in(text: str, span: Span) -> Literal | None:
    """A lone word where a value would stand."""
    found = _CHOICE.search(span.of(text))
    where = found and Span(span.start + found.start(1), span.start + found.end(1))
    return Literal("choice", where, found[1], word=found[1].lower()) if found and where else None
