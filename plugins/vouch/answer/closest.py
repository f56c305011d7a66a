"""The passages that come along with an answer, or stand in for one."""

from collections.abc import Sequence
from itertools import chain, zip_longest

from vouch.answer.resolving import Resolution
from vouch.records import Sentence, Span
from vouch.search.hits import Hit
from vouch.search.retrieval import Match

_MOST_PASSAGES = 3


def closest_passages(parts: Sequence[Resolution], quoted: Sequence[Sentence]) -> tuple[Hit, ...]:
    """Those that are close and not quoted. The parts of a message take turns, those without an answer first."""
    citations = [cited for sentence in quoted for cited in sentence.citations]

    def is_quoted(match: Match) -> bool:
        own = (cited for cited in citations if cited.document == match.served.document_id)
        return any(match.span.overlaps(Span(cited.start, cited.end)) for cited in own)

    lookups = [lookup for part in sorted(parts, key=lambda part: part.status == "answered") for lookup in part.lookups]
    close = ([each.match for each in lookup.passages if each.is_close] for lookup in lookups)
    in_turn = [match for match in chain(*zip_longest(*close)) if match and not is_quoted(match)]
    distinct = {(match.served.version_id, match.span): match for match in in_turn}
    return tuple(map(Hit.of, list(distinct.values())[:_MOST_PASSAGES]))
