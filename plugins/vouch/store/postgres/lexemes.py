"""Words as the keyword index holds them.

They are cut and stemmed here, as SQLite's tokenizer does it, since the server's own parser follows its locale.
"""

import re
import threading
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

import Stemmer

_WORD = re.compile(r"[^\W_]+")
_ACCENT = re.compile("[\u0300-\u036f]")
_MAX_WORD_CHARS = 100

_stemmer = Stemmer.Stemmer("porter", maxCacheSize=0)
_stemming = threading.Lock()  # The stemmer keeps its word in its own state.


def lexemes(text: str) -> list[str]:
    """In order. They hold only letters and digits, so nothing in them is syntax."""
    plain = unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFD", text)))
    return [_stem(word[:_MAX_WORD_CHARS]) for word in _WORD.findall(plain.lower())]


def as_tsvector(words: Sequence[str]) -> str:
    positions = defaultdict(list)
    for position, word in enumerate(words, 1):
        positions[word].append(str(position))
    return " ".join(f"'{word}':{','.join(at)}" for word, at in positions.items())


def as_tsquery(phrase: Sequence[str]) -> str:
    return "(" + " <-> ".join(f"'{word}'" for word in phrase) + ")"


@lru_cache(maxsize=100_000)
def _stem(word: str) -> str:
    if len(word) < 3:
        return word
    with _stemming:
        return str(_stemmer.stemWord(word))
