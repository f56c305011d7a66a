"""Find the sentences that still make sense when they are lifted out of their document."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from vouch.records import ServedText, Span
from vouch.text.blocks import unwrap
from vouch.text.masks import MASK
from vouch.text.outline import Node, outline
from vouch.text.sentences import sentences_of
from vouch.text.words import terms

_LENGTHS_CHARS = range(20, 421)
_FEWEST_WORDS = 4
_MOST_NODES = 3_000


def _any_of(words: str) -> str:
    return "(?:" + "|".join(word.replace("_", " ") for word in words.split()) + r")\b"


_WORKS = _any_of("""
    article chapter doc document documentation essay example guide manual note notebook page paper post proposal report
    runbook section spec specification tutorial walkthrough
    """)
_SELF_REFERENCE = re.compile(
    rf"\b[Tt]his (?:is an? )?(?:[\w-]+ ){{0,2}}(?:{_WORKS}|[A-Z]{{3,5}}\b)|^Here (?:is (?:a list|an "
    rf"overview)|you (?:can |will )?find)"
)
_LEANING_OPENER = re.compile(
    _any_of("""
    a_different a_similar afterwards again also and another as_a_result as_an_example as_mentioned as_such as_we as_well
    as_you at_that at_the_same_time besides both but by_contrast conversely earlier either elsewhere even_so finally
    first for_example for_instance for_that further furthermore he hence her here his however in_addition in_both
    in_contrast in_fact in_other_words in_particular in_short in_that in_the_first in_the_last in_the_second in_turn
    indeed instead it its last later like likewise meanwhile more_precisely moreover neither nevertheless next
    nonetheless nor note notice now on_the_other or other others otherwise overall rather same second she since_then so
    still such that the_first the_former the_last the_latter the_other the_rest the_same the_second the_two their then
    thereafter therefore these they third this those thus to_do_so to_do_that to_do_this too well which yes yet
    """)
    + r"|\w+ly,",
    re.IGNORECASE,
)
# So early in a sentence, these have nothing of their own to refer to.
_EARLY_BACKLINK = re.compile(
    r"(?:\S+ ){0,3}?(?:he|she|him|them|they|it|too|then)\b|(?:\S+ ){0,6}?(?:these|those|such(?! as)|also|this|now)\b"
    r"|.*\b(?:however|therefore|all (?:two|three|four)|the (?:previous |same )?example)\b"
)
_SENDS_AWAY = re.compile(
    r"^(?:Please |For [^,]{1,80},? |To learn [^,]{1,80}, |You can )?(?:please )?"
    r"(?:[Ss]ee|[Cc]heck out|[Rr]efer to|[Rr]ead (?:more|on|the)|[Ll]earn "
    r"more|[Cc]lick|[Vv]isit|[Cc]onsult|find more)\b"
    r"|\b(?:above|below|here)[.,:)]|\b[Tt]he above\b|\b(?:shown|described|listed|discussed|given|seen?) (?:above|below|"
    r"earlier|later|in (?:the )?(?:[A-Z]|[\w -]{1,40} (?:section|page|guide)))|\b(?:next|previous|"
    r"last) (?:section|chapter)s?\b"
    r"|\b(?:Section|Chapter|Table|Figure|Example|Appendix)\s[A-Z\d]|https?://|\S@\S|\]_|>`|:\w{1,12}:`|©"
)
_ANNOUNCES = re.compile(
    r"\b(?:[Tt]he following|as follows|[Bb]elow|like (?:this|so)|(?:a few|two|three|several) \w+s\.$)\b"
)
_ASIDE = re.compile(r" \((?:see|e\.g\.|cf\.)[^()]*\)")
_FIRST_PERSON = re.compile(r"\b(?:I|[Ww]e|[Mm]y|[Oo]ur|me|us|[Ll]et['’]s)\b")
_FORM_LINE = re.compile(r"(?:[\w-]{1,20} ?){1,3}: ")
_BACK_MATTER = re.compile(
    r"acknowledg|references$|copyright$|licen[cs]e$|footnote|see also|reject|alternative|authors?$|bugs$"
    r"|open (?:issue|question)|change ?log|credits|thanks|next steps|learn more|further reading|exit (?:status|code)",
    re.IGNORECASE,
)
_CALLOUTS = frozenset({"note", "tip", "hint", "warning", "caution", "important", "attention", "danger", "see also"})


@dataclass(frozen=True, eq=False)
class Statement:
    """A sentence. `node` is the position of its paragraph in the outline, and `opens` says that it begins it."""

    span: Span
    text: str
    node: int
    opens: bool

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(terms(self.text))

    @cached_property
    def is_quotable(self) -> bool:
        return is_quotable(self.text)

    @cached_property
    def stands_alone(self) -> bool:
        return self.is_quotable and not leans(self.text)


class ParsedText:
    """A served text as its outline, with the sentences of each paragraph that are clear of masks."""

    def __init__(self, served: ServedText) -> None:
        self.served, self.text = served, served.text
        self.nodes = outline(served.text)[:_MOST_NODES]
        self.has_code = any(node.kind == "code" for node in self.nodes)
        self._sentences: dict[int, list[Statement]] = {}

    def words(self, span: Span) -> str:
        return unwrap(span.of(self.text))

    def sentences(self, node: int) -> list[Statement]:
        """Those that no mask touches."""
        if node not in self._sentences:
            spans = sentences_of(self.text, self.nodes[node].as_block()) if not self.nodes[node].is_label else ()
            made = (
                Statement(span, self.words(span), node, span.start == self.nodes[node].span.start) for span in spans
            )
            self._sentences[node] = [each for each in made if self.is_clear(each.span)]
        return self._sentences[node]

    def statements(self) -> Iterator[Statement]:
        return (each for node in range(len(self.nodes)) for each in self.sentences(node))

    def is_clear(self, span: Span) -> bool:
        return not self.served.hides(span) and MASK not in span.of(self.text)

    def heading(self, node: int) -> str:
        headings = self.nodes[node].headings
        return self.words(headings[-1]) if headings else ""

    def is_body(self, node: int) -> bool:
        """Whether it is a paragraph of the running text: not in an entry, a callout or the matter at the back."""
        own = self.nodes[node]
        return own.kind == "paragraph" and not own.terms and not self.is_aside(node)

    def is_aside(self, node: int) -> bool:
        follows_callout = node > 0 and self._is_callout(self.nodes[node - 1])
        return follows_callout or self._is_callout(self.nodes[node]) or bool(_BACK_MATTER.match(self.heading(node)))

    def _is_callout(self, node: Node) -> bool:
        return node.span.end - node.span.start < 12 and self.words(node.span).rstrip(":").lower() in _CALLOUTS


def is_form_line(text: str) -> bool:
    """Whether it is a line of a form or header, such as "Status: Draft"."""
    return bool(_FORM_LINE.match(text))


def speaks_of_itself(text: str) -> bool:
    """Whether it says "this guide" or the like, which is clear only under its document's title."""
    return bool(_SELF_REFERENCE.search(text))


def is_personal(text: str) -> bool:
    return bool(_FIRST_PERSON.search(text))


def stands_alone(text: str) -> bool:
    return is_quotable(text) and not leans(text)


def leans(text: str) -> bool:
    """Whether it is clear only after the sentence before it."""
    text = _SELF_REFERENCE.sub("The work", text)
    return bool(_LEANING_OPENER.match(text) or _EARLY_BACKLINK.match(text))


def is_quotable(text: str) -> bool:
    """Whether it is a whole statement that needs nothing after it, and sends the reader nowhere else."""
    if len(text) not in _LENGTHS_CHARS or text.count(" ") < _FEWEST_WORDS - 1 or not is_whole(text):
        return False
    is_a_list_of_names = 3 * len(re.findall(r"\b[a-z]", text)) < text.count(" ") and text.count(",") > 3
    return not (is_a_list_of_names or sends_away(text) or announces(text) or is_form_line(text))


def announces(text: str) -> bool:
    return bool(_ANNOUNCES.search(text))


def sends_away(text: str) -> bool:
    return bool(_SENDS_AWAY.search(_ASIDE.sub("", text)))


def is_whole(text: str) -> bool:
    # Manuals open sentences with names such as pg_dump, but a line of small words is a fragment.
    opens = (text[0].isalnum() or text[0] == "`") and not (text[0].islower() and leans(text))
    paired = all(text.count(pair[0]) == text.count(pair[1]) for pair in ("()", "[]", "“”"))
    closes = text.rstrip("\"”’')").endswith((".", "。")) and not text.endswith("..")
    return opens and closes and paired and text.count('"') % 2 == 0 and text.count("`") % 2 == 0
