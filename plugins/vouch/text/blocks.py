"""Cut text into headings, paragraphs, list items, table rows and code, whether or not its lines are wrapped."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from vouch.records import Span

Kind = Literal["heading", "paragraph", "item", "row", "code"]

_FENCE = re.compile(r" {0,12}(`{3,}(?=[^`]*$)|~{3,})")
_HEADING = re.compile(r" {0,3}(#{1,6})[ \t]+(?=\S)")
_ITEM = re.compile(r"[ \t]{0,24}(?:[-*+•]|\d{1,3}[.)])[ \t]+(?=\S)")
_RULE = re.compile(r"[-=~^*_|:+ \t]{3,}")
_STOPS = (".", "!", "?", ":", ";", '"', "”", "’", ")", "。", "…")
# Editors wrap between these widths, so a longer line or a much shorter one was ended on purpose.
_WRAPPED_WIDTHS = range(50, 121)
_LONGEST_BARE_TITLE, _LONGEST_HEADING = 120, 200


@dataclass(frozen=True)
class Block:
    """`span` leaves out heading and list markers, and takes in code fences. `heading` is the one above the block."""

    kind: Kind
    span: Span
    heading: str


def split_blocks(text: str) -> list[Block]:
    blocks, heading = list[Block](), ""
    for kind, span in _raw_blocks(text):
        if not blocks and kind == "paragraph" and _is_bare_title(text, span):
            kind = "heading"
        if kind == "heading":
            heading = span.of(text)[:_LONGEST_HEADING]
        blocks.append(Block(kind, span, heading))
    return blocks


def unwrap(text: str) -> str:
    """The same words on one line."""
    return " ".join(text.split())


def unfenced(text: str) -> str:
    """A block of code without its fences. Other text is unchanged."""
    first, *lines = text.split("\n")
    if not (lines and (fence := _FENCE.match(first))):
        return text
    return "\n".join(lines[:-1] if lines[-1].lstrip().startswith(fence[1]) else lines)


def _is_bare_title(text: str, span: Span) -> bool:
    line = span.of(text)
    short = len(line) <= _LONGEST_BARE_TITLE and "\n" not in line
    return short and not line.endswith((".", ":", ";", "!")) and bool(text[span.end : span.end + 200].strip())


def _lines(text: str) -> Iterator[tuple[int, str]]:
    start = 0
    for line in text.split("\n"):
        yield start, line.rstrip()
        start += len(line) + 1


def _raw_blocks(text: str) -> Iterator[tuple[Kind, Span]]:
    lines = _lines(text)
    prose: tuple[Kind, Span] | None = None
    previous = ""
    for start, line in lines:
        end = start + len(line)
        fence, heading, item = _FENCE.match(line), _HEADING.match(line), _ITEM.match(line)
        rule, row = _RULE.fullmatch(line), line.lstrip().startswith("|")
        if prose and line and not (fence or heading or item or rule or row) and _continues(previous, line):
            prose, previous = (prose[0], Span(prose[1].start, end)), line
            continue
        underlined = prose is not None and bool(rule) and not row and prose[1].of(text) == previous.lstrip()
        if prose:
            yield ("heading", prose[1]) if underlined else prose
        prose, previous = None, line
        if not line or (rule and (underlined or not fence)):
            continue
        if fence:
            yield "code", Span(start + fence.start(1), _fence_end(lines, fence[1], end))
        elif heading:
            yield "heading", Span(start + heading.end(), end)
        elif row:
            yield "row", Span(end - len(line.lstrip()), end)
        elif item:
            prose = "item", Span(start + item.end(), end)
        else:
            prose = "paragraph", Span(end - len(line.lstrip()), end)
    if prose:
        yield prose


def _fence_end(lines: Iterator[tuple[int, str]], fence: str, end: int) -> int:
    for start, line in lines:
        if line:
            end = start + len(line)
        if line.lstrip().startswith(fence) and not line.lstrip().strip(fence[0]):
            break
    return end


def _continues(previous: str, line: str) -> bool:
    """Whether the break between two lines is only wrapping."""
    if not previous.endswith(_STOPS) and (line.lstrip()[0].islower() or previous.endswith(",")):
        return True
    return len(previous) in _WRAPPED_WIDTHS and len(line) < _WRAPPED_WIDTHS.stop
