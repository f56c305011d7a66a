"""Display a cell's number as its Excel format code does."""

import re
from datetime import datetime, timedelta
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction
from functools import lru_cache
from operator import eq, ge, gt, le, lt, ne

_TOKEN = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]|general|am/pm|a/p|e[+-]0+|y+|m+|d+|h+|s+|.', re.IGNORECASE | re.DOTALL)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)(-?\d+(?:\.\d+)?)\]")
_COMPARISONS = {"<=": le, ">=": ge, "<>": ne, "<": lt, ">": gt, "=": eq}
_TIME_PART = re.compile(r"\[?(?:y+|m+|d+|h+|s+)\]?", re.IGNORECASE)
_FRACTION = re.compile(r"(?<=[#?0])/([?#]+|\d+)")
_DIGITS = ("0", "#", "?")
_LAST_DAY = 2_958_465  # 31 December 9999.
# These codes are shown in the reader's own order of day and month, which ISO 8601 does not leave in doubt.
_LOCAL_DATES = {"mm-dd-yy": "yyyy-mm-dd", "m/d/yy": "yyyy-mm-dd", "m/d/yy h:mm": "yyyy-mm-dd h:mm"}


def displayed(value: float, code: str, from_1904: bool = False) -> str:
    """Empty if the format shows nothing."""
    tokens, sign = _section(_sections(_LOCAL_DATES.get(code, code)), value)
    if any(_TIME_PART.fullmatch(token) for token in tokens):
        return _moment(value, tokens, from_1904) if 0 <= value <= _LAST_DAY else general(value)
    if fraction := _FRACTION.search("".join(tokens)):
        return sign + _fraction(abs(value), fraction[1])
    shown = _number(abs(value), tokens).strip()
    return sign + shown if re.search("[1-9]", shown) else shown


def general(value: float) -> str:
    """To the 15 digits that a spreadsheet keeps."""
    return f"{Decimal(f'{value:.15g}'):f}" if 1e-9 < abs(value) < 1e21 else f"{value:.15g}"


@lru_cache(maxsize=1024)
def _sections(code: str) -> list[list[str]]:
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(code or "General"):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    return sections[:3]  # A fourth is for text.


def _section(sections: list[list[str]], value: float) -> tuple[list[str], str]:
    """The section for a value, and the sign that it leaves to be written."""
    sign = "-" if value < 0 else ""
    conditions = [_CONDITION.search("".join(tokens)) for tokens in sections]
    if any(conditions):
        met = (not each or _COMPARISONS[each[1]](value, float(each[2])) for each in conditions)
        return next((tokens for tokens, is_met in zip(sections, met, strict=True) if is_met), ["General"]), sign
    if value < 0 and len(sections) > 1 and "@" not in sections[1]:
        # Where only the colour says that it is negative, the text must.
        by_colour = [*filter(None, map(_literal, sections[1]))] == [*filter(None, map(_literal, sections[0]))]
        return sections[1], sign if by_colour else ""
    return sections[2 if value == 0 and len(sections) > 2 else 0], sign


def _literal(token: str) -> str:
    if token.startswith("["):
        return token[2:-1].partition("-")[0] if token.startswith("[$") else ""
    return {'"': token[1:-1], "\\": token[1:], "_": "", "*": ""}.get(token[0], token)


def _number(value: float, tokens: list[str]) -> str:
    places = [at for at, token in enumerate(tokens) if token in _DIGITS]
    written = [general(value) if token.lower() in ("general", "@") else _literal(token) for token in tokens]
    if not places:
        return "".join(written)
    point = tokens.index(".") if "." in tokens[: places[-1] + 2] else places[-1] + 1
    whole, decimals = [at for at in places if at < point], [at for at in places if at > point]
    commas = [at for at, token in enumerate(tokens) if token == "," and at > places[0]]
    thousands = sum(at > places[-1] for at in commas)
    number = Decimal(f"{value:.15g}").scaleb(2 * tokens.count("%") - 3 * thousands)
    for at, token in enumerate(tokens):
        if token[:2].lower() in ("e+", "e-"):
            power = number.adjusted() // max(len(whole), 1) * max(len(whole), 1) if number else 0
            number, written[at] = number.scaleb(-power), f"E{power:+0{len(token) - 1}}"
    rounded = number.scaleb(len(decimals)).to_integral_value(ROUND_HALF_UP).scaleb(-len(decimals))
    before, _, after = f"{rounded:.{len(decimals)}f}".partition(".")
    before = before.lstrip("0").zfill(sum(tokens[at] == "0" for at in whole))
    after = after.rstrip("0").ljust(sum(tokens[at] == "0" for at in decimals), "0")
    for at in (*places, *commas):
        written[at] = ""
    if len(commas) > thousands or not whole:
        written[places[0] if whole else point] = (f"{int(before):,}" if before else "") + ("" if whole else ".")
    else:  # Digits fill their places from the right, since a code such as 000-00-0000 has text among them.
        for at in reversed(whole[1:]):
            before, written[at] = before[:-1], before[-1:]
        written[whole[0]] = before
    if after:
        written[decimals[0]] = after
    elif "." in tokens[point : point + 1]:
        written[point] = written[point].removesuffix(".")
    return "".join(written)


def _fraction(value: float, denominator: str) -> str:
    if denominator.isdigit() and (parts := int(denominator)):
        whole, rest = divmod(round(value * parts), parts)
    else:
        near = Fraction(value).limit_denominator(10 ** len(denominator) - 1)
        (whole, rest), parts = divmod(near.numerator, near.denominator), near.denominator
    return f"{whole or ''} {rest}/{parts}".strip() if rest else str(whole)


def _moment(days: float, tokens: list[str], from_1904: bool) -> str:
    seconds = round(days * 86_400, 3 if "0" in tokens else None)
    # Excel counts a 29 February 1900, which never was.
    epoch = datetime(1904, 1, 1) if from_1904 else datetime(1899, 12, 30 if days >= 61 else 31)  # noqa: DTZ001
    moment, codes = epoch + timedelta(seconds=seconds), [token.lower() for token in tokens]
    half_day = "am/pm" in codes or "a/p" in codes
    parts = [at for at, code in enumerate(codes) if _TIME_PART.fullmatch(code)]
    written = [f"{moment:%p}" if code in ("am/pm", "a/p") else _literal(tokens[at]) for at, code in enumerate(codes)]
    for at, digit in zip((at for at, code in enumerate(codes) if code == "0"), f"{moment:%f}", strict=False):
        written[at] = digit
    units = ["", *(codes[at].strip("[")[0] for at in parts), ""]
    for at, before, unit, after in zip(parts, units, units[1:], units[2:], strict=False):
        code, width = codes[at], len(codes[at].strip("[]"))
        if code.startswith("["):
            written[at] = f"{int(seconds // {'h': 3600, 'm': 60}.get(unit, 1)):0{width}}"
        elif unit == "y":
            written[at] = f"{moment:%Y}" if width > 2 else f"{moment:%y}"
        elif width > 2 and unit in "md":
            written[at] = moment.strftime({"mmm": "%b", "ddd": "%a"}.get(code, "%B" if unit == "m" else "%A"))
        else:
            month_or_minute = moment.minute if before == "h" or after == "s" else moment.month
            hour = (moment.hour + 11) % 12 + 1 if half_day else moment.hour
            number = {"d": moment.day, "h": hour, "m": month_or_minute, "s": moment.second}[unit]
            written[at] = f"{number:0{width}}"
    return "".join(written).strip()
