"""Cut a passage into the whole statements that an answer may quote."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from vouch.records import Span
from vouch.text.blocks import Block, split_blocks
from vouch.text.sentences import sentences_of

MAX_STATEMENT_CHARS = 1_500
_MAX_LABEL_CHARS = 300
_MAX_SEQUEL_CHARS = 900
_MAX_SEQUEL_PARTS = 8
_EXPLAINING_SENTENCES = 2
_STOPS = (".", "!", ":", ";", '"', "”", "’", "。", "…", ".)", ".]")


@dataclass(frozen=True)
class Statement:
    """A sentence, a table row or a block of code.

    `label` is the line that it stands under, such as a signature, a term or a FAQ's question. The first sentence under
    a label rarely names its subject, so its span takes the label in.
    """

    span: Span
    block: Block
    label: Span | None = None
    opens_document: bool = False
    opens_section: bool = False

    @property
    def opens_entry(self) -> bool:
        return self.label is not None and self.label.start == self.span.start


def statements_from(text: str, passage: Span, masks: Sequence[Span]) -> list[Statement]:
    """The statements of the passage and of a little after it. Their ends come from the whole text, not the cut."""
    reach = Span(passage.start, passage.end + _MAX_SEQUEL_CHARS)
    blocks = split_blocks(text[: reach.end + MAX_STATEMENT_CHARS + 1])
    return [
        statement
        for statement in _statements(text, blocks, reach)
        if statement.span.overlaps(reach)
        and statement.span.end - statement.span.start <= MAX_STATEMENT_CHARS
        and not any(statement.span.overlaps(mask) for mask in masks)
    ]


def can_answer(statement: Statement, text: str) -> bool:
    return statement.block.kind != "code" and not statement.span.of(text).endswith("?")


def sequel(first: Statement, statements: Sequence[Statement], text: str, *, explaining: bool) -> list[Statement]:
    """What must be quoted after `first`: the list or code that it announces and, to explain, the next sentences."""
    found: list[Statement] = []
    last, sentences_left = first, _EXPLAINING_SENTENCES if explaining else 0
    announced = False
    # All of a FAQ's section is the reply to its heading.
    replying = explaining and first.opens_section and first.block.heading.endswith("?")
    for following in statements[statements.index(first) + 1 :][:_MAX_SEQUEL_PARTS]:
        between = text[last.span.end : following.span.start]
        skips_text = any(char.isalpha() for char in between)
        starts_another = following.opens_entry and not (replying and following.block.heading == first.block.heading)
        if skips_text or starts_another or following.span.end - first.span.end > _MAX_SEQUEL_CHARS:
            break
        kind = following.block.kind
        announced = last.span.of(text).endswith(":") or (announced and kind == last.block.kind != "paragraph")
        if not (announced or replying or (explaining and _shows_code(following, statements, text))):
            if not sentences_left or following.block != first.block:
                break
            sentences_left -= 1
        found.append(last := following)
    # A lead-in is no use without what it leads to.
    return found[:-1] if found and last.span.of(text).endswith(":") else found


def _shows_code(statement: Statement, statements: Sequence[Statement], text: str) -> bool:
    following = statements[statements.index(statement) + 1 :][:1]
    leads_in = statement.span.of(text).endswith(":") and any(each.block.kind == "code" for each in following)
    return leads_in or statement.block.kind == "code"


def _statements(text: str, blocks: Sequence[Block], reach: Span) -> Iterator[Statement]:
    opening = next((block for block in blocks if block.kind != "heading"), None)
    label, under_heading = None, False
    for block, following in zip(blocks, [*blocks[1:], None], strict=True):
        if _is_label(text, block, following):
            label = block.span
            continue
        if block.span.overlaps(reach) and block.kind != "heading":
            for position, span in enumerate(list(sentences_of(text, block)) or [block.span]):
                start = label.start if label and not position else span.start
                first = not position
                yield Statement(
                    Span(start, span.end), block, label, first and block is opening, first and under_heading
                )
        label, under_heading = None, block.kind == "heading"


def _is_label(text: str, block: Block, following: Block | None) -> bool:
    if block.kind != "paragraph" or following is None or following.kind != "paragraph":
        return False
    if block.span.end - block.span.start > _MAX_LABEL_CHARS or block.span.of(text).endswith(_STOPS):
        return False
    is_one_line = block.span.of(text).endswith("?") or len(list(sentences_of(text, block))) == 1
    return following.span.of(text).endswith(_STOPS) and is_one_line
