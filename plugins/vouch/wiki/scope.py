"""The line under a topic's title, in Vouch's own words: what the topic holds, and from where."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from vouch.text.plurals import counted
from vouch.wiki.labels import DOTTED_NAME, short_label
from vouch.wiki.topics.naming import parts_of

MOST_NAMED = 6
_MOST_SOURCES_NAMED, _LONGEST_TITLE_NAMED = 3, 50


@dataclass(frozen=True)
class Holdings:
    """`manual` is the product, "" if the title says it, or None for pages that were grouped by meaning alone.

    `titles` are its pages', and `subjects` what they name most. Both are best first.
    """

    manual: str | None
    pages: int
    sources: Sequence[str]
    subtopics: Sequence[str]
    titles: Sequence[str]
    subjects: Sequence[str]


def scope_of(held: Holdings) -> str:
    pages = counted(held.pages, "page")
    origin = _listed(held.sources) if len(held.sources) <= _MOST_SOURCES_NAMED else counted(len(held.sources), "source")
    if held.subtopics:
        whole = f"The {held.manual} pages" if held.manual else "These pages"
        parts = _listed([parts_of(each)[1] for each in held.subtopics], 2 * MOST_NAMED)
        return f"{whole} fall into {counted(len(held.subtopics), 'sub-topic')}: {parts}."
    if held.manual is None:
        subjects = [
            each for each in held.subjects if not any(each != other and each in other for other in held.subjects)
        ]
        about = f", which often name {_listed(subjects[:MOST_NAMED])}" if len(subjects) > 1 else ""
        return f"A digest of {pages} from {origin}{about}."
    # Titles that open alike, as "Pattern: ..." does, differ in what follows.
    openings = Counter(map(short_label, held.titles))
    short = (short_label(each if openings[short_label(each)] == 1 else each.partition(": ")[2]) for each in held.titles)
    titles = [
        each
        for each in dict.fromkeys(short)
        if 0 < len(each) <= _LONGEST_TITLE_NAMED and not DOTTED_NAME.fullmatch(each)
    ]
    sources = f", from {origin}" if len(held.sources) > 1 else ""
    covers = f" It covers {_listed(titles, MOST_NAMED)}." if len(titles) > 1 else ""
    return f"This part of the {held.manual + ' ' if held.manual else ''}manual has {pages}{sources}.{covers}"


def _listed(items: Sequence[str], most: int | None = None) -> str:
    items = [*items[:most], "more"] if most and len(items) > most else items
    separator = "; " if any("," in each or " and " in each for each in items) else ", "
    last = f"{separator}and " if len(items) > 2 else " and "
    return last.join(filter(None, (separator.join(items[:-1]), *items[-1:])))
