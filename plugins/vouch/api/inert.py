"""Keep a source's words from loading anything in a client that renders Markdown."""

import re

# The bracket of a Markdown image, or the start of a tag that loads something, with any backslashes before it.
_LOADS = re.compile(
    r"(\\*)((?<=!)\[(?=.*\]\()|<(?=(?:img|image|iframe|video|audio|embed|object|link|script|style|svg|source)\b))", re.I
)
_INDENT = "    "


def inert(text: str) -> str:
    """An indented block becomes code by the empty line before it, and is otherwise left as it is."""
    lines: list[str] = []
    for line in text.split("\n"):
        if not line.startswith(_INDENT):
            # The source's own backslashes are doubled, or one of them would cancel ours.
            lines.append(_LOADS.sub(r"\1\1\\\2", line))
        elif lines and lines[-1].startswith(_INDENT):
            lines.append(line)
        else:
            lines += ["", line]
    return "\n".join(lines)
