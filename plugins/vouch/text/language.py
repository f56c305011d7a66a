"""Language detection: the bias models know only English."""

import re
from functools import cache
from typing import Any

from vouch.text.blocks import split_blocks

ENGLISH = "en"

# Frequent in English and no common word of a neighbouring language, which rules out "in", "is", "was" and "die".
_ENGLISH_WORDS = """the and that with this from which are you your not have has had been were they their there these
those would should could can when what where who how why its it she his him our than then them into about after before
if or but be by does each only other some such must may any more most used use using because while between"""
_MARKERS = frozenset(_ENGLISH_WORDS.split())
_TOKEN_EDGES = ".,;:!?\"'“”‘’«»„()¿¡"
_CODE = re.compile(r"[_=<>{}\[\]/\\@$#|`*]|\w[.(]\w")
_UNSPACED = re.compile(r"[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]")
_LAST_LATIN = "\u024f"
_PIECE_CHARS = 400
_MAX_PIECES = 24
_ENGLISH_SHARE = 0.08
_FEWEST_WORDS = 5
_FEWEST_SHOUTED_WORDS = 8
_SURE, _MOST_CHANCE_OF_ENGLISH = 0.6, 0.02
_NO_LANGUAGE = ("zxx", "und")


def language_of(text: str) -> str:
    """The ISO 639 code of most of the prose. Code, tables, lists of names and a few Latin words count as English."""
    pieces = _sample(text)
    total = sum(map(_size, pieces))
    doubtful = [piece for piece in pieces if _may_be_foreign(piece)]
    foreign = sum(map(_size, doubtful))
    if foreign < _FEWEST_WORDS or 2 * foreign <= total:
        return ENGLISH
    ranked = _identifier().rank(" ".join(word for piece in doubtful for word in piece))
    language = ranked[0][0]
    # Close relatives such as Danish and Norwegian share the probability between them.
    sure = sum(chance for code, chance in ranked[:3] if code not in (ENGLISH, *_NO_LANGUAGE)) >= _SURE
    may_be_english = dict(ranked)[ENGLISH] >= _MOST_CHANCE_OF_ENGLISH
    return language if sure and language not in _NO_LANGUAGE and not may_be_english else ENGLISH


def shares_foreign_language(question: str, text: str) -> bool:
    """A question is too short to tell its language, so this only chooses between English and that of the text."""
    if (language := language_of(text)) == ENGLISH:
        return False
    chances = dict(_identifier().rank(question))
    return bool(chances[language] > chances[ENGLISH])


def _sample(text: str) -> list[list[str]]:
    """The words of evenly spaced pieces of the text outside code."""
    starts = [
        (start, min(start + _PIECE_CHARS, block.span.end))
        for block in split_blocks(text)
        if block.kind != "code"
        for start in range(*block.span, _PIECE_CHARS)
    ]
    step = max(1.0, len(starts) / _MAX_PIECES)
    chosen = [starts[int(number * step)] for number in range(min(len(starts), _MAX_PIECES))]
    return [_words(text[start:end]) for start, end in chosen]


def _words(piece: str) -> list[str]:
    tokens = (token.strip(_TOKEN_EDGES) for token in piece.split())
    return [t for t in tokens if t and (_UNSPACED.search(t) or (t[0].isalpha() and not _CODE.search(t)))]


def _size(words: list[str]) -> int:
    """In words. Two characters of a script without spaces count as one."""
    return len(words) + len(_UNSPACED.findall("".join(words))) // 2


def _may_be_foreign(words: list[str]) -> bool:
    if 2 * sum(word[0] > _LAST_LATIN for word in words) > len(words) or _size(words) > 2 * len(words):
        return True
    if sum(word.lower() in _MARKERS for word in words) >= _ENGLISH_SHARE * len(words):
        return False
    if len(words) >= _FEWEST_SHOUTED_WORDS and all(word.isupper() for word in words):
        return True
    # Running text has lower-case words that are short or accented. Names, species and identifiers have none.
    return len(words) >= 3 and any(word.islower() and (len(word) <= 4 or not word.isascii()) for word in words)


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
