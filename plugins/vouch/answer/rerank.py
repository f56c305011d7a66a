"""Step 3, rerank: order the retrieved passages by the chance that each is the one that answers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from vouch.answer.questions import Question
from vouch.answer.statements import nodes_of
from vouch.models import Reranker, linear
from vouch.models.engine import softmax
from vouch.search.retrieval import Match
from vouch.text.keywords import ngram_share
from vouch.text.passages import SEPARATOR, for_models, split_passages

_DOUBT = 3.0  # In log odds, for a passage that is superseded or contradicted.
_OPENING_CHARS, _KEY_CHARS = 3000, 80
# Any one of these makes a passage worth showing, though it may not answer.
_CLOSE_RELEVANCE, _CLOSE_COSINE, _CLOSE_COVERAGE, _CLOSE_OVERLAP = -3.0, 0.45, 0.5, 0.4


@dataclass(frozen=True, eq=False)
class Ranked:
    """`relevance` is the reranker's logit. The passages' `chance`s add up to 1. `held` are the question's phrases."""

    match: Match
    relevance: float
    chance: float
    held: frozenset[str]
    is_close: bool


def rerank(reranker: Reranker | None, question: Question, matches: Sequence[Match]) -> list[Ranked]:
    """With no reranker, as for a language that it does not know, the other signals decide."""
    matches = [*matches, *_opening(question, matches)]
    texts = [for_models(match.context, match.text) for match in matches]
    relevances = reranker.score(question.text, texts) if reranker else np.zeros(len(texts))
    held = [question.held_by(f"{match.context}\n{match.text}") for match in matches]
    # Which page answers and where in that page are two questions, so what tells passages apart reorders no pages.
    features = passage_features(question, matches, relevances)
    between, within = linear.logit("between_pages", features), linear.logit("within_page", features)
    logits = _best_of_page(matches, between) + within - _best_of_page(matches, within)
    logits -= _DOUBT * np.array([bool(m.served.superseded or m.served.contests(m.span)) for m in matches])
    chances = softmax(logits + np.log([match.served.tier.weight for match in matches]))
    if reranker:
        close = (relevances >= _CLOSE_RELEVANCE) | (np.array([match.cosine for match in matches]) >= _CLOSE_COSINE)
    else:
        close = np.array(ngram_share(question.text, texts)) >= _CLOSE_OVERLAP
    close |= np.array([question.share(each) for each in held]) >= _CLOSE_COVERAGE
    ranked = map(Ranked, matches, relevances.tolist(), chances.tolist(), held, close.tolist())
    return sorted(ranked, key=lambda each: -each.chance)


def passage_features(question: Question, matches: Sequence[Match], relevances: np.ndarray) -> dict[str, np.ndarray]:
    return {
        "relevance": relevances,
        "retrieval": np.array([match.fit for match in matches]),
        "defines": np.array([question.is_defined_in(f"{match.context}\n{match.text}") for match in matches]),
        "length": np.log([len(match.text) for match in matches]),
        "coverage": np.array([question.coverage(match.text) for match in matches]),
        "heading": np.array([question.coverage(match.context.rpartition(SEPARATOR)[2]) for match in matches]),
        "keys": np.array([key_coverage(question, match) for match in matches]),
        "overlap": np.array(ngram_share(question.text, [match.text for match in matches])) * (not relevances.any()),
        "verbatim": np.log1p([question.longest_run(match.text) for match in matches]),
        "introduces": np.array([_opens_page(match) * question.coverage(match.served.title) for match in matches]),
    }


def _best_of_page(matches: Sequence[Match], values: np.ndarray) -> np.ndarray:
    pages = np.array([match.served.version_id for match in matches])
    return np.array([values[pages == page].max() for page in pages])


def key_coverage(question: Question, match: Match) -> float:
    """How much of the question is the key of one of its entries or rows."""
    return max(map(question.coverage, _keys(match)), default=0)


def _keys(match: Match) -> Iterator[str]:
    """What its entries and rows are looked up by: their terms, and their first cells."""
    for node in nodes_of(match.served):
        if node.span.overlaps(match.span):
            text = node.span.of(match.served.text)[:_KEY_CHARS]
            if node.kind == "term":
                yield text.partition("(")[0]
            elif node.kind == "row":
                yield text.strip("| ").partition("|")[0]


def _opens_page(match: Match) -> bool:
    return not match.served.text[: match.span.start].strip("# ")


def _opening(question: Question, matches: Sequence[Match]) -> list[Match]:
    """A question that only names a page's subject is answered by its opening, which retrieval may have passed over."""
    named = next((each for each in matches if len(question.held_by(each.served.title)) == len(question.rarity)), None)
    if named is None or any(each.served is named.served and _opens_page(each) for each in matches):
        return []
    first = split_passages(named.served.title, named.served.text[:_OPENING_CHARS])[0]
    return [replace(named, span=first.span, context=first.context)]
