"""The training material: two public `train` files, and the model-labelled files in this folder."""

import gzip
import json
import pickle
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from vouch.models import Models
from vouch.records import sha256
from vouch.settings import Settings
from vouch.text.blocks import unwrap
from vouch.text.sentences import split_sentences

HERE = Path(__file__).parent


@dataclass(frozen=True)
class Article:
    title: str
    text: str
    outlet: str
    leaning: str
    sentences: tuple[str, ...]


def read_rows(path):
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


@cache
def articles(data):
    def whole(text):
        sentences = (unwrap(span.of(text)) for span in split_sentences(text))
        return tuple(s for s in sentences if 70 <= len(s) <= 330 and s.endswith((".", "?", "!", '"', "”")))

    return [Article(**row, sentences=whole(row["text"])) for row in read_rows(data / "allsides/train.jsonl.gz")]


def key_of(sentence):
    """Labels name a sentence by hash, since the articles belong to their publishers."""
    return sha256(sentence)[:10]


class Vectors:
    """Embeddings, kept in a folder between runs."""

    def __init__(self, folder):
        self._path = folder / "vectors.pickle"
        self._known = pickle.loads(self._path.read_bytes()) if self._path.exists() else {}
        self._embedder = Models(Settings()).embedder

    def of(self, texts):
        if missing := [text for text in dict.fromkeys(texts) if text not in self._known]:
            self._known |= zip(missing, self._embedder.embed(missing).astype(np.float16), strict=True)
            self._path.write_bytes(pickle.dumps(self._known))
        return np.array([self._known[text] for text in texts], np.float32)


def sections(name):
    """The lines of one of this folder's files, under their `[headings]`."""
    found = {}
    for line in (HERE / name).read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            lines = found.setdefault(line.strip("[]"), [])
        elif line and not line.startswith("#"):
            lines.append(line)
    return found
