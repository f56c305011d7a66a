"""Tell which product a set of pages is the manual of."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from vouch.text.names import name_spans
from vouch.text.words import words

_FEWEST_PAGES = 3
# The share of pages that must name it. Less will do if the source, folder or site is called after it.
_SHARE, _SHARE_IF_CALLED = 0.6, 0.25
_READ_CHARS = 6_000
_MID_SENTENCE = re.compile(r"[a-z,] $")
_SHORTEST_ABBREVIATION = 5


def product_of(texts: Sequence[str], hints: Iterable[str]) -> str:
    """The name that most of `texts` use, as they spell it, or "". `hints` are what the pages are filed under."""
    called = [word for hint in hints for word in words(hint.replace("_", " "))]
    pages = Counter(name for text in texts for name in _names(text[:_READ_CHARS]))

    def is_called(name: str) -> bool:
        return all(is_named(word, called) for word in words(name))

    likely = [
        name
        for name, count in pages.items()
        if count >= max(_FEWEST_PAGES, len(texts) * (_SHARE_IF_CALLED if is_called(name) else _SHARE))
    ]
    # "Apache Kafka" and "Kafka" are both right, and "Ray Serve" is a part of Ray.
    return max(likely, key=lambda name: (is_called(name), pages[name], name), default="")


def is_named(product: str, among: Iterable[str]) -> bool:
    """Whether one of the lower-case words is the product's name, or its start, as "postgres" is."""
    name = product.casefold()
    return any(word == name or (len(word) >= _SHORTEST_ABBREVIATION and name.startswith(word)) for word in among)


def _names(text: str) -> set[str]:
    """Capitals tell only inside a sentence. A name's first word counts by itself too."""
    found = set()
    for span in name_spans(text):
        name = span.of(text)
        if _MID_SENTENCE.search(text, max(0, span.start - 2), span.start) or not name.split()[0].istitle():
            found |= {name, name.split()[0]}
    return {name for name in found if len(name) > 1}
