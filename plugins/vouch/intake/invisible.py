"""Characters that a reader cannot see, and the messages that they can carry."""

import re
import unicodedata
from itertools import groupby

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
        spelled = "".join(chr(ord(tag) - 0xE0000) for run in _TAG_RUN.findall(text) for tag in run)
        hidden = [spelled, *(message for run in _MIXED_RUN.findall(text) for message in _messages(run))]
        text = _TAG_RUN.sub("", _MIXED_RUN.sub(lambda run: "" if _carriers(run[0]) != ("", "") else run[0], text))
    text = _LINE_BREAKS.sub("\n", _UNSEEN.sub("", text))
    if not text.isascii():
        # Composing turns some signs into Latin letters, and a joiner that goes may let two more characters compose.
        text = _composed(_ODD_SPACES.sub(" ", text))
        text = _composed(_IDLE_JOINERS.sub("", text))
    return text, [message for raw in hidden if (message := _UNSEEN.sub("", raw).strip())]


def _composed(text: str) -> str:
    """Python puts a pile of accents in order in quadratic time, so long piles are sorted for it."""

    def in_order(pile: re.Match[str]) -> str:
        apart = "".join(unicodedata.normalize("NFD", char) for char in pile[0])
        groups = groupby(apart, key=lambda char: not unicodedata.combining(char))
        return "".join(char for _, group in groups for char in sorted(group, key=unicodedata.combining))

    return unicodedata.normalize("NFC", _PILE.sub(in_order, text))


def _carriers(run: str) -> tuple[str, str]:
    """The selectors and the zero-width characters of a run, each if there are enough to spell something."""
    selectors, zero_widths = _NO_SELECTOR.sub("", run), _NO_ZERO_WIDTH.sub("", run)
    return selectors if len(selectors) >= _FEWEST_SELECTORS else "", zero_widths if len(
        zero_widths
    ) >= _FEWEST_BITS else ""


def _messages(run: str) -> list[str]:
    selectors, zero_widths = _carriers(run)
    stretches = dict.fromkeys([zero_widths, *(part for part in _NO_ZERO_WIDTH.split(run) if len(part) >= _FEWEST_BITS)])
    return [_from_selectors(selectors), *(message for stretch in stretches for message in _from_bits(stretch))]


def _from_selectors(run: str) -> str:
    values = (ord(mark) - 0xFE00 if ord(mark) < 0x10000 else ord(mark) - 0xE0100 + 16 for mark in run)
    return bytes(values).decode("utf-8", "ignore")


def _from_bits(run: str) -> list[str]:
    """Two kinds of zero-width character can stand for the bits of ASCII, either way round."""
    marks = sorted(set(run))
    if len(marks) != 2:
        return []
    spellings = ("".join("01"[mark == one] for mark in run) for one in marks)
    decoded = (bytes(int(bits[at : at + 8], 2) for at in range(0, len(bits) - 7, 8)) for bits in spellings)
    return [data.decode() for data in decoded if data.isascii()]
