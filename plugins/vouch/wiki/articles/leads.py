"""Choose what opens an article: a definition of its subject, and its authors' own introduction."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from vouch.text.words import terms
from vouch.wiki.articles.subject import Subject
from vouch.wiki.definitions import definition_in
from vouch.wiki.entries import entries_of, name_line
from vouch.wiki.excerpts import Excerpt, is_particular, opening, run_from
from vouch.wiki.labels import short_label
from vouch.wiki.material import Material
from vouch.wiki.statements import is_personal, speaks_of_itself
from vouch.wiki.topics.naming import parts_of

_NODES_READ, _EARLY_NODES = 200, 6
_INTRODUCTION = re.compile(r"(?:intro\w*|overview|key concepts)$|what is ", re.IGNORECASE)
# A sentence that scores less is a detail, and the article does better to open with none.
_LEAST_MERIT = 1.5


def choose_lead(subject: Subject, pages: Sequence[Material], is_free: Callable[[Excerpt], bool]) -> list[Excerpt]:
    """Either, both or none. `pages` are the topic's own, best first. The weights in this module are set by hand."""
    title = _Title(subject)
    trust = max(each.served.tier.weight for each in pages)
    trusted = [
        each for each in dict.fromkeys((*subject.heads, *pages, *subject.below)) if each.served.tier.weight >= trust
    ]
    own = [page for page in pages if page in subject.materials and page.served.tier.weight >= trust]

    def best(found: Iterable[Excerpt]) -> Excerpt | None:
        good = (each for each in found if each.merit >= _LEAST_MERIT and is_free(each))
        return max(good, key=lambda each: each.merit, default=None)

    definition = best(each for page in trusted for each in _definitions(title, page, page in subject.heads))
    above = (opening(page.parsed) for page in subject.heads if page not in subject.materials)
    wider = next((each for each in above if each and is_free(each) and not speaks_of_itself(each.first)), None)
    definition = definition or (wider if subject.is_vague else None)
    introduction = best(each for page in own if page in subject.heads for each in _introductions(title, page, subject))
    if not (definition or introduction):
        definition = best(each for page in subject.glossaries for each in _in_a_glossary(title, page))
        introduction = best(each for page in own for each in _introductions(title, page, subject))
    if not (definition or introduction) and wider and title.is_named_by(wider.first) and len(title.product) > 1:
        return [wider]  # What its part of the product is, at least.
    if definition and introduction and title.is_named_by(introduction.first):
        # The two may be one paragraph, which then is quoted from its start.
        is_one = introduction.parsed is definition.parsed and definition.spans[0] in introduction.spans
        if is_one or subject.is_vague or not title.is_named_by(definition.first):
            return [introduction, definition]
    return [each for each in (definition, introduction) if each]


class _Title:
    def __init__(self, subject: Subject) -> None:
        prefix, name = parts_of(subject.title)
        self.text = subject.title
        self.product, self.whole = set(terms(prefix)), set(terms(subject.title))
        self.subjects = [terms(part) for part in name.split(" and ")]
        self.defined = [terms(prefix) or terms(name)[:-1]] if subject.is_vague else self.subjects

    def share(self, text: str) -> float:
        """How much of the subject the words name."""
        return max(len(set(part) & set(terms(text))) / max(1, len(part)) for part in self.subjects)

    def is_named_by(self, text: str) -> bool:
        return 2 * len(self.whole & set(terms(text))) >= len(self.whole)

    def is_that_of(self, page: Material) -> bool:
        own = set(terms(short_label(page.served.title))) - self.product
        return bool(own) and any(own == set(part) - self.product for part in self.subjects)

    def is_defined_as(self, name: str) -> bool:
        """ "Tune is" defines Ray Tune, and "a Ray actor is" the actors of Ray Core. "Ray is" defines neither."""
        named = set(terms(name)) if not name.isupper() or name in self.text else set()
        return any(
            part and part[-1] in named and named <= set(part) | self.product and 2 * len(named & set(part)) >= len(part)
            for part in self.defined
        )


def _definitions(title: _Title, page: Material, is_head: bool) -> Iterator[Excerpt]:
    parsed, is_its_page = page.parsed, is_head or title.is_that_of(page)
    for at in filter(parsed.is_body, range(min(_NODES_READ, len(parsed.nodes)))):
        for each in parsed.sentences(at):
            if (
                (found := definition_in(each))
                and title.is_defined_as(found.subject)
                and (found.article != "the" or is_its_page)
            ):
                merit = 2 + is_its_page + title.is_named_by(each.text) / 2 + each.opens / 4 - at / 200
                yield Excerpt(parsed, run_from(parsed, each), merit=merit)


def _in_a_glossary(title: _Title, page: Material) -> Iterator[Excerpt]:
    parsed = page.parsed
    for entry in entries_of(parsed):
        if entry.kind == "term" and title.is_defined_as(parsed.words(entry.term)):
            yield Excerpt(parsed, (entry.description,), entry.term, merit=_LEAST_MERIT)


def _introductions(title: _Title, page: Material, subject: Subject) -> Iterator[Excerpt]:
    """The first words of a page that is about the whole topic."""
    parsed, own = page.parsed, opening(page.parsed)
    is_introduction = subject.is_manual and bool(_INTRODUCTION.match(short_label(page.served.title)))
    standing = 1.5 if page in subject.heads or title.is_that_of(page) else 0.7 * is_introduction
    if not standing:
        return
    if own and name_line(parsed):
        yield replace(own, merit=standing + title.share(own.first))
        return
    # After an example or the next heading, a page has gone into detail.
    top = takewhile(
        lambda at: at == 0 or parsed.nodes[at].kind not in ("code", "heading"),
        range(min(_EARLY_NODES, len(parsed.nodes))),
    )
    early, own = filter(parsed.is_body, top), own if own and own.merit > 0 else None
    first = [
        Excerpt(parsed, run_from(parsed, each))
        for at in early
        for each in parsed.sentences(at)
        if each.stands_alone and each.opens
    ]
    for turn, each in enumerate([*filter(None, [own]), *first]):
        merit = standing + title.share(each.first) * 0.7 + title.is_named_by(each.first) + 0.9 * bool(own and not turn)
        merit -= 0.1 * turn + 0.2 * speaks_of_itself(each.first) + 0.3 * is_personal(each.first)
        merit -= is_particular(each.first, title.whole)
        yield replace(each, merit=merit)
