"""Find Obsidian's `%%comments%%` in Markdown, but not the `%%` of code, format strings and notebook magics."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from markdown_it.token import Token

_LITERAL = re.compile(
    r"\\[%`]|(?<!`)(`{1,9})(?!`)(?:(?!\n\s*\n).){1,2000}?(?<!`)\1(?!`)|(['\"])%%\2"
    r"|<(code|pre)\b[^<>]{0,200}>(?:(?!<\3\b).)*?</\3>|(?P<mark>%%)",
    re.DOTALL,
)
_MAGIC = re.compile(r"(?<![^\s(*\"'])%%(?:[a-z]|R\b)")
_AFTER_VALUE = re.compile(r"(?:\d|%[-+#\d.]{0,6}[a-z]|\})%%")
_LINE_START = re.compile(r"(?:\A|\n)[ \t>]{0,20}\Z")
_LINE_END = re.compile(r"[ \t]*(?:\n|\Z)")
_BLANK_LINE = re.compile(r"\n[ \t>]*\n")


def without_comments(text: str, blocks: Sequence["Token"]) -> tuple[str, list[str]]:
    """The rest of the text, and the comments. `blocks` is the text as parsed, which says where its code is."""
    kept, comments, done = [], [], 0
    for start, end in _comments(text, _marks(text, blocks)):
        comments.append(text[start + 2 : end].removesuffix("%%"))
        before = text[done:start]
        # A comment on lines of its own takes them along, so that the table or list round it stays whole.
        if _starts_line(text, start) and (line_end := _LINE_END.match(text, end)):
            before, end = before.rstrip(" \t>"), line_end.end()
        kept.append(before)
        done = end
    return "".join(kept) + text[done:], comments


def _marks(text: str, blocks: Sequence["Token"]) -> list[int]:
    """Where `%%` stands outside code."""
    lines = list(accumulate((len(line) + 1 for line in text.split("\n")), initial=0))
    edges = [lines[at] for block in blocks if block.type in ("fence", "code_block") for at in block.map or ()]
    edges = [0, *edges, len(text)]
    prose = zip(edges[::2], edges[1::2], strict=True)
    return [found.start() for start, end in prose for found in _LITERAL.finditer(text, start, end) if found["mark"]]


def _comments(text: str, marks: Sequence[int]) -> Iterator[tuple[int, int]]:
    done = 0
    for start, closing in zip(marks, [*marks[1:], None], strict=False):
        if start < done:
            continue
        if closing is not None and _are_a_pair(text, start, closing):
            yield start, (done := closing + 2)
        elif _starts_line(text, start) and not _MAGIC.match(text, start):  # Never closed, it hides the rest.
            yield start, len(text)
            return


def _are_a_pair(text: str, start: int, closing: int) -> bool:
    is_magic, is_percentage = _MAGIC.match(text, start), _follows_value(text, start)
    if _starts_line(text, start) and not is_magic:
        return True
    if (is_magic and _MAGIC.match(text, closing)) or (is_percentage and _follows_value(text, closing)):
        return False
    if _BLANK_LINE.search(text, start, closing):
        return not is_percentage and bool(_LINE_END.match(text, closing + 2)) and not _opens_block(text, start, closing)
    # A stray mark must not take the opening of the comment after it.
    opens_next = text[closing - 1].isspace() and text[closing + 2 : closing + 3].isalnum()
    return not (opens_next and _rest_of_line(text, closing).count("%%") % 2)


def _opens_block(text: str, start: int, closing: int) -> bool:
    """Whether the later mark stands alone at the start of a paragraph, with more of it below."""
    stands_first = _starts_line(text, closing) and _BLANK_LINE.search(text, max(start, closing - 4), closing)
    return bool(stands_first and text[closing + 3 : closing + 4].strip())


def _rest_of_line(text: str, mark: int) -> str:
    return text[mark + 2 : mark + 2000].partition("\n")[0]


def _follows_value(text: str, mark: int) -> bool:
    """As in `50%%` and `%d%%`."""
    ends_here = any(found.end() == mark + 2 for found in _AFTER_VALUE.finditer(text, max(0, mark - 8), mark + 2))
    return ends_here and not text[mark + 2 : mark + 3].isalnum()


def _starts_line(text: str, mark: int) -> bool:
    return bool(_LINE_START.search(text, max(0, mark - 21), mark))
