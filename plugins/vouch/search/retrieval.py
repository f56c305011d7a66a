"""Find the passages that a user may be served, by keywords and by meaning."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import islice

import numpy as np

from vouch.catalogue.sync import sync
from vouch.records import ServedText, Span, User
from vouch.search import fusion
from vouch.search.aliases import aliases_for
from vouch.search.backend import Gatherer, Scope
from vouch.search.postgres import Shortlist
from vouch.search.query import clean_query, keyword_phrases
from vouch.search.sqlite import Everything
from vouch.store import Connection
from vouch.store.access import serving
from vouch.store.backend import is_embedded
from vouch.store.search import searchable
from vouch.store.search.searchable import Filters
from vouch.workspace import Workspace

NO_FILTERS = Filters()
_READ_FOR_ALIASES = 10
_FIGURE = re.compile(r"\d+")


@dataclass(frozen=True)
class Match:
    """A passage of a served version. `context` is the title and heading above it."""

    served: ServedText
    span: Span
    context: str
    published_at: datetime | None
    score: float

    @property
    def text(self) -> str:
        return self.span.of(self.served.text)


def retrieve(
    ws: Workspace,
    query: str,
    user: User | None,
    limit: int,
    filters: Filters = NO_FILTERS,
    *,
    by_document: bool,
    with_copies: bool = False,
) -> list[Match]:
    """The best passages or, `by_document`, each best document's best. Copies count as one, unless `with_copies`."""
    query = clean_query(query)
    sync(ws, strict=False)
    with ws.store.read() as db:
        if not query or limit < 1 or not searchable.any_searchable(db, user):
            return []
    vector = ws.models.embedder.embed_query(query)
    phrases = keyword_phrases(query)
    with ws.store.read() as db:
        scope = Scope(db, user, filters, ws.settings.embedding_model)
        gather = Everything(ws.store, scope, vector) if is_embedded(db) else Shortlist(scope, vector)
        found = _best(gather, [phrases], scope, max(limit, _READ_FOR_ALIASES), by_document, with_copies)
        if aliases := aliases_for(query, [match.text for match in found[:_READ_FOR_ALIASES]]):
            wordings = [phrases, *(alias.phrases_for(query) for alias in aliases)]
            found = _best(gather, wordings, scope, limit, by_document, with_copies)
        return found[:limit]


def _best(
    gather: Gatherer, wordings: list[list[str]], scope: Scope, count: int, by_document: bool, with_copies: bool
) -> list[Match]:
    found: list[Match] = []
    for signals in gather.signals(wordings, count):
        order, scores = fusion.rank(signals, one_a_version=by_document)
        ranked = _matches(scope.db, signals.passage_ids[order], scores, scope.user, count, by_document)
        kept = (match for match, is_copy in ranked if with_copies or not is_copy)
        found = list(islice(kept, min(count, len(order))))
        if len(found) == count:
            break
    return found


def _matches(
    db: Connection, passage_ids: np.ndarray, scores: np.ndarray, user: User | None, batch_size: int, by_document: bool
) -> Iterator[tuple[Match, bool]]:
    """Best first, each with whether it copies a better one. Text is read a batch at a time, since few are wanted."""
    seen: dict[str, list[set[str]]] = {}
    for start in range(0, len(passage_ids), batch_size):
        batch = passage_ids[start : start + batch_size].tolist()
        places = searchable.places(db, batch, user)
        texts = serving.served_texts(db, list({place.version_id for place in places.values()}), user)
        matches = []
        for passage_id, score in zip(batch, scores[start:], strict=False):
            place = places[passage_id]
            match = Match(texts[place.version_id], place.span, place.context, place.published_at, float(score))
            # Near copies may differ in just the passage that answers, so passages count as copies only when equal.
            marks = {place.original_id, match.served.content_hash} if by_document else {place.context + match.text}
            matches.append((match, marks))
        # Ties go by address, so that the order in which documents were indexed does not show.
        for match, marks in sorted(matches, key=lambda each: (-each[0].score, each[0].served.url, each[0].span)):
            # A copy that alters a figure must not stand in for its original.
            says = set(_FIGURE.findall(match.text))
            yield match, any(says <= said or said <= says for mark in marks for said in seen.get(mark, ()))
            for mark in marks:
                seen.setdefault(mark, []).append(says)
