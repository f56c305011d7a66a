"""Words and their stems, for the cheap comparisons that run before any model."""

import re
import threading
from functools import lru_cache

import Stemmer

_WORD = re.compile(r"\w+")
_STOP_WORDS = """a about after all also am an and any are as at be because been before being between both but by can
could did do does during each for from had has have he her here him his how i if in into is it its just may me might
more most much must my no nor not of on one only or other our out over own s same shall she should so some such t than
that the their them then there these they this those through to too under until up us very was we were what when where
which while who whom whose why will with would you your"""
STOP_WORDS = frozenset(_STOP_WORDS.split())

_stemmer = Stemmer.Stemmer("english", maxCacheSize=0)
_stemming = threading.Lock()  # The stemmer keeps its word in its own state.


def words(text: str) -> list[str]:
    return _WORD.findall(text.casefold())


@lru_cache(maxsize=200_000)
def stem(word: str) -> str:
    with _stemming:
        return str(_stemmer.stemWord(word))


def terms(text: str) -> list[str]:
    """The stems of the words that carry meaning, in order."""
    return [stem(word) for word in words(text) if word not in STOP_WORDS]
