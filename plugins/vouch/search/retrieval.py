"""Find the passages that a user may be served, by keywords and by meaning."""

import re
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import compress, islice

import numpy as np

from vouch.catalogue.sync import sync
from vouch.models import linear
from vouch.records import ServedText, Span, User
from vouch.search import ranking
from vouch.search.backend import Backend, Scope
from vouch.search.postgres import PostgresBackend
from vouch.search.query import clean_query, is_task
from vouch.search.rewrites import Alias, aliases_for, without_typos
from vouch.search.sqlite import SqliteBackend
from vouch.store.access import serving
from vouch.store.backend import is_embedded
from vouch.store.catalogue import editions
from vouch.store.documents.successors import Successor, successor_of
from vouch.store.search import searchable
from vouch.store.search.searchable import Filters
from vouch.text.keywords import keyword_phrases, prefix_stem, word_pairs
from vouch.text.language import ENGLISH, language_of
from vouch.text.quoted_history import is_quoted, own_words, repeats
from vouch.workspace import Workspace

NO_FILTERS = Filters()
_PAGES_RANKED = 40
_READ_FOR_REWRITES, _READ_FOR_ORIGINALS = 10, 40
# What a passage loses in log odds, for each unit of fused score that it lies below its page's best.
_WITHIN_PAGE = 10.0
_SUPERSEDED_WEIGHT = 0.1
_FIGURE = re.compile(r"\d+")


@dataclass(frozen=True)
class Match:
    """A passage of a served version. `context` is as in `Passage`.

    `fit` is its log odds against the best match. `score` is those odds, times its tier's weight.
    `lacks` are the query's phrases that its whole page lacks.
    """

    served: ServedText
    span: Span
    context: str
    published_at: datetime | None
    score: float
    fit: float
    cosine: float
    lacks: frozenset[str]
    successor: Successor | None = None

    @property
    def text(self) -> str:
        return self.span.of(self.served.text)


@dataclass(frozen=True)
class Retrieval:
    """`query` has its typos corrected. `rarity` is the IDF of its phrases, and `absent` are those on no close page."""

    query: str
    matches: Sequence[Match] = ()
    rarity: Mapping[str, float] = field(default_factory=dict)
    absent: frozenset[str] = frozenset()
    aliases: Sequence[Alias] = ()


def retrieve(
    ws: Workspace,
    query: str,
    user: User | None,
    limit: int,
    filters: Filters = NO_FILTERS,
    *,
    most_a_page: int = 1,
    with_copies: bool = False,
) -> Retrieval:
    """The best passages. Copies count as one, unless `with_copies`."""
    query = asked = clean_query(query)
    sync(ws, strict=False)
    with ws.store.read() as db:
        if not query or limit < 1 or not searchable.any_searchable(db, user):
            return Retrieval(query)
        if not (filters.sources or filters.documents):
            others, query = editions.choose(db, query, user)
            filters, query = replace(filters, other_sources=others), " ".join(query.split()) or asked

    def search(text: str, count: int, wordings: Sequence[list[str]] = ()) -> Retrieval:
        vector = ws.models.embedder.embed_query(text)
        with ws.store.read() as db:
            scope = Scope(db, user, filters, ws.settings.embedding_model)
            backend = SqliteBackend(ws.store, scope, vector) if is_embedded(db) else PostgresBackend(scope, vector)
            return _search(backend, scope, text, wordings, count, most_a_page, with_copies)

    found = search(query, max(limit, _READ_FOR_REWRITES))
    texts = [f"{match.context}\n{match.text}" for match in found.matches]
    corrected = without_typos(query, found.absent, texts, ws.models.embedder.knows)
    aliases = aliases_for(corrected, texts[:_READ_FOR_REWRITES])
    if aliases or corrected != query:
        found = search(corrected, limit, [alias.phrases_for(corrected) for alias in aliases])
    return Retrieval(found.query, found.matches[:limit], found.rarity, found.absent, aliases)


def _search(
    backend: Backend,
    scope: Scope,
    query: str,
    other_wordings: Sequence[list[str]],
    count: int,
    most_a_page: int,
    with_copies: bool,
) -> Retrieval:
    phrases, found = keyword_phrases(query), Retrieval(query)
    stems = [prefix_stem(phrase) for phrase in phrases]
    for signals in backend.signals([phrases, *([stems] if stems != phrases else []), *other_wordings], count):
        fused = ranking.fuse(signals)
        if not (positions := ranking.best_pages(signals, fused, _PAGES_RANKED + count)):
            continue
        reader = _Reader(scope, signals)
        pages, logits = _ranked_pages(backend, reader, query, signals, positions, scope.model)
        fits = {
            int(at): float(logit - logits.max() + _WITHIN_PAGE * (fused[at] - fused[page[0]]))
            for page, logit in zip(positions, logits, strict=True)
            for at in page[:most_a_page]
        }
        lacks = {
            place.version_id: frozenset(compress(phrases, holding == 0))
            for place, holding in zip(pages.places, pages.counts.holding, strict=True)
        }
        ranked = _without_quoted_copies(reader.matches(fits, lacks, count))
        kept = (match for match, _ in ranked) if with_copies else _without_copies(ranked, most_a_page == 1)
        matches = list(islice(kept, count))
        rarity = dict(zip(phrases, pages.counts.rarity.tolist(), strict=True))
        found = Retrieval(query, matches, rarity, frozenset.intersection(*lacks.values()))
        if len(matches) == count:
            break
    return found


def _ranked_pages(
    backend: Backend,
    reader: "_Reader",
    query: str,
    signals: ranking.Signals,
    positions: Sequence[np.ndarray],
    model: str,
) -> tuple[ranking.Pages, np.ndarray]:
    places, phrases = reader.places([page[0] for page in positions]), keyword_phrases(query)

    def counted(wanted: Sequence[str]) -> ranking.Frequencies:
        return backend.frequencies([(each, prefix_stem(each)) for each in wanted], [each.version_id for each in places])

    def text_at(place: searchable.Place) -> str:
        return place.span.of(reader.served(place.version_id).text)

    pages = ranking.Pages(positions, places, phrases, counted(phrases), counted(word_pairs(query)))
    is_foreign = language_of(text_at(places[0])) != ENGLISH
    logits = linear.logit("page", ranking.page_features(query, signals, pages, is_foreign=is_foreign, model=model))
    copied = [places[at].version_id for group in pages.copies() for at in group]
    logits = ranking.canonical_first(logits, pages, searchable.canonical_urls(reader.db, copied))
    if is_task(query):  # Only a question of fact is answered from two linked pages.
        return pages, logits
    best = places[int(logits.argmax())]
    naming = counted([ranking.subject_of(best.title) or query]).holding[:, 0] > 0
    return pages, ranking.with_links_followed(logits, pages, text_at(best), naming)


class _Reader:
    """Reads the places and texts of passages, which are named by their positions in the signals."""

    def __init__(self, scope: Scope, signals: ranking.Signals) -> None:
        self.db, self._user, self._signals = scope.db, scope.user, signals
        self._texts: dict[int, ServedText] = {}
        self._places: dict[int, searchable.Place] = {}

    def places(self, positions: Sequence[int]) -> list[searchable.Place]:
        passage_ids = self._signals.passage_ids[positions].tolist()
        self._places |= searchable.places(self.db, [id for id in passage_ids if id not in self._places], self._user)
        return [self._places[passage_id] for passage_id in passage_ids]

    def served(self, *version_ids: int) -> ServedText:
        """The first version's text. The others' are read along with it."""
        if missing := [id for id in dict.fromkeys(version_ids) if id not in self._texts]:
            self._texts |= serving.served_texts(self.db, missing, self._user)
        return self._texts[version_ids[0]]

    def matches(
        self, fits: Mapping[int, float], lacks: Mapping[int, frozenset[str]], batch_size: int
    ) -> Iterator[tuple[Match, str]]:
        """Best first, each with its original's id. Text is read a batch at a time, since few are wanted."""
        places = dict(zip(fits, self.places(list(fits)), strict=True))
        weights = {at: self._signals.weights[at] * (_SUPERSEDED_WEIGHT if places[at].superseded else 1) for at in fits}
        scores = {at: float(np.exp(fit) * weights[at]) for at, fit in fits.items()}
        # Ties go by address, so that the order in which documents were indexed does not show.
        order = sorted(fits, key=lambda at: (-scores[at], places[at].url, places[at].span))
        for start in range(0, len(order), batch_size):
            batch = order[start : start + batch_size]
            self.served(*(places[at].version_id for at in batch))
            for at in batch:
                place, values = places[at], (scores[at], fits[at], float(self._signals.cosine[at]))
                served = self.served(place.version_id)
                match = Match(served, place.span, place.context, place.published_at, *values, lacks[place.version_id])
                if served.superseded:
                    match = replace(match, successor=successor_of(self.db, served, self._user))
                yield match, place.original_id


def _without_quoted_copies(ranked: Iterator[tuple[Match, str]]) -> Iterator[tuple[Match, str]]:
    """What mails quote counts once, and the message that first said it takes the place of the best quotation."""
    ahead, given = deque[tuple[Match, str]](), list[Match]()
    while (found := ahead.popleft() if ahead else next(ranked, None)) is not None:
        match = found[0]
        if is_quoted(match.context):
            if any(
                repeats(match.text, each.text if is_quoted(each.context) else own_words(each.served.text))
                for each in given
            ):
                continue
            ahead.extend(islice(ranked, _READ_FOR_ORIGINALS - len(ahead)))
            originals = (each for each in ahead if not is_quoted(each[0].context))
            if original := next(
                (each for each in originals if repeats(match.text, own_words(each[0].served.text))), None
            ):
                ahead.remove(original)
                found = replace(original[0], score=match.score, fit=max(match.fit, original[0].fit)), original[1]
        given.append(found[0])
        yield found


def _without_copies(ranked: Iterator[tuple[Match, str]], by_document: bool) -> Iterator[Match]:
    seen: dict[str, list[set[str]]] = {}
    for match, original_id in ranked:
        # Near copies may differ in just the passage that answers, so passages count as copies only when equal.
        marks = {original_id, match.served.content_hash} if by_document else {match.context + match.text}
        # A copy that alters a figure must not stand in for its original.
        says = set(_FIGURE.findall(match.text))
        if not any(says <= said or said <= says for mark in marks for said in seen.get(mark, ())):
            yield match
        for mark in marks:
            seen.setdefault(mark, []).append(says)
