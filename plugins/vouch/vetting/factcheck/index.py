"""Find the passages that share a claim's rare words, at a cost that does not grow with the corpus.

The store's keyword index will not do: it lacks what was admitted a moment ago, and its weights move with text that is
no evidence, so a verdict would depend on when a run was interrupted.
"""

import math
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from tempfile import SpooledTemporaryFile

import numpy as np
from numpy.typing import NDArray

from vouch.records import Span
from vouch.text.passages import split_passages
from vouch.vetting.factcheck.facts import IDENTIFIER, names_in_label
from vouch.vetting.factcheck.keywords import keys_of
from vouch.vetting.factcheck.pages import Page

_PACKED = np.dtype("<u4")
_MOST_HELD_BYTES = 8 << 20
# In a store of a few passages every word would look common. This many unseen ones keep the weights sensible.
_PRIOR_PASSAGES = 200


@dataclass(frozen=True)
class Hit:
    """`coverage` is the share of the claim's weight that the passage holds."""

    version_id: int
    span: Span
    coverage: float


def pack(title: str, text: str) -> bytes:
    """A version's passages as numbers: their count, then the start, end and size of each, then their hashed keys."""
    passages = split_passages(title, text)
    hashed = [sorted(set(_hashes(keys_of(f"{passage.context}\n{passage.text}")))) for passage in passages]
    # The names that it has entries for count for the whole page, and are kept with its first passage.
    page = Page(title, text)
    labels = [page.title, *(node.span.of(text) for node in page.nodes if node.is_label)]
    names = {name for label in labels if IDENTIFIER.search(label) for name in names_in_label(label)}
    names.update(name for fact in page.facts for name in fact.about)
    hashed[:1] = [sorted({*keys, *_hashes(names)}) for keys in hashed[:1]]
    table = [number for passage, keys in zip(passages, hashed, strict=True) for number in (*passage.span, len(keys))]
    return np.array([len(passages), *table, *(key for keys in hashed for key in keys)], _PACKED).tobytes()


class Segment:
    """One source's passages, as sorted 64-bit postings: a key's hash in the high half, and a passage in the low.

    Those of a large source are mapped from a nameless file in `folder`, so that memory need not hold them.
    """

    def __init__(self, packed: Iterable[tuple[int, bytes]], folder: str | None = None) -> None:
        spans, version_ids, first = [], [], 0
        with SpooledTemporaryFile(_MOST_HELD_BYTES, dir=folder) as file:
            for version_id, data in packed:
                array = np.frombuffer(data, _PACKED)
                count = int(array[0])
                table, keys = array[1 : 1 + 3 * count].reshape(-1, 3), array[1 + 3 * count :].astype(np.uint64)
                rows = np.repeat(np.arange(first, first + count, dtype=np.uint64), table[:, 2])
                file.write((keys << np.uint64(32) | rows).tobytes())
                spans.append(table[:, :2].copy())
                version_ids.append(np.full(count, version_id))
                first += count
            is_large = file.tell() > _MOST_HELD_BYTES
            file.seek(0)
            postings = np.memmap(file, np.uint64) if is_large else np.frombuffer(bytearray(file.read()), np.uint64)
        postings.sort()
        self.postings = np.asarray(postings)
        self.spans, self.version_ids = np.concatenate(spans), np.concatenate(version_ids)


class Lookup:
    """The postings of one subject's keys, in the segments that may give evidence about it."""

    def __init__(self, segments: Sequence[Segment], keys: Iterable[str]) -> None:
        self._segments = segments
        names = sorted(set(keys))
        self._columns = {key: column for column, key in enumerate(names)}
        self._firsts = np.array(_hashes(names), np.uint64) << np.uint64(32)
        lasts = self._firsts | np.uint64(0xFFFFFFFF)
        self._starts = np.array([s.postings.searchsorted(self._firsts) for s in segments])
        self._ends = np.array([s.postings.searchsorted(lasts) for s in segments])
        self._offsets = np.cumsum([0, *(len(segment.spans) for segment in segments)])
        self._counts = dict(zip(names, (self._ends - self._starts).sum(axis=0).tolist(), strict=True))
        total = int(self._offsets[-1]) + _PRIOR_PASSAGES
        # A word that no passage has is most often a paraphrase, so it weighs no more than one that a few have.
        self.weights = {key: math.log(total / (max(count, 2) + 1)) for key, count in self._counts.items()}
        self._rows: dict[str, NDArray[np.int64]] = {}

    def search(self, keys: frozenset[str], *, least: float, effort: int, per_source: int) -> list[Hit]:
        """The passages that hold at least `least` of the weight, best first, out of those with the rarest keys.

        At most `effort` postings are read in full; the commoner keys are only probed.
        """
        ordered = sorted(keys, key=lambda key: (self._counts[key], key))
        present = [key for key in ordered if self._counts[key]]
        total = sum(self.weights[key] for key in ordered)
        remaining, seeds = sum(self.weights[key] for key in present), []
        for key in present:
            if remaining < least * total or effort <= 0:
                break
            seeds.append(self._passages_with(key)[:effort])
            remaining, effort = remaining - self.weights[key], effort - self._counts[key]
        if not seeds:
            return []
        rows = np.unique(np.concatenate(seeds))
        coverage = np.zeros(len(rows))
        for key in present:
            having = self._passages_with(key)
            coverage += (having.take(having.searchsorted(rows), mode="clip") == rows) * (self.weights[key] / total)
        enough = np.flatnonzero(coverage >= least)
        return self._best(rows[enough], coverage[enough], per_source)

    def versions_with(self, name: str, per_source: int) -> list[int]:
        if not self._counts[name]:
            return []
        rows = self._passages_with(name)
        return [hit.version_id for hit in self._best(rows, np.ones(len(rows)), per_source)]

    def _best(self, rows: NDArray[np.int64], coverage: NDArray[np.float64], per_source: int) -> list[Hit]:
        hits = []
        owners = self._offsets.searchsorted(rows, "right") - 1
        for owner in set(owners.tolist()):
            segment, own = self._segments[owner], np.flatnonzero(owners == owner)
            for at in own[np.argsort(-coverage[own], kind="stable")[:per_source]]:
                row = rows[at] - self._offsets[owner]
                hit = Hit(int(segment.version_ids[row]), Span(*segment.spans[row].tolist()), float(coverage[at]))
                hits.append((-hit.coverage, rows[at], hit))
        return [hit for *_, hit in sorted(hits)]

    def _passages_with(self, key: str) -> NDArray[np.int64]:
        if key not in self._rows:
            column = self._columns[key]
            starts, ends = self._starts[:, column], self._ends[:, column]
            self._rows[key] = np.concatenate(
                [
                    (self._segments[at].postings[starts[at] : ends[at]] - self._firsts[column]).astype(np.int64)
                    + self._offsets[at]
                    for at in np.flatnonzero(ends > starts).tolist()
                ]
            )
        return self._rows[key]


def _hashes(keys: Iterable[str]) -> list[int]:
    return [zlib.crc32(key.encode(errors="replace")) for key in keys]
