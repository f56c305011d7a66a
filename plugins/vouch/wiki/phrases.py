"""Find the noun phrases of English prose without a tagger, from the small words that frame them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from vouch.text.lexicon import HONORIFICS, MONTH_NAMES
from vouch.text.words import STOP_WORDS
from vouch.wiki.statements import ParsedText, is_form_line

Key = tuple[str, ...]

_TOKEN = re.compile(r"`[^`\n]{1,80}`|\w+(?:[-'’.]\w+)*|\S")
_WORD = re.compile(r"[^\W\d_]{2,24}(?:-[^\W\d_]{2,24})?|[^\W\d_]-[^\W\d_]{2,24}")
_LONGEST_PHRASE = 3
_SAMPLE_CHARS = 3_000
# The share of a phrase's uses that must stand where a noun would.
_LEAST_FRAMED = 0.25
# What a spelling weighs inside a sentence, against one whose capital may only open a sentence or a title.
_TELLING_FORM = 100
_COMPOUND_BONUS = 1.5
_USES_FOR_A_HALF = 1.5
_FRAGMENT_SHARE = 0.6
_PLURAL_SHARE, _PLURAL_SHARE_OF_A_NAME = 0.08, 0.5
_STOPS = frozenset('.!?"“')
_FRAMES = "the a an of in on for with about from at by its their his her our your"
_BEFORE_NOUNS = frozenset(_FRAMES.split())
_SMALL = """across again against ago almost along already although always among another any anyone anything around
away back become becomes behind below beyond came cannot come comes currently despite done down either else even ever
every everyone everything far few first former get gets give given go goes going got however include included includes
including instead itself known last later least less let like likely made make makes many near need needs
neither never new next nothing now off often once others per rather really said say says second see seen set several
since someone something still take takes themselves third thus today together told toward
towards two three four five unless upon use used uses using via want well whatever whether
within without yet"""
SMALL_WORDS = STOP_WORDS | HONORIFICS | frozenset(_SMALL.split()) - {"new"}
# Nouns that fit any subject, and so name none.
_VAGUE = """approach area case change chapter day detail document end example fact group idea issue kind level lot
matter month number page part people person place point problem reason result section side sort thing time top type user
version way week work year new information feature use form addition purpose other monday tuesday wednesday thursday
friday saturday sunday"""
_VAGUE_NOUNS = frozenset(_VAGUE.split()).union(MONTH_NAMES)
_PARTICIPLE = re.compile(r".+[^e]ed|.{4,}[^ipb]ly")


@dataclass(frozen=True)
class Phrase:
    """`uses` counts its occurrences in each text that has it, by position."""

    key: Key
    text: str
    uses: dict[int, int]


def common_phrases(texts: Sequence[str], limit: int, least_framed: float = _LEAST_FRAMED) -> list[Phrase]:
    """The noun phrases that are spread most widely over `texts`."""
    uses: defaultdict[Key, Counter[int]] = defaultdict(Counter)
    forms: defaultdict[Key, Counter[str]] = defaultdict(Counter)
    framed: Counter[Key] = Counter()
    for position, text in enumerate(texts):
        for words, after_frame, opens_sentence, in_title in _runs(text):
            keys = [singular(word) for word in words]
            for start in range(len(words)):
                for end in range(start + 1, min(start + _LONGEST_PHRASE, len(words)) + 1):
                    key = tuple(keys[start:end])
                    uses[key][position] += 1
                    # One lower-case word may stand between the frame and the phrase, as an adjective does.
                    follows_frame = after_frame and (start == 0 or (start == 1 and words[0].islower()))
                    framed[key] += end == len(words) and (in_title or follows_frame)
                    forms[key][" ".join(words[start:end])] += (
                        1 if in_title or (opens_sentence and start == 0) else _TELLING_FORM
                    )
    nouns = [key for key, count in framed.items() if count >= least_framed * uses[key].total() and not _is_vague(key)]
    nouns.sort(key=lambda key: (-spread(uses[key]) * (_COMPOUND_BONUS if len(key) > 1 else 1), key))
    whole = _without_fragments(nouns[: limit * 2], uses)
    return [Phrase(key, _usual_form(forms[key]), dict(uses[key])) for key in whole[:limit]]


def spread(uses: dict[int, int]) -> float:
    """Nearly one for each text that dwells on the phrase, and less for a passing mention."""
    return sum(count / (count + _USES_FOR_A_HALF) for count in uses.values())


def key_of(text: str) -> Key:
    return tuple(singular(token) for token in _TOKEN.findall(text) if token[0].isalnum())


@lru_cache(maxsize=100_000)
def singular(word: str) -> str:
    word = word.casefold().removesuffix("'s").removesuffix("’s")
    if len(word) < 4 or not word.endswith("s") or word.endswith(("ss", "us", "is", "news")):
        return word
    if word.endswith("ies") and not word.endswith(("movies", "series", "species", "cookies")):
        return word[:-3] + "y"
    hissing = word.endswith(("sses", "xes", "tches", "nches", "rches", "oaches", "shes", "ruses", "tuses", "nuses"))
    return word[:-2] if hissing else word[:-1]


def sample_text(parsed: ParsedText, limit_chars: int = _SAMPLE_CHARS) -> str:
    """The prose that a text opens with, a paragraph to a line."""
    lines, length = [], 0
    for node in parsed.nodes:
        if node.kind in ("paragraph", "item") and length < limit_chars and not is_form_line(node.span.of(parsed.text)):
            lines.append(parsed.words(node.span)[:limit_chars])
            length += len(lines[-1])
    return "\n".join(lines)


def _runs(text: str) -> Iterator[tuple[list[str], bool, bool, bool]]:
    """Stretches of telling words, and whether each follows a noun's frame, opens a sentence, and is in a title."""
    for number, line in enumerate(lines := text.split("\n")):
        # A title in sentence case has verbs at the ends of its runs, as prose has.
        in_title = number == 0 and len(lines) > 1 and sum(word.islower() for word in line.split()) * 2 < line.count(" ")
        run: list[str] = []
        before = "."
        for token in [*_TOKEN.findall(line), "."]:
            possessive = token.endswith(("'s", "’s"))
            word = token[:-2] if possessive else token
            telling = _WORD.fullmatch(word) and (word.lower() not in SMALL_WORDS or word in ("US", "IT"))
            if telling and word[0].isupper() and run and run[-1].islower():  # A name, after its description.
                yield run, before in _BEFORE_NOUNS, before in _STOPS, in_title
                run, before = [], "the"
            if telling:
                run.append(word)
            if possessive or not telling:
                if run:
                    yield run, before in _BEFORE_NOUNS, before in _STOPS, in_title
                run, before = [], "the" if possessive else token.lower()


def _is_vague(key: Key) -> bool:
    return all(word in _VAGUE_NOUNS for word in key) or bool(_PARTICIPLE.fullmatch(key[-1]))


def _without_fragments(keys: list[Key], uses: dict[Key, Counter[int]]) -> list[Key]:
    """Drop "Nations" where it nearly always stands in "Six Nations"."""
    fragments = {
        part
        for key in keys
        for part in (key[1:], key[:-1])
        if part and uses[key].total() >= _FRAGMENT_SHARE * uses[part].total()
    }
    return [key for key in keys if key not in fragments]


def _usual_form(forms: Counter[str]) -> str:
    """The commonest spelling, in the plural if that is in fair use, as headings have it."""
    plurals = Counter({form: n for form, n in forms.items() if singular(last := form.split()[-1]) != last.casefold()})
    usual = forms.most_common(1)[0][0]
    fair_share = _PLURAL_SHARE if usual.split()[-1].islower() else _PLURAL_SHARE_OF_A_NAME
    return plurals.most_common(1)[0][0] if plurals.total() >= fair_share * forms.total() else usual
