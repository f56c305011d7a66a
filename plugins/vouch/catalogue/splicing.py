"""Change entries in the text of a valid sources.yml. Only the characters concerned change, so a diff shows no more."""

import re
from collections.abc import Mapping, Sequence

from vouch.catalogue.layout import Piece, Value, column, line_end, line_start, outline, written

_DASH = re.compile(r" *-(?:\s|$)")
_COMMA_NEXT = re.compile(r"(?:\s|#[^\n]*+)*+,")
_COMMENT_NEXT = re.compile(r"[ \t]*+(,?)[ \t]*+#")


def with_entries(text: str, entries: Sequence[Mapping[str, Value]], ascii_only: bool = False) -> str:
    """`text` with `entries` at the end of its sources, laid out like the last one there."""
    top = outline(text)
    if top is None:
        ended = text if text[-1:] in ("", "\n") else f"{text}\n"
        return with_entries(f"{ended}sources:\n", entries, ascii_only)
    if (pair := top.pair("sources")) is None:
        return with_entries(_with_pair(text, top, "sources", "[]"), entries, ascii_only)
    key, listed = pair
    if top.flow and not listed.flow:
        return with_entries(text[: listed.start] + "[]" + text[listed.end :], entries, ascii_only)
    if top.flow or (listed.flow and (listed.parts or "#" in text[listed.start : listed.end])):
        model = listed.parts[-1] if listed.parts else None
        return _with_items(text, listed, [_flow_entry(text, entry, model, ascii_only) for entry in entries])
    if listed.parts:
        last = listed.parts[-1]
        dash_at = _dash_line(text, last)
        indent = text.index("-", dash_at) - dash_at
        inner = column(text, last.start if last.flow else last.parts[0].start)
        at, spaced = _block_end(text, last.end, indent), text[:dash_at].endswith("\n\n")
    else:
        colon = text.index(":", key.end) + 1
        text, last = text[:colon] + text[listed.end :], None
        indent = column(text, key.start) + 2
        inner, at, spaced = indent + 2, line_end(text, colon), False
    inner = max(inner, indent + 2)
    opening = ("\n\n" if spaced else "\n") + (" " * indent + "-").ljust(inner)
    if last and last.flow:
        bodies = [_flow_entry(text, entry, last, ascii_only) for entry in entries]
    else:
        lines = ([f"{name}: {written(value, None, ascii_only)}" for name, value in each.items()] for each in entries)
        bodies = [("\n" + " " * inner).join(each) for each in lines]
    return text[:at] + "".join(opening + body for body in bodies) + text[at:]


def with_field(text: str, index: int, name: str, value: Value | None, ascii_only: bool = False) -> str:
    """`text` with one field of its `index`th source set, or taken out if `value` is None."""
    return _with_value(text, _sources(text).parts[index], name, value, ascii_only)


def with_blocked(text: str, hosts: list[str]) -> str:
    """`text` with `hosts` at the end of `blocked:`."""
    if (top := outline(text)) is None:
        raise LookupError("blocked")
    _, listed = top.pair("blocked") or (None, None)
    if listed is None or not listed.parts:
        return _with_value(text, top, "blocked", hosts, ascii_only=True)
    items = [written(host, '"', ascii_only=True) for host in hosts]
    if listed.flow:
        return _with_items(text, listed, items)
    dash_at, at = _dash_line(text, listed.parts[-1]), line_end(text, listed.end)
    return text[:at] + "".join(f"\n{text[dash_at : text.index('-', dash_at)]}- {item}" for item in items) + text[at:]


def _with_value(text: str, entry: Piece, name: str, value: Value | None, ascii_only: bool) -> str:
    pair = entry.pair(name)
    if value is None:
        return _without_pair(text, entry, *pair) if pair else text
    if pair is None:
        return _with_pair(text, entry, name, written(value, '"' if entry.flow else None, ascii_only))
    key, old = pair
    quote = old.quote if old.quote in ("'", '"') else None
    if entry.flow and not quote and (key.quote or not str(value).isalnum()):
        quote = '"'
    start = text.index(":", key.end) + 1 if old.parts and not old.flow else old.start
    space = " " if text[start - 1] == ":" and not key.quote else ""
    return text[:start] + space + written(value, quote, ascii_only) + text[old.end :]


def without_entry(text: str, index: int) -> str:
    """The comments inside the entry go with it. Those above it stay, since they may head a whole group."""
    listed = _sources(text)
    entry = listed.parts[index]
    if listed.flow:
        return _without_item(text, entry.start, entry.end, listed.parts[index - 1] if index else None)
    start = _dash_line(text, entry)
    end = _block_end(text, entry.end, text.index("-", start) - start) + 1
    if text[:start].endswith("\n\n") and (text[end : end + 1] in ("", "\n") or entry is listed.parts[-1]):
        start -= 1
    return text[:start] + text[end:]


def _sources(text: str) -> Piece:
    top = outline(text)
    pair = top.pair("sources") if top else None
    if pair is None:
        raise LookupError("sources")
    return pair[1]


def _dash_line(text: str, entry: Piece) -> int:
    at = line_start(text, entry.start)
    while at and not _DASH.match(text, at):
        at = line_start(text, at - 1)
    return at


def _block_end(text: str, at: int, dash_column: int) -> int:
    """The end of an entry's last line, counting the comments that are indented as part of it."""
    at, own_comment = line_end(text, at), re.compile(rf"\n {{{dash_column + 1},}}#")
    while own_comment.match(text, at):
        at = line_end(text, at + 1)
    return at


def _flow_entry(text: str, entry: Mapping[str, Value], model: Piece | None, ascii_only: bool) -> str:
    first = model.parts[0] if model and model.parts else None
    key_quote = first.quote if first else '"'
    pairs = [
        f"{written(name, key_quote, ascii_only)}: {written(value, _flow_quote(value, key_quote), ascii_only)}"
        for name, value in entry.items()
    ]
    if model is None or first is None or "\n" not in text[model.start : first.start]:
        return "{" + ", ".join(pairs) + "}"
    inner, outer = ("\n" + " " * column(text, at) for at in (first.start, model.end - 1))
    return "{" + inner + f",{inner}".join(pairs) + outer + "}"


def _flow_quote(value: Value, key_quote: str | None) -> str | None:
    return key_quote or (None if re.fullmatch(r"[\w-]+", str(value)) else '"')


def _with_items(text: str, within: Piece, items: Sequence[str], step: int = 1) -> str:
    """Add to a list or a mapping in brackets, whose items are `step` parts long."""
    if not within.parts:
        return text[: within.end - 1] + ", ".join(items) + text[within.end - 1 :]
    start, end = within.parts[-step].start, within.parts[-1].end
    before, comment = text[line_start(text, start) : start], _COMMENT_NEXT.match(text, end)
    if not before.strip():
        gap = f"\n{before}"
    elif comment:
        gap = "\n" + " " * len(before)
    else:
        gap = " "
    added = gap + f",{gap}".join(items)
    if comment is None:
        return f"{text[:end]},{added}{text[end:]}"
    at = line_end(text, end)
    if comment[1]:
        return f"{text[:at]}{added},{text[at:]}"
    return f"{text[:end]},{text[end:at]}{added}{text[at:]}"


def _with_pair(text: str, mapping: Piece, name: str, value: str) -> str:
    if mapping.flow:
        key = written(name, mapping.parts[0].quote if mapping.parts else '"', True)
        return _with_items(text, mapping, [f"{key}: {value}"], step=2)
    if not mapping.parts:
        raise LookupError(name)
    at = line_end(text, mapping.end)
    return f"{text[:at]}\n{' ' * column(text, mapping.parts[0].start)}{name}: {value}{text[at:]}"


def _without_pair(text: str, entry: Piece, key: Piece, value: Piece) -> str:
    index = entry.parts.index(key)
    if entry.flow:
        return _without_item(text, key.start, value.end, entry.parts[index - 1] if index else None)
    if comment := text[value.end : line_end(text, value.end)].strip():
        return text[: key.start] + comment + text[line_end(text, value.end) :]
    if index == 0:
        return text[: key.start] + text[value.end :].lstrip()
    return text[: line_start(text, key.start)] + text[line_end(text, value.end) + 1 :]


def _without_item(text: str, start: int, end: int, previous: Piece | None) -> str:
    """Take an item and one comma out of a list or a mapping in brackets."""
    if comma := _COMMA_NEXT.match(text, end):
        text = text[: comma.end() - 1] + text[comma.end() :].lstrip(" ")
    elif previous and (comma := _COMMA_NEXT.match(text, previous.end)):
        at, cut = comma.end() - 1, len(", " if text[comma.end() : start] == " " else ",")
        text, start, end = text[:at] + text[at + cut :], start - cut, end - cut
    first, last = line_start(text, start), line_end(text, end)
    alone = not (text[first:start] + text[end:last]).strip()
    return text[:first] + text[last + 1 :] if alone else text[:start] + text[end:]
