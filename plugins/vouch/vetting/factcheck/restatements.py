"""Find every served statement of the fact that a claim's contrary evidence states."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from vouch.records import Claim, Content, Span, User
from vouch.search.query import MAX_QUERY_CHARS
from vouch.search.retrieval import retrieve
from vouch.store.access import serving
from vouch.store.documents import versions
from vouch.store.vetting import outdated
from vouch.text.blocks import Block, split_blocks
from vouch.vetting.factcheck.pages import Page
from vouch.vetting.factcheck.scores import Scorer
from vouch.vetting.factcheck.stances import Judge
from vouch.vetting.factcheck.statements import LONGEST_CHARS, Statement
from vouch.vetting.factcheck.subject_match import Assertion, Pairing, pages_differ
from vouch.workspace import Workspace

_FIRST_PASSAGES = 50


@dataclass(frozen=True, order=True)
class Restatement:
    document: str
    version: int
    url: str
    start: int
    end: int
    quote: str

    def holds(self, part: "Restatement") -> bool:
        return (self.document, self.version) == (
            part.document,
            part.version,
        ) and self.start <= part.start < part.end <= self.end

    def narrowed_to(self, words: str) -> "Restatement | None":
        """The part that has these words, however they are spaced, or None if they do not stand in it so."""
        found = re.search(r"\s+".join(map(re.escape, words.split())), self.quote)
        return (
            replace(self, start=self.start + found.start(), end=self.start + found.end(), quote=found[0])
            if found and found[0]
            else None
        )


def statements_against(
    ws: Workspace, user: User, content: Content, url: str, claims: Sequence[Claim]
) -> tuple[Restatement, ...]:
    """The evidence against `claims`, and whatever says the same in the documents served to `user`.

    The fact check lists one page a source, and only verified ones, but an answer may quote any page.
    """
    found, home, judge = set(), Page(content.title, content.text, url), Judge(Scorer(ws, keep=False))
    for claim in claims:
        new = Assertion(Statement(content.text, Span(claim.start, claim.end)), home)
        for piece in (each for each in claim.evidence if each.stance == "contradicts"):
            with ws.store.read() as db:
                cited = versions.content_of(db, versions.id_of(db, piece.document, piece.version))
            old = Assertion(Statement(cited.text, piece.span), Page(cited.title, cited.text, piece.url))
            found.add(Restatement(piece.document, piece.version, piece.url, *piece.span, piece.span.of(cited.text)))
            found.update(_search(ws, user, _Fact(judge, old, new)))
    return tuple(sorted(found))


class _Fact:
    """What `old` says against `new`. Its sentence may say other things too, and those are not outdated."""

    def __init__(self, judge: Judge, old: Assertion, new: Assertion) -> None:
        self._judge, self._old, self._new = judge, old, new
        self._values = [theirs for _, theirs in Pairing(new, old.statement, old.home, 0).clashes]
        self._keys = (old.keys & new.keys) - old.referent - new.referent
        self.wording = old.spelled_out(old.statement.text)

    def spans_in(self, page: Page) -> set[Span]:
        if pages_differ(self._new, page) and pages_differ(self._old, page):
            return set()
        return {span for span, said in _statements(page) if self._may_state(said) and self._states(said, page)}

    def _may_state(self, said: Statement) -> bool:
        """Most sentences are ruled out here, without a model."""
        if self._values:
            return any(value.agrees_with(other) for value in self._values for other in said.values)
        return bool(said.keys & self._keys) or not self._keys

    def _states(self, said: Statement, page: Page) -> bool:
        with_new, with_old = (Pairing(claim, said, page, 0) for claim in (self._new, self._old))
        if with_new.subjects_differ and with_old.subjects_differ:
            return False
        if self._values:
            return self._side(with_new) == "contradicts" or self._side(with_old) == "supports"
        if self._side(with_new) != "contradicts":
            return False
        # A model finds a contradiction between any two things that differ, so its word alone is not enough.
        conflicts_visibly = with_new.is_opposed or bool(with_new.swapped_names)
        return self._side(with_old) == "supports" or (conflicts_visibly and self._side(with_old) is None)

    def _side(self, pairing: Pairing) -> str | None:
        stance = self._judge.alone(pairing)
        return stance.side if stance else None


def _search(ws: Workspace, user: User, fact: _Fact) -> Iterator[Restatement]:
    """Reads the pages of twice as many passages each time, until the further ones bring nothing."""
    # Search no longer finds what another decision retired, yet that one may be undone while this one stands.
    with ws.store.read() as db:
        marked = {version_id for version_id, _ in outdated.marked_places(db)}
    yield from _read(ws, user, fact, marked)
    limit, read = _FIRST_PASSAGES, set(marked)
    while True:
        matches = retrieve(ws, fact.wording[:MAX_QUERY_CHARS], user, limit, most_a_page=limit, with_copies=True).matches
        unread = {match.served.version_id for match in matches} - read
        yield from (found := list(_read(ws, user, fact, unread)))
        if len(matches) < limit or (unread and not found):
            return
        limit, read = 2 * limit, read | unread


def _read(ws: Workspace, user: User, fact: _Fact, version_ids: Iterable[int]) -> Iterator[Restatement]:
    for version_id in version_ids:
        with ws.store.read() as db:
            if not (served := serving.served_texts(db, [version_id], user).get(version_id)):
                continue
            content = versions.content_of(db, version_id)
        for span in fact.spans_in(Page(content.title, content.text, served.url)):
            yield Restatement(served.document_id, served.version, served.url, *span, span.of(content.text))


def _statements(page: Page) -> Iterator[tuple[Span, Statement]]:
    """Sentences, headings and table rows."""
    yield from ((sentence.span, sentence) for sentence in page.statements())
    header: Block | None = None
    for block in split_blocks(page.text):
        header = (header or block) if block.kind == "row" else None
        if block.kind in ("heading", "row") and block.span.end - block.span.start < LONGEST_CHARS:
            text = block.span.of(page.text)
            for wording in _row_wordings(header.span.of(page.text), text) if header else [text]:
                if wording.strip():
                    yield block.span, Statement(wording, Span(0, len(wording)))


def _row_wordings(header: str, row: str) -> Iterator[str]:
    """Each cell under its column's name. Of two cells, the first may also name the second."""
    names, cells = ([cell.strip() for cell in each.strip("|").split("|")] for each in (header, row))
    if row != header:
        yield ", ".join(_cell(name, cell) for name, cell in zip(names, cells, strict=False))
    if len(cells) == 2:
        yield _cell(*cells)


def _cell(name: str, value: str) -> str:
    """A bare number is worded as a count, which is how a sentence would give it."""
    return f"{value} {name.lower()}" if value.isdigit() else f"{name.lower()}: {value}"
