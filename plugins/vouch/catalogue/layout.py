"""Where each value of a YAML text stands, and how to write one that fits in beside them."""

import json
import re
from dataclasses import dataclass, field

from ruamel.yaml import YAML, events

Value = str | int | bool | list[str]
_BARE = re.compile(r"(?:[^\W_]|[/~])[\w./~%+=&?@:()' -]*")
# Vouch reads values as they were typed, but other readers of YAML would take these for numbers, switches or nothing.
_AMBIGUOUS = re.compile(r"~|null|true|false|yes|no|on|off|y|n|0[xo]\w+|[\d_.:e+]+", re.IGNORECASE)


@dataclass
class Piece:
    """A value and its span. A mapping's `parts` are its keys and values in turn; `text` is a scalar's."""

    start: int
    end: int
    text: str | None = None
    quote: str | None = None
    flow: bool = False
    parts: list["Piece"] = field(default_factory=list)

    def pair(self, name: str) -> tuple["Piece", "Piece"] | None:
        pairs = zip(self.parts[::2], self.parts[1::2], strict=True)
        return next(((key, value) for key, value in pairs if (key.text or "").strip().lower() == name), None)


def outline(text: str) -> Piece | None:
    """Built from events, since composed nodes put an alias where its anchor is."""
    inside = [Piece(0, 0)]
    for event in YAML(typ="safe", pure=True).parse(text):
        start, end, siblings = event.start_mark.index, event.end_mark.index, inside[-1].parts
        if isinstance(event, events.CollectionStartEvent):
            siblings.append(Piece(start, end, flow=bool(event.flow_style)))
            inside.append(siblings[-1])
        elif isinstance(event, events.CollectionEndEvent):
            closed = inside.pop()
            closed.end = end if closed.flow else closed.parts[-1].end
        elif isinstance(event, events.AliasEvent):
            siblings.append(Piece(start, end))
        elif isinstance(event, events.ScalarEvent):
            if start == end and siblings:  # An empty value stands right after its key's colon.
                start = end = text.find(":", siblings[-1].end, start + 1) + 1 or start
            siblings.append(Piece(start, start + len(text[start:end].rstrip()), event.value, event.style))
    return next((top for top in inside[0].parts if top.text is None), None)


def written(value: Value, quote: str | None, ascii_only: bool) -> str:
    """`value` as YAML, in the given quotes where they can hold it. With `"` it is JSON too."""
    if isinstance(value, list):
        items = (written(item, quote or ('"' if re.search("[?:]", item) else None), ascii_only) for item in value)
        return f"[{', '.join(items)}]"
    if isinstance(value, str) and value.isprintable() and (value.isascii() or not ascii_only):
        if quote == "'":
            return "'" + value.replace("'", "''") + "'"
        bare = _BARE.fullmatch(value) and ": " not in value and not value.endswith((":", " "))
        if quote != '"' and bare and not _AMBIGUOUS.fullmatch(value):
            return value
        return json.dumps(value, ensure_ascii=False)
    return json.dumps(value)


def line_start(text: str, at: int) -> int:
    return text.rfind("\n", 0, at) + 1


def line_end(text: str, at: int) -> int:
    return end if (end := text.find("\n", at)) >= 0 else len(text)


def column(text: str, at: int) -> int:
    return at - line_start(text, at)
