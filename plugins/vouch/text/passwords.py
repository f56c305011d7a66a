"""Find the values that a text labels as passwords or tokens: in settings, commands, addresses, tables and prose."""

import re
from collections.abc import Iterator

from vouch.records import Span

_PASSWORD = r"pass(?:word|wd|phrase|code)|(?<![a-z])(?:pass|pwd|pw)|(?:require|master|store|key)pass|secret"
_TOKEN = (
    r"token|credentials?"
    r"|(?:api|access|secret|private|signing|encryption|master|account|auth|app|licen[cs]e|fernet)[ _.-]?key"
)
_LABEL = re.compile(rf"(?P<password>{_PASSWORD})(?![ _.-]?key)|{_TOKEN}", re.IGNORECASE)
_VALUE = r"""(?:(?P<quote>["'`“‘])(?P<quoted>[^\n]{4,500}?)(?:(?P=quote)|[”’])|(?P<bare>[^\s"'`]{4,500}))"""
# What may stand between a label and its value, each tried from the label's end.
_SETTING = re.compile(
    rf"""(?P<suffix>[\w.-]{{0,30}})["'`\]]{{0,2}}[ \t]*(?::=|=>|[=:：])[ \t]*(?:[bru](?=["']))?{_VALUE}"""
)
_ELEMENT = re.compile(r">(?P<quoted>[^\s<]{4,500})</")
_NEXT_LINE = re.compile(
    rf"""(?:["']?\n[ \t]*value: *|(?: is)?:\n\s*(?:```\w*\n)?(?=\S+(?<!:)[ \t]*$)){_VALUE}""", re.MULTILINE
)
_PROSE = re.compile(
    rf"(?:(?:\s(?:for|of|on|to|in)(?: [\w@./'’-]+){{1,4}}?)?"
    rf"(?:(?:\s(?:is|was|has been)(?:\s(?:now|still|\w+ to))?|\sto):?|:|\s[-–—])|(?P<adjacent>))\s{{1,4}}\(?{_VALUE}"
)
_IN_COMMANDS = re.compile(
    r"""://[^\s/:@"'<>]{0,100}:(?P<address>[^\s/"'<>]{4,200})@[\w\[]
    |\b(?:Bearer|Authorization:\ (?:Basic|[Tt]oken))\ (?P<header>[\w.~+/=-]{12,4000})
    |\b(?:curl\b[^\n]{0,300}?\ (?:-u|--user)\ ["']?[^\s:]{1,100}:
        |(?:mysql|mariadb)\w*\b[^\n]{0,300}?\ -p
        |redis-cli\b[^\n]{0,300}?\ -a\ |(?:sshpass|docker\ login)\b[^\n]{0,300}?\ -p\ ?
        |IDENTIFIED\ BY\ (?=["'])|identified\ by\ (?=')
     )["']?(?P<argument>[^\s"']{4,200})""",
    re.VERBOSE,
)
_ROW = re.compile(r"^\|.*\|$", re.MULTILINE)
_CELL = re.compile(r"(?<=\|) *((?:\\\||[^|])*?) *(?=\|)")

_VARIABLE = re.compile(r"^[$%<{\[(@~/\\-]|^\.|^\w+:\w*/|://|\{\{|\$[{(]|\.\.\.|…|^[A-Z]+(?:_[A-Z0-9]+)+$")
_FILLER = re.compile(
    r"(?i)^(?:your|insert|replace|enter)[^\d]*$|example|placeholder|redacted|x{4}|\*{3}|^(.)\1+$|^\W+$"
)
_SAYS_WHAT_IT_IS = re.compile(
    rf"(?i)(?:{_PASSWORD}|{_TOKEN}|pass|key|my|the|a|some|new|old|change|me|it|here|goes|user|name|value|top|super|very"
    r"|strong|secure|string|optional|required|none|null|true|false|foo|bar|1password|[\W_]){1,12}"
)
_CODE = re.compile(r"[A-Za-z_][\w.]*[(\[]|[A-Za-z_]+\d?(?:(?:\.|::|->|/)[A-Za-z_]+\d?)+$")
_IDENTIFIER = re.compile(r"[A-Za-z_][a-z_]*(?:[A-Z][a-z_]{2,})*|[A-Z_]+")
_WORDS = re.compile(r"[^\W\d_]+(?:[-/’][^\W\d_]+)?")
_MEASURE = re.compile(r"v?[\d.,:/-]+[A-Za-z%]{0,7}|\d+(?:-[a-z]+)+|[A-Z]+(?:-[A-Z]+)*-?\d+|\w+-[a-z]+ed")
# How an adjective or a participle ends, and those said of passwords that end otherwise.
_PREDICATE = re.compile(
    r".*(?:ed|ing|ly|ble|ive|al|[ae]nt|ory|ary|ous|less|ful|[dtko]en|wn|ect|id|que|ure|ong|dom|text)"
)
_MIXED = re.compile(r"(?=.*[a-z])(?=.*\d)\S{10,}")
_PROPERTY = re.compile(r"(?i)id|hash|sha|name|version|method|algo|type|ize|encrypt")
_SHORTEST, _SHORTEST_TOKEN = 6, 12


def labelled_values(text: str) -> Iterator[Span]:
    for label in _LABEL.finditer(text):
        if span := _value_after(text, label):
            yield span
    for found in _IN_COMMANDS.finditer(text):
        value = found[place := str(found.lastgroup)].rstrip(".")
        if _looks_random(value) if place == "header" else not is_placeholder(value):
            yield Span(found.start(place), found.start(place) + len(value))
    yield from _in_tables(text)


def is_placeholder(value: str) -> bool:
    """Whether the value only stands for a secret, or says where one is kept."""
    # A password may begin with a sign too, but then it has digits and no closing bracket.
    signed = re.fullmatch(r"[$%@~.-](?=.*\d)(?=.*[a-z])(?=.*[A-Z])[^/{(]+", value)
    variable = not signed and _VARIABLE.search(value.removeprefix("https://"))
    named = _LABEL.search(value) and re.fullmatch(r"[A-Za-z]+(?:[_-][A-Za-z]+)+", value)
    return bool(variable or named or _FILLER.search(value) or _SAYS_WHAT_IT_IS.fullmatch(value))


def _value_after(text: str, label: re.Match[str]) -> Span | None:
    forms = (_NEXT_LINE, _SETTING, _ELEMENT, _PROSE)
    if not (found := next(filter(None, (form.match(text, label.end()) for form in forms)), None)):
        return None
    parts, start = found.groupdict(), found.start("quoted" if found["quoted"] else "bare")
    before = text[max(label.start() - 40, 0) : label.start()].rpartition("\n")[2]
    value = parts["quoted"] or _without_what_follows(parts["bare"], in_query=bool(re.search(r"[?&]\w*$", before)))
    if len(value) < _SHORTEST or is_placeholder(value) or (not parts["quoted"] and _CODE.match(value)):
        return None
    if found.re is _PROSE and "\n" in found[0] and ":" in text[label.end() : start]:
        return None  # A prompt, or a lead-in to a block. A value that is alone on the next line was taken above.
    # A suffix may name a deployment, or a property of the password: `PASSWORD_PROD`, but `password_encryption`.
    if not label["password"] or parts.get("suffix"):
        in_environment = found.re is _SETTING and label[0].isupper() and _MIXED.fullmatch(value)
        is_secret = bool(in_environment or _looks_random(value)) and not _PROPERTY.search(parts.get("suffix") or "")
    elif " " in value:
        is_secret = found.re is _SETTING and ("phrase" in label[0].lower() or bool(re.search(r"[a-z]\d", value)))
    elif found.re is _PROSE:
        is_secret = _is_said_to_be(value, label[0], before, found)
    else:
        ends_line = not text[start + len(value) : start + len(value) + 2].partition("\n")[0].strip()
        is_secret = bool(parts["quoted"]) or _is_set_to(value, label[0], found[0], ends_line)
    return Span(start, start + len(value)) if is_secret else None


def _without_what_follows(value: str, in_query: bool) -> str:
    value = re.split(r"[&#]" if in_query else r";(?=\w+=)|</", value)[0]
    return value.rstrip(".,;:)]}|\\")


def _is_set_to(value: str, label: str, setting: str, ends_line: bool) -> bool:
    """Code passes variables by name, so an unquoted word counts only as in the shell, or alone after a colon."""
    if not _IDENTIFIER.fullmatch(value):
        if _WORDS.fullmatch(value):  # A deployment refers to its secrets by such names.
            return ends_line and (label.lower() != "secret" or setting.startswith("="))
        return label.lower() != "pass" or not _MEASURE.fullmatch(value)
    as_in_shell = label.isupper() and setting.startswith("=")
    return as_in_shell or (ends_line and setting.startswith(": ") and value.isalpha() and value.islower())


def _is_said_to_be(value: str, label: str, before: str, found: re.Match[str]) -> bool:
    """Prose goes on with ordinary words after a label, so a value has to stand out from them."""
    adjacent = found["adjacent"] is not None
    if not label.lower().startswith("pass") or label.lower() == "pass":
        return _looks_random(value) or (label == "requirepass" and not _WORDS.fullmatch(value))
    if found["quoted"] or re.search(r"(?<!\S)--[\w-]*$", before):
        return not adjacent or label.isupper() or not _IDENTIFIER.fullmatch(value)
    if adjacent:
        return label.islower() and any(map(str.isdigit, value)) and not _MEASURE.fullmatch(value)
    if _is_ordinary(value):
        ends_sentence = found[0].endswith(f" is {value}.") and found.string[found.end() : found.end() + 1] in " \n"
        return ends_sentence and not _PREDICATE.fullmatch(value)
    return value.isdecimal() or not _MEASURE.fullmatch(value)


def _is_ordinary(value: str) -> bool:
    return bool(_WORDS.fullmatch(value) or _IDENTIFIER.fullmatch(value))


def _looks_random(value: str) -> bool:
    """Long, unspaced, and mixing letters with digits as no name or measure does."""
    if len(value) < _SHORTEST_TOKEN or " " in value or is_placeholder(value) or _MEASURE.fullmatch(value):
        return False
    turns = len(re.findall(r"[A-Za-z](?=\d)|\d(?=[A-Za-z])|[a-z](?=[A-Z])", value))
    return turns >= 3 if any(map(str.isdigit, value)) else turns >= len(value) / 5


def _in_tables(text: str) -> Iterator[Span]:
    """Cells under a label, or beside one."""
    header: list[re.Match[str] | None] = []
    end = -2
    for row in _ROW.finditer(text):
        cells = list(_CELL.finditer(text, *row.span()))
        labels = [next((m for m in _LABEL.finditer(cell[1]) if m.end() == len(cell[1])), None) for cell in cells]
        if row.start() != end + 1:
            header = labels
        end = row.end()
        for at, cell in enumerate(cells):
            above, value = header[at] if at < len(header) else None, cell[1]
            label = above or (labels[at - 1] if at else None)
            if not label or labels[at] or len(value) < _SHORTEST or " " in value or is_placeholder(value):
                continue
            # Beside a label, a table of options gives its type or its default.
            stands_out = not (_is_ordinary(value) or _CODE.match(value) or _MEASURE.fullmatch(value))
            if _looks_random(value) or (label["password"] and (stands_out or (above and value.isalnum()))):
                yield Span(*cell.span(1))
