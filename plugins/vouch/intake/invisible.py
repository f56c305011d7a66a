"""Characters that a reader cannot see, and the messages that they can carry."""

import re
import unicodedata

_TAG_RUN = re.compile("[\U000e0000-\U000e007f]+")
# One selector chooses a glyph. A run of them chooses nothing, and can spell out bytes.
_SELECTOR_RUN = re.compile("[\ufe00-\ufe0f\U000e0100-\U000e01ef]{3,}")
_ZERO_WIDTH_RUN = re.compile("[\u200b-\u200d\u2060-\u2064\ufeff]{32,}")
_UNSEEN = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180e\u200b\u200e\u200f"
    "\u202a-\u202e\u2060-\u206f\u3164\ufeff\uffa0\ufff9-\ufffb\ufffe\uffff\ud800-\udfff\U0001d173-\U0001d17a]"
)
# Joiners shape Persian, Indic scripts and emoji. Next to a Latin, Greek or Cyrillic letter they only split words.
_IDLE_JOINERS = re.compile("(?<![^\x00-\u052f])[\u200c\u200d]+|[\u200c\u200d](?![^\x00-\u052f])")
_COLOUR_CODES = re.compile(r"\x1b\[[\d;]{0,40}[mK]")  # Saved terminal output has them.
_LINE_BREAKS = re.compile("[\x0b\x0c\x85\u2028\u2029]")
_ODD_SPACES = re.compile("[\xa0\u2000-\u200a\u202f\u205f]")


def strip_invisible(text: str) -> tuple[str, list[str]]:
    """The text as it is seen, in composed form, and whatever its invisible characters spelled."""
    hidden = []
    if not text.isascii():
        spelled = "".join(chr(ord(tag) - 0xE0000) for run in _TAG_RUN.findall(text) for tag in run)
        hidden = [spelled, *map(_from_selectors, _SELECTOR_RUN.findall(text))]
        hidden += [message for run in _ZERO_WIDTH_RUN.findall(text) for message in _from_bits(run)]
        for pattern in (_TAG_RUN, _SELECTOR_RUN, _ZERO_WIDTH_RUN):
            text = pattern.sub("", text)
    text = _LINE_BREAKS.sub("\n", _UNSEEN.sub("", _COLOUR_CODES.sub("", text)))
    if not text.isascii():
        text = unicodedata.normalize("NFC", _ODD_SPACES.sub(" ", _IDLE_JOINERS.sub("", text)))
    return text, [message for raw in hidden if (message := _UNSEEN.sub("", raw).strip())]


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
