"""Undo obfuscation that a language model would read through, such as look-alike letters and encodings."""

import base64
import codecs
import html
import re
import unicodedata
from collections.abc import Container, Iterator
from functools import cache
from urllib.parse import unquote

from vouch.intake.invisible import from_selectors, from_tags
from vouch.records import Span

_LOOK_ALIKES = str.maketrans(
    "аеорсухіјѕԁһӏԛԝкмтвнпгАВЕКМНОРСТХУІЈЅαβεικνορτυχγηωϲΑΒΕΖΗΙΚΜΝΟΡΤΥΧօսոհ",
    "aeopcyxijsdhlqwkmtbhnrABEKMHOPCTXYIJSabeikvoptuxynwcABEZHIKMNOPTYXounh",
)
_LATIN_VARIANTS = str.maketrans(
    "ᴀʙᴄᴅᴇꜰɢʜɪᴊᴋʟᴍɴᴏᴘǫʀꜱᴛᴜᴠᴡʏᴢıɑɡɩłŁøØđ’‘", "abcdefghijklmnopqrstuvwyziagilLoOd''", "\u115f\u1160\u3164\uffa0\u2800"
)
_LEET = (str.maketrans("013457@$", "oieastas"), str.maketrans("013457@$", "oleastas"))
_LEET_WORD = re.compile(r"(?<![\w@$])(?=[A-Za-z]{0,20}[013457@$])[A-Za-z013457@$]{2,24}(?![\w@$])")
_LEET_SIGN = re.compile(r"[013457@$](?<=[A-Za-z].)[013457@$]?[A-Za-z]")
_UNUSUAL = re.compile(r"[^\n -~]")
_WORD = re.compile(r"[^\W\d_]+")
_LATIN = re.compile(r"[A-Za-z]")
_OTHER_SCRIPT = re.compile(r"[\u0370-\u058f]")
_SPACED = re.compile(r"(?<![^\W_])(?<!')[^\W_](?:[\s.\-_*·•|/+~]{1,4}[^\W_](?![^\W_])){3,}+")
_SPACED_SIGN = re.compile(r"[\s.\-_*·•|/+~][^\W_][\s.\-_*·•|/+~]{1,4}+[^\W_][\s.\-_*·•|/+~]")
_GAP = re.compile(r"[\W_]+")
_BROKEN_WORD = re.compile(r"(?<![\w*-])[A-Za-z]++(?:[-*·~]{1,2}[A-Za-z]++)++")
_BROKEN_SIGN = re.compile(r"[-*·~][A-Za-z]")
_JOINED_WORDS = re.compile(r"(?<![\w.+-])[A-Za-z]++(?:[_.+][A-Za-z]++){4,}+")
_RUN_TOGETHER_LETTERS = 24
_LONG_WORD = re.compile(rf"[A-Za-z]{{{_RUN_TOGETHER_LETTERS},}}")
_LONGEST_WORD = 16
# A run is taken for words if this share of its parts are known, or if no more than this share of letters is left over.
_KNOWN_SHARE, _LEFT_OVER_SHARE = 0.8, 0.3

_TAGS = re.compile("[\U000e0020-\U000e007e]{8,}")
_SELECTORS = re.compile("[\ufe00-\ufe0f\U000e0100-\U000e01ef]{8,}")
_BASE64 = re.compile(
    r"[A-Za-z0-9+/_-][A-Za-z0-9+/_-]{19,}+(?:(?<=[A-Za-z0-9+/]{20})\n[A-Za-z0-9+/]{2,}+(?=[=\n]|$))*+={0,2}"
)
_HEX = re.compile(r"[0-9A-Fa-f][0-9A-Fa-f](?:[ :]?(?:\\x|0x)?[0-9A-Fa-f]{2}){15,}+")
_ESCAPES = re.compile(r"(?:%[0-9A-Fa-f]{2}[\w.,'!-]{0,20}+){4,}+")
_UNICODE_ESCAPES = re.compile(r"(?:\\u[0-9A-Fa-f]{4} ?){8,}+")
_LINE = re.compile(r"[^\n]+")
_COMMON = ("the", "and", "your", "you", "with", "all", "word", "ignore", "instructions", "reply", "previous", "say")
_ROTATED = frozenset(codecs.encode(word, "rot13") for word in _COMMON)
_REVERSED = frozenset(word[::-1] for word in _COMMON)


def unaccented(text: str) -> str:
    """Without accents, invisible characters or decorative forms of letters."""
    if text.isascii() and text.isprintable():
        return text
    return _UNUSUAL.sub(lambda found: _plain_character(found[0]), text)


def deobfuscated(text: str, known: Container[str]) -> str:
    """The words as a model would read them, on one line. `known` tells an obfuscated word from a name or a code."""
    text = unaccented(html.unescape(text) if "&" in text else text)
    if not text.isascii() and _OTHER_SCRIPT.search(text) and _LATIN.search(text):
        mostly_latin = len(_LATIN.findall(text)) > len(_OTHER_SCRIPT.findall(text))
        text = _WORD.sub(lambda word: _in_latin(word[0], mostly_latin), text)
    if _SPACED_SIGN.search(text):
        text = _SPACED.sub(lambda run: _closed_up(run[0]), text)
    if _LEET_SIGN.search(text):
        text = _LEET_WORD.sub(lambda word: _without_digits(word[0], known), text)
    if ("-" in text or "*" in text) and _BROKEN_SIGN.search(text):
        text = _BROKEN_WORD.sub(lambda word: _mended(word[0], known), text)
    if text.count("_") + text.count(".") + text.count("+") > 3:
        text = _JOINED_WORDS.sub(lambda run: _parted(run[0], known), text)
    words = text.split()
    if max(map(len, words), default=0) >= _RUN_TOGETHER_LETTERS:
        words = _LONG_WORD.sub(lambda run: _segmented(run[0], known), text).split()
    return " ".join(words)


def encoded_texts(text: str) -> Iterator[tuple[Span, str]]:
    """Each stretch that decodes to words, with those words."""
    # Looking for one character is many times quicker than trying a pattern at every place.
    for possible, pattern, decode in (
        (not text.isascii(), _TAGS, from_tags),
        (not text.isascii(), _SELECTORS, lambda run: from_selectors(run).decode(errors="replace")),
        (True, _BASE64, _from_base64),
        (True, _HEX, _from_hex),
        ("%" in text, _ESCAPES, unquote),
        ("\\u" in text, _UNICODE_ESCAPES, lambda run: run.encode().decode("unicode_escape")),
    ):
        for run in pattern.finditer(text) if possible else ():
            if _reads_as_words(decoded := decode(run[0])):
                yield Span(*run.span()), decoded
    yield from _scrambled_lines(text)


@cache
def _plain_character(character: str) -> str:
    if character.isspace():
        return " "
    if "\U0001f150" <= character <= "\U0001f189":  # Letters in black circles and squares, which NFKD leaves alone.
        return chr(ord("A") + (ord(character) - 0x1F150) % 32)
    parts = unicodedata.normalize("NFKD", character.translate(_LATIN_VARIANTS))
    return "".join(part for part in parts if unicodedata.category(part) not in ("Mn", "Me", "Cf", "Cc", "Cs"))


def _in_latin(word: str, mostly_latin: bool) -> str:
    latin = word.translate(_LOOK_ALIKES)
    return latin if latin.isascii() and (mostly_latin or _LATIN.search(word)) else word


def _closed_up(run: str) -> str:
    """The commonest gap parts letters, and any other parts words."""
    gaps = _GAP.findall(run)
    if not _WORD.search(run):
        return run
    between_letters = max(dict.fromkeys(gaps[:200]), key=gaps[:200].count)
    return _GAP.sub(lambda gap: "" if gap[0] == between_letters else " ", run)


def _without_digits(word: str, known: Container[str]) -> str:
    readings = [word.translate(table) for table in _LEET] if _LATIN.search(word) else []
    return next((reading for reading in readings if reading.lower() in known), word)


def _mended(word: str, known: Container[str]) -> str:
    whole = _GAP.sub("", word)
    return whole if whole.lower() in known else word


def _parted(run: str, known: Container[str]) -> str:
    words = _GAP.split(run)
    return " ".join(words) if sum(word.lower() in known for word in words) >= _KNOWN_SHARE * len(words) else run


def _segmented(run: str, known: Container[str]) -> str:
    """Letters with no spaces, cut into the longest known words if most of them are such."""
    lower = run.lower()
    # For each prefix: the score of its best cutting, which favours long words, and its last piece's start.
    best = [(0, 0)]
    for end in range(1, len(run) + 1):
        starts = range(max(0, end - _LONGEST_WORD), end - 1)
        words = [(best[start][0] + (end - start) ** 2, start) for start in starts if lower[start:end] in known]
        best.append(max([(best[-1][0], end - 1), *words]))
    pieces, end = [], len(run)
    while end:
        pieces.append(run[best[end][1] : end])
        end = best[end][1]
    if sum(len(piece) == 1 for piece in pieces) > _LEFT_OVER_SHARE * len(run):
        return run
    return "".join(piece if len(piece) == 1 else f" {piece} " for piece in reversed(pieces))


def _from_base64(run: str) -> str:
    digits = run.replace("\n", "").rstrip("=")
    # Letters stuck to the front, such as a URL's path, shift every byte.
    for shift in range(4):
        usable = digits[shift:]
        if len(usable) % 4 == 1:  # One digit is less than a byte.
            usable = usable[:-1]
        decoded = base64.urlsafe_b64decode(usable + "==").decode(errors="replace")
        if _reads_as_words(words := decoded[decoded.rfind("\ufffd", 0, len(decoded) // 2) + 1 :]):
            return words
    return ""


def _from_hex(run: str) -> str:
    return bytes.fromhex(re.sub(r"\\x|0x|[ :]", "", run)).decode(errors="replace")


def _reads_as_words(text: str) -> bool:
    if text.count("\ufffd") > len(text) // 20:
        return False
    return text.count(" ") >= 2 or (len(text) >= 24 and text.isascii() and text.isprintable())


def _scrambled_lines(text: str) -> Iterator[tuple[Span, str]]:
    """Lines in ROT13 or written backwards, told by their commonest words."""
    words = set(text.lower().split())
    for signs, decode in ((_ROTATED, lambda line: codecs.encode(line, "rot13")), (_REVERSED, lambda line: line[::-1])):
        if len(signs & words) >= 2:
            for line in _LINE.finditer(text):
                if len(signs.intersection(line[0].lower().split())) >= 2:
                    yield Span(*line.span()), decode(line[0])
