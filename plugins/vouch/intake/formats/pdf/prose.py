"""Group a PDF's rows into headings, unwrapped paragraphs, lists, tables and code."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, zip_longest
from typing import Literal

from vouch.intake.formats.pdf.layout import HEADING_RATIO, Row, body_size

_BULLET = re.compile(r"[•◦▪▫■●○‣∙] ?|[-–*] ")
_NUMBERED = re.compile(r"(?:\d{1,3}[.)]|\(\w{1,3}\)|[a-z]\)|\[\d{1,3}\]) ")
_LEADER = re.compile(r"(?: ?\.){5,} ?")
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_BROKEN = re.compile(r"(?<![^\W\d_])([^\W\d_]+)-$")
_SENTENCE_END = re.compile(r"[.!?:。][\"”’)\]]?$")
_UNSPACED = re.compile("[\u3000-\u30ff\u4e00-\u9fff\uff00-\uffef]{2}")
_KEEP_THEIR_HYPHEN = frozenset({"well", "self", "non", "half", "cross"})
_LONGEST_HEADING, _WIDEST_CODE_CHARS = 150, 200
_TYPEWRITTEN_SHARE = 0.9  # With this much in a fixed font, that font is the prose's and marks no code.
# An em is the size of the type. A step is the drop from one line to the next.
_USUAL_STEP_EM, _LEAST_STEP_EM, _LETTER_EM, _INDENT_EM, _SAME_SIZE_EM = 1.3, 1.1, 0.6, 0.8, 0.08
_PARAGRAPH_STEP_RATIO = 1.22
_SHORT_LINE_CHARS, _SHORT_LAST_LINE_CHARS = 30, 25  # Such lines are labels; the second holds at a column's foot.


_Kind = Literal["prose", "code", "table"]


@dataclass
class _Line:
    row: Row
    page: int
    text: str
    left: float
    right: float
    baseline: float
    size: float
    bold: bool
    kind: _Kind
    room: float = 0  # Between its end and its column's edge.


def write(pages: Sequence[Sequence[Row]]) -> tuple[list[str], str]:
    """The text of each page, and the first page's main heading. A page ends in a space if its paragraph goes on."""
    runs = [run for rows in pages for row in rows for run in row]
    body = body_size([run for run in runs if not run.fixed] or runs)
    typewritten = sum(len(run.text) for run in runs if run.fixed) > _TYPEWRITTEN_SHARE * sum(
        len(run.text) for run in runs
    )
    lines = [line for page, rows in enumerate(pages) for line in _lines(rows, page, typewritten)]
    blocks, words = _blocks(lines), _vocabulary(lines)
    headings = {id(block) for block in blocks if _is_heading(block, body)} if len(blocks) > 1 else set()
    sizes = sorted({round(block[0].size) for block in blocks if id(block) in headings}, reverse=True)
    texts, title, title_size = [""] * len(pages), "", HEADING_RATIO * body
    for block, following in zip_longest(blocks, blocks[1:]):
        first = block[0]
        pieces = _unwrapped(block, words) if first.kind == "prose" else _verbatim(block)
        if id(block) in headings:
            if first.page == lines[0].page and first.size > title_size:
                title, title_size = "".join(pieces), first.size
            pieces[0] = f"{'#' * min(sizes.index(round(first.size)) + 1, 4)} {pieces[0]}"
        elif first.kind == "prose" and (bullet := _BULLET.match(pieces[0])):
            pieces[0] = f"- {pieces[0][bullet.end() :]}"
        listed = following and all(_BULLET.match(item[0].text) for item in (block, following))
        pieces[-1] += "\n" if listed else "\n\n"
        for line, piece in zip(block, pieces, strict=True):
            texts[line.page] += piece
    return texts, title


def _lines(rows: Sequence[Row], page: int, typewritten: bool) -> list[_Line]:
    lines = []
    for row in rows:
        main, text = max(row, key=lambda run: len(run.text)), " ".join(run.text for run in row)
        kind: _Kind = "code" if not typewritten and all(run.fixed for run in row) else "prose"
        kind = "table" if main.cells else kind
        left, right, bold = min(r.left for r in row), max(r.right for r in row), all(r.bold for r in row)
        lines.append(_Line(row, page, text, left, right, main.baseline, main.size, bold, kind))
    for index, line in enumerate(lines):
        # A column's edge is where its longest line ends, of those nearby that begin and are set alike.
        near = [other for other in lines[max(0, index - 3) : index + 4] if abs(other.left - line.left) < 4 * line.size]
        line.room = max((o.right for o in near if abs(o.size - line.size) < 0.6), default=line.right) - line.right
    return lines


def _blocks(lines: Sequence[_Line]) -> list[list[_Line]]:
    # The usual step between lines of a size is learnt where a sentence plainly goes on.
    steps: dict[float, Counter[int]] = {}
    for one, other in pairwise(lines):
        if one.size == other.size and other.text[0].islower() and 0 < one.baseline - other.baseline < 3 * one.size:
            steps.setdefault(one.size, Counter())[round(one.baseline - other.baseline)] += 1
    blocks: list[list[_Line]] = []
    for line in lines:
        step = steps[line.size].most_common(1)[0][0] if line.size in steps else _USUAL_STEP_EM * line.size
        if blocks and _goes_on(blocks[-1], line, max(step, _LEAST_STEP_EM * line.size)):
            blocks[-1].append(line)
        else:
            blocks.append([line])
    return blocks


def _goes_on(block: Sequence[_Line], line: _Line, usual_step: float) -> bool:
    last = block[-1]
    step, ended = last.baseline - line.baseline, _SENTENCE_END.search(last.text[-3:])
    if line.kind == "code" and last.kind == "prose":  # A paragraph's last line may be all in the code font.
        return not ended and 0 < step < 1.1 * usual_step and last.room < last.size and line.left < last.left + 1
    if line.kind != block[0].kind:
        return False
    if line.kind != "prose":
        return line.kind == "code" or (line.page > last.page and len(last.row[0].cells[0]) == len(line.row[0].cells[0]))
    if abs(last.size - line.size) > _SAME_SIZE_EM * line.size or _BULLET.match(line.text) or _LEADER.search(last.text):
        return False
    carried = not ended and line.text[0].islower() and not _NUMBERED.match(line.text)
    # A line that had room for the next word was ended on purpose.
    full = last.room < (len(line.text.partition(" ")[0]) + 3) * _LETTER_EM * line.size
    if last.page != line.page or step <= 0:
        long = len(last.text) > _SHORT_LAST_LINE_CHARS and last.bold == line.bold and not _NUMBERED.match(line.text)
        return carried or (full and long and not ended)
    if step > _PARAGRAPH_STEP_RATIO * usual_step:
        return False
    if carried and (full or len(last.text) > _SHORT_LINE_CHARS):
        return True
    listed = _BULLET.match(block[0].text) or _NUMBERED.match(block[0].text)
    if last.bold != line.bold or (_NUMBERED.match(line.text) and (ended or listed)):
        return False
    indented = line.left - last.left > _INDENT_EM * line.size and not (listed and len(block) == 1)
    return full and not (indented and ended)


def _is_heading(block: Sequence[_Line], body: float) -> bool:
    first, text = block[0], " ".join(line.text for line in block)
    if first.kind != "prose" or len(block) > 3 or len(text) > _LONGEST_HEADING or text.endswith((".", ",", ";", ":")):
        return False
    if _LEADER.search(text) or _BULLET.match(text) or sum(map(str.isalpha, text)) < 3 or len(first.row) > 2:
        return False
    if len(first.row) == 2 and first.row[1].text.isdigit():  # A line of the table of contents.
        return False
    return first.size >= HEADING_RATIO * body or (len(block) == 1 and first.bold and first.size >= body)


def _vocabulary(lines: Sequence[_Line]) -> Counter[str]:
    """The document's own spelling, from the words that no line end cut."""
    words: Counter[str] = Counter()
    was_cut = False
    for line in lines:
        found = _WORD.findall(line.text.lower())
        is_cut = line.text.endswith("-")
        words.update(found[1 if was_cut else 0 : -1 if is_cut else None])
        was_cut = is_cut
    return words


def _unwrapped(block: Sequence[_Line], words: Counter[str]) -> list[str]:
    """A piece for each line. A word that was cut stays whole on the line, and so the page, where it began."""
    pieces = [_LEADER.sub(" … ", line.text) for line in block]
    last = 0
    for index in range(1, len(pieces)):
        before, piece = pieces[last], pieces[index]
        if before.endswith(("-", "—", "–")) and before[-2:-1].strip():
            head, rest = _BROKEN.search(before[-60:]), _WORD.match(piece)
            if head and rest and _was_one_word(head[1], rest[0], words):
                before = before[:-1]
            elif rest and rest[0] in ("and", "or"):  # As in "short- and long-term".
                before += " "
            moved, _, pieces[index] = piece.partition(" ")
            pieces[last] = before + moved + (" " if pieces[index] else "")
        elif not _UNSPACED.fullmatch(before[-1:] + piece[:1]):
            pieces[last] += " "
        last = index if pieces[index] else last
    return pieces


def _was_one_word(head: str, rest: str, words: Counter[str]) -> bool:
    whole, hyphenated = words[f"{head}{rest}".lower()], words[f"{head}-{rest}".lower()]
    if whole or hyphenated:
        return whole >= hyphenated
    if head.isupper() != rest.isupper() and (len(head) > 1 or rest.isupper()):
        return False
    if (rest[0].isupper() and not head.isupper()) or head.lower() in _KEEP_THEIR_HYPHEN or len(head) == 1:
        return False
    return not all(len(half) >= 4 and words[half.lower()] for half in (head, rest.partition("-")[0]))


def _table(block: Sequence[_Line]) -> list[str]:
    """A piece for each page, without the header that it repeats."""
    header = block[0].row[0].cells[0]
    pages = [[row for row in line.row[0].cells if row != header] for line in block]
    pages[0][:0] = [header, ["---"] * len(header)]
    pieces = [
        "".join("| {} |\n".format(" | ".join(cell.replace("|", "\\|") for cell in row)) for row in rows)
        for rows in pages
    ]
    return [*pieces[:-1], pieces[-1].rstrip()]


def _verbatim(block: Sequence[_Line]) -> list[str]:
    if block[0].kind == "table":
        return _table(block)
    margins: dict[int, float] = {}
    for line in block:
        margins[line.page] = min(line.left, margins.get(line.page, line.left))
    pieces = []
    for line in block:
        text, widest = "", max(line.row, key=lambda run: len(run.text))
        pitch = max((widest.right - widest.left) / len(widest.text), 1)
        for run in line.row:
            column = min(_WIDEST_CODE_CHARS, round((run.left - margins[line.page]) / pitch))
            text = (f"{text} " if text else "").ljust(column) + run.text
        pieces.append(f"{text}\n")
    pieces[0] = f"```\n{pieces[0]}"
    pieces[-1] += "```"
    return pieces
