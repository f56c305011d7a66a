"""Superscripts, subscripts, fractions and roots as plain text. Run together, 10 to the 6th would read as 106."""

import re

from vouch.text.words import STOP_WORDS

CONTEXT_CHARS = 60  # How much of the text on either side the rules read.
_LONGEST_SCRIPT_CHARS = 24  # Longer raised or lowered text is small print.
_ATOM = re.compile(r"[-+−±]?(?:\d+(?:[.,]\d+)?|[^\W\d_]+)|\d*[-+−]|\([^()]*\)|\S")
_ORDINAL = re.compile(r"st|nd|rd|th|d|[eè]re?s?|[eè]mes?|res?|es?|[oa]s?", re.IGNORECASE)
_MARKS = re.compile(r"\d{1,3}[a-z]?(?: ?[,–] ?\d{1,3})*\)?|[a-z](?:, ?[a-z])+|[a-z]\)?")
_WORDS = re.compile(r"[^\W\d_]{3} | [^\W\d_]{3}")
_NUMBER = re.compile(r"(?<![\d.,$€£¥])\d+(?:\.\d+)?$")
_YEAR = re.compile(r"1[5-9]\d\d|20[0-3]\d")
_LETTERS = re.compile(r"(\d )?([^\W\d_]+)$")
_BRACKETED = re.compile(r"\(([^()]*)\)$|[)|]\)$|\|$")
_PROSE = re.compile(r"[^\W\d_]{3}|\d{4}")
_OPERATOR_BEFORE = re.compile(r"[=+×·−≈^] ?[\w.]+$")
_OPERATOR_AFTER = re.compile(r" ?[=+×·−≈]")
_METRES = re.compile(r"(?<![^\W\d_])[kdcmµμn]?m$")
_ELEMENT = re.compile(r"[A-Z][a-z]?\)?$")


def superscript(before: str, script: str, after: str) -> str:
    """Raised text in prose: `10^6` for a power, `1931[2]` for a footnote's mark, and `21st` for an ordinal."""
    core = script.strip()
    if not _is_script(core):
        return _apart(before, script, after)
    if not before.strip() or (before[-1].isspace() and after[:1].isalnum()):  # A note's own number, or an isotope's.
        return _apart(before, script, after)
    if before[-1].isalnum() and _is_ending(before, core):
        written = core
    elif _is_power(before, core, after):
        written = power(before, core) + (" " if after[:1].isalnum() and script == script.rstrip() else "")
    elif _MARKS.fullmatch(core) and before[-1] not in "([":
        written = "".join(f"[{mark.strip(' )')}]" for mark in core.split(","))
    else:
        return _apart(before, script, after)
    return written + script[len(script.rstrip()) :]


def subscript(before: str, script: str, after: str) -> str:
    """Lowered text in prose: `x_i` and `log_2`, but `CO2`, as people type it."""
    core = script.strip()
    if not _is_script(core) or not (before[-1:].isalnum() or before.endswith(")")):
        return _apart(before, script, after)
    written = index(before, core)
    runs_on = after[:1].isdigit() or (written != core and after[:1].isalpha())
    return written + (script[len(script.rstrip()) :] or (" " if runs_on else ""))


def power(base: str, exponent: str) -> str:
    """What follows `base` to raise it."""
    if exponent in ("2", "3") and _METRES.search(base[-3:]):
        return "²" if exponent == "2" else "³"
    return exponent if not exponent.strip("′″'°*†") else f"^{grouped(exponent)}"


def index(base: str, script: str) -> str:
    """What follows `base` to give it a subscript."""
    is_count = script.replace(".", "").isdecimal() and _ELEMENT.search(base[-3:])
    return script if is_count or not script else f"_{grouped(script)}"


def fraction(numerator: str, denominator: str) -> str:
    return f"{grouped(numerator)}/{grouped(denominator)}"


def root(radicand: str, degree: str = "") -> str:
    return f"√{grouped(radicand)}" if degree in ("", "2") else f"{grouped(radicand)}^(1/{grouped(degree)})"


def grouped(term: str) -> str:
    return term if not term or _ATOM.fullmatch(term) else f"({term})"


def _is_script(text: str) -> bool:
    """Signs such as ® and † mean the same on the line."""
    is_bracketed = text.startswith("[") and text.endswith("]")
    is_short = len(text) <= _LONGEST_SCRIPT_CHARS and not _WORDS.search(text)
    return is_short and not is_bracketed and any(map(str.isalnum, text))


def _apart(before: str, script: str, after: str) -> str:
    opening = " " if before[-1:].isalnum() and script[:1].isalnum() else ""
    return opening + script + (" " if script[-1:].isdigit() and after[:1].isdigit() else "")


def _is_ending(before: str, script: str) -> bool:
    """Of an ordinal, as in 21st and nth, or of an abbreviation, as in Mme and No."""
    if before[-1].isdigit():
        return bool(_ORDINAL.fullmatch(script))
    is_abbreviation = before[-1].isupper() and (len(script) > 1 or script in "eor")
    return script == "th" or (script.isalpha() and script.islower() and is_abbreviation)


def _is_power(before: str, script: str, after: str) -> bool:
    """Type sets a power and a footnote's mark alike, so what stands beside them decides."""
    if before.endswith(" "):
        return before[-4:].lstrip(" ×x(") == "10 " and script.lstrip("-−+").isdecimal()
    could_be_mark = bool(_MARKS.fullmatch(script))
    if could_be_mark and not (script.isdecimal() or len(script) == 1 or re.fullmatch(r"\d[a-z]", script)):
        return False
    if bracketed := _BRACKETED.search(before):
        return not (could_be_mark and _PROSE.search(bracketed[1] or ""))
    if not before[-1].isalnum():
        return False
    if _OPERATOR_BEFORE.search(before) or _OPERATOR_AFTER.match(after):
        return True
    if letters := _LETTERS.search(before):
        name, is_unit = letters[2], bool(letters[1])
        if not could_be_mark:
            return len(name) <= 3 or not script.isalpha()
        if len(name) == 1 and not is_unit:
            return script != "1"
        is_symbol = len(name) <= 2 and (is_unit or not (name.isupper() or name in STOP_WORDS))
        return script in ("2", "3") and (is_symbol or after[:1].islower() or after[:1] in ("(", "/"))
    if not could_be_mark:
        return True
    if not (number := _NUMBER.search(before)) or _YEAR.fullmatch(number[0]):
        return False
    if "." in number[0]:  # A rate that compounds, or else a measurement with a note.
        return float(number[0]) < 2 and script != "1" and (script.isdecimal() or script in "nt")
    base = int(number[0])
    is_radix = base.bit_count() == 1 or number[0].rstrip("0") == "1"
    return is_radix or (base < 100 and script != "1")
