"""Truecasing by the NER model's vocabulary, since that model misses names in lower case and in capitals."""

from collections.abc import Sequence

from vouch.models import Ner
from vouch.records import Span
from vouch.text.words import STOP_WORDS, stem

# How much further down the vocabulary a word may stand with a capital than without, and still be a likely name.
_MAX_RANK_RATIO = 4


def truecase(ner: Ner, text: str, words: Sequence[Span]) -> str:
    """Offsets are kept."""
    cased, after_capital = text, False
    for span in words:
        word = span.of(text)
        # Rare verbs split as rare names do, and one that follows a name would be taken for its surname.
        inflected = after_capital and word.islower() and stem(word) != word
        if word.islower() or word.isupper():
            if is_proper(ner, word) and not (inflected and ner.rarity(word.title()) == ner.rarity(word)):
                cased = respelt(cased, span, word.title())
            elif text.isupper():
                cased = respelt(cased, span, word.lower())
        after_capital = word.istitle()
    return cased


def is_proper(ner: Ner, word: str) -> bool:
    """Whether it is at least as usual with a capital as without."""
    return word.lower() not in STOP_WORDS and ner.rarity(word.title()) <= ner.rarity(word.lower())


def is_often_proper(ner: Ner, word: str) -> bool:
    """Whether an ordinary word is common with a capital too, as those are that double as names."""
    capital, lower = ner.rarity(word.title()), ner.rarity(word.lower())
    return capital.tokens == 1 and capital.rank <= _MAX_RANK_RATIO * lower.rank


def respelt(text: str, span: Span, word: str) -> str:
    """A few letters change their length with their case, and such a word is left alone."""
    return text[: span.start] + word + text[span.end :] if len(word) == span.end - span.start else text
