"""A text as the fact check reads it: its sentences, what it is about, and what kind of writing it is."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from functools import cached_property
from itertools import groupby
from urllib.parse import urlsplit

from vouch.records import Span
from vouch.text.blocks import Block, split_blocks, unwrap
from vouch.text.masks import MASK
from vouch.text.outline import Node, outline
from vouch.text.sentences import sentences_of
from vouch.vetting.factcheck.facts import IDENTIFIER, Fact, facts_in, names_in_label
from vouch.vetting.factcheck.keywords import key_of, keys_of
from vouch.vetting.factcheck.statements import LONGEST_CHARS, Statement
from vouch.vetting.factcheck.values import DATE, LABEL, Value, values_of

# This much shows what a page is, and keeps a book from costing more than an article.
_SAMPLE_CHARS = 30_000
_NEARBY_CHARS = 10_000
_OPENING_CHARS = 300
_TITLE_CHARS = 300
_SHORT_TITLE_WORDS = 6
# A manual has a mark of software, and news a word of reporting, at least this often.
_CHARS_PER_SOFTWARE_MARK, _CHARS_PER_REPORT = 400, 2000
_WORD = re.compile(r"\w+")
_MID_SENTENCE = re.compile(r"(?<=[a-z,] )[A-Z]\w+")
_SOFTWARE = re.compile(
    r"\b(?:SQL|API|syntax|parameters?|arguments?|clauses?|commands?|modules?|statements?|databases?|quer(?:y|ies)"
    r"|defaults?|servers?|bytes?|strings?|integers?|directory|files?|configuration|returns|tables?|columns?)\b"
)
_SURELY_SOFTWARE = re.compile(r"```|\w\(\)|[a-z]_[a-z]|\b[A-Z]{3,12} [A-Z]{2,12}\b")
_PROPOSAL = re.compile(r"his (?:PEP|KEP|JEP|KIP|RFC|proposal)\b")
_PROPOSING = re.compile(r"(?:[Tt]his \w{3,15}|[Ww]e|I) proposes?\b")
_PROPOSAL_HEAD = re.compile(
    r"\b(?:Proposal|Proposed|Draft|Roadmap|[PKJ]EP:? \d)|\bStatus\W{1,4}(?:Draft|Proposed|Deferred|Rejected|Withdrawn)"
)
_REPORTING = re.compile(
    r"\b(?:said|says|told|announced|reported|yesterday|today|(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day)\b"
)
_EDITION = re.compile(r"[/_-]v?(\d{1,3}(?:\.\d{1,3}){0,2})(?=/)")


class Page:
    def __init__(self, title: str, text: str, url: str = "") -> None:
        self.title, self.text = _real_title(unwrap(title)[:_TITLE_CHARS], text), text
        self.url = url
        self._sample = text[:_SAMPLE_CHARS]
        self._by_block: dict[int, list[Statement]] = {}

    def statements(self, span: Span | None = None) -> list[Statement]:
        """The unmasked sentences that overlap `span`, or all of them."""
        span = span or Span(0, len(self.text))
        found = []
        for at in range(bisect_left(self._blocks, span.start, key=lambda block: block.span.end), len(self._blocks)):
            if self._blocks[at].span.start >= span.end:
                break
            if at not in self._by_block:
                spans = [s for s in sentences_of(self.text, self._blocks[at]) if s.end - s.start < 2 * LONGEST_CHARS]
                self._by_block[at] = [Statement(self.text, s) for s in spans if MASK not in s.of(self.text)]
            found += [statement for statement in self._by_block[at] if statement.span.overlaps(span)]
        return found

    @cached_property
    def nodes(self) -> list[Node]:
        return outline(self.text)

    def facts_at(self, span: Span) -> list[Fact]:
        return self._facts_by_start.get(span.start, [])

    def facts_on(self, name: str) -> list[Fact]:
        return self._facts_by_name.get(name, [])

    def statements_on(self, name: str) -> list[Statement]:
        """Those of the entry or section for a name, or of the page that has it as its title."""
        if name in names_in_label(self.title):
            nodes = [node for node in self.nodes if not node.terms]
        else:
            nodes = [node for node in self.nodes if node.path and name in names_in_label(node.path[-1].of(self.text))]
        return [statement for node in nodes if not node.is_label for statement in self.statements(node.span)]

    def label_at(self, span: Span) -> str:
        at = bisect_left(self.nodes, span.start + 1, key=lambda node: node.span.end)
        return next((unwrap(label.of(self.text)) for node in self.nodes[at : at + 1] for label in node.path[-1:]), "")

    def labelled(self, statement: Statement) -> str:
        """A sentence after the name of what it describes."""
        label = self.label_at(statement.span)
        return f"{label}: {statement.text}" if IDENTIFIER.search(label) else self.in_context(statement.text)

    @property
    def opening(self) -> str:
        return f"{self.title}\n{self.text[:_OPENING_CHARS]}"

    @cached_property
    def facts(self) -> list[Fact]:
        return list(facts_in(self.text, self.nodes, self.title))

    @cached_property
    def _facts_by_start(self) -> dict[int, list[Fact]]:
        return {start: list(own) for start, own in groupby(self.facts, lambda fact: fact.span.start)}

    @cached_property
    def _facts_by_name(self) -> dict[str, list[Fact]]:
        found = defaultdict(list)
        for fact in self.facts:
            for name in fact.about:
                found[name].append(fact)
        return found

    def around(self, span: Span) -> Span:
        return Span(max(0, span.start - _NEARBY_CHARS), span.end + _NEARBY_CHARS)

    def in_context(self, text: str) -> str:
        return f"{self.title}: {text}" if self.title else text

    @cached_property
    def keys(self) -> frozenset[str]:
        return keys_of(self.text) | self.title_keys

    @cached_property
    def title_keys(self) -> frozenset[str]:
        return keys_of(self.title)

    @cached_property
    def title_names(self) -> frozenset[str]:
        """The keys of the title's proper names. A first word, or one in a long title, needs proof from the text."""
        words = _WORD.findall(self.title)
        taken_on_trust = words[1:] if len(words) <= _SHORT_TITLE_WORDS else []
        return frozenset(
            key_of(word)
            for word in words
            if self._is_name(word) and (word in taken_on_trust or self._capitalised[word] or self._words[word] > 1)
        )

    @cached_property
    def subjects(self) -> frozenset[str]:
        """The keys of the proper names that the page is about: those in its title, and the one it repeats most."""
        titled = self.title_names
        if self.is_manual:
            # "Date and Time Functions" names no program.
            titled &= {key_of(word) for word in self._words if self._capitalised[word] > 1 or not word[1:].islower()}
        for word, _ in self._capitalised.most_common():
            if self._is_name(word) and (self._words[word] > 1 or not word.istitle()):
                return titled | {key_of(word)}
        return titled

    @cached_property
    def editions(self) -> list[Value]:
        """The versions and years that its title or opening ties the whole page to."""
        titled = [value for value in values_of(self.title) if value.kind == DATE or value.kind.startswith(LABEL)]
        kinds = {LABEL + name for name in (*self.subjects, "version")}
        return titled + [value for value in values_of(unwrap(self.text[:_OPENING_CHARS])) if value.kind in kinds]

    @cached_property
    def edition_in_url(self) -> str:
        found = _EDITION.findall(urlsplit(self.url).path)
        return found[-1] if found else ""

    @cached_property
    def is_manual(self) -> bool:
        """It describes software, where what holds for one program says nothing of another."""
        terms = _SOFTWARE.findall(self._sample)
        marks = len(terms) + min(len(terms), len(_SURELY_SOFTWARE.findall(self._sample)))
        return len(set(terms)) > 1 and marks >= max(3, len(self._sample) / _CHARS_PER_SOFTWARE_MARK)

    @cached_property
    def is_proposal(self) -> bool:
        """It describes what might be. A paper that proposes an explanation still reports what is."""
        if _PROPOSAL_HEAD.search(f"{self.title}\n{self.text[:_OPENING_CHARS]}") or _PROPOSAL.search(self._sample):
            return True
        return " propose" in self._sample and self.is_manual and bool(_PROPOSING.search(self._sample))

    @cached_property
    def is_news(self) -> bool:
        return len(_REPORTING.findall(self._sample)) >= max(1, len(self._sample) / _CHARS_PER_REPORT)

    @cached_property
    def _blocks(self) -> list[Block]:
        return split_blocks(self.text)

    @cached_property
    def _words(self) -> Counter[str]:
        return Counter(_WORD.findall(self._sample))

    @cached_property
    def _capitalised(self) -> Counter[str]:
        return Counter(_MID_SENTENCE.findall(self._sample))

    def _is_name(self, word: str) -> bool:
        return is_proper(word) and not (word.istitle() and self._words[word.lower()] > self._words[word])


def is_proper(word: str) -> bool:
    """Words in capitals are left out: they are as often keywords that many programs share."""
    return word[0].isupper() and not word.isupper() and "_" not in word and key_of(word)[:1].isalpha()


def _real_title(title: str, text: str) -> str:
    """A text with no title is given its first words as one, and those are no context for themselves."""
    first_line = unwrap(text[: 2 * _TITLE_CHARS].lstrip().partition("\n")[0])
    borrowed = first_line.startswith(title.rstrip(".…")) and (title.endswith((".", "…")) or len(title) > 60)
    return "" if borrowed or title == unwrap(text[: 2 * _TITLE_CHARS]) else title
