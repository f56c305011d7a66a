"""Choose and arrange an article's sentences.

A paragraph is a run of consecutive sentences from one document, started where that document starts something, because
sentences picked one by one do not read as prose.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import log, sqrt

import numpy as np

from vouch.records import Span
from vouch.store.wiki.articles import DraftSection
from vouch.store.wiki.topics import Name
from vouch.text.blocks import unwrap
from vouch.text.words import terms
from vouch.wiki.material import Material, Vectors, direction
from vouch.wiki.naming import Embed, Sample, as_heading, parts_of, title_of
from vouch.wiki.statements import Opens, Statement, speaks_of_itself, statements_of
from vouch.wiki.themes import MOST_THEMES, find_themes

_PARAGRAPHS_A_SECTION = 4
_MOST_OWN_SECTIONS = 12
_PARAGRAPH_CHARS = 520
# A paragraph this long does not run on into the source's next one.
_ENOUGH_CHARS = 200
_EARLY_CHARS = 120
_SHORTEST_THOUGHT_CHARS = 70
_LEAD_SHORTLIST = 24
_MOST_THREADS = 400
_REPEAT_OVERLAP, _FEWEST_TERMS_COMPARED = 0.6, 3
# The length of the mean of their unit vectors, and their mean size, above which documents are one work's chapters.
_LIKENESS_OF_CHAPTERS, _PASSAGES_A_CHAPTER = 0.93, 4
_MOST_PARTICULARS = 6
_OPENING_BONUS = {Opens.DOCUMENT: 0.6, Opens.SECTION: 0.2, Opens.PARAGRAPH: 0.15, Opens.NOTHING: 0.0}
_DEFINES = re.compile(
    r"(?!(?:As|If|When|While|Since|Because|Although|Where|There|What|\w+ing (?:an?|the)) )"
    r"(?:An? |The )?([^,;:\d]{2,50}?) (?:(?:is|are) (?:an?|the \w+ of|one of)|refers? to|consists? of) "
)

Paragraph = list[Statement]
Sections = list[tuple[Name | None, list[Paragraph]]]


@dataclass(frozen=True, eq=False)
class _Thread:
    """A paragraph that could be quoted: the opening of a document, or one thought of a miscellany."""

    start: Statement
    vector: Vectors
    sample: Sample

    @property
    def weight(self) -> float:
        return self.start.material.served.tier.weight


def compose(
    title: str, materials: Sequence[Material], barred: Mapping[int, Sequence[Span]], embed: Embed, *, body: bool = True
) -> tuple[DraftSection, ...]:
    """The lead and the sections. Without `body`, only a lead that defines the title, if the documents have one.

    No sentence overlaps `barred`, which is by version.
    """
    for strict in (True, False):
        found = {
            m: statements_of(m, barred.get(m.served.version_id, ()), strict=strict, with_sequels=True)
            for m in materials
        }
        if found := {material: statements for material, statements in found.items() if statements}:
            composer = _Composer(title, found, embed)
            lead = composer.lead(or_typical=body)
            return tuple(
                DraftSection(name, tuple(tuple(statement.place for statement in each) for each in paragraphs))
                for name, paragraphs in [(None, lead), *(composer.body() if body else [])]
                if paragraphs
            )
    return ()


class _Composer:
    def __init__(self, title: str, statements: dict[Material, list[Statement]], embed: Embed) -> None:
        self._title, self._statements, self._embed = title, statements, embed
        self._centre = direction(np.stack([material.vector for material in statements]))
        self._said: list[Statement] = []
        self._miscellany = len(statements) > 1 and not _have_own_subjects(list(statements))

    def body(self) -> Sections:
        materials = sorted(self._statements, key=lambda m: (-m.served.tier.weight, -float(m.vector @ self._centre)))
        if len(materials) == 1:
            return self._by_heading(materials[0])
        if self._miscellany:
            return self._by_theme([thread for material in materials for thread in self._thoughts(material)])
        if len(materials) <= MOST_THEMES:
            return self._by_document(materials)
        return self._by_theme([thread for material in materials if (thread := self._opening(material))])

    def lead(self, *, or_typical: bool) -> list[Paragraph]:
        """From the most trusted sources, a definition of the title, or else the most typical document's opening."""
        best_weight = max(material.served.tier.weight for material in self._statements)
        trusted = [each for m, each in self._statements.items() if m.served.tier.weight == best_weight]
        pool = [statement for each in trusted for statement in each if statement.alone]
        if len(self._statements) == 1:
            return [self._paragraph(pool[0])]
        # In "Rugby: Ireland", the field before the colon is not what the article is about.
        parts = parts_of(self._title)
        subjects = [set(terms(part)) for part in (parts[1:] if ": " in self._title else parts)]
        definitions = [statement for statement in pool if _defines(statement, subjects)]
        if not (definitions or or_typical):
            return []
        least = Opens.PARAGRAPH if self._miscellany else Opens.DOCUMENT
        openings = [statement for statement in pool if statement.opens >= least and not statement.needs_context]
        typical = _typicality(self._statements.values())

        def promise(statement: Statement) -> float:
            """What is added to its cosine with the topic. The weights are set by hand."""
            return (
                0.1 * any(subject <= statement.terms for subject in subjects)
                + 0.2 * _OPENING_BONUS[statement.opens]
                + 0.5 * float(statement.material.vector @ self._centre)
                - 0.05 * speaks_of_itself(statement.text)
                - 0.025 * _particulars(statement.text)
            )

        # Embedding is dear, so words that other documents use too stand in for meaning until the list is short.
        shortlist = sorted(definitions or openings or pool, key=lambda s: -promise(s) - 0.3 * typical(s))
        shortlist = shortlist[:_LEAD_SHORTLIST]
        scores = self._embed([s.text for s in shortlist]) @ self._centre + [promise(s) for s in shortlist]
        return [self._paragraph(shortlist[int(np.argmax(scores))])]

    def _by_heading(self, material: Material) -> Sections:
        under: dict[str, list[Statement]] = {}
        for statement in self._statements[material]:
            under.setdefault(statement.heading, []).append(statement)
        if len(under) == 1:
            threads = self._thoughts(material)
            if len(material.passages) > MOST_THEMES and len(threads) > MOST_THEMES:
                return self._by_theme(threads)
            paragraphs = self._in_order(self._statements[material], _PARAGRAPHS_A_SECTION)
            return [(Name("Details", material.served.document_id), paragraphs)]
        closeness = material.passage_vectors @ material.vector
        central = sorted(under, key=lambda heading: -closeness[under[heading][0].passage])[: MOST_THEMES + 1]
        document_id = material.served.document_id
        return [
            (as_heading("Details" if heading in ("", self._title) else heading, document_id), self._in_order(each, 2))
            for heading, each in under.items()
            if heading in central
        ]

    def _by_document(self, materials: Sequence[Material]) -> Sections:
        count = 2 if len(materials) > 3 else 3  # Few documents leave room for more of each.
        return [(title_of(material), self._in_order(self._statements[material], count)) for material in materials]

    def _by_theme(self, threads: list[_Thread]) -> Sections:
        threads = sorted(threads, key=lambda t: (-t.weight, -float(t.vector @ self._centre)))[:_MOST_THREADS]
        if not threads:
            return []
        samples, vectors = [thread.sample for thread in threads], np.stack([thread.vector for thread in threads])
        literal = self._miscellany or len(self._statements) == 1
        themes = find_themes(samples, vectors, self._title, self._embed, literal=literal)
        placed = {row for theme in themes for row in theme.rows}
        scattered = len(threads) <= _MOST_OWN_SECTIONS and 2 * len(placed) < len(threads)
        if not literal and (len(themes) < 2 or scattered):
            return [(title_of(each.start.material), self._quote([each])) for each in threads[:_MOST_OWN_SECTIONS]]
        sections: Sections = [(theme.name, self._quote([threads[row] for row in theme.rows])) for theme in themes]
        sections.sort(key=lambda each: -max((p[0].material.served.tier.weight for p in each[1]), default=0))
        # A miscellany has no end of other thoughts, and they make no section.
        if not (literal and len(themes) > 1):
            sections.append((None, self._quote([each for row, each in enumerate(threads) if row not in placed])))
        return sections

    def _quote(self, threads: Sequence[_Thread]) -> list[Paragraph]:
        """The first threads that say something new, the most trusted before all others."""
        paragraphs: list[Paragraph] = []
        for thread in sorted(threads, key=lambda thread: -thread.weight):
            if len(paragraphs) < _PARAGRAPHS_A_SECTION and not self._repeats(thread.start):
                paragraphs.append(self._paragraph(thread.start))
        return paragraphs

    def _opening(self, material: Material) -> _Thread | None:
        """Where the document says what it is about. None if the lead has told its story."""
        statements = [statement for statement in self._statements[material] if statement.alone]
        start = max(statements, key=lambda s: _OPENING_BONUS[s.opens] - 0.3 * s.needs_context - 0.01 * s.number)
        if self._repeats(start):
            return None
        # What comes later is mentioned in passing, and would file the document under the wrong heading.
        early = [each.text for each in self._run_from(start) if each.span.start - start.span.start < _EARLY_CHARS]
        words = f"{unwrap(material.served.title)}\n{' '.join(early)}"
        return _Thread(start, material.vector, Sample(material.served.document_id, words))

    def _thoughts(self, material: Material) -> list[_Thread]:
        threads = []
        for start in self._statements[material]:
            if start.opens and start.alone:
                words = " ".join(each.text for each in self._run_from(start))
                if len(words) >= _SHORTEST_THOUGHT_CHARS:
                    sample = Sample(material.served.document_id, f"\n{words}")
                    threads.append(_Thread(start, material.passage_vectors[start.passage], sample))
        return threads

    def _in_order(self, statements: Sequence[Statement], count: int) -> list[Paragraph]:
        """The first paragraphs not said yet, from the document's real opening on."""
        first = next((at for at, s in enumerate(statements) if s.opens is Opens.DOCUMENT), 0)
        alone = [statement for statement in statements[first:] if statement.alone]
        starts = [statement for statement in alone if statement.opens] or alone
        paragraphs: list[Paragraph] = []
        for start in starts:
            if len(paragraphs) < count and not self._repeats(start):
                paragraphs.append(self._paragraph(start))
        return paragraphs

    def _paragraph(self, start: Statement) -> Paragraph:
        paragraph: Paragraph = []
        for statement in self._run_from(start):
            if paragraph and self._repeats(statement):
                break
            paragraph.append(statement)
            self._said.append(statement)
        return paragraph

    def _run_from(self, start: Statement) -> Paragraph:
        statements = self._statements[start.material]
        run = [start]
        for following in statements[statements.index(start) + 1 :]:
            fits = following.span.end - start.span.start <= _PARAGRAPH_CHARS
            # In a miscellany the next paragraph is another thought.
            turns = following.opens and (self._miscellany or following.span.start - start.span.start > _ENOUGH_CHARS)
            if turns or not fits or following.number != run[-1].number + 1:
                break
            run.append(following)
        return run

    def _repeats(self, statement: Statement) -> bool:
        return any(_say_the_same(said, statement) for said in self._said)


def _say_the_same(one: Statement, other: Statement) -> bool:
    shorter = max(_FEWEST_TERMS_COMPARED, min(len(one.terms), len(other.terms)))
    return one.text == other.text or len(one.terms & other.terms) > _REPEAT_OVERLAP * shorter


def _have_own_subjects(materials: Sequence[Material]) -> bool:
    """False for the chapters of a miscellany, which are all alike and whose titles differ only by a number."""
    alike = np.linalg.norm(np.mean([material.vector for material in materials], axis=0)) > _LIKENESS_OF_CHAPTERS
    long = sum(len(material.passages) for material in materials) > _PASSAGES_A_CHAPTER * len(materials)
    return not (alike and long)


def _defines(statement: Statement, subjects: Sequence[set[str]]) -> bool:
    if statement.needs_context or speaks_of_itself(statement.text) or not (defined := _DEFINES.match(statement.text)):
        return False
    named = set(terms(defined[1]))
    # "Python packaging is" defines packaging, and "a broken package is" does not.
    qualifiers = named - {term for word in defined[1].split() if word[0].isupper() for term in terms(word)}
    return any(
        subject
        and subject <= named
        and qualifiers <= subject
        and len(named - subject) <= 1
        and set(terms(defined[1].split()[-1])) <= subject
        for subject in subjects
    )


def _typicality(groups: Iterable[Sequence[Statement]]) -> Callable[[Statement], float]:
    """Score from 0 to about 1 how much of a sentence is in words that the other groups use too."""
    vocabularies = [frozenset().union(*(statement.terms for statement in group)) for group in groups]
    users = Counter(term for vocabulary in vocabularies for term in vocabulary)
    most = log(len(vocabularies) + 1)
    return lambda s: sum(log(users[term] or 1) for term in s.terms) / most / sqrt(max(len(s.terms), 8) * 16)


def _particulars(text: str) -> int:
    """Names and numbers, which make a sentence about one event and not about a subject."""
    return min(_MOST_PARTICULARS, sum(word[0].isupper() or any(map(str.isdigit, word)) for word in text.split()[1:]))
