"""Lexical features of each sentence: charged words, cues and style, with quoted speech counted apart."""

import math
import re
import string
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from vouch.records import Span
from vouch.text.blocks import split_blocks
from vouch.text.sentences import sentences_of
from vouch.vetting.bias import cues


class Kind(IntEnum):
    """How the word list files a word. Any other word has only the charge that was inferred for it."""

    UNLISTED = 0
    PLAIN = 1
    MILD = 2
    EMOTIVE = 3
    LOADED = 4
    ABUSE = 5


class Word(NamedTuple):
    """`charge` is the chance that the word is loaded.

    `opinion` is how much more comment uses it than reporting does, and `fallacy` the same of bad and sound arguments.
    """

    kind: int
    charge: float
    opinion: float
    fallacy: float = 0.0


class Mark(NamedTuple):
    code: str
    span: Span


@dataclass(frozen=True)
class Wording:
    """One sentence. `cues` and `charged` leave out what it only quotes."""

    span: Span
    words: int
    features: tuple[float, ...]
    cues: tuple[Mark, ...]
    charged: tuple[Mark, ...]


FEATURES = (
    *("mild", "emotive", "loaded", "abuse", "top_charge", "second_charge", "charge_density", "quoted_charge"),
    *("opinion", "opinion_sum", "quoted_share", "attributed", "archaic", "second_person", "first_person"),
    *("figures", "code", "exclaims", "asks", "shouts", "length", "loaded_cue", "emotive_cue", "fallacy_cue", "care"),
    "fallacy_words",
)
_NO_FEATURES = dict.fromkeys(FEATURES, 0.0)

# Keeps every offset, which str.lower does not.
_FOLD = str.maketrans(string.ascii_uppercase + "’\n\u00a0", string.ascii_lowercase + "'  ")
_TOKEN = re.compile(r"\w+(?:['-]\w+)*")
_QUOTE = re.compile(r"""“[^“”]{1,1500}(?:”|\Z)|(?<![\w"])"(?=\S)[^"]{1,1500}(?:"|\Z)|‘[^‘’]{1,200}’(?!\w)""")
_CITATION = re.compile(r"\[\d{1,3}[\],–-]|19\d\d[a-z]?\)|20\d\d[a-z]?\)|://| et al\b")
_CODE = re.compile(r"[_`={}<>(](?<!\W\()(?<!^\()")
_STYLE_WORDS = {
    "attributed": "said says told according reported added stated announced denied alleged testified spokesman"
    " spokeswoman spokesperson accused described tweeted wrote",
    "archaic": "thou thee thy thine thyself hath doth dost hast shalt wilt unto ye art wast canst whence wherein lest",
    "second_person": "you your you're yourself",
    "first_person": "i my me i'm i've we our us",
}
_STYLE = {word: name for name, words in _STYLE_WORDS.items() for word in words.split()}
_WHOLLY_QUOTED = 0.9
_LONGEST_SENTENCE_CHARS = 600
_SHORTEST_PROSE_ROW_CHARS = 80
_UNCHARGED, _CHARGED = 0.1, 0.6
_CUE_FEATURES = (
    dict.fromkeys(cues.CARE, "care")
    | dict.fromkeys(cues.FALLACIES, "fallacy_cue")
    | {cues.LOADED_FRAMING: "loaded_cue", cues.FEAR_URGENCY: "emotive_cue", "hype": "emotive_cue"}
)


def read_wording(text: str, lexicon: Mapping[str, Word]) -> list[Wording]:
    """The wording of every sentence and heading. Code has none."""
    folded = text.translate(_FOLD)
    sentences = list(_sentences(text))
    # Quotation marks round a whole text do not make it somebody else's.
    quoted_chars = sum(end - start for start, end in {quote for _, quotes in sentences for quote in quotes})
    own = quoted_chars > _WHOLLY_QUOTED * len(text.strip())
    read = (_read(text, folded, span, () if own else quotes, lexicon) for span, quotes in sentences)
    return [wording for wording in read if wording.words]


def pooled(wordings: Sequence[Wording]) -> np.ndarray:
    """The features of several sentences read as one argument."""
    features = np.array([wording.features for wording in wordings])
    words = np.array([wording.words for wording in wordings])
    whole = words @ features / words.sum()
    cue, length, pull = map(FEATURES.index, ("fallacy_cue", "length", "fallacy_words"))
    whole[cue] = features[:, cue].max()
    whole[length] = _length(words.sum())
    whole[pull] = features[:, pull].sum() / argument_scale(words.sum())
    return whole


def argument_scale(words: int) -> float:
    """Words add up as evidence in a short argument, and count by their density in a long one."""
    return max(math.sqrt(words), words / 6)


def _length(words: int) -> float:
    return math.log1p(min(words, 40)) - 3


def _sentences(text: str) -> Iterator[tuple[Span, Sequence[Span]]]:
    """Each sentence with the quotations that reach into it, since one may run over several sentences."""
    for block in split_blocks(text):
        start, end = block.span
        if block.kind == "code" or (block.kind == "row" and end - start < _SHORTEST_PROSE_ROW_CHARS):
            continue
        quotes = (Span(*found.span()) for found in _QUOTE.finditer(text, start, end))
        quote = next(quotes, None)
        for sentence in list(sentences_of(text, block)) or [block.span]:
            for piece in _pieces(text, sentence):
                inside = []
                while quote and quote.start < piece.end:
                    inside.append(quote)
                    if quote.end > piece.end:
                        break
                    quote = next(quotes, None)
                yield piece, inside


def _pieces(text: str, sentence: Span) -> Iterator[Span]:
    """Text without full stops is cut up, or a long page of it would collect every charged word in one sentence."""
    start, end = sentence
    while end - start > _LONGEST_SENTENCE_CHARS:
        half = start + _LONGEST_SENTENCE_CHARS // 2
        cut = max(half, text.find(" ", half, half + 40))
        yield Span(start, cut)
        start = cut
    yield Span(start, end)


def _read(text: str, folded: str, span: Span, quotes: Sequence[Span], lexicon: Mapping[str, Word]) -> Wording:
    counts: dict[str, float] = defaultdict(float)
    openers = cues.patterns_by_first_word()
    sentence = span.of(text)
    title_case = sentence.istitle()
    charges: dict[str, float] = {}
    marks, charged, words, opinion, fallacy = [], [], 0, 0.0, 0.0
    for words, token in enumerate(_TOKEN.finditer(folded, *span), 1):
        name = token[0]
        word = lexicon.get(name) or ("-" in name and _most_charged_part(name, lexicon))
        if quotes and any(quote.start <= token.start() < quote.end for quote in quotes):
            counts["quoted_share"] += 1
            if word:
                counts["quoted_charge"] = max(counts["quoted_charge"], word.charge)
            continue
        if name in _STYLE:
            counts[_STYLE[name]] = 1
        if name in openers:
            for code, rest in openers[name]:
                if found := cues.compiled(rest).match(folded, token.end(), span.end):
                    marks.append(Mark(code, Span(token.start(), found.end())))
        if not word:
            counts["figures"] += name[0].isdigit()
            continue
        opinion += word.opinion
        fallacy += word.fallacy
        if word.charge < _UNCHARGED or name in charges:
            continue
        start, end = token.span()
        # A capital inside a sentence marks a name, unless the whole word is shouted.
        if words > 1 and text[start].isupper() and not title_case:
            if not text[start:end].isupper():
                continue
            counts["shouts"] += word.kind >= Kind.MILD
        charges[name] = word.charge
        if word.kind >= Kind.MILD:
            counts[Kind(word.kind).name.lower()] += 1
        if word.charge >= _CHARGED:
            code = cues.FEAR_URGENCY if word.kind == Kind.EMOTIVE else cues.LOADED_FRAMING
            charged.append(Mark(code, Span(start, end)))
    counts["opinion_sum"], counts["fallacy_words"] = opinion, fallacy
    if _CITATION.search(sentence):
        marks = [mark for mark in marks if mark.code != "uncited_authority"] + [Mark("citation", span)]
    for mark in marks:
        counts[_CUE_FEATURES[mark.code]] += 1
    features = _features(counts, sorted(charges.values(), reverse=True), sentence, words)
    return Wording(span, words, features, tuple(marks), tuple(charged))


def _most_charged_part(compound: str, lexicon: Mapping[str, Word]) -> Word | None:
    parts = [lexicon[part] for part in compound.split("-") if part in lexicon]
    return max(parts, key=lambda word: word.charge, default=None)


def _features(counts: dict[str, float], charges: list[float], sentence: str, words: int) -> tuple[float, ...]:
    """In the order of FEATURES. The weights were fitted to these scalings, so changing one means rebuilding them."""
    top, second, *_ = [*charges, 0.0, 0.0]
    measured = {
        "top_charge": top,
        "second_charge": second,
        "charge_density": 8 * sum(charges) / (words + 8),
        "quoted_charge": counts["quoted_charge"],
        "opinion": counts["opinion_sum"] / (words + 4),
        "opinion_sum": math.tanh(counts["opinion_sum"] / 20),
        "quoted_share": counts["quoted_share"] / max(words, 1),
        "code": float(bool(_CODE.search(sentence))),
        "exclaims": float(sentence.endswith("!")),
        "asks": float(sentence.endswith("?")),
        "length": _length(words),
        "fallacy_words": counts["fallacy_words"],
    }
    counted = {name: math.sqrt(min(count, 4)) for name, count in counts.items() if name not in measured}
    return tuple((_NO_FEATURES | counted | measured).values())
