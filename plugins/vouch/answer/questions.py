"""Step 1, understand: what kind of answer a question wants, what it names, and how much of it a text covers."""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from difflib import SequenceMatcher

from vouch.search.query import is_task
from vouch.search.retrieval import Retrieval
from vouch.text.keywords import indexed_text, keyword_phrases
from vouch.text.language import ENGLISH, language_of
from vouch.text.names import names_in
from vouch.text.words import stem, words

_ASKING = re.compile(
    r"\b(?:how (?:many|much|long|old|far|often|big|large|tall|high)|what|which|whom|whose|who|when|where|why|how)\b",
    re.IGNORECASE,
)
_EXPLANATION = re.compile(r"\bwhy\b|\bhow (?:do|does|did|can|could|should|would|is|are|was|were)\b", re.IGNORECASE)
_OVERVIEW = re.compile(r"(?:Tell me about|What do you know about|Describe|Explain) (?!(?:how|why|wh\w+) )(.+)\?")
_INVERTED = re.compile(r"((?:\w+ ){0,3}?)(?:did|does|do) (.*)", re.IGNORECASE)
# A question word still leads its question after a short preposition, as in "In which year".
_LEADING_CHARS = len("In ")
# Options, settings, dotted and camel-cased names, and codes such as E31.
_IDENTIFIER = re.compile(r"(?<![\w/-])(?:--\w[\w-]+|[^\W\d]\w+(?:[._]\w+)+|[a-z]+[A-Z]\w*|[A-Za-z]+\d\w*)")
_LONG_WORD = re.compile(r"[a-z]{8,}")
_TOKEN = re.compile(r"[^\W_]+")


@dataclass(frozen=True)
class Question:
    """`rarity` weighs its keyword phrases, of which no close page has the `absent`. `names` are each name's phrases."""

    text: str
    rarity: Mapping[str, float]
    absent: frozenset[str]
    names: tuple[frozenset[str], ...]

    def held_by(self, text: str) -> frozenset[str]:
        """Its phrases that the text has. A long word may be the start of one, as "postgres" is of "PostgreSQL"."""
        stems = _stems(indexed_text(text, is_english=True))
        wanted = ((each, _stems(each)) for each in self.rarity)
        return frozenset(each for each, its in wanted if (its.rstrip() if _LONG_WORD.fullmatch(each) else its) in stems)

    def share(self, phrases: Collection[str]) -> float:
        """How much of the question these are, by rarity."""
        return sum(self.rarity.get(phrase, 0) for phrase in phrases) / max(sum(self.rarity.values()), 1e-6)

    def coverage(self, text: str) -> float:
        return self.share(self.held_by(text))

    def names_missing(self, held: Collection[str]) -> float:
        """How much of it is names that have a phrase outside `held`."""
        return self.share(frozenset().union(*(name for name in self.names if not name.issubset(held))))

    def is_defined_in(self, text: str) -> bool:
        """Whether a line or a label of the text opens with one of its identifiers, as that one's entry does."""
        openings = (
            rf"(?im)(?:^|› )[ #|`]*(?:-\w )?{re.escape(each)}(?![\w-])" for each in _IDENTIFIER.findall(self.text)
        )
        return any(re.search(opening, text) for opening in openings)

    def longest_run(self, text: str) -> int:
        """How many of its words the text repeats in a row, as it does those of a pasted error."""
        return SequenceMatcher(None, words(text), words(self.text), autojunk=False).find_longest_match().size


def understand(found: Retrieval, is_common: Callable[[str], bool]) -> Question:
    """A word that is not common is taken for a name too, since few people type capitals."""
    text, rarity = found.query, found.rarity
    capitalised = [name for name in names_in(text) if " " in name or not text.startswith(name) or name.isupper()]
    rare = [word for word in rarity if word.isalpha() and not (is_common(word) or is_common(stem(word)))]
    # A text need not have a name's humps apart, nor all of a dotted path together.
    spelt = (name.lower().replace(".", " ") for name in (*capitalised, *_IDENTIFIER.findall(text), *rare))
    names = (frozenset(keyword_phrases(name)).intersection(rarity) for name in spelt)
    return Question(text, rarity, found.absent, tuple(dict.fromkeys(filter(None, names))))


def in_english(text: str) -> str:
    """Of a question in another language, English pages and models can use only the identifiers."""
    identifiers = _IDENTIFIER.findall(text)
    return as_question(" ".join(identifiers)) if identifiers and language_of(text) != ENGLISH else text


def as_question(text: str) -> str:
    """The models were trained on questions with a capital and a question mark."""
    asked = text[:1].upper() + text[1:].rstrip(" ?.!？") + "?"
    return f"What is {found[1]}?" if (found := _OVERVIEW.fullmatch(asked)) else asked


def as_claim(question: str, phrase: str) -> str:
    """The question with `phrase` in the place of what it asks for. Rough grammar does not trouble the model."""
    body, phrase = question.removesuffix("?"), phrase.strip(" .,")
    asking = _ASKING.search(body)
    if not asking:
        return f"{body} {phrase}."
    rest, leads = body[asking.end() :].strip(), asking.start() <= _LEADING_CHARS
    if leads and (inverted := _INVERTED.match(rest)):
        parts = [inverted[2], phrase, inverted[1]]
    elif leads and asking[0].lower() in ("when", "where", "why", "how"):
        parts = [rest, phrase]
    else:
        parts = [body[: asking.start()], phrase, rest]
    claim = " ".join(" ".join(parts).split())
    return f"{claim[:1].upper()}{claim[1:]}."


def wants_fact(question: str) -> bool:
    """A phrase can answer it, so the reader and the inference model can check that."""
    return bool(_ASKING.search(question)) and not is_task(question)


def wants_explanation(question: str) -> bool:
    """It is answered by a few sentences, where when and how many are answered by one."""
    return not wants_fact(question) or bool(_EXPLANATION.search(question))


def _stems(text: str) -> str:
    return f" {' '.join(map(stem, _TOKEN.findall(text.lower())))} "
