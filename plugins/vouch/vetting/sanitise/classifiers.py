"""Two linear injection classifiers: a cheap one on lexical features, and a full one that adds an embedding."""

from dataclasses import dataclass
from functools import cache
from itertools import repeat
from math import fsum
from pathlib import Path

import numpy as np

from vouch.vetting.sanitise.concepts import Wording, load_lexicon

WEIGHTS_FILE = Path(__file__).with_name("weights.npz")
# The weights belong to this model, whichever one the workspace searches with.
EMBEDDING_MODEL = "sentence-transformers/all-MiniLM-L6-v2"


@dataclass(frozen=True)
class Classifiers:
    """`known` holds the words that an obfuscated one may turn out to be."""

    cheap_weights: dict[str, float]
    full_weights: dict[str, float]
    vector_weights: np.ndarray
    known: frozenset[str]

    def cheap(self, wording: Wording) -> float:
        return _total(self.cheap_weights, wording)

    def full(self, wording: Wording, vector: np.ndarray) -> float:
        return _total(self.full_weights, wording) + float(self.vector_weights[int(wording.foreign)] @ vector)


@cache
def load_classifiers() -> Classifiers:
    with np.load(WEIGHTS_FILE) as arrays:
        names, known = (arrays[name].tobytes().decode().split("\n") for name in ("features", "words"))
        cheap, full = (dict(zip(names, arrays[name].tolist(), strict=True)) for name in ("cheap", "full"))
        return Classifiers(cheap, full, arrays["vector"].astype(np.float32), load_lexicon().words | frozenset(known))


def _total(weights: dict[str, float], wording: Wording) -> float:
    return weights["intercept"] + fsum(map(weights.get, wording.features(), repeat(0.0)))
