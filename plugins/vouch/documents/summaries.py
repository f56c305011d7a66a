"""Extractive summaries: choose the few whole sentences that say what a document is about."""

from collections import Counter
from math import log, sqrt

from vouch.records import Span
from vouch.text.words import terms
from vouch.wiki.material import Material
from vouch.wiki.statements import Opens, Statement, speaks_of_itself, stands_alone, statements_of

MOST_SENTENCES = 3
_MOST_CHARS = 520
# A lead this long has said enough, unless its own paragraph goes on.
_ENOUGH_CHARS = 260
_LEAST_WORTH = 0.6
_REPEATS = 0.6
# A first sentence that says this much leads, whatever its wording.
_TERMS_OF_A_LEAD = 8


def summarise(material: Material) -> list[Span]:
    """In reading order. A document with no prose has no summary."""
    prose = [each for each in statements_of(material, (), strict=False) if _is_whole(each.text)]
    standalone = {each.span for each in statements_of(material, ())}
    if not prose:
        return []
    worth = _worth(material, prose)
    opening = next((each for each in prose if each.opens is Opens.DOCUMENT), None)
    candidates = sorted((each for each in prose if each.span in standalone), key=lambda each: -worth[each])
    # Nothing comes before a document's first sentence for it to lean on.
    chosen = [opening if opening and _leads(opening, standalone) else next(iter(candidates), prose[0])]
    for following in prose[prose.index(chosen[0]) + 1 :]:
        if following.number != chosen[-1].number + 1 or following.opens or not _fits(following, chosen):
            break
        chosen.append(following)
    for other in candidates:
        if _length(chosen) >= _ENOUGH_CHARS or worth[other] < _LEAST_WORTH * worth[candidates[0]]:
            break
        if other.number > chosen[0].number and not _takes_as_read(other) and _fits(other, chosen):
            chosen.append(other)
    return sorted(each.span for each in chosen)


def _is_whole(text: str) -> bool:
    closes = text.rstrip("\"”’')").endswith((".", "!", "。")) and not text[0].islower()
    return (
        closes
        and text.count('"') % 2 == 0
        and text.count("“") == text.count("”")
        and text.count("(") == text.count(")")
    )


def _leads(opening: Statement, standalone: set[Span]) -> bool:
    return opening.span in standalone or speaks_of_itself(opening.text) or len(opening.terms) >= _TERMS_OF_A_LEAD


def _takes_as_read(statement: Statement) -> bool:
    return statement.needs_context or statement.text[0] in '"“' or not stands_alone(statement.text)


def _worth(material: Material, prose: list[Statement]) -> dict[Statement, float]:
    """Highest for an early sentence, in a central passage, that has the title's words and those that recur.

    The weights are set by hand. The square root keeps a sentence from winning by its length alone.
    """
    uses = Counter(term for statement in prose for term in statement.terms)
    title = set(terms(material.served.title))
    central = material.passage_vectors @ material.vector
    return {
        each: sum(log(uses[term]) + 0.2 + (term in title) for term in each.terms)
        / sqrt(len(each.terms) + 4)
        * max(float(central[each.passage]), 0.1)
        * (1 + 0.15 * each.opens + 1 / sqrt(position + 1))
        for position, each in enumerate(prose)
    }


def _fits(statement: Statement, chosen: list[Statement]) -> bool:
    repeats = any(len(statement.terms & each.terms) >= _REPEATS * len(statement.terms) for each in chosen)
    return len(chosen) < MOST_SENTENCES and _length([*chosen, statement]) <= _MOST_CHARS and not repeats


def _length(statements: list[Statement]) -> int:
    return sum(len(each.text) for each in statements)
