"""Write a tree as headings, paragraphs, list items, tables and code, in the light Markdown shape."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, islice
from string import ascii_lowercase
from typing import Literal
from urllib.parse import urljoin

from lxml import etree

from vouch.intake.html.tree import Element, classes_of, text_of, whole_number
from vouch.intake.link_addresses import stored_address
from vouch.records import Link
from vouch.text.links import joined, relocated, shifted

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCKS = """address article aside blockquote body caption center dd details div dl dt fieldset figcaption figure footer
form header hgroup hr legend li main menu nav ol p pre section summary table tbody td tfoot th thead tr ul"""
BREAKING = frozenset(_BLOCKS.split()) | frozenset(_HEADINGS)
_WITHOUT_PROSE = frozenset({"svg", "select", "textarea", "button", "audio", "video", "map", "title", "rp", "rt"})
_WITHOUT_PROSE |= {"annotation", "annotation-xml"}
_ROMAN_UNITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_LONGEST_CELL_CHARS, _WIDEST_SPAN, _DEEPEST_INDENT = 2000, 50, 6
_LONGEST_REPEATED_CELL_CHARS = 200
_ADMONITIONS = frozenset({"admonition", "note", "tip", "important", "caution", "warning"})
_ID = re.compile(r"[\w.:-]{1,100}")
_MOST_EMPTY_SIBLINGS = 5
_LINE_BREAK = "\0"  # The parser lets none through, so it can stand for <br> while white space is collapsed.


@dataclass(frozen=True)
class Block:
    """`marker` comes before the text: `## `, `- ` or an indent. `link_chars` of its text are inside links."""

    kind: Literal["heading", "paragraph", "item", "table", "code"]
    text: str
    element: Element
    marker: str = ""
    link_chars: int = 0
    links: tuple[Link, ...] = ()  # In `text`, with their addresses as they were written.

    @property
    def link_share(self) -> float:
        return self.link_chars / len(self.text)


def write(blocks: Sequence[Block]) -> str:
    return "".join(_written(blocks))


def anchors_of(blocks: Sequence[Block]) -> tuple[tuple[int, str], ...]:
    """Where in the written text each heading and term with an id starts, and that id."""
    found, at = [], 0
    for block, written in zip(blocks, _written(blocks), strict=True):
        if (block.kind == "heading" or block.element.tag == "dt") and (id := _id_of(block.element)):
            found.append((at + len(written) - len(written.lstrip("\n")), id))
        at += len(written)
    return tuple(found)


def links_of(blocks: Sequence[Block]) -> tuple[Link, ...]:
    """The links in the written text, less those that lead nowhere or only to another place in it."""
    bases = blocks[0].element.xpath("/html/head/base/@href") if blocks else []
    base = bases and stored_address(bases[0])
    found, at = list[Link](), 0
    for block, written in zip(blocks, _written(blocks), strict=True):
        kept = []
        for link in block.links:
            if url := stored_address(link.url):
                kept.append(replace(link, url=urljoin(base, url) if base else url))
        # Past the marker, in which a link's words could be found too.
        opening = len(written) - len(written.lstrip("\n")) + len(block.marker)
        found += shifted(relocated(block.text, kept, written[opening:]), at + opening)
        at += len(written)
    return tuple(found)


def _id_of(label: Element) -> str | None:
    """Its own, one inside it, or that of a section that it opens."""
    ids = [label.get("id"), *label.xpath(".//@id|.//a/@name")]
    while (parent := label.getparent()) is not None and parent.tag in ("div", "section", "header"):
        if any(text_of(earlier) for earlier in islice(label.itersiblings(preceding=True), _MOST_EMPTY_SIBLINGS)):
            break
        ids.append((label := parent).get("id"))
    return next((str(id) for id in ids if id and _ID.fullmatch(id)), None)


def _written(blocks: Sequence[Block]) -> Iterator[str]:
    for before, block in zip([None, *blocks], blocks, strict=False):
        tight = before and before.kind == block.kind == "item" and _list_of(before) is _list_of(block)
        opening = ("" if before is None else "\n" if tight else "\n\n") + block.marker
        if block.kind == "code":
            fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`{3,}", block.text))])
            yield f"{opening}{fence}\n{block.text}\n{fence}"
        else:
            yield opening + block.text.replace("\n", "\n" + " " * len(block.marker))


def blocks_of(root: Element) -> list[Block]:
    writer = _Writer([root])
    # A walk, not recursion: unclosed tags in old pages nest hundreds deep.
    walk = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        if event == "end":
            writer.close(element)
            if element.tail and element is not root:
                writer.add(element.tail)
        elif not writer.open(element):
            walk.skip_subtree()
    writer.flush()
    return writer.blocks


@dataclass
class _Writer:
    containers: list[Element]
    blocks: list[Block] = field(default_factory=list)
    pieces: list[str] = field(default_factory=list)
    counters: list[int | None] = field(default_factory=list)  # The next number of each open list; None for bullets.
    bullet: str = ""
    label: str = ""  # The letter of the open item.
    heading_level: int = 0
    descriptions: int = 0  # The open `dd` elements. Their text is indented below its term.
    hrefs: list[str] = field(default_factory=list)  # Of the open links.
    href_of: dict[int, str] = field(default_factory=dict)  # For each of the pieces that is in a link.
    link_chars: int = 0

    def add(self, text: str) -> None:
        self.pieces.append(text)
        if self.hrefs:
            self.href_of[len(self.pieces) - 1] = self.hrefs[-1]
            self.link_chars += len(" ".join(text.split()))

    def open(self, element: Element) -> bool:
        """Whether the element's children are still to be written."""
        tag = element.tag
        if tag in BREAKING:
            if not (self.heading_level and tag in ("div", "p")):
                self.flush()
            self.containers.append(element)
            if tag == "pre":
                self._add_code(element)
                return False
            if tag == "table" and self._add_table(element):
                return False
            self._open_structure(element)
        elif tag in _WITHOUT_PROSE:
            return False
        elif tag == "br":
            self.pieces.append(" " if self.heading_level else _LINE_BREAK)
        elif tag == "a" and element.get("href") is not None:
            self.hrefs.append(element.get("href"))
        if element.text:
            self.add(element.text)
        return True

    def close(self, element: Element) -> None:
        tag = element.tag
        if tag == "a" and element.get("href") is not None:
            self.hrefs.pop()
        elif tag in BREAKING:
            if self.heading_level and tag == "div":
                self.pieces.append(" ")
            else:
                self.flush()
            self.containers.pop()
            if tag in _HEADINGS or tag == "p":
                self.heading_level = 0
            elif tag in ("ul", "ol"):
                self.counters.pop()
            elif tag == "dd":
                self.descriptions -= 1
            elif tag == "li":
                self.bullet = self.label = ""

    def flush(self) -> None:
        if not self.pieces:
            return
        lines = (" ".join(line.split()) for line in "".join(self.pieces).split(_LINE_BREAK))
        paragraphs = [text for part in "\n".join(lines).split("\n\n") if (text := part.strip())]
        links = self._links_in(paragraphs)
        link_chars, self.pieces, self.href_of, self.link_chars = self.link_chars, [], {}, 0
        total_chars, element = sum(map(len, paragraphs)), self.containers[-1]
        indent = "  " * min(len(self.counters) + self.descriptions, _DEEPEST_INDENT)
        for text, own in zip(paragraphs, links, strict=True):
            linked = link_chars * len(text) // total_chars
            if self.heading_level:
                self.blocks.append(Block("heading", text, element, "#" * self.heading_level + " ", linked, own))
            elif self.bullet:
                marker, moved = indent[2:] + self.bullet, shifted(own, len(self.label))
                self.blocks.append(Block("item", self.label + text, element, marker, linked, moved))
            else:
                self.blocks.append(Block("paragraph", text, element, indent, linked, own))
            self.bullet = self.label = ""

    def _links_in(self, paragraphs: Sequence[str]) -> list[tuple[Link, ...]]:
        """For each of the paragraphs that the pieces make."""
        found: list[list[Link]] = [[] for _ in paragraphs]
        if self.href_of:
            written, ends = list[Link](), list(accumulate(map(len, self.pieces), initial=0))
            before = "".join(self.pieces).replace(_LINE_BREAK, "\n")
            for index, href in self.href_of.items():
                goes_on = written and written[-1].url == href and not before[written[-1].end : ends[index]].strip()
                written.append(Link(written.pop().start if goes_on else ends[index], ends[index + 1], href))
            starts = list(accumulate((len(text) + 1 for text in paragraphs), initial=0))
            for link in relocated(before, written, "\n".join(paragraphs), _collapsed):
                at = bisect_right(starts, link.start) - 1
                found[at].append(
                    Link(link.start - starts[at], min(link.end - starts[at], len(paragraphs[at])), link.url)
                )
        return list(map(tuple, found))

    def _open_structure(self, element: Element) -> None:
        tag = element.tag
        if tag in _HEADINGS:
            # The title of a note or a warning does not head what follows the box, nor end the entry that it is in.
            is_aside = self.descriptions or not _ADMONITIONS.isdisjoint(classes_of(element.getparent()))
            self.heading_level = 0 if is_aside else _HEADINGS[tag]
        elif tag == "dd":
            self.descriptions += 1
        elif tag in ("ul", "ol"):
            self.heading_level = 0
            self.counters.append(whole_number(element.get("start"), 1) if tag == "ol" else None)
        elif tag == "li" and self.counters and (number := self.counters[-1]) is not None:
            number = whole_number(element.get("value"), number)
            self.bullet, self.counters[-1] = f"{number}. ", number + 1
            if label := _list_label(element.get("type") or element.getparent().get("type"), number):
                self.bullet = "- "
                self.label = f"({label}) "
        elif tag == "li":
            self.bullet = "- "

    def _add_code(self, element: Element) -> None:
        latest = ""  # Carried along, since reading each line's own text is quadratic where lines nest.
        for event, node in etree.iterwalk(element, events=("start", "end")):
            if event == "start":
                latest = node.text or latest
                continue
            if node.tag == "br" or (node.tag in ("div", "p") and not (node.tail or latest).endswith("\n")):
                node.tail = "\n" + (node.tail or "")
            latest = node.tail or latest
        if code := "".join(element.itertext()).rstrip().lstrip("\n"):
            self.blocks.append(Block("code", code, element))

    def _add_table(self, table: Element) -> bool:
        """False for a table that only lays out the page, whose cells are then read as ordinary blocks."""
        rows = [row.xpath("td|th") for row in table.xpath("tr|*/tr")]
        if table.get("role") == "presentation" or max(map(len, rows), default=0) < 2:
            return False
        labelled = bool(table.xpath("(tr|*/tr)/th"))
        if table.xpath("boolean(.//table|.//h1|.//h2|.//h3)") or (not labelled and table.find(".//pre") is not None):
            return False
        cells = [[blocks_of(cell) for cell in row] for row in rows]
        texts = [[_cell_text(blocks) for blocks in row] for row in cells]
        if not labelled and (len(rows) == 1 or any(len(text) > _LONGEST_CELL_CHARS for row in texts for text in row)):
            return False
        for caption in table.findall("caption"):
            self.blocks += blocks_of(caption)
        lines = [f"| {' | '.join(row)} |" for row in _grid(rows, texts) if any(row)]
        if len(lines) > 1 and any(cell.tag == "th" for cell in rows[0][-1:]):
            lines.insert(1, "|" + " --- |" * (lines[0].count(" | ") + 1))
        if lines:
            linked = sum(block.link_chars for row in cells for blocks in row for block in blocks)
            inside, text = ((b.text, b.links) for row in cells for blocks in row for b in blocks), "\n".join(lines)
            links = relocated(*joined(inside), text, lambda piece: _collapsed(piece).replace("|", "\\|"))
            self.blocks.append(Block("table", text, table, link_chars=linked, links=links))
        return True


def _collapsed(text: str) -> str:
    return " ".join(text.split())


def _list_label(kind: str | None, number: int) -> str:
    """An item's letter or Roman numeral, by which other text refers to it."""
    if kind in ("a", "A") and 0 < number <= len(ascii_lowercase):
        label = ascii_lowercase[number - 1]
    elif kind in ("i", "I") and 0 < number < 40:
        label = "x" * (number // 10) + _ROMAN_UNITS[number % 10]
    else:
        return ""
    return label.upper() if kind.isupper() else label


def _cell_text(blocks: Sequence[Block]) -> str:
    parts = []
    for block in blocks:
        runs_into_next = block.kind == "item" and block is not blocks[-1] and block.text[-1].isalnum()
        parts.append(f"{block.text};" if runs_into_next else block.text)
    return " ".join(" ".join(parts).split()).replace("|", "\\|")


def _grid(rows: Sequence[Sequence[Element]], texts: Sequence[Sequence[str]]) -> list[list[str]]:
    """Each value under its own heading. A cell that spans rows is repeated, so that every row stands alone."""
    grid = []
    spanning: dict[int, tuple[int, str]] = {}  # For a column, the last row that a cell from above reaches.
    for index, (cells, row_texts) in enumerate(zip(rows, texts, strict=True)):
        line: list[str] = []
        for cell, text in [*zip(cells, row_texts, strict=True), (None, "")]:
            while spanning.get(len(line), (-1, ""))[0] >= index:
                line.append(spanning[len(line)][1])
            if cell is not None:
                last_row = index + min(whole_number(cell.get("rowspan"), 1), _WIDEST_SPAN) - 1
                for value in [text] + [""] * (min(whole_number(cell.get("colspan"), 1), _WIDEST_SPAN) - 1):
                    spanning[len(line)] = (last_row, value if len(value) < _LONGEST_REPEATED_CELL_CHARS else "")
                    line.append(value)
        grid.append(line)
    return grid


def _list_of(block: Block) -> Element:
    """The outermost list round it."""
    return next(reversed(list(block.element.iterancestors("ul", "ol"))), None)
