"""Find the sentences that still make sense when they are lifted out of their document."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property

from vouch.records import Span
from vouch.store.wiki.articles import Place
from vouch.text.blocks import unwrap
from vouch.text.lexicon import SHORT_HONORIFIC
from vouch.text.masks import MASK
from vouch.text.sentences import sentences_of
from vouch.text.words import terms
from vouch.wiki.material import Material

_LENGTHS_CHARS = range(25, 421)
_FEWEST_WORDS = 5
_SUMMARY_WITHIN_BLOCKS = 30


def _any_of(words: str) -> str:
    return "(?:" + "|".join(word.replace("_", " ") for word in words.split()) + r")\b"


_WORKS = _any_of("article chapter document essay guide manual note page paper post proposal report spec specification")
_SELF_REFERENCE = re.compile(rf"\b[Tt]his (?:is an? )?(?:[a-z]+ )?(?:{_WORKS}|[A-Z]{{3,5}}\b)")
_LEANING_OPENER = re.compile(
    _any_of("""
    accordingly additionally afterwards again also alternatively and another as_a_result as_such as_well at_that
    at_the_same_time at_the_time besides both but by_contrast consequently conversely earlier either elsewhere even_so
    fifth finally first firstly fourth further furthermore he hence her here his however in_addition
    in_both in_contrast in_fact in_other_words in_particular in_short in_turn indeed instead it its lastly
    later likewise meanwhile moreover neither nevertheless next nonetheless nor note now obviously on_the_other
    or other
    others otherwise overall rather second secondly see separately she similarly since_then so specifically still
    sixth seventh eighth ninth tenth
    such that the_first the_former the_latter the_other the_same the_second the_two their then thereafter therefore
    these they third thirdly this those thus too unfortunately well which yes yet
    """)
    + r"|for (?:the|it|he|she|they|if|in|to|a man|neither|nothing|as|what|all|even|there|by)\b[^,]{40}",
    re.IGNORECASE,
)
_POINTS_ELSEWHERE = re.compile(
    r"\b(?:the (?:above|following|latter|former\W)|as follows|(?:see|shown|described|listed|discussed|noted|given) "
    r"(?:above|below|earlier|later)|aforementioned|however|therefore|for example|for instance"
    r"|(?:this|next|previous) section)\b"
    r"|\b(?:above|below|here)[.,)]|https?://|\S@\S|\]_|>`|:\w{1,12}:`|::",
    re.IGNORECASE,
)
# So early in a sentence, these have nothing of their own to refer to.
_EARLY_BACKLINK = re.compile(
    r"(?:\S+ ){0,3}?(?:he|she|him|them|they|it|these|those|such|also|too|then|this(?! (?:year|week|month|season)))\b"
)
_CARRIES_ON = re.compile(r"(?:It|Its|He|She|They|This|These)\b")
_FIRST_PERSON = re.compile(r"\b(?:I|[Ww]e|[Mm]y|[Oo]ur|me|us)\b")
_KNOWN_PERSON = re.compile(rf"\b(?:{SHORT_HONORIFIC}|Sir|Lord)\.? [A-Z]|\b(?:s?he|they) (?:said|says|added|told)")
# "The company" is one that was named before; "the price of oil" needs no introduction.
_KNOWN_THING = re.compile(r"The (?!(?:[\w-]{1,24} ){1,2}of )[a-z\d]")
_FORM_LINE = re.compile(r"[\w -]{1,24}: ")
_BOILERPLATE = re.compile(
    r"©|in the public domain|all rights reserved|we use cookies|subscribe to our|click here"
    r"|^(?:listen to|watch|read|download) (?:the full|more|our)|^(?:sign up|follow us|share this)",
    re.IGNORECASE,
)
_BACK_MATTER = re.compile(
    r"acknowledg|references$|reference impl|copyright$|licen[cs]e$|footnote|see also|reject|alternative|appendix"
    r"|open (?:issue|question)|change ?log|history of changes|credits|thanks|objection|withdraw|deferr",
    re.IGNORECASE,
)
_SUMMARY_HEADING = re.compile(r"(?:[\d.]{1,8} )?(?:abstract|summary|overview|introduction|synopsis)\b", re.IGNORECASE)


class Opens(IntEnum):
    """The largest thing that a sentence begins. The more it begins, the less it takes as read."""

    NOTHING = 0
    PARAGRAPH = 1
    SECTION = 2
    DOCUMENT = 3


@dataclass(frozen=True, eq=False)
class Statement:
    """`number` counts the document's sentences, so consecutive numbers under one heading follow on.

    One that does not stand `alone` is clear only after the sentence before it.
    """

    material: Material
    span: Span
    text: str
    number: int
    heading: str
    opens: Opens
    alone: bool = True

    @property
    def place(self) -> Place:
        return Place(self.material.served.version_id, *self.span)

    @property
    def passage(self) -> int:
        return max(0, bisect_right(self.material.passages, self.span.start, key=lambda span: span.start) - 1)

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(terms(self.text))

    @property
    def needs_context(self) -> bool:
        """Whether it speaks for an author, or of a person or thing, that only its document introduces."""
        known = _KNOWN_PERSON.search(self.text) or _KNOWN_THING.match(self.text)
        return bool(_FIRST_PERSON.search(self.text) or (known and self.opens is not Opens.DOCUMENT))


def statements_of(
    material: Material, barred: Sequence[Span], *, strict: bool = True, with_sequels: bool = False
) -> list[Statement]:
    """Without `strict`, any prose will do that is clear of masks and of `barred`.

    `with_sequels` adds those that are not `alone`, but carry on from the statement before them.
    """
    barred = [*barred, *material.served.masks]
    clear = [s for s in _sentences(material) if not any(map(s.span.overlaps, barred)) and MASK not in s.text]
    if not strict:
        return [statement for statement in clear if len(statement.text) < _LENGTHS_CHARS.stop * 2]
    found: list[Statement] = []
    for statement in clear:
        if _BACK_MATTER.match(statement.heading) or not _is_quotable(statement.text):
            continue
        # A document's first sentence has nothing before it to lean on.
        if not leans(statement.text) or (
            statement.opens is Opens.DOCUMENT and not _LEANING_OPENER.match(statement.text)
        ):
            found.append(statement)
        elif with_sequels and found and found[-1].number == statement.number - 1 and _CARRIES_ON.match(statement.text):
            found.append(replace(statement, alone=False))
    return found


def is_form_line(text: str) -> bool:
    """Whether it is a line of a form or header, such as "Status: Draft"."""
    return bool(_FORM_LINE.match(text))


def speaks_of_itself(text: str) -> bool:
    """Whether it says "this guide" or the like, which is clear only under its document's title."""
    return bool(_SELF_REFERENCE.search(text))


def stands_alone(text: str) -> bool:
    return _is_quotable(text) and not leans(text)


def leans(text: str) -> bool:
    """Whether it is clear only after the sentence before it."""
    text = _SELF_REFERENCE.sub("The work", text)
    return bool(_LEANING_OPENER.match(text) or _EARLY_BACKLINK.match(text))


def _is_quotable(text: str) -> bool:
    if len(text) not in _LENGTHS_CHARS or text.count(" ") < _FEWEST_WORDS - 1 or not _is_whole(text):
        return False
    return not (_POINTS_ELSEWHERE.search(text) or _BOILERPLATE.search(text) or is_form_line(text))


def _is_whole(text: str) -> bool:
    opens = (text[0].isalnum() and not text[0].islower()) or text[0] == "`"
    paired = all(text.count(pair[0]) == text.count(pair[1]) for pair in ("()", "[]", "“”"))
    closes = text.rstrip("\"”’')").endswith((".", "。")) and not text.endswith("..")
    return opens and closes and paired and text.count('"') % 2 == 0 and text.count("`") % 2 == 0


def _sentences(material: Material) -> Iterator[Statement]:
    text = material.served.text
    summary = next(
        (b.heading for b in material.blocks[:_SUMMARY_WITHIN_BLOCKS] if _SUMMARY_HEADING.match(b.heading)), None
    )
    number, opens, begun = 0, Opens.SECTION, False
    for block in material.blocks:
        if block.kind == "heading":
            opens = Opens.SECTION
        elif block.kind == "item":
            opens = Opens.NOTHING
        number += block.kind != "paragraph"
        for span in sentences_of(text, block):
            sentence = unwrap(span.of(text))
            if not begun and summary in (None, block.heading) and _is_whole(sentence) and not is_form_line(sentence):
                opens, begun = Opens.DOCUMENT, True
            yield Statement(material, span, sentence, number, block.heading, opens)
            number, opens = number + 1, Opens.NOTHING
        if block.kind != "heading":
            opens = Opens.PARAGRAPH
