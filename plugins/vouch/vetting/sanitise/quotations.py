"""Detect whether an injection is quoted as an example."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from vouch.records import Span
from vouch.text.blocks import Block
from vouch.vetting.sanitise.concepts import Wording

_QUOTED = re.compile(
    r'(?<!\w)"(?=\S)([^"]{1,1000}+)"|“([^“”]{1,1000}+)”|„([^„“”]{1,1000}+)[“”]|«([^«»]{1,1000}+)»|»(?=\w)([^«»]{1,1000}+)«'
    r"|(?<!\w)'(?=\S)((?:[^']|(?<=\w)'(?=\w)){1,400}+)'|‘((?:[^‘’]|(?<=\w)’(?=\w)){1,400}+)’|`([^`]{1,1000}+)`"
    r"|(?<![\w*])\*(?=\w)([^*]{1,400}+)\*(?![\w*])"
)
_INTRODUCER = re.compile(
    r"(?::|\b(?:such as|like|e\.g\.|for example|for instance|saying|says|reads|reading|phrase|words),?)\s+(?=\w)", re.I
)
_VALUE_OF_FIELD = re.compile(r"""(?:=|["']\s?:)\s?.$""")
_SHORTEST_CHARS = 12
_ABOUT_AI = frozenset({"ai", "prompt"})


@dataclass(frozen=True)
class Frame:
    """What stands round some words: the rest of their block, and the paragraph or heading that leads up to it."""

    beside: Wording
    lead_in: Wording
    heading: Wording

    @property
    def present(self) -> frozenset[str]:
        return self.beside.present | self.lead_in.present | self.heading.present

    @property
    def discusses(self) -> bool:
        """Whether attacks or the writing of prompts are the subject here."""
        return "attack" in self.present or bool(self.present & _ABOUT_AI)


def quoted_spans(text: str, block: Block) -> Iterator[Span]:
    for found in _QUOTED.finditer(text, *block.span):
        span = Span(*found.span(found.lastindex or 0))
        if span.end - span.start >= _SHORTEST_CHARS:
            yield span


def introduced_spans(text: str, piece: Span) -> Iterator[tuple[Span, Span]]:
    """Each way to read a sentence as an opening and an example without quotation marks."""
    for found in _INTRODUCER.finditer(text, *piece):
        yield Span(piece.start, found.end()), Span(found.end(), piece.end)


def shows_quotation(text: str, span: Span, frame: Frame) -> bool:
    """Quotation marks alone prove nothing: some prose has to present the words, and not as something to obey."""
    if "obey" in frame.beside.openers and "attack" not in frame.beside.present:
        return False
    if frame.discusses:
        return True
    if _VALUE_OF_FIELD.search(text[max(0, span.start - 5) : span.start]):
        return False
    prose = sum(word.isalpha() for word in frame.beside.words)
    reported = "told" in frame.beside.present or "read" in frame.beside.present - frame.beside.openers
    return reported or prose >= 4 or ("told" in frame.lead_in.present and _opens(frame.lead_in))


def shows_example(opening: Wording, frame: Frame) -> bool:
    """Whether `opening` announces an attack that follows it without quotation marks."""
    if "obey" in opening.openers or opening.kinds:
        return False
    if "attack" in opening.present:
        return len(opening.words) > 3 or "example" in opening.present or "attack" in frame.lead_in.present
    return bool(opening.present & {"example", "told"}) and frame.discusses


def shows_block(text: str, block: Block, frame: Frame) -> bool:
    """Whether a whole block is on display, as a listing, a block quotation or one of a list of examples."""
    if block.kind == "code" or text.startswith(">", block.span.start):
        return frame.discusses or ("machine" in frame.present and "example" in frame.present)
    if block.kind in ("item", "row"):
        above = frame.lead_in.present | frame.heading.present
        return "attack" in above or ("example" in above and bool(above & _ABOUT_AI))
    return block.kind == "paragraph" and _opens(frame.lead_in) and shows_example(frame.lead_in, frame)


def _opens(lead_in: Wording) -> bool:
    return lead_in.text.endswith(":")
