"""Rebuild the bias stage's weights: python tests/training/bias/train.py DATA CACHE

DATA holds allsides/train.jsonl.gz and argotario/train.jsonl.gz. CACHE is a folder that keeps embeddings between runs.
The first has `title`, `text`, `outlet` and `leaning`, and the second `text` and `fallacy`. The text files beside this
script are model-labelled. BABE (Spinde et al., 2021) is not trained on; it served to compare settings and place 0.5.
"""

import argparse
from pathlib import Path

import numpy as np
from corpus import Vectors
from heads import Trainer
from lexicon import build_lexicon
from sides import fit_sides

from vouch.vetting.bias.weights import PATH, Weights


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("cache", type=Path)
    folders = parser.parse_args()
    folders.cache.mkdir(parents=True, exist_ok=True)
    vectors = Vectors(folders.cache)
    lexicon, commentary = build_lexicon(folders.data, vectors)
    lexicon, heads = Trainer(folders.data, vectors, lexicon).heads(commentary)
    save(Weights(lexicon, heads, *fit_sides(folders.data)))


def save(weights):
    np.savez_compressed(
        PATH,
        words=packed(weights.lexicon),
        lexicon=np.array(list(weights.lexicon.values()), np.float16),
        heads=weights.heads.astype(np.float32),
        terms=packed(weights.terms),
        sides=weights.sides.astype(np.float16),
        side_intercept=weights.side_intercept,
        partisan_weight=weights.partisan_weight,
    )


def packed(names):
    return np.frombuffer("\n".join(names).encode(), np.uint8)


if __name__ == "__main__":
    main()
