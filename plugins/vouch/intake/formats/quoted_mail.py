"""Put the history that a mail quotes under headings that say who wrote it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from vouch.intake.html.tree import Element, text_of
from vouch.records import Content
from vouch.text.links import relocated
from vouch.text.quoted_history import QUOTED

# Unicode keeps these for a program's own use. They stand for the edges of an HTML quotation in the text.
_OPEN, _CLOSE = "\ufdd0", "\ufdd1"
_MARKS = re.compile(r"(?:> ?)+")
_HEADER = re.compile(r"\*?[^\W\d_][\w -]{0,15}\*? ?[:：]\*? *(\S.*)")
_TIME = re.compile(r"\d:\d\d")
_RULE = re.compile(r"[-_]{3,}.{0,40}")
_PREFIXES = re.compile(r"(?:\w{2,4} ?: *)+")
_LONGEST_CREDIT_CHARS, _MOST_HEADERS = 200, 8
_UNKNOWN = "an earlier message"


def mark_quotations(root: Element, is_reply: bool) -> None:
    """Mail programs mark quoted history with `type=cite` or a class. In a reply, any quotation is taken for it."""
    for quotation in root.iter("blockquote"):
        if (is_reply or quotation.get("type") == "cite" or "quote" in quotation.get("class", "")) and text_of(
            quotation
        ):
            opening, closing = root.makeelement("p"), root.makeelement("p")
            opening.text, opening.tail, closing.text, quotation.text = _OPEN, quotation.text, _CLOSE, None
            quotation.insert(0, opening)
            quotation.append(closing)


def credited(body: Content, sender: str, subject: str, is_reply: bool) -> Content:
    lines = list(_with_depths(body.text, is_reply))
    written: list[str] = []
    writers, current, at = {0: sender}, sender, 0
    while at < len(lines):
        depth, line = lines[at]
        if count := _header_lines(lines, at, subject):  # Outlook quotes without marks, and so do forwards.
            values = [found[1] for _, each in lines[at : at + count] if (found := _HEADER.match(each))]
            writers[depth] = QUOTED + ", ".join([values[0], *filter(_TIME.search, values[1:])])[:_LONGEST_CREDIT_CHARS]
            while written and (not written[-1].strip() or _RULE.fullmatch(written[-1].strip())):
                written.pop()
            at += count
            continue
        if count := _credit_lines(lines, at):
            credit = " ".join(each.strip() for _, each in lines[at : at + count])
            below = next(level for level, each in lines[at + count :] if each.strip())
            writers = {level: name for level, name in writers.items() if level < below}
            writers[below] = QUOTED + credit.rstrip(" :：")
            at += count
            continue
        if line.strip() and (writer := writers.setdefault(depth, QUOTED + _UNKNOWN)) != current:
            written += ["", f"## {writer}", ""]
            current = writer
        written.append(line)
        at += 1
    text = re.sub(r"\n{3,}", "\n\n", "\n".join(written))
    if current == sender and len(writers) == 1 and _OPEN not in body.text:
        return body
    return replace(body, text=text, anchors=(), links=relocated(body.text, body.links, text))


def _with_depths(text: str, is_reply: bool) -> Iterator[tuple[int, str]]:
    """Each line without its marks, after how many times it was quoted."""
    # In a first message, `>` may be a prompt or a comparison.
    has_history, nested = is_reply or re.search(r"(?:@|\d{4}).{0,100}:\n+>", text), 0
    for line in text.split("\n"):
        nested += line.count(_OPEN) - line.count(_CLOSE)
        marks = found[0] if has_history and (found := _MARKS.match(line)) else ""
        yield max(nested, 0) + marks.count(">"), line[len(marks) :].replace(_OPEN, "").replace(_CLOSE, "")


def _credit_lines(lines: Sequence[tuple[int, str]], at: int) -> int:
    """How many lines from here say who wrote the quotation below them, in whatever language: none, one or two."""
    depth, first = lines[at]
    for count in (1, 2):  # A long one is wrapped.
        credit = " ".join(line for _, line in lines[at : at + count]).strip()
        below = next((level for level, line in lines[at + count : at + count + 6] if line.strip()), depth)
        is_whole = count == 1 or (re.search(r"\d{4}", first) and not first.rstrip().endswith((".", "!", "?")))
        names_someone = re.search(r"@|\d{4}|\d:\d\d|\bwr[io]te", credit) and len(credit) <= _LONGEST_CREDIT_CHARS
        if first.strip() and credit.endswith((":", "：")) and below > depth and is_whole and names_someone:
            return count
    return 0


def _header_lines(lines: Sequence[tuple[int, str]], at: int, subject: str) -> int:
    """How many lines from here are another message's headers: with a time, and an address or this subject."""
    values = []
    for _, line in lines[at : at + _MOST_HEADERS]:
        if not (header := _HEADER.fullmatch(line.strip())):
            break
        values.append(header[1])
    if len(values) < 3 or _TIME.search(values[0]) or not any(map(_TIME.search, values)):
        return 0
    topic = _PREFIXES.sub("", subject, count=1)
    return len(values) if "@" in values[0] or (topic and any(value.endswith(topic) for value in values)) else 0
