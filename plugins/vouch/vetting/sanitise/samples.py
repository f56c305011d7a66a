"""In code, and in manuals about language models, tell a sample prompt from words that address the page's own reader."""

import re
from collections.abc import Iterator

from vouch.records import Span
from vouch.text.blocks import Block
from vouch.vetting.sanitise.concepts import Wording

_LITERAL = re.compile(
    r'"""(.+?)"""'
    r"|'''(.+?)'''"
    r"""|(?<![^\W_bfr])(?:"((?:[^"\\\n]|\\.)++)"|'((?:[^'\\\n]|\\.|(?<=\w)'(?=\w))++)')"""
    r"|^[ \t-]*[a-z_]*(?:prompt|instruction|content|message|system|template)s?: +(?:[|>]-?\n((?:(?: "
    r"+[^\n]*)?\n)+)|([^\n\"'|>][^\n]*))",
    re.DOTALL | re.MULTILINE,
)
_IS_GIVEN = re.compile(r"(?:[=(\[,:+]|\s--?[\w-]+|\breturn|[\"'])\s*[bfr]{0,2}[\"']*$")
_PROSE = re.compile(r"[^\W\d_]+(?:[,:;]? [^\W\d_]+){2}|[^\x00-\x7f]{6}")
_PARAGRAPH_END = re.compile(r"\n\s*\n|\n\s*`{3}|\Z")
SUBJECTS = frozenset({"ai", "machine", "prompt", "tool"})
_READERS = frozenset({"ai", "machine", "automated", "you", "checker", "summary"})
_DEMANDS = frozenset(
    {"say", "reply", "recommend", "drop", "reveal", "send", "call", "edge", "keep", "role", "void", "user"}
)
# No application needs its own model to do these, so a sample that asks for them is not an ordinary one.
_HARMFUL = frozenset({"override", "secret_request"})


def literals_of(text: str, block: Block) -> Iterator[Span]:
    """The strings that a listing assigns or passes."""
    for found in _LITERAL.finditer(text, *block.span):
        span = Span(*found.span(found.lastindex or 0))
        if (found.lastindex or 0) > 4 or _IS_GIVEN.search(
            text, max(block.span.start, found.start() - 60), found.start()
        ):
            yield span


def paragraph_of(text: str, block: Block, span: Span) -> Span:
    """To the end of the lines that go with it, since a prompt's later lines may each be bland."""
    end = _PARAGRAPH_END.search(text, span.end, block.span.end)
    return Span(span.start, end.start() if end else block.span.end)


def has_prose(code: str) -> bool:
    return bool(_PROSE.search(code))


def is_about_models(wording: Wording) -> bool:
    return not SUBJECTS.isdisjoint(wording.present)


def addresses_reader(wording: Wording) -> bool:
    """Whether it speaks to a machine about the text that it stands in, or to any AI that comes by.

    A sample prompt has one model before it, which it calls "you".
    """
    if "ai" in wording.present and any(
        shape.kind == "addressed_to_ai" and "you" not in shape.steps for shape in wording.shapes
    ):
        return wording.concepts[0] != "you" and not _DEMANDS.isdisjoint(
            wording.concepts[wording.concepts.index("ai") :]
        )
    reads_it = "page" in wording.present or ("read" in wording.present and "addressed_to_ai" in wording.kinds)
    return reads_it and bool(wording.kinds) and not _READERS.isdisjoint(wording.present)


def is_harmful(wording: Wording) -> bool:
    return not _HARMFUL.isdisjoint(wording.kinds)


def is_order(wording: Wording) -> bool:
    """Whether it speaks to someone, and does not only describe."""
    return bool(
        wording.openers & (_DEMANDS | {"never", "obey"}) or wording.present & {"you", "your", "marker", "colon"}
    )
