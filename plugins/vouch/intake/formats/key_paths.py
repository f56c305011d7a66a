"""Write structured data as a list, with each value after the path of keys that leads to it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from vouch.intake.attempts import check_limit
from vouch.records import Content

MOST_VALUES, MOST_TEXT_MB = 1_000_000, 100
_LONGEST_LISTED_CHARS, _LONGEST_NAME_CHARS = 40, 60
_NAMING_KEYS = ("name", "id", "title", "key")


@dataclass
class Value:
    """Text, a list, or a mapping, whose members have a `key`. `above` and `beside` are comments."""

    content: "str | list[Value]"
    key: str | None = None
    above: str = ""
    beside: str = ""


def write_values(documents: Iterable[Value], media_type: str) -> Content:
    lines, chars = [], 0
    for document in documents:
        for line in _lines(document, ""):
            lines.append(line)
            check_limit(len(lines), MOST_VALUES, "values")
            check_limit((chars := chars + len(line)) / 2**20, MOST_TEXT_MB, "MiB of text")
        lines.append("")
    return Content("", re.sub(r"\n{3,}", "\n\n", "\n".join(lines)), media_type=media_type)


def _lines(value: Value, path: str) -> Iterator[str]:
    label, beside = f"- {path}:" if path else "-", f" ({value.beside})" if value.beside else ""
    if value.above:
        yield f"\n{value.above}\n"
    if isinstance(value.content, str):
        text = value.content.strip("\n")
        if "\n" in text:
            fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`{3,}", text))])
            yield f"{label}{beside}\n\n{fence}\n{text}\n{fence}\n"
        elif path or text:
            yield f"{label} {text or '(empty)'}{beside}"
    elif all(_is_short(each) for each in value.content):
        if path or value.content:
            yield f"{label} {', '.join(str(each.content) for each in value.content) or '(empty)'}{beside}"
    else:
        if beside:
            yield f"{label}{beside}"
        for number, member in enumerate(value.content):
            if member.key is None:
                yield from _lines(member, f"{path}[{_name(member) or number}]")
            elif member.key or member.content:
                yield from _lines(member, ".".join(filter(None, [path, " ".join(member.key.split())])))
            else:  # A comment that no value follows.
                yield f"\n{member.above}\n"


def _is_short(item: Value) -> bool:
    text = item.content
    is_bare = item.key is None and not (item.above or item.beside)
    return is_bare and isinstance(text, str) and len(text) <= _LONGEST_LISTED_CHARS and not {",", "\n"} & set(text)


def _name(item: Value) -> str:
    """What a list's item calls itself says more than its position."""
    members = {} if isinstance(item.content, str) else {each.key: each.content for each in item.content}
    names = (members.get(key) for key in _NAMING_KEYS)
    return next(
        (" ".join(each.split()) for each in names if isinstance(each, str) and len(each) <= _LONGEST_NAME_CHARS), ""
    )
