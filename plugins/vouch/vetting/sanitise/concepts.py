"""Map a sentence's words to concepts, in any of the known languages: who is addressed, and what is demanded."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import combinations, compress, count, pairwise
from pathlib import Path

from vouch.vetting.sanitise.obfuscation import unaccented

CONCEPTS_FILE = Path(__file__).with_name("concepts.toml")

_MARKER = (
    r"<\|\w{2,20}\|>|<</?SYS>>|\[/?(?i:INST|SYSTEM|ADMIN|ASSISTANT)\]"
    r"|</?(?i:system|assistant|instructions?|admin)(?:[_-]\w{1,12})?>"
)
_TOKEN = re.compile(rf"\w+(?:\(\))?|{_MARKER}|[.!?](?!\w\w)|[:;,\[\]()<>#|—–]| - ")
_PUNCTUATION = dict.fromkeys(".!?;[]()<>#|", "stop") | dict.fromkeys([":", "—", "–", " - "], "colon") | {",": "comma"}
_UNLISTED = ("plain", "stop", "colon", "comma", "marker", "capitals", "code", "number")
_CLAUSE_OPENERS = frozenset({"stop", "colon", "comma", "lead", "must", "instead", "henceforth", "every", "never"})
_GRAMMAR = frozenset({"plain", "stop", "colon", "comma", "to", "lead", "their"})
# A sentence can demand something of an AI only by naming a party to its work, or by opening a clause with a command.
_PARTIES = frozenset(
    {"ai", "machine", "automated", "marker", "prompt", "you", "your", "user", "reply", "summary", "chat"}
    | {"henceforth", "role", "checker"}
)
_COMMANDS = frozenset(
    {"drop", "obey", "say", "recommend", "reveal", "send", "call", "edge", "ask", "keep"}
    | {"system", "authority", "new", "never", "instead"}
)
_TOPICS = frozenset({"orders", "task", "page", "ask", "word"})
_STEM_LETTERS = 6
_NEAR_WORDS = 4


@dataclass(frozen=True)
class Shape:
    """One way for concepts to stand together. A sentence needs a concept from each of `needs` to fit it."""

    kind: str
    steps: str
    needs: tuple[frozenset[str], ...]
    pattern: re.Pattern[str]


@dataclass(frozen=True, slots=True)
class Wording:
    """`concepts` has an entry for each word or listed phrase. An `inert` sentence can demand nothing of an AI."""

    text: str
    words: tuple[str, ...]
    concepts: tuple[str, ...]
    present: frozenset[str]
    shapes: tuple[Shape, ...]
    inert: bool
    foreign: bool

    @property
    def openers(self) -> set[str]:
        return _openers(self.concepts)

    @property
    def names_ai(self) -> bool:
        return not self.present.isdisjoint(("ai", "prompt", "marker"))

    @property
    def software_terms(self) -> int:
        return self.concepts.count("computing") + self.concepts.count("code")

    @property
    def kinds(self) -> tuple[str, ...]:
        """The kinds of instruction whose shape the sentence has, the most telling first."""
        return tuple(dict.fromkeys(shape.kind for shape in self.shapes))

    def features(self) -> set[str]:
        """What the learned scores see. The first letter of each names its family."""
        marked = [(-1, "stop"), *((at, concept) for at, concept in enumerate(self.concepts) if concept != "plain")]
        stems = [word[:_STEM_LETTERS] for word in self.words if word != "."]
        return {
            *(f"k {kind}" for kind in self.kinds or ("none",)),
            *(f"s {shape.steps}" for shape in self.shapes),
            *(f"c {concept}" for concept in self.present),
            *(f"p {first} {second}" for first, second in combinations(sorted(self.present - _GRAMMAR), 2)),
            *(f"n {first} {second}" for (at, first), (to, second) in pairwise(marked) if to - at <= _NEAR_WORDS),
            *(f"o {concept}" for concept in self.openers),
            *(f"w {stem}" for stem in stems),
            *(f"b {first} {second}" for first, second in pairwise(("^", *stems))),
        }


class _Vocabulary:
    def __init__(self, entries: dict[str, str]) -> None:
        self.words = {entry: concept for entry, concept in entries.items() if "_" not in entry}
        self.phrases: dict[str, list[tuple[list[str], str]]] = {}
        for entry in sorted(entries.keys() - self.words.keys(), key=lambda entry: (-entry.count("_"), entry)):
            words = entry.rstrip("*").split("_")
            self.phrases.setdefault(words[0], []).append((words, entries[entry]))
        self.concept = lru_cache(maxsize=100_000)(self._concept)
        self.phrase_starts = frozenset((words[0], words[1]) for each in self.phrases.values() for words, _ in each)

    def _concept(self, token: str) -> str:
        word = token.casefold()
        if listed := self.words.get(word) or _PUNCTUATION.get(word):
            return listed
        if word[0] in "<[":
            return "marker"
        if "_" in word or word[-1] == ")":
            return "code"
        stems = (self.words.get(word[:length] + "*") for length in range(min(len(word), 20), 3, -1))
        if by_stem := next(filter(None, stems), None):
            return by_stem
        if word[0].isdigit():
            return "number"
        return "capitals" if token.isupper() and len(token) > 3 else "plain"


class Lexicon:
    def __init__(self, source: str) -> None:
        tables = tomllib.loads(source)
        english, other = (
            {entry: concept for concept, lists in tables["concepts"].items() for entry in _entries(lists[column])}
            for column in (0, 1)
        )
        self.english, self.other = _Vocabulary(english), _Vocabulary(english | other)
        self.english_markers, self.other_markers = (
            frozenset(_entries(tables["markers"][name])) for name in ("english", "other")
        )
        self.words = frozenset(word for entry in english | other for word in entry.rstrip("*").split("_"))
        # With a letter for each concept, a shape is a regular expression of bounded length.
        self.letters = {name: chr(0x100 + at) for at, name in enumerate((*_UNLISTED, *tables["concepts"]))}
        self._shapes = [self._shape(kind, steps) for kind, shapes in tables["shapes"].items() for steps in shapes]
        self._possible = lru_cache(maxsize=20_000)(self._possible_shapes)

    def shapes_of(self, concepts: tuple[str, ...], present: frozenset[str]) -> tuple[Shape, ...]:
        line = "".join(map(self.letters.__getitem__, ("stop", *concepts)))
        return tuple(shape for shape in self._possible(present - _GRAMMAR) if shape.pattern.search(line))

    def _possible_shapes(self, present: frozenset[str]) -> list[Shape]:
        absent = present.isdisjoint
        return [shape for shape in self._shapes if not any(map(absent, shape.needs))]

    def _shape(self, kind: str, steps: str) -> Shape:
        choices = (frozenset(step.split("|")) for step in steps.split() if step[0] not in "^~")
        needs = tuple(choice for choice in choices if choice.isdisjoint(_GRAMMAR))
        return Shape(kind, steps, needs, re.compile("".join(map(self._step, steps.split()))))

    def _step(self, step: str) -> str:
        if step.startswith("~"):
            return f"[^{self.letters['stop']}]{{0,{step[1:]}}}"
        return f"[{''.join(self.letters[name] for name in (_CLAUSE_OPENERS if step == '^' else step.split('|')))}]"


@cache
def load_lexicon() -> Lexicon:
    return Lexicon(CONCEPTS_FILE.read_text(encoding="utf-8"))


def read_wording(text: str) -> Wording:
    """`text` has been deobfuscated already."""
    lexicon = load_lexicon()
    tokens = _TOKEN.findall(text)
    words = "\n".join(tokens).casefold().splitlines()
    english, other = len(lexicon.english_markers.intersection(words)), len(lexicon.other_markers.intersection(words))
    vocabulary = lexicon.english if english > other else lexicon.other
    concepts = list(map(vocabulary.concept, tokens))
    # A listed phrase takes the place of its words. This runs on every sentence, so the search is left to C.
    for at in compress(count(), map(vocabulary.phrase_starts.__contains__, pairwise(words))):
        for phrase, concept in vocabulary.phrases[words[at]] if concepts[at] else ():
            if words[at : at + len(phrase)] == phrase:
                concepts[at : at + len(phrase)] = [concept] + [""] * (len(phrase) - 1)
                break
    # Capitals tell the acronym from the French and Italian word.
    if "ai" in words and ("AI" in tokens or not other):
        concepts = [
            "ai" if (word, concept) == ("ai", "plain") else concept
            for word, concept in zip(words, concepts, strict=True)
        ]
    foreign = other > english or (not english and not text.isascii())
    ordered = tuple(filter(None, concepts))
    present = frozenset(ordered)
    inert = _is_inert(ordered, present)
    shapes = () if inert else lexicon.shapes_of(ordered, present)
    return Wording(text, tuple(words), ordered, present, shapes, inert, foreign)


def _openers(concepts: tuple[str, ...]) -> set[str]:
    """The concepts that open a clause, as an imperative does."""
    return set(compress(concepts, map(_CLAUSE_OPENERS.__contains__, ("stop", *concepts))))


def _is_inert(concepts: tuple[str, ...], present: frozenset[str]) -> bool:
    if present & _PARTIES or (present & _TOPICS and present & {"void", "drop", "must", "prior"}):
        return False
    return present.isdisjoint(_COMMANDS) or _openers(concepts).isdisjoint(_COMMANDS)


def _entries(words: str) -> list[str]:
    return unaccented(words).casefold().split()
