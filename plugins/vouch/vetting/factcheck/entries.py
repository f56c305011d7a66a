"""Check a claim about a named setting, limit, price or command against the entry, row or section for that name."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from vouch.vetting.factcheck.facts import DEFAULT, IDENTIFIER, Fact, name_of
from vouch.vetting.factcheck.index import Lookup
from vouch.vetting.factcheck.keywords import key_of, keys_of
from vouch.vetting.factcheck.pages import Page, is_proper
from vouch.vetting.factcheck.pool import Pool
from vouch.vetting.factcheck.scores import Scorer
from vouch.vetting.factcheck.stances import Stance
from vouch.vetting.factcheck.statements import Statement
from vouch.vetting.factcheck.subject_match import Assertion, Pairing

_OPENS_WITH_NAME = re.compile(
    rf"(?:The |[A-Z]\w+['’]s )?`?({IDENTIFIER.pattern})`? (?:command |tool |utility )?(?=[a-z])"
)
_VERSIONED = re.compile(r"\b([A-Z]\w+|version) v?(\d+(?:\.\d+)*)(?![\w%]|[.,]\d)")
_MOST_PAGES_A_SOURCE, _MOST_SENTENCES, _READ = 8, 12, 2
_ALIKE_LETTERS = 6
_STATES_A_DEFAULT = 0.55
_OF_ANY_ASPECT = keys_of("maximum max minimum limit limited quota price cost costs fee value allowed per most least")
# With no value to compare, only the models speak, and they have to be sure.
_RELEVANT, _CONTRADICTS, _SUPPORTS = 3.0, 0.97, 0.8


def names_wanted(claim: Assertion) -> set[str]:
    """The index's keys for what it may be about."""
    opening = _OPENS_WITH_NAME.match(claim.statement.text)
    return {name for fact in claim.facts for name in fact.mentions} | ({name_of(opening[1])} if opening else set())


class Entries:
    def __init__(self, pool: Pool, lookup: Lookup, scorer: Scorer) -> None:
        self._pool, self._lookup, self._scorer = pool, lookup, scorer

    def compare(self, claim: Assertion) -> list[Stance] | None:
        """What each source's entries say of the claim's values. None if no source has an entry for one."""
        heard: defaultdict[str, list[Stance | None]] = defaultdict(list)
        for fact in claim.facts:
            name, entries = next(((n, e) for n in fact.mentions if (e := list(self._facts(claim, fact, n)))), ("", []))
            by_source: defaultdict[str, list[tuple[int, Fact]]] = defaultdict(list)
            for version_id, theirs in entries:
                by_source[self._pool.witnesses[version_id].source_id].append((version_id, theirs))
            for source_id, own in by_source.items():
                heard[source_id].append(self._stance(claim, fact, name, own))
        # One wrong value makes a sentence wrong.
        spoken = (sorted(filter(None, stances), key=lambda each: each.side) for stances in heard.values())
        return [stances[0] for stances in spoken if stances] if heard else None

    def describing(self, claim: Assertion) -> list[list[Pairing]]:
        """For a claim that says what a named command or option does: each source's sentences on that."""
        if not (opening := _OPENS_WITH_NAME.match(claim.statement.text)) or claim.statement.values:
            return []
        name, by_source = name_of(opening[1]), defaultdict[str, list[Pairing]](list)
        said = claim.statement.keys - keys_of(opening[0])
        for version_id, page in self._pages(claim, name, is_distinct=True):
            for sentence in page.statements_on(name):
                if (
                    said & sentence.keys
                    and sentence.is_checkable
                    and not self._pool.is_outdated(version_id, sentence.span)
                ):
                    by_source[self._pool.witnesses[version_id].source_id].append(
                        Pairing(claim, sentence, page, version_id)
                    )
        return [
            sorted(own, key=lambda each: -len(said & each.sentence.keys))[:_MOST_SENTENCES]
            for own in by_source.values()
        ]

    def _facts(self, claim: Assertion, ours: Fact, name: str) -> Iterator[tuple[int, Fact]]:
        is_distinct = any(name_of(each) == name for each in IDENTIFIER.findall(f"{claim.statement.text} {claim.label}"))
        for version_id, page in self._pages(claim, name, is_distinct=is_distinct):
            for theirs in page.facts_on(name):
                is_same = _same_aspect(ours, theirs, name) or (is_distinct and self._means_default(claim, ours, theirs))
                if is_same and not self._pool.is_outdated(version_id, theirs.span):
                    yield version_id, theirs

    def _means_default(self, claim: Assertion, ours: Fact, theirs: Fact) -> bool:
        """Whether a sentence without the usual words states a default. Only a wrong one is worth asking."""
        said, named = claim.statement, IDENTIFIER.search(claim.statement.text)
        if (
            ours.aspect
            or ours.is_cell
            or theirs.aspect != DEFAULT
            or not named
            or ours.value.equals(theirs.value) is not False
        ):
            return False
        hypothesis = f"The default value of {named[0]} is {ours.value.written}."
        return self._scorer.infer([(said.text, hypothesis)])[0].entailment >= _STATES_A_DEFAULT

    def _pages(self, claim: Assertion, name: str, *, is_distinct: bool) -> Iterator[tuple[int, Page]]:
        for version_id in self._lookup.versions_with(name, _MOST_PAGES_A_SOURCE):
            page, witness = self._pool.page(version_id), self._pool.witnesses[version_id]
            if not page.is_proposal and _same_product(claim, name, page, witness.described, is_distinct):
                yield version_id, page

    def _stance(self, claim: Assertion, ours: Fact, name: str, entries: Sequence[tuple[int, Fact]]) -> Stance | None:
        """A source that can be read as agreeing is not held against the claim."""

        def pairing(version_id: int, theirs: Fact) -> tuple[Pairing]:
            page = self._pool.page(version_id)
            return (Pairing(claim, Statement(page.text, theirs.span), page, version_id),)

        if agreeing := [entry for entry in entries if ours.value.equals(entry[1].value)]:
            return Stance("supports", 1.0, pairing(*agreeing[0]))
        if any(ours.value.equals(other) for _, theirs in entries for other in theirs.others):
            return None
        against = [entry for entry in entries if ours.value.equals(entry[1].value) is False]
        if ours.value.kind == "choice":  # Any word can end a sentence, so it has to be one of the entry's choices.
            against = [
                e
                for e in against
                if any(key_of(ours.value.word) in each.keys for each in self._pool.page(e[0]).statements_on(name))
            ]
        # One name with several values is several things.
        is_one_thing = against and all(
            against[0][1].value.equals(theirs.value) or id_ == against[0][0] for id_, theirs in against
        )
        return Stance("contradicts", 1.0, pairing(*against[0])) if is_one_thing else None


def judge_description(scorer: Scorer, pairings: Sequence[Pairing]) -> Stance | None:
    claim = pairings[0].claim.statement.text
    texts = [each.page.labelled(each.sentence) for each in pairings]
    ranked = sorted(zip(scorer.relevance(claim, texts), texts, range(len(texts)), strict=True), reverse=True)
    read = [(text, pairings[at]) for logit, text, at in ranked[:_READ] if logit >= _RELEVANT]
    said = scorer.infer([(text, claim) for text, _ in read]) if read else []
    for inference, (_, pairing) in zip(said, read, strict=True):
        if inference.entailment >= _SUPPORTS:
            return Stance("supports", inference.entailment, (pairing,))
    for inference, (_, pairing) in zip(said, read, strict=True):
        # A model finds a contradiction between any two things that a program does, so one side must deny.
        if inference.contradiction >= _CONTRADICTS and pairing.sentence.negated != pairing.claim.statement.negated:
            return Stance("contradicts", inference.contradiction, (pairing,))
    return None


def _same_aspect(ours: Fact, theirs: Fact, name: str) -> bool:
    if DEFAULT in (ours.aspect, theirs.aspect):
        return ours.aspect == theirs.aspect
    if ours.value.kind != theirs.value.kind or (ours.aspect and theirs.aspect and ours.aspect != theirs.aspect):
        return False
    # A thing has many limits and prices, so the words that say which must agree too.
    named = {key_of(part) for part in name[1:].split("_")} | set(name[1:].split("_")) | _OF_ANY_ASPECT
    own, other = ({key for key in each.words - named if "_" not in key} for each in (ours, theirs))
    if theirs.is_cell:
        return other <= own and (bool(other or ours.aspect or ours.is_cell) or len(own) < 2)
    if ours.is_cell:
        return own <= other and bool(own or (ours.aspect and ours.aspect == theirs.aspect))
    return bool(ours.aspect and ours.aspect == theirs.aspect) and (other <= own or own <= other)


def _same_product(claim: Assertion, name: str, page: Page, described: str, is_distinct: bool) -> bool:
    """The nearest names decide: the sentence's, its heading's, then its page's. Without any, the thing's own must."""
    for product, version in _VERSIONED.findall(f"{claim.statement.text} {claim.home.title}"):
        is_ours = product == "version" or _is_known(key_of(product), keys_of(described) | page.subjects)
        if is_ours and not re.search(rf"(?<![\d.]){re.escape(version)}(?!\d)", f"{described} {page.opening}"):
            return False
    own, whose = set(name[1:].split("_")), keys_of(re.sub(r"[\d_]", " ", described)) | page.subjects | page.title_names
    if not is_distinct:  # An everyday word is the name of a setting only beside the name of its product.
        words = filter(is_proper, re.findall(r"\w+", f"{claim.statement.text} {claim.home.title}"))
        # Capitals inside a word make it a product's name, so that one mention is enough.
        return any(_is_known(key_of(w), whose if w.istitle() else page.keys) for w in words if key_of(w) not in own)
    in_sentence = [word for each in claim.statement.names for word in each.words]
    in_label = [word for word in re.findall(r"\w+", claim.label) if not word.istitle()]
    for names in (
        map(key_of, filter(is_proper, in_sentence)),
        map(key_of, filter(is_proper, in_label)),
        claim.home.subjects,
    ):
        if products := set(names) - own:
            return any(_is_known(product, whose | page.keys) for product in products)
    return True


def _is_known(product: str, known: frozenset[str]) -> bool:
    """People shorten names, as in Postgres."""
    return product in known or (len(product) >= _ALIKE_LETTERS and any(key.startswith(product) for key in known))
