"""Whether two texts are nearly the same: MinHash bands propose a pair, and their words decide it."""

import re
import zlib
from dataclasses import dataclass

import numpy as np

# Scripts written without spaces count a character as a word.
_WORD = re.compile(r"[\u0e00-\u0e7f\u3040-\u9fff]|[^\W\u0e00-\u0e7f\u3040-\u9fff]+")
_SHINGLE_WORDS, _BANDS, _ROWS = 3, 20, 4  # Texts that share 70% of their shingles meet in a band 99.6% of the time.
_FEWEST_WORDS = 25  # Below this, one word is the message.
_MOST_CHARS, _LONGEST_HEADING = 200_000, 80
_MOST_ADDED_SHARE, _MOST_REWORDED_SHARE = 0.25, 0.1
_MOST_REWORDED_WORDS, _MOST_REWORDED_WORDS_IN_ONE_SOURCE = 30, 3


def _mixed(values: np.ndarray) -> np.ndarray:
    """SplitMix64's finaliser. Bands are stored, so nothing here may depend on a library's random numbers."""
    values = (values ^ (values >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    values = (values ^ (values >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return values ^ (values >> np.uint64(31))


_MULTIPLIERS = _mixed(np.arange(1, _BANDS * _ROWS + 1, dtype=np.uint64)) | np.uint64(1)


@dataclass(frozen=True, eq=False)
class Sketch:
    """`shingles` has a hash for each run of three words after the `heading`, and none if they are too few to judge."""

    heading: str
    shingles: np.ndarray
    length_chars: int

    def bands(self) -> list[int]:
        if not len(self.shingles):
            return []
        least = np.array([(self.shingles * multiplier).min() for multiplier in _MULTIPLIERS])
        keys = np.arange(_BANDS, dtype=np.uint64)
        for row in least.reshape(_ROWS, _BANDS):
            keys = _mixed(keys ^ row)
        return sorted(set(keys.view(np.int64).tolist()))


def sketch(text: str) -> Sketch:
    heading, _, body = text.partition("\n")
    if not heading.startswith("#") and len(heading) > _LONGEST_HEADING:
        heading, body = "", text
    if len(body) > _MOST_CHARS:
        body = f"{body[: _MOST_CHARS // 2]} {body[-_MOST_CHARS // 2 :]}"
    words = np.array([zlib.crc32(word.encode()) for word in _WORD.findall(body.casefold())], np.uint64)
    shingles = np.zeros(len(words) - _SHINGLE_WORDS + 1 if len(words) >= _FEWEST_WORDS else 0, np.uint64)
    for offset in range(_SHINGLE_WORDS):
        shingles = _mixed(shingles ^ words[offset : offset + len(shingles)])
    return Sketch(" ".join(_WORD.findall(heading.casefold())), shingles, len(text))


def words_apart(one: Sketch, other: Sketch, same_source: bool) -> int | None:
    """How many words two near copies do not share, or None if they are not copies.

    A copy may add to the text, as a credit line does. Where both have words of their own, they say different things.
    """
    shorter, longer = sorted((one.length_chars, other.length_chars))
    if not len(one.shingles) or not len(other.shingles) or shorter < longer / 2:
        return None
    (reworded, reworded_of), (added, added_of) = sorted((_own_words(one, other), _own_words(other, one)))
    if added > _MOST_ADDED_SHARE * added_of or reworded > _MOST_REWORDED_SHARE * reworded_of:
        return None
    # A manual's pages come from one template, and may differ in little more than the name of their subject.
    if same_source and added and one.heading != other.heading:
        return None
    most = _MOST_REWORDED_WORDS_IN_ONE_SOURCE if same_source else _MOST_REWORDED_WORDS
    return reworded + added if reworded <= most else None


def _own_words(text: Sketch, other: Sketch) -> tuple[int, int]:
    """The words that lie in no shared shingle, and all the words."""
    known = np.sort(other.shingles)
    shared = known[np.searchsorted(known, text.shingles) % len(known)] == text.shingles
    covered = np.convolve(shared, np.ones(_SHINGLE_WORDS))
    return int((covered == 0).sum()), len(covered)
