"""Bytes to text, whatever wrote them."""

import codecs
import re

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_CHARSET = re.compile(r"charset\s{0,4}=\s{0,4}[\"']?([\w:.-]{2,40})", re.IGNORECASE)
_DECLARED = re.compile(
    r"<(?:meta\s[^<>]{0,300}?charset|\?xml\s[^<>]{0,60}?encoding)\s{0,4}=\s{0,4}[\"']?([\w:.-]{2,40})", re.IGNORECASE
)
# Browsers read these labels as their larger relatives, and pages rely on it.
_AS_BROWSERS_DO = {
    "ascii": "cp1252",
    "iso8859-1": "cp1252",
    "iso8859-9": "cp1254",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "shift_jis": "cp932",
    "euc_kr": "cp949",
    "big5": "cp950",
    "tis-620": "cp874",
}
_LABELS = {"x-sjis": "cp932", "windows-31j": "cp932", "windows-874": "cp874", "iso-8859-8-i": "iso8859-8"}
_CHARSET_NAME = re.compile(r"utf-8|cp\d+|iso8859-\d+|koi8-.|euc_\w+|gb18030|big5hkscs|iso2022_\w+|mac-\w+")
_GUESSES = ("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp874", "koi8_r")
_GUESSES_ASIAN = ("cp932", "euc_jp", "gb18030", "cp949", "cp950")
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
# Western text has its accents and marks one or two at a time; other scripts, read as Western, have nothing else.
_FOREIGN_RUN = re.compile(r"[^\x00-\x7f\xa0]{3,}")
_SIGN_IN_WORD = re.compile(r"[A-Za-z][¡-¬¯-³¶¸-¿×÷\ufffd][a-z]")
_WESTERN_RUN_SHARE, _WESTERN_SIGN_SHARE = 0.4, 0.03  # The most of each, among its characters beyond ASCII.
_SAMPLE = 65_536


def decode(data: bytes, content_type: str | None = None) -> str | None:
    """The text, with `\\n` for every line end; None if the bytes are not text."""
    text = _decode(data, content_type)
    sample = text[:_SAMPLE].rstrip("\0")
    if len(_CONTROLS.findall(sample)) > max(2, len(sample) // 100):
        return None
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _decode(data: bytes, content_type: str | None) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return data.decode(encoding, "replace")
    if wide := _unmarked_utf16(data[:4096]):
        return data.decode(wide, "replace")
    declared = _declared(data, content_type)
    lenient = data.decode("utf-8", "replace")
    # Other charsets are almost never valid UTF-8 by chance, while labels are often wrong. ISO 2022 is all ASCII.
    if not (declared and declared.startswith("iso2022")) and _passes_for_utf8(data, lenient, declared == "utf-8"):
        return lenient
    return data.decode(declared if declared and declared != "utf-8" else _guess(data[: _SAMPLE * 4]), "replace")


def _passes_for_utf8(data: bytes, lenient: str, labelled: bool) -> bool:
    """Of its characters beyond ASCII a tenth may be broken, or half if it is labelled as UTF-8."""
    broken = lenient.count("\ufffd") - data.count("\ufffd".encode())
    return not broken or broken * (2 if labelled else 10) <= _count_beyond_ascii(lenient)


def _count_beyond_ascii(text: str) -> int:
    return len(text) - len(text.encode("ascii", "ignore"))


def _unmarked_utf16(start: bytes) -> str | None:
    """Mostly Latin text in UTF-16 has a zero in every other byte, and hardly any between."""
    even, odd = start[::2].count(0), start[1::2].count(0)
    if max(even, odd) > len(start) / 4 and min(even, odd) <= len(start) / 50:
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def _declared(data: bytes, content_type: str | None) -> str | None:
    start = data[:16_384].decode("latin-1")
    inside = _DECLARED.findall(start) if start.lstrip().startswith("<") else []
    names = []
    for label in (*_CHARSET.findall(content_type or ""), *inside):
        try:
            name = codecs.lookup(_LABELS.get(label.lower(), label)).name
        except LookupError:
            continue
        names.append(_AS_BROWSERS_DO.get(name, name))
    # Servers send UTF-8 and Latin-1 by default, so any other label was chosen on purpose.
    usable = filter(_CHARSET_NAME.fullmatch, names)
    return min(usable, key=lambda name: {"utf-8": 2, "cp1252": 1}.get(name, 0), default=None)


def _guess(data: bytes) -> str:
    western = data.decode("cp1252", "replace")
    beyond_ascii = _count_beyond_ascii(western)
    in_runs = sum(len(run) for run in _FOREIGN_RUN.findall(western) if len(set(run)) > 1)
    signs = len(_SIGN_IN_WORD.findall(western))
    if in_runs < beyond_ascii * _WESTERN_RUN_SHARE and signs < max(2, beyond_ascii * _WESTERN_SIGN_SHARE):
        return "cp1252"
    from charset_normalizer import from_bytes

    best = from_bytes(data, cp_isolation=[*_GUESSES, *_GUESSES_ASIAN]).best()
    return best.encoding if best else "cp1252"
