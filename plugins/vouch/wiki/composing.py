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
from vouch.store.articles import DraftSection
from vouch.store.topics import Name
from vouch.text.blocks import unwrap
from vouch.wiki.clustering import groups_of
from vouch.wiki.material import Material, Vectors, direction
from vouch.wiki.naming import Embed, Sample, as_heading, name_group, sample_of, title_of
from vouch.wiki.phrases import key_of
from vouch.wiki.statements import Opens, Statement, speaks_of_itself, statements_of

_MOST_SECTIONS = 6
_PARAGRAPHS_A_SECTION = 4
_PARAGRAPH_CHARS = 480
_LEAD_SHORTLIST = 24
_MOST_THREADS = 300
_REPEAT_OVERLAP = 0.6
_OPENING_BONUS = {Opens.DOCUMENT: 0.6, Opens.SECTION: 0.2, Opens.PARAGRAPH: 0.15, Opens.NOTHING: 0.0}
_DEFINES = re.compile(
    r"(?:An? |The )?([^,;:]{2,50}?) (?:(?:is|are) (?:an?|the|one of)|refers? to|means|consists? of|(?:is|are) used) "
)

Paragraph = list[Statement]
Sections = list[tuple[Name | None, list[Paragraph]]]


@dataclass(frozen=True, eq=False)
class _Thread:
    """What one paragraph may be drawn from: a document, or a passage where documents are not about one thing each."""

    material: Material
    statements: list[Statement]
    vector: Vectors
    sample: Sample

    @property
    def weight(self) -> float:
        return self.material.served.tier.weight


def compose(
    title: str, materials: Sequence[Material], barred: Mapping[int, Sequence[Span]], embed: Embed, *, body: bool = True
) -> tuple[DraftSection, ...]:
    """The lead and, with `body`, the sections. No sentence overlaps `barred`, which is by version."""
    for strict in (True, False):
        found = {m: statements_of(m, barred.get(m.served.version_id, ()), strict=strict) for m in materials}
        if found := {material: statements for material, statements in found.items() if statements}:
            composer = _Composer(title, found, embed)
            return tuple(
                DraftSection(name, tuple(tuple(statement.place for statement in each) for each in paragraphs))
                for name, paragraphs in [(None, composer.lead()), *(composer.body() if body else [])]
                if paragraphs
            )
    return ()


class _Composer:
    def __init__(self, title: str, statements: dict[Material, list[Statement]], embed: Embed) -> None:
        self._title, self._statements, self._embed = title, statements, embed
        self._centre = direction(np.stack([material.vector for material in statements]))
        self._said: list[Statement] = []
        self._names = [title]
        self._miscellany = len(statements) > 1 and not _have_own_subjects(list(statements))

    def body(self) -> Sections:
        materials = sorted(self._statements, key=lambda m: (-m.served.tier.weight, -float(m.vector @ self._centre)))
        if len(materials) == 1:
            return self._by_heading(materials[0])
        if self._miscellany:
            return self._by_theme([thread for material in materials for thread in self._passages(material)])
        if len(materials) <= _MOST_SECTIONS + 1:
            return self._by_document(materials)
        return self._by_theme([_Thread(m, self._statements[m], m.vector, sample_of(m)) for m in materials])

    def lead(self) -> list[Paragraph]:
        """Open with the most general statement of the most trusted sources, a definition if there is one."""
        best_weight = max(material.served.tier.weight for material in self._statements)
        pool = [s for m, each in self._statements.items() if m.served.tier.weight == best_weight for s in each]
        if len(self._statements) == 1:
            return [self._paragraph(pool[0])]
        subject = set(key_of(self._title)) - {"and"}
        typical = _typicality(self._statements.values())

        def promise(statement: Statement) -> float:
            defined = _DEFINES.match(statement.text)
            named = set(key_of(defined[1])) if defined else set()
            return (
                0.2 * bool(named and subject & named and len(named - subject) <= 1)
                + 0.08 * len(subject.intersection(key_of(statement.text))) / max(1, len(subject))
                + 0.2 * _OPENING_BONUS[statement.opens]
                - 0.25 * statement.needs_context
                - 0.1 * speaks_of_itself(statement.text)
                - 0.025 * _particulars(statement.text)
            )

        shortlist = sorted(pool, key=lambda s: -promise(s) - 0.3 * typical(s))[:_LEAD_SHORTLIST]
        scores = self._embed([s.text for s in shortlist]) @ self._centre + [promise(s) for s in shortlist]
        return [self._paragraph(shortlist[int(np.argmax(scores))])]

    def _by_heading(self, material: Material) -> Sections:
        under: dict[str, list[Statement]] = {}
        for statement in self._statements[material]:
            under.setdefault(statement.heading, []).append(statement)
        if len(under) == 1:
            threads = self._passages(material)
            if len(threads) > _MOST_SECTIONS:
                return self._by_theme(threads)
            return [(Name("Details", material.served.document_id), self._in_order(self._statements[material], 4))]
        closeness = material.passage_vectors @ material.vector
        central = sorted(under, key=lambda heading: -closeness[under[heading][0].passage])[: _MOST_SECTIONS + 2]
        document_id = material.served.document_id
        return [
            (as_heading("Details" if heading in ("", self._title) else heading, document_id), self._in_order(each, 2))
            for heading, each in under.items()
            if heading in central
        ]

    def _by_document(self, materials: Sequence[Material]) -> Sections:
        count = 2 if len(materials) > 3 else 3
        return [(title_of(material), self._in_order(self._statements[material], count)) for material in materials]

    def _by_theme(self, threads: list[_Thread]) -> Sections:
        threads = sorted(threads, key=lambda t: (-t.weight, -float(t.vector @ self._centre)))[:_MOST_THREADS]
        themes = [[threads[row] for row in rows] for rows in _themes(np.stack([t.vector for t in threads]))]
        centres = [direction(np.stack([thread.vector for thread in theme])) for theme in themes]
        sections: Sections = []
        rest = []
        for theme, centre in zip(themes, centres, strict=True):
            rivals = [other for other in centres if other is not centre]
            samples = [thread.sample for thread in theme[:40]]
            name = name_group(samples, centre, rivals, self._names, self._embed) if len(theme) > 1 else None
            if name:
                self._names.append(name.text)
                sections.append((name, self._quote(theme, centre, name.text)))
            else:
                rest += theme
        if rest:
            sections.append((None, self._quote(rest, self._centre, self._title)))
        return sorted(sections, key=lambda each: -max((p[0].material.served.tier.weight for p in each[1]), default=0))

    def _quote(self, threads: Sequence[_Thread], centre: Vectors, heading: str) -> list[Paragraph]:
        """Paragraphs from the most trusted threads, and among those from the ones that answer best to the heading."""
        typical = _typicality(thread.statements for thread in threads)
        parts = [set(key_of(part)) for part in heading.split(" and ")]

        def merit(thread: _Thread) -> float:
            words = set(key_of(thread.sample.text[:_PARAGRAPH_CHARS]))
            opening = max(_OPENING_BONUS[statement.opens] for statement in thread.statements)
            return float(thread.vector @ centre) + 0.5 * opening + 0.15 * any(part <= words for part in parts)

        paragraphs: list[Paragraph] = []
        for thread in sorted(threads, key=lambda thread: (-thread.weight, -merit(thread))):
            if len(paragraphs) < _PARAGRAPHS_A_SECTION and (start := self._best_start(thread, typical)):
                paragraphs.append(self._paragraph(start))
        return paragraphs

    def _passages(self, material: Material) -> list[_Thread]:
        within: dict[int, list[Statement]] = {}
        for statement in self._statements[material]:
            within.setdefault(statement.passage, []).append(statement)
        served = material.served
        return [
            _Thread(
                material,
                statements,
                material.passage_vectors[passage],
                Sample(served.document_id, unwrap(material.passages[passage].of(served.text))),
            )
            for passage, statements in within.items()
        ]

    def _best_start(self, thread: _Thread, typical: Callable[[Statement], float]) -> Statement | None:
        starts = [s for s in thread.statements if s.opens] or [s for s in thread.statements if not s.needs_context]
        opening = next((statement for statement in starts if statement.opens is Opens.DOCUMENT), None)
        if opening and self._repeats(opening):
            return None  # The story has been told.
        return max(
            (statement for statement in starts if not self._repeats(statement)),
            key=lambda s: _OPENING_BONUS[s.opens] + 0.4 * typical(s) - 0.2 * s.needs_context - 0.002 * s.number,
            default=None,
        )

    def _in_order(self, statements: Sequence[Statement], count: int) -> list[Paragraph]:
        """The first paragraphs not said yet, from the document's real opening on."""
        first = next((at for at, s in enumerate(statements) if s.opens is Opens.DOCUMENT), 0)
        starts = [statement for statement in statements[first:] if statement.opens] or statements
        paragraphs: list[Paragraph] = []
        for start in starts:
            if len(paragraphs) < count and not self._repeats(start):
                paragraphs.append(self._paragraph(start))
        return paragraphs

    def _paragraph(self, start: Statement) -> Paragraph:
        statements = self._statements[start.material]
        paragraph = [start]
        self._said.append(start)
        for following in statements[statements.index(start) + 1 :]:
            fits = following.span.end - start.span.start <= _PARAGRAPH_CHARS
            # In a miscellany the next paragraph is another thought.
            turns = self._miscellany and bool(following.opens)
            if turns or not fits or following.number != paragraph[-1].number + 1 or self._repeats(following):
                break
            paragraph.append(following)
            self._said.append(following)
        return paragraph

    def _repeats(self, statement: Statement) -> bool:
        return any(
            said.text == statement.text
            or len(said.terms & statement.terms) > _REPEAT_OVERLAP * max(3, min(len(said.terms), len(statement.terms)))
            for said in self._said
        )


def _have_own_subjects(materials: Sequence[Material]) -> bool:
    """False for the chapters of a miscellany, which are all alike and whose titles differ only by a number."""
    alike = np.linalg.norm(np.mean([material.vector for material in materials], axis=0)) > 0.93
    return not (alike and sum(len(material.passages) for material in materials) > 4 * len(materials))


def _themes(vectors: Vectors) -> list[np.ndarray]:
    from scipy.cluster.hierarchy import fcluster, linkage

    count = min(_MOST_SECTIONS, round(len(vectors) / 5))
    if count < 2:
        return [np.arange(len(vectors))]
    return groups_of(fcluster(linkage(vectors, "ward"), count, "maxclust"))


def _typicality(groups: Iterable[Sequence[Statement]]) -> Callable[[Statement], float]:
    """Score from 0 to about 1 how much of a sentence is in words that the other groups use too."""
    vocabularies = [frozenset().union(*(statement.terms for statement in group)) for group in groups]
    users = Counter(term for vocabulary in vocabularies for term in vocabulary)
    most = log(len(vocabularies) + 1)
    return lambda s: sum(log(users[term] or 1) for term in s.terms) / most / sqrt(max(len(s.terms), 8) * 16)


def _particulars(text: str) -> int:
    """Names and numbers, which make a sentence about one event and not about a subject."""
    return min(6, sum(word[0].isupper() or any(map(str.isdigit, word)) for word in text.split()[1:]))
