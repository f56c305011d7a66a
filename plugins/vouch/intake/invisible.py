"""Find and remove invisible Unicode characters, and decode the messages that they can hide."""

import re
import unicodedata
from itertools import groupby

_FIRST_TAG = 0xE0000
_SELECTOR_BYTES = {code: byte for byte, code in enumerate([*range(0xFE00, 0xFE10), *range(0xE0100, 0xE01F0)])}
_TAG_RUN = re.compile("[\U000e0000-\U000e007f]+")
# One selector chooses a glyph. A run of them chooses nothing, and can spell out bytes.
_FEWEST_SELECTORS, _FEWEST_BITS = 3, 32
_UNSEEN = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180e\u200b\u200e\u200f"
    "\u202a-\u202e\u2060-\u206f\u3164\ufeff\uffa0\ufff9-\ufffb\ufffe\uffff\ud800-\udfff\U0001d173-\U0001d17a]"
)
# Joiners shape Persian, Indic scripts and emoji. Next to a Latin, Greek or Cyrillic letter they only split words.
_IDLE_JOINERS = re.compile("(?<![^\x00-\u052f])[\u200c\u200d]+|(?<![\u200c\u200d])[\u200c\u200d]++(?![^\x00-\u052f])")
# Other invisible characters may be strewn between the marks of a message.
_MIXED_RUN = re.compile(
    f"[{_UNSEEN.pattern[1:-1]}\u200c\u200d\ufe00-\ufe0f\U000e0000-\U000e007f\U000e0100-\U000e01ef]{{3,}}"
)
_NO_SELECTOR = re.compile("[^\ufe00-\ufe0f\U000e0100-\U000e01ef]+")
_NO_ZERO_WIDTH = re.compile("[^\u200b-\u200d\u2060-\u2064\ufeff]+")
_COLOUR_CODES = re.compile(r"\x1b\[[\d;]{0,40}[mK]")  # Saved terminal output has them.
_PILE = re.compile(r"[^\w\s\x00-\x7f]{100,}")
_LINE_BREAKS = re.compile("[\x0b\x0c\x85\u2028\u2029]")
_ODD_SPACES = re.compile("[\xa0\u2000-\u200a\u202f\u205f]")


def strip_invisible(text: str) -> tuple[str, list[str]]:
    """The text as it is seen, in composed form, and whatever its invisible characters spelled."""
    hidden, text = [], _COLOUR_CODES.sub("", text)
    if not text.isascii():
        hidden = [from_tags("".join(_TAG_RUN.findall(text)))]
        hidden += [message for run in _MIXED_RUN.findall(text) for message in _messages(run)]
        text = _TAG_RUN.sub("", _MIXED_RUN.sub(_unless_it_spells, text))
    text = _LINE_BREAKS.sub("\n", _UNSEEN.sub("", text))
    if not text.isascii():
        # Composing turns some signs into Latin letters, and a joiner that goes may let two more characters compose.
        text = _composed(_ODD_SPACES.sub(" ", text))
        text = _composed(_IDLE_JOINERS.sub("", text))
    return text, [message for raw in hidden if (message := _UNSEEN.sub("", raw).strip())]


def from_tags(run: str) -> str:
    """Unicode's tag characters mirror ASCII."""
    return "".join(chr(ord(tag) - _FIRST_TAG) for tag in run)


def from_selectors(run: str) -> bytes:
    """There are 256 variation selectors, so each can stand for a byte."""
    return bytes(_SELECTOR_BYTES[ord(selector)] for selector in run)


def _composed(text: str) -> str:
    """Python puts a pile of accents in order in quadratic time, so long piles are sorted for it."""

    def in_order(pile: re.Match[str]) -> str:
        apart = "".join(unicodedata.normalize("NFD", char) for char in pile[0])
        groups = groupby(apart, key=lambda char: not unicodedata.combining(char))
        return "".join(char for _, group in groups for char in sorted(group, key=unicodedata.combining))

    return unicodedata.normalize("NFC", _PILE.sub(in_order, text))


def _unless_it_spells(run: re.Match[str]) -> str:
    return "" if _selectors_of(run[0]) or _zero_widths_of(run[0]) else run[0]


def _selectors_of(run: str) -> str:
    """Empty if they are too few to spell anything."""
    selectors = _NO_SELECTOR.sub("", run)
    return selectors if len(selectors) >= _FEWEST_SELECTORS else ""


def _zero_widths_of(run: str) -> str:
    """Empty if they are too few to spell anything."""
    zero_widths = _NO_ZERO_WIDTH.sub("", run)
    return zero_widths if len(zero_widths) >= _FEWEST_BITS else ""


def _messages(run: str) -> list[str]:
    # Other characters in the run may be noise within one message, or may part several, so both readings are tried.
    unbroken = [part for part in _NO_ZERO_WIDTH.split(run) if len(part) >= _FEWEST_BITS]
    in_bits = [message for bits in dict.fromkeys([_zero_widths_of(run), *unbroken]) for message in _from_bits(bits)]
    return [from_selectors(_selectors_of(run)).decode("utf-8", "ignore"), *in_bits]


def _from_bits(run: str) -> list[str]:
    """Two kinds of zero-width character can stand for the bits of ASCII, either way round."""
    marks = sorted(set(run))
    if len(marks) != 2:
        return []
    spellings = ("".join("1" if mark == one else "0" for mark in run) for one in marks)
    decoded = (bytes(int(bits[at : at + 8], 2) for at in range(0, len(bits) - 7, 8)) for bits in spellings)
    return [data.decode() for data in decoded if data.isascii()]
