"""The keywords by which sentences are matched on their topic.

Values and negations are left out and opposites share a key, so that a sentence and its contrary match.
"""

import re
import unicodedata
from functools import lru_cache

from vouch.text.lexicon import MONTHS, NEGATION
from vouch.text.words import STOP_WORDS, stem
from vouch.vetting.factcheck.units import MULTIPLES, NUMBERS, ORDINAL_LETTERS, UNITS

# A short name keeps its number, as in IL-6 or B-52.
_WORD = re.compile(r"[^\W\d]{1,5}-\d{1,3}\b|\w+")
_NEGATION = re.compile(
    rf"{NEGATION}|\b(?:lacks?|lacked|independent(?:ly)? of|dispensable"
    r"|un(?:related|affected|changed|altered|necessary|likely))\b",
    re.IGNORECASE,
)
_FILLERS = """never neither none cannot unable don doesn didn isn wasn aren weren hasn haven couldn wouldn
approximately roughly nearly almost around however thus therefore furthermore moreover via upon within among degrees
twice"""
_SKIPPED = (STOP_WORDS - {"more", "most", "before", "after"}) | {
    *_FILLERS.split(),
    *NUMBERS,
    *MULTIPLES,
    *MONTHS,
    *UNITS,
}
_OPPOSITES = {
    "amount": (
        "increase raise rise rose higher high highest more most greater enhance promote elevate improve boost "
        "augment upregulate upregulation stimulate activate induce facilitate accelerate better gain strengthen "
        "amplify",
        "decrease reduce reduction lower low lowest fall fell less least fewer diminish inhibit suppress impair "
        "prevent attenuate downregulate downregulation repress block inactivate deactivate worsen worse decline "
        "weaken abolish abrogate hinder impede loss lessen",
    ),
    "size": ("larger largest bigger biggest large", "smaller smallest small"),
    "length": ("longer longest lengthen prolong extend taller tallest", "shorter shortest shorten"),
    "speed": ("faster fastest fast rapid quickly", "slower slowest slow slowly"),
    "age": ("older oldest eldest elder", "younger youngest newer newest"),
    "order": ("before earlier earliest", "after later latest"),
    "sign": ("positive positively", "negative negatively inverse inversely"),
    "effect": ("effective efficient", "ineffective inefficient"),
    "harm": ("safe beneficial harmless", "unsafe harmful dangerous detrimental"),
    "frequency": ("common frequent often", "rare uncommon infrequent seldom"),
    "result": ("win won success successful succeed victory", "lose lost failure unsuccessful"),
    "consent": ("allow permit accept approve legal", "forbid forbidden prohibit ban reject refuse illegal"),
    "state": ("enable", "disable"),
    "latitude": ("north northern", "south southern"),
    "longitude": ("east eastern", "west western"),
    "strength": ("strong stronger strongest", "weak weaker weakest"),
    "heat": ("hot hotter hottest warm warmer", "cold colder coldest cool cooler"),
    "height": ("above", "below"),
}
_POLES = {
    stem(word): (f"±{axis}", sign)
    for axis, poles in _OPPOSITES.items()
    for sign, pole in zip((1, -1), poles, strict=True)
    for word in pole.split()
}


def keys_of(text: str) -> frozenset[str]:
    return frozenset(filter(None, map(key_of, _WORD.findall(text))))


@lru_cache(maxsize=200_000)
def key_of(word: str) -> str:
    """Empty for a word that says nothing of the subject."""
    plain = word.casefold().replace("-", "")
    if not plain.isascii():
        plain = "".join(char for char in unicodedata.normalize("NFKD", plain) if not unicodedata.combining(char))
    if plain in _SKIPPED or plain.rstrip(ORDINAL_LETTERS).isdigit():
        return ""
    # No English word is this long, and stemming a run of base64 is slow.
    root = stem(plain) if len(plain) < 30 else plain
    return _POLES[root][0] if root in _POLES else root


def poles_of(text: str) -> frozenset[tuple[str, int]]:
    """Which way the text's words of degree point, each as (key, sign)."""
    return frozenset(_POLES[stem(word.casefold())] for word in _WORD.findall(text) if key_of(word).startswith("±"))


def is_negated(text: str) -> bool:
    return bool(_NEGATION.search(text))
