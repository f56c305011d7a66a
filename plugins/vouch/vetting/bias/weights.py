"""The shipped weights. tests/training/bias/train.py rebuilds them."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from vouch.vetting.bias.features import Word

PATH = Path(__file__).with_name("weights.npz")
SLANT, EMOTION, POLITICS, FALLACY = range(4)


@dataclass(frozen=True)
class Weights:
    """`heads` has a column for each of these four, and rows for the wording's features, the vector and the intercept.

    `sides` has a row for each of `terms`: its rarity, its pull to the right, and its sign if a side favours it.
    """

    lexicon: dict[str, Word]
    heads: np.ndarray
    terms: dict[str, int]
    sides: np.ndarray
    side_intercept: float
    partisan_weight: float


@cache
def load_weights() -> Weights:
    with np.load(PATH) as arrays:
        kinds, *numbers = arrays["lexicon"].T
        words = map(Word, kinds.astype(int).tolist(), *(column.tolist() for column in numbers))
        return Weights(
            dict(zip(_unpacked(arrays["words"]), words, strict=True)),
            arrays["heads"],
            {term: row for row, term in enumerate(_unpacked(arrays["terms"]))},
            arrays["sides"].astype(np.float32),
            float(arrays["side_intercept"]),
            float(arrays["partisan_weight"]),
        )


def _unpacked(packed: np.ndarray) -> list[str]:
    return packed.tobytes().decode().split("\n")
