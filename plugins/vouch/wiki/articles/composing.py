"""Choose and arrange an article's quotations. A section that has nothing good is left out."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import zip_longest

import numpy as np

from vouch.records import Span
from vouch.store.wiki.articles import DraftSection, Role
from vouch.text.blocks import unwrap
from vouch.text.language import language_of
from vouch.text.words import terms
from vouch.wiki.articles.leads import choose_lead
from vouch.wiki.articles.subject import Subject
from vouch.wiki.entries import Entry, entries_of, name_line
from vouch.wiki.excerpts import (
    LEAST_TASK_MERIT,
    Excerpt,
    opening,
    own_entry,
    recipes,
    run_from,
    section_openings,
    whole_sections,
)
from vouch.wiki.labels import DOTTED_NAME
from vouch.wiki.material import Material, direction
from vouch.wiki.statements import is_personal, is_whole, speaks_of_itself
from vouch.wiki.topics.naming import parts_of

_MOST_IDEAS, _MOST_STORIES, _MOST_TASKS, _MOST_ROWS, _MOST_TEAM_PAGES, _MOST_CHANGES = 7, 10, 4, 12, 4, 3
_FEWEST_ROWS = 2
_LEAST_OPENING_MERIT, _LEAST_IDEA_MERIT = -0.2, 0.7
_REPEAT_OVERLAP, _FEWEST_TERMS_COMPARED = 0.7, 4
_SAME_PAGE, _OPENING_CHARS = 0.9, 1_200
_FEWEST_STORIES = 5
_MOST_FROM_ONE_PAGE = 3
_OF_SETTINGS = re.compile(r"config|setting|option|parameter|variable|limit|flag", re.IGNORECASE)
_BACKGROUND = re.compile(
    r"^(?:Usually|Normally|Ordinarily|By default|Note)\b|\b[Oo]nly (?:valid|applicable|useful|"
    r"relevant)\b|^This option is valid"
)


def compose(subject: Subject) -> tuple[DraftSection, ...]:
    """The lead comes first, even if it is empty."""
    return (
        _Composer(subject).sections() if subject.materials or subject.below else (DraftSection(None, (), role="lead"),)
    )


class _Composer:
    def __init__(self, subject: Subject) -> None:
        self._subject = subject
        pages = _without_editions(subject)
        pages = [each for each in pages if not each.served.superseded] or pages
        self._team = [each for each in pages if each.served.version_id in subject.team]
        own = [each for each in pages if each not in self._team] or pages
        centre = direction(np.stack([each.vector for each in own]))
        linked = Counter(url for each in own for url in {link.url.partition("#")[0] for link in each.served.links})

        named = set(terms(parts_of(subject.title)[1]))
        # A digest keeps to its title. The topic's other pages are listed under it.
        on_the_subject = [each for each in own if not named.isdisjoint(terms(each.served.text[:_OPENING_CHARS]))]
        if not (subject.is_manual or subject.heads) and len(on_the_subject) >= max(
            2, min(_FEWEST_STORIES, len(own) // 2)
        ):
            own = on_the_subject

        def importance(page: Material) -> float:
            cited = min(linked[page.served.url], 5) / 50
            return (
                float(page.vector @ centre) + cited + 0.1 * (page in subject.heads) + min(len(page.passages), 10) / 100
            )

        self._pages = sorted(own, key=lambda each: (-each.served.tier.weight, -importance(each)))
        # What is left over in a manual once its parts are taken out has no one subject.
        self._is_miscellany = bool(subject.below) and not any(each in subject.heads for each in own)
        self._said: list[frozenset[str]] = []
        self._taken: dict[int, list[Span]] = {}
        self._texts: set[str] = set()

    def sections(self) -> tuple[DraftSection, ...]:
        subject = self._subject
        lead = choose_lead(subject, self._pages, self._is_free)
        if len(self._pages) == 1 and not (lead or subject.below):
            lead = list(self._openings())
        parts: dict[Role, list[Excerpt]] = {"lead": self._take(lead, len(lead))}
        if subject.materials:
            # A change, a table's row and a recipe each have one place, so they choose before the prose does.
            changes, whole = (
                self._changes(),
                [] if subject.is_manual else self._short_pages(self._pages[:_MOST_STORIES]),
            )
            reference, tasks = self._reference(), [] if self._is_miscellany else self._tasks()
            ideas = whole + self._ideas(has_lead=bool(parts["lead"]))
            is_digest = (
                not subject.is_manual
                or self._is_miscellany
                or 2 * sum(speaks_of_itself(each.first) for each in ideas) > len(ideas)
            )
            if not (parts["lead"] or subject.below) and all(
                name_line(each.parsed) for each in reference
            ):  # Commands say what it is.
                parts["reference"] = reference
            parts["pages" if is_digest and (len(self._pages) > 1 or subject.below) else "ideas"] = ideas
            parts |= {
                "tasks": tasks,
                "reference": reference,
                "settings": [] if self._is_miscellany else self._settings(),
            }
            parts |= {"team": self._team_pages(), "changes": changes}
        if subject.materials and not any(parts.values()):
            parts["lead"] = self._take(self._any_prose(), 1)
        return tuple(
            DraftSection(None, tuple(each.quotation for each in excerpts), role=role)
            for role, excerpts in parts.items()
            if excerpts or role == "lead"
        )

    def _openings(self) -> Iterator[Excerpt]:
        return filter(None, (opening(page.parsed) for page in self._pages))

    def _ideas(self, *, has_lead: bool) -> list[Excerpt]:
        """Each page's opening in turn, and then the best of their sections while there is room."""
        ranked = []
        for page in self._pages:
            if DOTTED_NAME.fullmatch(page.served.title):
                continue
            first = None if own_entry(page.parsed) else opening(page.parsed)
            others = [each for each in section_openings(page.parsed) if each.merit >= _LEAST_IDEA_MERIT]
            others.sort(key=lambda each: -each.merit)
            is_idea = first and first.merit > 0 and not (speaks_of_itself(first.first) or is_personal(first.first))
            first = first if first and first.merit >= _LEAST_OPENING_MERIT else None
            ranked.append([*filter(None, [first] if is_idea or not others else [others.pop(0), first]), *others])
        if len(self._pages) == 1 and ranked and not self._subject.below:
            ranked = [[*ranked[0], *self._paragraphs(self._pages[0])]]
        else:
            ranked = [each[: 1 if self._is_miscellany else _MOST_FROM_ONE_PAGE] for each in ranked]
        in_turn = (each for rank in zip_longest(*ranked) for each in rank if each and self._is_free(each))
        chosen = self._take(in_turn, _MOST_IDEAS if self._subject.is_manual else _MOST_STORIES)
        order = {page.parsed: at for at, page in enumerate(self._pages)}
        # With no lead, the article opens with what names its subject best.
        named = set(terms(self._subject.title)) if not has_lead else set()
        if first := max(
            chosen,
            key=lambda each: (not each.heading, len(named & set(terms(each.first)))),
            default=None,
        ):
            order[first.parsed] -= len(order)
            chosen.sort(key=lambda each: (order[each.parsed], each is not first, each.spans[0]))
        return chosen

    def _paragraphs(self, page: Material) -> Iterator[Excerpt]:
        parsed = page.parsed
        for each in parsed.statements():
            if each.opens and each.stands_alone and parsed.is_body(each.node):
                headings = parsed.nodes[each.node].headings
                yield Excerpt(parsed, run_from(parsed, each), headings[-1] if len(headings) > 1 else None)

    def _tasks(self) -> list[Excerpt]:
        ranked = [
            sorted((each for each in recipes(page.parsed) if each.merit >= LEAST_TASK_MERIT), key=lambda x: -x.merit)
            for page in self._pages
        ]
        weighed = [
            (each.merit - 0.25 * position - 1.0 * turn, each)
            for position, own in enumerate(ranked)
            for turn, each in enumerate(own[: _MOST_TASKS if len(self._pages) < 3 else 2])
        ]
        return self._take((each for _, each in sorted(weighed, key=lambda pair: -pair[0])), _MOST_TASKS)

    def _reference(self) -> list[Excerpt]:
        rows = [*filter(None, (own_entry(page.parsed) for page in self._pages))]
        names = {each.first for each in rows}
        # A method is no item of a table that has its class.
        rows = [each for each in rows if each.first.rpartition(".")[0] not in names and "._" not in each.first]
        named = Counter(link.url.partition("#")[0] for page in self._pages for link in page.served.links)
        rows.sort(
            key=lambda each: (each.first != each.parsed.served.title.partition("(")[0], -named[each.parsed.served.url])
        )
        return sorted(self._rows(rows), key=lambda each: each.first)

    def _settings(self) -> list[Excerpt]:
        """Those that the topic's pages name most, and that have a default, come first."""
        found: dict[str, tuple[float, Excerpt]] = {}
        uses = Counter(word for page in self._pages for word in set(re.findall(r"[\w.-]*\w", page.served.text)))
        for position, page in enumerate(self._pages):
            entries = [each for each in entries_of(page.parsed) if _is_a_setting(page, each)]
            for turn, entry in enumerate(sorted(entries, key=lambda each: -_worth(page, each, uses))):
                row = Excerpt(page.parsed, (entry.term, entry.description, *filter(None, [entry.default])))
                found.setdefault(row.first, (_worth(page, entry, uses) - 0.3 * turn - 0.05 * position, row))
        rows = self._rows(row for worth, row in sorted(found.values(), key=lambda pair: -pair[0]))
        order = {page.parsed: at for at, page in enumerate(self._pages)}
        return sorted(rows, key=lambda each: (order[each.parsed], each.spans[0]))

    def _rows(self, rows: Iterable[Excerpt]) -> list[Excerpt]:
        chosen = [each for each in rows if not self._is_taken(each)][:_MOST_ROWS]
        for each in chosen if len(chosen) >= _FEWEST_ROWS else ():
            self._taken.setdefault(each.parsed.served.version_id, []).extend(each.spans)
        return chosen if len(chosen) >= _FEWEST_ROWS else []

    def _team_pages(self) -> list[Excerpt]:
        pages = self._team[:_MOST_TEAM_PAGES]
        return self._short_pages(pages) + self._take(filter(None, (opening(page.parsed) for page in pages)), len(pages))

    def _short_pages(self, pages: Sequence[Material]) -> list[Excerpt]:
        """A short runbook is quoted whole, since its warning may be in its last line."""
        chosen: list[Excerpt] = []
        for whole in (whole_sections(page.parsed) for page in pages):
            if whole and not any(map(self._is_taken, whole)):
                chosen += map(self._note, whole)
        return chosen

    def _changes(self) -> list[Excerpt]:
        """For the pages that were edited last, the first sentence that their earlier version lacked."""
        edited = [each for each in (*self._pages, *self._team) if each.served.version_id in self._subject.replaced]
        chosen: list[Excerpt] = []
        for page in sorted(edited, key=lambda each: each.served.updated_at, reverse=True)[:_MOST_CHANGES]:
            before, parsed = unwrap(self._subject.replaced[page.served.version_id].text), page.parsed
            new = (each for each in parsed.statements() if each.text not in before and is_whole(each.text))
            places = ((each, parsed.nodes[each.node].path[1:]) for each in new)
            labelled = (
                Excerpt(parsed, (s.span,), path[-1] if path else None) for s, path in places if s.stands_alone or path
            )
            # What a team's page says is quoted whole under its own heading.
            chosen += self._take(labelled, 1) if page not in self._team else []
        return chosen

    def _any_prose(self) -> Iterator[Excerpt]:
        for page in self._pages:
            yield from (Excerpt(page.parsed, (each.span,)) for each in page.parsed.statements() if len(each.text) < 800)

    def _take(self, excerpts: Iterable[Excerpt], most: int) -> list[Excerpt]:
        chosen: list[Excerpt] = []
        for each in excerpts:
            if len(chosen) == most:
                break
            if self._is_free(each):
                chosen.append(self._note(replace(each, spans=self._until_repeated(each))))
        return chosen

    def _note(self, excerpt: Excerpt) -> Excerpt:
        self._taken.setdefault(excerpt.parsed.served.version_id, []).extend(excerpt.spans)
        self._said += [frozenset(terms(excerpt.parsed.words(span))) for span in excerpt.spans]
        self._texts |= set(map(excerpt.parsed.words, excerpt.spans))
        return excerpt

    def _until_repeated(self, excerpt: Excerpt) -> tuple[Span, ...]:
        """Prose ends before a sentence that has been said. A recipe is never cut."""
        repeated = (at for at, span in enumerate(excerpt.spans) if excerpt.parsed.words(span) in self._texts)
        is_prose = not any(excerpt.parsed.text.startswith(("```", "~~~"), span.start) for span in excerpt.spans)
        return excerpt.spans[: next(repeated, None)] if is_prose else excerpt.spans

    def _is_free(self, excerpt: Excerpt) -> bool:
        own = frozenset(terms(excerpt.first))
        repeats = any(
            len(own & said) > _REPEAT_OVERLAP * max(_FEWEST_TERMS_COMPARED, min(len(own), len(said)))
            for said in self._said
        )
        is_said = excerpt.first in self._texts or excerpt.parsed.words(excerpt.spans[-1]) in self._texts
        return not (repeats or is_said or self._is_taken(excerpt))

    def _is_taken(self, excerpt: Excerpt) -> bool:
        served = excerpt.parsed.served
        taken = [
            *self._taken.get(served.version_id, ()),
            *self._subject.barred.get(served.version_id, ()),
            *served.contested,
        ]
        return any(span.overlaps(other) for span in excerpt.spans for other in taken)


def _is_a_setting(page: Material, entry: Entry) -> bool:
    """A list of names may as well be one of metrics, files or a function's arguments, so the page has to say."""
    parsed, node = page.parsed, page.parsed.nodes[entry.node]
    if _BACKGROUND.search(parsed.words(entry.description)):
        return False
    if around := node.terms[: -1 if node.is_label else None]:
        owner = page.served.title.rpartition(".")[2]
        return (
            entry.kind == "setting"
            and f"{owner}(" in parsed.words(around[0])
            and owner[0].isupper()
            and bool(_OF_SETTINGS.search(owner))
        )
    if entry.kind == "option":  # Only a command's own page says whose it is.
        return name_line(parsed) is not None
    labels = " ".join([page.served.title, *map(parsed.words, node.headings)])
    return entry.kind == "setting" and bool(entry.default or _OF_SETTINGS.search(labels))


def _worth(page: Material, entry: Entry, uses: Mapping[str, int]) -> float:
    name = re.match(r"[\w.-]*", page.parsed.words(entry.term))
    named = (
        min(page.served.text.count(name[0]) - 1, 4) / 4 + min(uses[name[0]] - 1, 3) / 3
        if name and len(name[0]) > 3
        else -1
    )
    return named + bool(entry.default) + (entry.kind == "setting") / 2


def _without_editions(subject: Subject) -> list[Material]:
    """One language, and of pages that differ only by their version the newest."""
    materials, team = subject.materials or subject.below, subject.team
    names = {_file_name(each) for each in materials if each.served.version_id not in team}
    materials = [each for each in materials if each.served.version_id not in team or _file_name(each) not in names]
    languages = {each: language_of(each.served.text[:4_000]) for each in materials}
    main = Counter(languages.values()).most_common(1)[0][0]
    main = "en" if 3 * list(languages.values()).count("en") >= len(languages) else main
    newest = sorted(
        materials,
        key=lambda each: [-int(n) for n in re.findall(r"\d{1,9}", f"{each.served.source_id}/{each.served.url}")],
    )
    newest.sort(key=lambda each: each not in subject.heads)
    kept: dict[str, list[Material]] = {}
    for each in (each for each in newest if languages[each] == main):
        alike = kept.setdefault(_file_name(each), [])
        if not any(float(each.vector @ other.vector) >= _SAME_PAGE for other in alike):
            alike.append(each)
    return [each for each in materials if any(each in alike for alike in kept.values())]


def _file_name(page: Material) -> str:
    return page.served.url.rstrip("/").rpartition("/")[2]
