"""What an inference model is known to overlook, checked in code: figures, names, denials, doubts and who did what."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, takewhile
from typing import NamedTuple

from vouch.text.lexicon import NEGATION
from vouch.text.words import STOP_WORDS, stem, terms, words
from vouch.vetting.factcheck.statements import is_verb
from vouch.vetting.factcheck.units import NUMBERS
from vouch.vetting.factcheck.values import BARE, LABEL, clashes, values_of

REFERS_BACK = re.compile(r"(?:It|Its|He|His|She|Her|They|Their|This|These|That|Those)\b")
_LONGEST_SUBJECT_WORDS = 8
_EXTREMES = frozenset({"first", "only", "always", "largest", "smallest", "oldest", "best", "worst"})
_FIGURE = re.compile(r"(?:(?<![^\s(])[-−])?\d+(?:[.,]\d+)*")
_TOKEN = re.compile(r"\w+")
_ENTITY = re.compile(r"(?P<figure>\d+(?:[.,]\d+)*)|\b[A-Z]\w*(?: [A-Z]\w*)*")
_ARTICLES = re.compile(r"\b(?:[Tt]he|[Aa]n?) ")
_CLAUSE_END = re.compile(r"[,;:.()]|\b(?:and|but|although|while|which|because)\b")
_DENIAL = re.compile(rf"{NEGATION}|\bwithout\b", re.IGNORECASE)
_REASON = re.compile(
    r"\b(?:because|due to|owing to|thanks to|therefore|so that|in order to|as a result|which is why|caus(?:es|ed))\b",
    re.IGNORECASE,
)
# Lower case, to leave the month alone.
_DOUBT = re.compile(
    r"\b(?:may|might|could|[Pp]erhaps|[Pp]ossibly|[Pp]robably|likely|[Rr]eportedly|[Aa]llegedly|[Ss]upposedly"
    r"|rumou?red|(?:said|thought|believed|expected) to)\b"
)


class _Place(NamedTuple):
    is_figure: bool
    before: str
    after: str


def figures_of(text: str) -> set[str]:
    """Numbers as they are written, so that neither rounding nor arithmetic passes. "One" is too often a pronoun."""
    spelled = {str(NUMBERS[word]) for word in words(text) if word in NUMBERS and word != "one"}
    return spelled | {figure.replace(",", "").replace("−", "-") for figure in _FIGURE.findall(text)}


def keeps_details(claim: str, premise: str) -> bool:
    """Whether the claim adds no figure, name, extreme or denial, drops no denial or doubt, and swaps nothing."""
    return (
        figures_of(claim) <= figures_of(premise) | ({"1"} if "one" in words(premise) else set())
        and names_of(claim) <= {stem(word) for word in words(premise)}
        and _keeps_measures(claim, premise)
        and _EXTREMES.intersection(words(claim)) <= set(words(premise))
        and not (_DENIAL.search(claim) and not _DENIAL.search(premise))
        and not _drops(_DENIAL, claim, premise)
        and not _drops(_DOUBT, claim, premise)
        and not swaps(claim, premise)
    )


def names_of(text: str) -> set[str]:
    """Capitalised words and identifiers. The first word counts only as the start of a longer name."""
    tokens = _TOKEN.findall(text)
    if tokens and tokens[0].istitle() and not (tokens[1:] and tokens[1].istitle()):
        tokens = tokens[1:]
    named = [token for token in tokens if not token[0].isdigit() and not (token.isalpha() and token.islower())]
    return {stem(word) for token in named for word in words(token) if word not in STOP_WORDS}


def gives_a_reason(claim: str) -> bool:
    return bool(_REASON.search(claim))


def subject_of(sentence: str) -> set[str]:
    """The terms before its first verb, figures aside. A pronoun has none."""
    if REFERS_BACK.match(sentence):
        return set()
    opening = takewhile(lambda word: not is_verb(word), _TOKEN.findall(sentence)[:_LONGEST_SUBJECT_WORDS])
    return {term for term in terms(" ".join(opening)) if not term.isdigit()}


def swaps(claim: str, premise: str) -> bool:
    """Whether two names, or two figures, each stand where the premise has the other."""
    ours, theirs = _places(claim), _places(premise)
    for one, other in combinations(ours.keys() & theirs.keys(), 2):
        a, b, was_a, was_b = ours[one], ours[other], theirs[one], theirs[other]
        in_a_list = {"and", "or"} & {was_a.after, was_b.after} & {was_a.before, was_b.before}
        count_the_same = a.is_figure and a.after == was_a.after != b.after == was_b.after
        if a.is_figure != b.is_figure or in_a_list or count_the_same or _only_equates(premise, one, other):
            continue
        if a.before == was_b.before != b.before == was_a.before or a.after == was_b.after != b.after == was_a.after:
            return True
    return False


def _keeps_measures(claim: str, premise: str) -> bool:
    """The 3 of "3 September" is no ground for "3 years"."""
    ours, theirs = values_of(claim), values_of(premise)
    measures = [value for value in ours if value.kind != BARE and not value.kind.startswith(LABEL)]
    unsure = [value for value in theirs if value.kind == BARE or value.kind.startswith(LABEL)]
    return not clashes(ours, theirs) and all(
        any(value.agrees_with(other) for other in theirs)
        or any(value.agrees_with(replace(other, kind=value.kind)) for other in unsure)
        for value in measures
    )


def _only_equates(premise: str, one: str, other: str) -> bool:
    """A sentence that only says what is what may be turned round."""
    names = f"(?:{re.escape(one)}|{re.escape(other)})"
    return bool(re.search(rf"{names} (?:is|was) {names}", _ARTICLES.sub("", premise)))


def _places(text: str) -> dict[str, _Place]:
    """The words on each side of every name and figure that occurs once. Punctuation counts as no word."""
    text = _ARTICLES.sub("", text)
    places, repeated = dict[str, _Place](), set()
    for found in _ENTITY.finditer(text):
        before = re.search(r"(\w*) ?$", text[max(found.start() - 40, 0) : found.start()])
        after = re.match(r" ?(\w*)", text[found.end() :])
        if found[0] in places:
            repeated.add(found[0])
        places[found[0]] = _Place(bool(found["figure"]), before[1] if before else "", after[1] if after else "")
    return {name: place for name, place in places.items() if name not in repeated}


def _drops(marker: re.Pattern[str], claim: str, premise: str) -> bool:
    """Whether the claim says outright what the premise says only under the marker."""
    if marker.search(claim) or (marker is _DOUBT and "can" in words(claim)):
        return False
    said = set(terms(claim))
    return any(said.issuperset(scope[:2]) for scope in _scopes(marker, premise) if scope)


def _scopes(marker: re.Pattern[str], text: str) -> Iterator[list[str]]:
    for found in marker.finditer(text):
        yield terms(_CLAUSE_END.split(text[found.end() :], maxsplit=1)[0])
