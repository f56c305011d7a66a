"""Rank in two steps: passages by keywords and meaning, and then the best pages by a fitted model of the whole page."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile

import numpy as np

from vouch.models.defaults import is_vetting_embedder
from vouch.store.search.searchable import Place
from vouch.text.keywords import name_in
from vouch.text.words import terms, words

KEYWORD_SHARE = 0.4
# With no keyword in common, a passage further away than this is about something else.
MIN_COSINE = 0.25
_K1, _B, _USUAL_PASSAGES = 1.2, 0.5, 8
_BEST_PASSAGES = 3
_PLACES_KEPT, _PAGES_LIFTED, _MOST_NAMING, _LACKING_SHARE = 3, 2, 4, 0.1
_QUALIFIER = re.compile(r" ?\([^()]*\)$")


@dataclass(frozen=True)
class Signals:
    """A value for each passage. `weights` are their tiers'."""

    passage_ids: np.ndarray
    version_ids: np.ndarray
    weights: np.ndarray
    keyword: np.ndarray
    cosine: np.ndarray


@dataclass(frozen=True)
class Frequencies:
    """For each page and phrase, how many of the page's `passages` hold it. `rarity` is each phrase's IDF."""

    holding: np.ndarray
    passages: np.ndarray
    rarity: np.ndarray

    @property
    def shares(self) -> np.ndarray:
        return np.asarray(self.rarity / max(self.rarity.sum(), 1e-6))


@dataclass(frozen=True)
class Pages:
    """The pages that are ranked: the `positions` of each one's passages among the signals, and its best one's place.

    `counts` are of the query's `phrases`, and `pairs` of its neighbouring words.
    """

    positions: Sequence[np.ndarray]
    places: Sequence[Place]
    phrases: Sequence[str]
    counts: Frequencies
    pairs: Frequencies

    def copies(self) -> list[list[int]]:
        groups = defaultdict(list)
        for at, place in enumerate(self.places):
            groups[place.original_id].append(at)
        return [group for group in groups.values() if len(group) > 1]

    def named_in(self, text: str) -> np.ndarray:
        said, names = f" {' '.join(words(text))} ", (subject_of(place.title) for place in self.places)
        return np.array([bool(terms(name)) and f" {' '.join(words(name))} " in said for name in names])


def rarity_of(holding: np.ndarray, total: int) -> np.ndarray:
    return np.log1p((total - holding + 0.5) / (holding + 0.5))


def fuse(signals: Signals) -> np.ndarray:
    """From 0 to 1 for each passage, and 0 for one that is about something else."""
    fused = KEYWORD_SHARE * _against_best(signals.keyword) + (1 - KEYWORD_SHARE) * _against_best(signals.cosine)
    return np.where((signals.keyword > 0) | (signals.cosine >= MIN_COSINE), np.maximum(fused, 1e-6), 0)


def best_pages(signals: Signals, fused: np.ndarray, count: int) -> list[np.ndarray]:
    """For each of the pages with the best passages, the positions of its relevant ones, best first."""
    relevant = np.flatnonzero(fused)
    order = relevant[np.argsort(-fused[relevant], kind="stable")]
    versions = signals.version_ids[order]
    chosen = versions[np.sort(np.unique(versions, return_index=True)[1])[:count]]
    kept = np.isin(versions, chosen)
    order, versions = order[kept], versions[kept]
    return [order[versions == version_id] for version_id in chosen]


def page_features(query: str, signals: Signals, pages: Pages, *, is_foreign: bool, model: str) -> dict[str, np.ndarray]:
    """The default embedder knows only English, so keywords stand in for it where the best passage `is_foreign`."""
    fused, counts, pairs = fuse(signals), pages.counts, pages.pairs
    keyword = _against_best(np.array([signals.keyword[page].max() for page in pages.positions]))
    damping = _K1 * (1 - _B + _B * counts.passages / _USUAL_PASSAGES)[:, None]
    is_understood = not (is_foreign and is_vetting_embedder(model))
    stems = [set(terms(phrase)) for phrase in pages.phrases]

    def share_in(texts: Iterable[str]) -> np.ndarray:
        held = [[bool(each) and each <= in_text for each in stems] for in_text in map(set, map(terms, texts))]
        return np.asarray(held @ counts.shares)

    return {
        "cosine": np.array([signals.cosine[page].max() for page in pages.positions]) * is_understood,
        "best_passages": np.array([fused[page[:_BEST_PASSAGES]].mean() for page in pages.positions]),
        "page_keyword": _against_best(counts.holding / (counts.holding + damping) @ counts.shares),
        "word_pairs": pairs.holding / (pairs.holding + _K1) @ pairs.rarity / max(counts.rarity.sum(), 1),
        "foreign_keyword": keyword * is_foreign,
        "title": share_in(f"{place.title} {name_in(place.url)}" for place in pages.places),
        "named": pages.named_in(query) * share_in(place.title for place in pages.places),
    }


def with_links_followed(logits: np.ndarray, pages: Pages, passage: str, naming: np.ndarray) -> np.ndarray:
    """Where the best page lacks a part of the query, lift the pages that its `passage` names, or those `naming` it."""
    order = np.argsort(-logits, kind="stable")
    if len(order) <= _PLACES_KEPT or (pages.counts.holding[order[0]] == 0) @ pages.counts.shares < _LACKING_SHARE:
        return logits
    named = pages.named_in(passage)
    naming = naming & (naming.sum() <= _MOST_NAMING)  # A title that is everywhere is a common word, and no link.
    others = [at for at in order if pages.places[at].title != pages.places[order[0]].title]
    forward, backward = ([at for at in others if links[at]] for links in (named, naming))
    lifted = logits.copy()
    for at in list(dict.fromkeys([*forward[:1], *backward[:1], *forward[1:]]))[:_PAGES_LIFTED]:
        lifted[at] = max(logits[at], logits[order[_PLACES_KEPT - 1]] - 1e-3)
    return lifted


def canonical_first(logits: np.ndarray, pages: Pages, declared: Mapping[int, str]) -> np.ndarray:
    """Among copies, the one whose address ends most like the canonical one that they declare takes the best place."""

    def likeness(at: int) -> int:
        place = pages.places[at]
        own, canonical = (reversed(url.split("/")) for url in (place.url, declared.get(place.version_id, "")))
        return sum(takewhile(bool, map(str.__eq__, own, canonical)))

    ordered = logits.copy()
    for group in pages.copies():
        if len(set(map(likeness, group))) > 1:
            ordered[group] = np.minimum(logits[group], logits[group].max() - 1e-3)
            ordered[max(group, key=likeness)] = logits[group].max()
    return ordered


def subject_of(title: str) -> str:
    """A title as other pages would mention it, without a qualifier such as "(film)"."""
    return _QUALIFIER.sub("", title)


def _against_best(scores: np.ndarray) -> np.ndarray:
    return scores.clip(min=0) / max(scores.max(), 1e-12)
