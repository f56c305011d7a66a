"""The baseline: trafilatura and sentence-transformers at their defaults, with no vetting and no store.

`plain_indexer.py FOLDER` indexes the pages of FOLDER's subfolders, and `plain_indexer.py FOLDER QUERY` searches them.
"""

import sys
import textwrap
from pathlib import Path

import numpy as np
from sentence_transformers import SentenceTransformer

# Vouch's default model, and its longest passage.
MODEL, PASSAGE_CHARS = "sentence-transformers/all-MiniLM-L6-v2", 900


def index(folder, model):
    from trafilatura import extract

    names, pieces = [], []
    for page in sorted(folder.glob("*/*.html")):
        own = textwrap.wrap(extract(page.read_bytes()) or "", PASSAGE_CHARS, break_on_hyphens=False)
        names += [page.name] * len(own)
        pieces += own
    np.savez(folder / "index.npz", names=names, vectors=model.encode(pieces, normalize_embeddings=True))


def search(folder, model, query):
    with np.load(folder / "index.npz") as saved:
        print(*saved["names"][np.argsort(saved["vectors"] @ -model.encode(query))[:10]], sep="\n")


if __name__ == "__main__":
    (search if sys.argv[2:] else index)(Path(sys.argv[1]), SentenceTransformer(MODEL), *sys.argv[2:])
