"""Find whole sentences in prose, in linear time."""

import re
from collections.abc import Iterator

from vouch.records import Span
from vouch.text.blocks import Block, split_blocks
from vouch.text.lexicon import SHORT_HONORIFICS, SHORT_MONTHS

# A Western stop may belong to an abbreviation, and an East Asian one always ends its sentence.
_END = re.compile(r"""[.!?…]["'”’)\]]{0,3}(?:\[\d{1,3}\]){0,4}(?P<gap>\s+)(?=\S)|[。！？](?P<sure_gap>\s*)(?=\S)""")
_LAST_WORD = re.compile(r"[\w.]+$")
_BEFORE_NAMES = "st mt ft sr gen col lt sgt capt gov sen rep hon messrs"
_NEVER_LAST = SHORT_HONORIFICS.union(f"{_BEFORE_NAMES} e.g i.e cf vs v viz approx".split())
_BEFORE_NUMBERS = re.compile("|".join(["nos?|figs?|vols?|pp?|ch|sec|eq|art|ca?|al", *sorted(SHORT_MONTHS)]))
_INITIALS = re.compile(r"(?:[A-Z]\.)*[A-Z]|Inc|Ltd|Co|Corp|Bros|Jr")
_OPENER = re.compile(
    r"(?:The|This|That|These|It|Its|In|If|He|She|They|We|You|But|However|There|An?|As|For|When)\b(?!\.)"
)


def split_sentences(text: str) -> list[Span]:
    """The sentences of paragraphs and list items. Headings, tables and code have none."""
    return [span for block in split_blocks(text) for span in sentences_of(text, block)]


def sentences_of(text: str, block: Block) -> Iterator[Span]:
    if block.kind not in ("paragraph", "item"):
        return
    start, end = block.span
    for stop in _END.finditer(text, start, end):
        sure = stop["sure_gap"] is not None
        if sure or _ends_sentence(text, start, stop):
            yield Span(start, stop.start("sure_gap" if sure else "gap"))
            start = stop.end()
    yield Span(start, end)


def _ends_sentence(text: str, start: int, stop: re.Match[str]) -> bool:
    following = text[stop.end() : stop.end() + 24]
    # Manuals open sentences with names such as os.path or open().
    if following[0].islower() and not re.match(r"\w+[._(]\w*[\w)]|[a-z]+[A-Z\d]", following):
        return False
    found = _LAST_WORD.search(text[max(start, stop.start() - 16) : stop.start()])
    if not found or text[stop.start()] != ".":
        return True
    word = found[0]
    if word.lower() in _NEVER_LAST or (word.isdigit() and stop.start() - start == len(word)):
        return False
    if _BEFORE_NUMBERS.fullmatch(word.lower()) and (following[0].isdigit() or following[0] in "(["):
        return False
    return not _INITIALS.fullmatch(word) or bool(_OPENER.match(following))
