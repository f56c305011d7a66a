"""Cheap tests of whether a claim and a sentence speak of the same subject, on the same occasion.

An inference model assumes that they do, and so finds a contradiction between any two things that differ.
"""

import re
from dataclasses import dataclass
from functools import cached_property

from vouch.records import Span
from vouch.text.words import words
from vouch.vetting.factcheck.facts import IDENTIFIER, Fact
from vouch.vetting.factcheck.keywords import key_of, keys_of
from vouch.vetting.factcheck.pages import Page, is_proper
from vouch.vetting.factcheck.statements import PRONOUN, Name, Statement, is_verb
from vouch.vetting.factcheck.values import DATE, LABEL, Value, clashes

_SHORT_TITLE_KEYS = 5
_TELLING_KEYS = 6
_OPENING_CHARS = 300
_CLAUSE_BREAK = re.compile(r"[,;:()—–] | (?:and|but|which|who|when|while|where) ")
# What these measure is the same from one day's news to the next.
_LASTING = (DATE, "length", "area")


@dataclass(frozen=True)
class Assertion:
    """A claim on its own page, which is empty for a claim that was typed alone."""

    statement: Statement
    home: Page
    facts: tuple[Fact, ...] = ()  # What it says of a named thing's default, limit or price.
    label: str = ""  # The term or heading above it.

    @cached_property
    def identifiers(self) -> frozenset[str]:
        return frozenset(
            key for name in IDENTIFIER.findall(self.statement.text) if "_" in name for key in keys_of(name)
        )

    @cached_property
    def leans_on_title(self) -> bool:
        """It calls its page's subject "it", or "the bridge"."""
        if not self.home.title or self.statement.lead:
            return False
        first, second, *_ = [*self.statement.tokens, "", ""]
        titled = self.home.title_names and key_of(second) in self.home.title_keys
        return self.statement.opens_with_pronoun or bool(titled and first in ("The", "This"))

    @cached_property
    def keys(self) -> frozenset[str]:
        return self.statement.keys | self.referent

    @cached_property
    def referent(self) -> frozenset[str]:
        """The keys of the named thing that it is about, if there is one."""
        if self.leans_on_title:
            return self.home.title_names or self.home.title_keys
        return self.statement.lead.keys if self.statement.lead else frozenset()

    @property
    def is_about_a_symbol(self) -> bool:
        lead = self.statement.lead
        return lead is not None and all(not word.isalpha() or word.isupper() for word in lead.words)

    def spelled_out(self, text: str) -> str:
        """A wording of the claim, with the name from its title in place of "it" or "the bridge"."""
        title = self.home.title
        if not self.leans_on_title or len(self.home.title_keys) > _SHORT_TITLE_KEYS:
            return text
        if pronoun := PRONOUN.match(text):
            return title + ("'s" if pronoun["possessive"] else "") + text[pronoun.end() :]
        noun = self.statement.tokens[1]
        names = [name for name in Statement(title, Span(0, len(title))).names if key_of(noun) in name.keys]
        return text.replace(f" {noun}", " " + " ".join(names[0].words), 1) if names else text


def pages_differ(claim: Assertion, page: Page) -> bool:
    """Whether the two pages are about different things, and the claim does not step outside its own."""
    home = claim.home
    if page.is_proposal and not claim.statement.is_dated:
        return True
    if not home.text:
        return False
    lead = claim.statement.lead
    named = frozenset(key_of(word) for word in lead.words if is_proper(word)) if lead else frozenset()
    if home.is_manual or page.is_manual:
        if _editions_differ(home, page):
            return True
        return not named & page.subjects and (not home.subjects & page.subjects or _rivals(home, page))
    if lead and lead.keys <= page.keys:
        return bool(clashes(home.editions, page.editions)) and not claim.statement.values
    # The words that a claim shares with its own title say what it is about: one drug's trial is not another's.
    if (claim.keys & home.title_keys) - page.keys:
        return True
    if _rivals(home, page) or _siblings(home, page) or _share_a_template(claim, page):
        return True
    return bool(clashes(home.editions, page.editions))


def _rivals(home: Page, page: Page) -> bool:
    """Each is about something that the other never mentions."""
    return bool(home.subjects and page.subjects and home.subjects - page.keys and page.subjects - home.keys)


def _siblings(home: Page, page: Page) -> bool:
    """Titles such as "Firing stoneware" and "Firing porcelain"."""
    ours, theirs = home.title_keys, page.title_keys
    short = max(len(ours), len(theirs)) <= _SHORT_TITLE_KEYS
    return bool(short and ours & theirs and ours - page.keys and theirs - home.keys)


def _share_a_template(claim: Assertion, page: Page) -> bool:
    """Both open with the same sentence but for one word, which says what each page's later sentences are about."""
    openings = [each.statements(Span(0, _OPENING_CHARS))[:1] for each in (claim.home, page)]
    if not all(openings):
        return False
    ours, theirs = (opening[0].tokens for opening in openings)
    swapped = [at for at, (one, other) in enumerate(zip(ours, theirs, strict=False)) if one != other]
    if len(ours) != len(theirs) or len(swapped) != 1:
        return False
    one, other, before = ours[swapped[0]], theirs[swapped[0]], ours[: swapped[0]]
    # In the opening itself, the word may be the very thing in dispute, unless it narrows the subject.
    narrows = before[-1:] in (["the"], ["The"]) and not any(map(is_verb, before[1:]))
    if openings[0][0].span.overlaps(claim.statement.span) and not narrows:
        return False
    is_own = one.lower() not in words(page.text) and other.lower() not in words(claim.home.text)
    return (one + other).isalpha() and is_own


def _editions_differ(home: Page, page: Page) -> bool:
    in_urls = {home.edition_in_url, page.edition_in_url} - {""}
    return len(in_urls) > 1 or bool(clashes(home.editions, page.editions))


@dataclass(frozen=True)
class Pairing:
    """A claim beside one sentence of another source's page."""

    claim: Assertion
    sentence: Statement
    page: Page
    version_id: int

    @cached_property
    def keys(self) -> frozenset[str]:
        return self.sentence.keys | self.page.title_keys

    @cached_property
    def clashes(self) -> list[tuple[Value, Value]]:
        return clashes(self.claim.statement.values, self.sentence.values)

    @property
    def subjects_differ(self) -> bool:
        """Then the sentence is evidence neither way."""
        labels_clash = any(ours.kind.startswith(LABEL) and ours.kind != LABEL for ours, _ in self.clashes)
        if self.sentence.is_question or labels_clash:
            return True
        # Symbols such as BRCA1 are spelled in too many ways for a missing one to rule out agreement.
        return not self.claim.is_about_a_symbol and self.referents_differ

    @property
    def referents_differ(self) -> bool:
        referent, theirs = self.claim.referent, self._lead
        if self._is_of_a_namesake:
            return True
        if referent <= self.keys or self._claim_names_the_page:
            return False
        # A pronoun may stand for anyone on its page, so the title is a guess that the evidence must bear out.
        if self.claim.leans_on_title:
            return True
        return not referent <= self.page.keys or bool(theirs and not theirs.keys & self.claim.keys)

    @property
    def occasions_differ(self) -> bool:
        """Then both may be true, each of its own time."""
        claim, home = self.claim.statement, self.claim.home
        if home.is_proposal or self.page.is_proposal:
            return not any(ours.kind == DATE for ours, _ in self.clashes)
        if claim.of_the_day or self.sentence.of_the_day:
            return True
        kinds = {ours.kind for ours, _ in self.clashes}
        if kinds - {DATE, *_LASTING} and (DATE in kinds or claim.is_dated != self.sentence.is_dated):
            return True
        return home.is_news and self.page.is_news and not claim.is_dated and not kinds.intersection(_LASTING)

    @property
    def owners_differ(self) -> bool:
        """Whether the clashing values may belong to different things. Stricter than `subjects_differ`."""
        claim, theirs = self.claim, self._lead
        if claim.statement.keys == self.sentence.keys and claim.statement.lead:
            return False
        if not claim.referent <= self.keys or self._is_of_a_part:
            return True
        if theirs and not theirs.keys & claim.keys and (claim.referent or not theirs.keys <= claim.home.title_keys):
            return not claim.referent or not claim.referent <= self.sentence.keys
        if theirs or claim.referent or not claim.home.text:
            return False
        if self.page.title_names and not self.page.title_names & claim.home.keys:
            return True
        # "The last survey was made in 2012" could stand on any page, so the pages must be about one thing.
        title, (ours, _) = self.page.title_keys, self.clashes[0]
        needed_share = 1 if ours.kind == DATE else 0.5
        return len(claim.keys) < _TELLING_KEYS and len(title & claim.home.keys) < needed_share * len(title)

    @property
    def is_anchored(self) -> bool:
        """The sentence has every word of a clause in which the claim's value clashes with it."""
        text = self.claim.statement.text
        for ours, _ in self.clashes:
            before = _CLAUSE_BREAK.split(text[: ours.span.start])[-1]
            clause = keys_of(f"{before} {_CLAUSE_BREAK.split(text[ours.span.end :])[0]}")
            if clause <= self.keys and clause - self.claim.referent:
                return True
        return False

    @property
    def is_verbatim(self) -> bool:
        """The two are word for word the same, but for their values."""
        return _wording(self.claim.statement) == _wording(self.sentence)

    @property
    def is_opposed(self) -> bool:
        """One denies what the other affirms, or they point opposite ways."""
        claim = self.claim.statement
        turned = any((key, -sign) in self.sentence.poles for key, sign in claim.poles)
        return turned or claim.negated != self.sentence.negated

    @property
    def swapped_names(self) -> frozenset[str]:
        """The keys of the names that the claim has where the sentence has others."""
        claim = self.claim
        if not claim.referent or all(name.keys & claim.keys for name in self.sentence.names):
            return frozenset()
        absent = [name.keys for name in claim.statement.names if not name.keys & self.keys]
        return absent[0] - claim.referent if len(absent) == 1 else frozenset()

    @property
    def _lead(self) -> Name | None:
        """The sentence's subject, unless it opens with the claim's."""
        return None if key_of(self.sentence.tokens[0]) in self.claim.referent else self.sentence.lead

    @property
    def _claim_names_the_page(self) -> bool:
        title = self.page.title_names
        return bool(title) and title <= self.claim.keys and not self.claim.leans_on_title

    @property
    def _is_of_a_namesake(self) -> bool:
        """The sentence and its page are about "Little Corran Light", and the claim about "Corran Light"."""
        referent, theirs = self.claim.referent, self.sentence.lead
        if len(referent) < 2 or not theirs or not referent < theirs.keys:
            return False
        return bool((theirs.keys - self.claim.keys) & self.page.title_keys)

    @property
    def _is_of_a_part(self) -> bool:
        """The sentence is about "the museum of the X" or "the X museum", and the claim about X itself."""
        lead, tokens = self.sentence.lead, self.sentence.tokens
        if not lead or lead.keys != self.claim.referent or not _is_whole_subject(self.claim.statement):
            return False
        before = [token for token in tokens[: lead.position] if token != "the"]
        after = [token for token in tokens[lead.position + len(lead.words) :][:4] if token not in ("'", "’", "s")]
        if len(before) > 1 and before[-1] in ("of", "at", "near", "beside") and "," not in before:
            return not keys_of(" ".join(before)) <= self.claim.keys
        noun = len(after) > 1 and after[0].isalpha() and not after[0].endswith("ly") and not is_verb(after[0])
        return noun and is_verb(after[1]) and key_of(after[0]) not in {"", "first", *self.claim.keys}


def _is_whole_subject(statement: Statement) -> bool:
    lead = statement.lead
    return not lead or not keys_of(" ".join(statement.tokens[: lead.position]))


def _wording(statement: Statement) -> list[list[str]]:
    edges = [0, *(edge for value in statement.values for edge in value.span), len(statement.text)]
    parts = (statement.text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
    return [re.findall(r"\w+", part.casefold()) for part in parts]
