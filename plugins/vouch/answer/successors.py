"""Let the page that replaced a superseded one answer in its place."""

import re
from collections.abc import Sequence
from dataclasses import replace

from vouch.answer.pieces import Excerpt, Piece
from vouch.answer.rerank import Ranked
from vouch.answer.statements import path_to, statements_in
from vouch.records import User
from vouch.search.retrieval import Match, Retrieval, retrieve
from vouch.store.search.searchable import Filters
from vouch.text.passages import SEPARATOR
from vouch.workspace import Workspace

_PASSAGES, _MOST_STATEMENTS = 5, 4


def replaced_in(found: Retrieval, filters: Filters) -> list[Match]:
    """The passages of pages with a served successor, unless one is asked for by its address or its number."""

    def numbers(text: str) -> set[int]:
        return {int(each) for each in re.findall(r"\d{1,9}", text)}

    replaced = (each for each in found.matches if each.successor and not filters.documents)
    return [each for each in replaced if not numbers(each.served.title) & numbers(found.query)]


def with_successors(
    ws: Workspace, found: Retrieval, replaced: Sequence[Match], user: User | None, filters: Filters
) -> list[Match]:
    """A successor ranks as high as its predecessor did, since it is about the same, perhaps in other words."""
    fits = {each.successor.document_id: each.fit for each in reversed(replaced) if each.successor}
    kept = [each for each in found.matches if each not in replaced]
    if missing := fits.keys() - {each.served.document_id for each in kept}:
        within = replace(filters, documents=tuple(sorted(missing)))
        further = retrieve(ws, found.query, user, _PASSAGES, within, most_a_page=_PASSAGES).matches
        kept += (replace(each, fit=each.fit + fits[each.served.document_id]) for each in further)
    best = {each.served.document_id: each.fit for each in reversed(kept)}
    lifts = {id: max(fit - best[id], 0) for id, fit in fits.items() if id in best}
    lifted = (replace(each, fit=each.fit + lifts.get(each.served.document_id, 0)) for each in kept)
    return sorted(lifted, key=lambda each: -each.fit)


def counterpart(old: Piece, passages: Sequence[Ranked]) -> Piece | None:
    """What the successor says under the heading below which its predecessor answered, or else in its best passage."""
    match, said = old.excerpts[0].passage.match, old.excerpts[0].statements[0]
    heading = path_to(match.served, said).partition(SEPARATOR)[2]
    own = [
        each for each in passages if match.successor and each.match.served.document_id == match.successor.document_id
    ]
    read = [(each, statements_in(each.match.served, each.match.span)) for each in own]
    alike = [
        (each, [one for one in statements if path_to(each.match.served, one).partition(SEPARATOR)[2] == heading])
        for each, statements in read
    ]
    found = next((Excerpt(each, chosen[:_MOST_STATEMENTS]) for each, chosen in (*alike, *read) if chosen), None)
    return Piece("section", [found]) if found else None
