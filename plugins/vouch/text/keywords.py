"""The words that the keyword index is given, and those that a query looks for in it.

Both databases cut text at spaces and punctuation, and stem it as English. What that would miss is spelt out here.
"""

import posixpath
import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import pairwise
from urllib.parse import unquote, urlsplit

from vouch.text.words import STOP_WORDS

_MAX_PHRASES, _MAX_PAIRS = 64, 20
_WORD = re.compile(r"[^\W_]+")
# Names such as os.path.join, max_wal_size and 3.11, which the index holds as runs of words.
_COMPOUND = re.compile(r"[^\W_]+(?:[._/:-]+[^\W_]+)*")
_VERSION = re.compile(r"\b[vV]?(\d+(?:\.\d+)+)\b")
_CAMEL_CASE = re.compile(r"\b(?=[A-Za-z]*[a-z][A-Z]|[A-Z]{2,}[a-z]{3})[A-Za-z]{4,60}\b")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
# Capitals mark a small word as meant: NOT NULL, WITH, the WHO.
_SHOUTED = re.compile(r"\b[A-Z]{2,}\b")
# Thai, Lao, Burmese, Khmer, Japanese, Chinese and Korean, where spaces do not mark every word.
UNSPACED = re.compile(r"[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]+")
# Outside English, a word's first letters stand for its stem, which needs no knowledge of the language.
_STEM_LETTERS = 5
_GRAM_LETTERS = 4


def indexed_text(text: str, *, is_english: bool) -> str:
    """The text, followed by the other spellings under which it should be found."""
    spelt = UNSPACED.sub(lambda run: f" {' '.join(_ngrams(run[0]))} ", text)
    # The lone letter keeps the end of one version from running into the start of the next.
    more = [f"v {found[1]}" for found in _VERSION.finditer(text) if found[0] != found[1]]
    more += [_HUMP.sub(" ", name) for name in dict.fromkeys(_CAMEL_CASE.findall(text))]
    if not is_english:
        more += map(prefix_stem, _WORD.findall(UNSPACED.sub(" ", text)))
    return "\n".join([spelt, *more])


def keyword_phrases(query: str) -> list[str]:
    """The words that carry meaning, and each compound name as a phrase besides."""
    spaced = UNSPACED.sub(" ", _VERSION.sub(" ", query))
    words = _WORD.findall(spaced.lower())
    meant = set() if query.isupper() else {word.lower() for word in _SHOUTED.findall(query)}
    phrases = [word for word in words if word not in STOP_WORDS or word in meant]
    phrases += [version.replace(".", " ") for version in _VERSION.findall(query)]
    phrases += [" ".join(_WORD.findall(name)) for name in _COMPOUND.findall(spaced.lower()) if not name.isalnum()]
    phrases += [_HUMP.sub(" ", name).lower() for name in _CAMEL_CASE.findall(spaced)]
    phrases += [gram for run in UNSPACED.findall(query) for gram in _ngrams(run) if len(gram) > 1 or len(run) < 3]
    return list(dict.fromkeys(phrases or words))[:_MAX_PHRASES]


def humps_apart(text: str) -> str:
    """With DictReader as Dict Reader. A model that ignores case would not see the two words."""
    return _HUMP.sub(" ", text)


def word_pairs(query: str) -> list[str]:
    """Neighbouring words that both carry meaning."""
    pairs = pairwise(_WORD.findall(UNSPACED.sub(" ", query.lower())))
    return list(dict.fromkeys(" ".join(pair) for pair in pairs if STOP_WORDS.isdisjoint(pair)))[:_MAX_PAIRS]


def name_in(url: str) -> str:
    """The words of a document's file name, without its suffix, and of the folder that it is in."""
    folder, name = posixpath.split(unquote(urlsplit(url).path).rstrip("/"))
    return " ".join(_WORD.findall(f"{posixpath.basename(folder)} {posixpath.splitext(name)[0]}"))


def prefix_stem(word: str) -> str:
    """The digit keeps it apart from real words, and from the English stemmer. Other phrases are left as they are."""
    if not word.isalpha() or UNSPACED.match(word):
        return word
    plain = "".join(char for char in unicodedata.normalize("NFD", word.lower()) if not unicodedata.combining(char))
    return f"{plain[:_STEM_LETTERS]}0"


def ngram_share(query: str, texts: Sequence[str]) -> list[float]:
    """For each text, the share of the query's short runs of letters that it has. It suits any language."""
    grams = [word for run in UNSPACED.findall(query) for word in _ngrams(run)]
    for word in _WORD.findall(UNSPACED.sub(" ", query.lower())):
        grams += [word[at : at + _GRAM_LETTERS] for at in range(len(word) - _GRAM_LETTERS + 1)]
    return [sum(gram in text for gram in grams) / max(len(grams), 1) for text in map(str.lower, texts)]


def _ngrams(run: str) -> Iterator[str]:
    """Each character, and each pair of neighbours."""
    letters = "".join(_WORD.findall(run))
    yield from letters
    yield from (letters[at : at + 2] for at in range(len(letters) - 1))
