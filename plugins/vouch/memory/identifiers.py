"""Find personal identifiers in a statement: email and street addresses, phone numbers, links and ids."""

import re
from collections.abc import Iterator

EMAIL, PHONE, ID, LINK, ADDRESS = "[email]", "[phone]", "[id]", "[link]", "[address]"

_AT = r"(?: ?@ ?| ?[\[({<] ?at ?[\])}>] ?|[_-]at[_-]|%40)"
_DOT = r"(?: ?[\[({<] ?dot ?[\])}>] ?| dot )"
_LOCAL = rf"(?<![\w.+'-])(?:mailto:)?(?!git@)([\w.+'-]{{1,64}}(?:{_DOT}[\w-]+){{0,3}})"
_EMAIL = re.compile(
    rf"{_LOCAL}(?:{_AT}[\w-]+(?:(?:\.|{_DOT})[\w-]+)*(?:\.|{_DOT})[^\W\d]{{2,}}\b"
    rf"| at [\w-]+(?:\.[\w-]+)*(?:{_DOT}[\w-]+)+"
    r"| at (?:gmail|outlook|hotmail|yahoo|icloud|proton\w*)\.[a-z.]+[a-z]"
    # A login, such as name@host. A pinned package, such as react@18 or node@latest, is none.
    r"|@(?!v?\d|latest|next|main|master)[a-z][\w-]+)",
    re.IGNORECASE,
)
_HANDLE = re.compile(
    r"(?<![\w`@])(?:@|u/)([^\W\d][\w.-]*\w)\b(?![/(`]|[.-]\w| (?:decorator|annotation|rule|directive|tag))"
)
_PROFILE = re.compile(
    r"(?:https?://)?(?:www\.)?\b(?:(?:linkedin|twitter|x|facebook|instagram|tiktok|calendly)\.com/|(?:t|wa)\.me/"
    r"|orcid\.org/|bsky\.app/profile/|git(?:hub|lab)\.com/(?![\w.-]+/\w))[^\s,;)]*[\w/]",
    re.IGNORECASE,
)
_HOME_FOLDER = re.compile(r"(/home/|/Users/|\\Users\\|/users?/|/people/|/~)[\w.-]*\w")
_ADDRESS = re.compile(
    r"\b((?i:lives?|living|resides?|home(?: address)? is) (?:at |in |on )?)\d+\w?,?"
    r"(?:(?: [A-Z][\w'-]+)+|(?: [a-z'-]+){1,3}? (?:street|st|road|rd|avenue|ave|lane|drive|close|way|place|square)\b)"
)

_HOLDER = (
    "employee|staff|badge|payroll|personnel|customer|client|member(?:ship)?|patient|student|passport|licen[cs]e|user"
    "|account|acct|card|tax|insurance|policy|social security|ticket|order|case|invoice|booking|ssn|nhs|mrn|iban|ids?"
    "|uid|pin|dob|date of birth|born(?: on)?"
)
_LABELLED_ID = re.compile(
    rf"(\b(?:{_HOLDER})(?:[ _-](?:id|number|num|no|nr|code|ref)\b\.?)?(?: is| was)?[ :=#]{{1,4}})"
    r"((?=[\w./-]*\d[\w./-]*\d)\w(?:[\w./-]*\w)?(?: \d{2,4}\b)*)",
    re.IGNORECASE,
)
_LABELLED_LOGIN = re.compile(
    r"(\b(?:user ?name|user id|login|handle|password|passphrase|api key|token)(?: ?[:=] ?| is (?=[\w.]*[\d_]|\w+\.\w)))"
    r"[^\s,;)]*[^\s,;).]",
    re.IGNORECASE,
)
_STANDARD = "RFC|ISO|IEC|IEEE|CVE|CWE|PEP|ORA|SHA|RSA|ED|DIN|EN|BS|KB|RTX|GTX|ES|ECMA|FIPS|SP|CP|EPSG|TS|HTTP|ERR|FY"
_SHAPED_ID = re.compile(
    r"\b(?:[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}"  # A UUID.
    r"|[A-Z]{2}\d{2}(?: ?[A-Z\d]{4}){3,7}(?: ?\d{1,3})?"  # A bank account.
    r"|\d{4}(?:[ -]\d{4}){3}|\d{3}-\d{2}-\d{4}|[A-Z]{2}(?: ?\d\d){3} ?[A-D]"  # Cards and national numbers.
    r"|(?:vouch|sk|gh[pousr]|xox[abp])[_-][\w-]{16,}|U0[A-Z\d]{7,}|(?:usr|user|cus|cust|emp|acct)[_-](?=\w*\d)\w{3,}"
    rf"|(?<![Ee]rror )(?<!code )(?!(?:{_STANDARD})-?\d)[A-Z]{{1,6}}(?:-\d{{4,}}|-?\d{{5,}})(?:-?[A-Z\d]+)*)\b"
)
_DIGITS = re.compile(
    r"(?<![\w.,/:$€£=-])(?:\+ ?)?(?:\(\+?\d{1,4}\)|\d)(?:[ ./-]{0,3}(?:\(\d{1,4}\)|\d)){3,20}(?!\w|[,:]\d)"
)
_EXTENSION = re.compile(r"\b(?:ext\.?|extension|x) ?\d{3,5}\b(?! ?x)", re.IGNORECASE)
_DIALLED = re.compile(
    r"\b(?:call\w*|ring|dial|text|reach\w*|(?:tele)?phone|tel|mobile|cell|fax|pager|whatsapp)\b\D{0,24}$", re.IGNORECASE
)
_NO_PHONE = re.compile(
    r"(?:\d{4}([./-])\d\d?\1\d\d?|\d\d?([./-])\d\d?\2\d{4})(?:[ -]+\d{1,4})?"  # A date.
    r"|\d{1,3}(?:\.\d{1,3}){3}(?:/\d\d?)?|\d+\.\d+|\d\d?(?:\.\d+){2,3}"  # An IP address, a decimal, a version.
    r"|[1-9]\d{0,2}(?: 000)+|[1-9]\d{0,2}0{4,}|\d{4,5} ?[/-] ?\d{4,5}|\d+ ?- ?\d+00"  # A round number, a range.
)
_UNIT = re.compile(r" ?(?:%|(?:[kmgt]i?b|ms|k?m|kg|bytes|rows|records|seconds|requests|lines|files|tokens)\b)", re.I)
_SETTING = re.compile(
    r"\b(?:ports?|version|build|limit|size|set to|(?:raise|lower|set) \S+ to|most|than)(?: is| of)? $"
)
_SAYS_ID = re.compile(r"[#:=]|\b(?:u?id|number|no|pin|badge|employee|staff|patient|customer|student|member)\b", re.I)
_MIN_PHONE_DIGITS, _MIN_ID_CHARS = 7, 5


def names_in_addresses(text: str) -> Iterator[str]:
    """The words of email addresses and handles, which are often a name that the text uses too."""
    for pattern in (_EMAIL, _HANDLE):
        for found in pattern.finditer(text):
            yield from re.findall(r"[^\W\d_]{3,}", re.sub(_DOT, " ", found[1]))


def without_identifiers(text: str) -> str:
    text = _PROFILE.sub(LINK, text)
    text = _EMAIL.sub(EMAIL, text)
    text = _HANDLE.sub("someone", text)
    text = _HOME_FOLDER.sub(r"\1USER", text)
    text = _ADDRESS.sub(rf"\1{ADDRESS}", text)
    text = _SHAPED_ID.sub(ID, text)
    text = _LABELLED_LOGIN.sub(rf"\1{ID}", _LABELLED_ID.sub(_unless_measured, text))
    text = re.sub(r"(?i)\b(tel|phone|mobile|fax|cell):(?=[+\d(])", r"\1: ", text)
    return _EXTENSION.sub(_unless_dimension, _DIGITS.sub(_phone_or_number, text))


def _unless_measured(found: re.Match[str]) -> str:
    short = len(found[2]) < _MIN_ID_CHARS and not _SAYS_ID.search(found[1])
    return found[0] if short or _UNIT.match(found.string, found.end()) else found[1] + ID


def _unless_dimension(found: re.Match[str]) -> str:
    return found[0] if re.search(r"\d $", found.string[: found.start()]) else PHONE


def _phone_or_number(found: re.Match[str]) -> str:
    number, before = found[0], found.string[: found.start()]
    if sum(map(str.isdigit, number)) < _MIN_PHONE_DIGITS or _UNIT.match(found.string, found.end()):
        return number
    dialled = number.startswith(("+", "(")) or (_DIALLED.search(before) and "." not in number)
    if not dialled and (_NO_PHONE.fullmatch(number) or _SETTING.search(before)):
        return number
    return PHONE if dialled or not number.isdigit() else ID
