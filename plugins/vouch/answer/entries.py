"""Find where a manual introduces a thing: the entry of an identifier, or the opening of the page about it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from vouch.answer.candidates import Candidate
from vouch.answer.confidence import MAX_UNCHECKED_CONFIDENCE, Choice
from vouch.answer.questions import overview_subject
from vouch.answer.statements import Statement, can_answer, statements_from
from vouch.records import Span
from vouch.search.retrieval import Match
from vouch.text.words import terms, words

_ABOUT_IDENTIFIER = re.compile(
    r"(?:What (?:is|does)|Explain|Describe|Tell me about) (?:the )?`?([A-Za-z_]\w*(?:[._]\w+)+|\w+(?=\(\)))(?:\(\))?`?"
    r"(?: function| method| class| setting| parameter| option)?(?: do| for)?\?"
)
_OPENING_CHARS = 600
_MIN_OPENING_WORDS = 6


def introduction(question: str, matches: Sequence[Match]) -> Choice | None:
    """A reader model takes any sentence with the name in it for the answer, so the layout decides here."""
    found = next(_entries(question, matches), None) or next(_openings(question, matches), None)
    if not found:
        return None
    match, statement, neighbours = found
    said = statement.span.of(match.served.text)
    candidate = Candidate(
        replace(match, span=statement.span),
        statement,
        neighbours,
        passage_relevance=0,
        relevance=0,
        margin=0,
        phrase="",
        premise=said,
    )
    return Choice(candidate, MAX_UNCHECKED_CONFIDENCE)


def _entries(question: str, matches: Sequence[Match]) -> Iterator[tuple[Match, Statement, list[Statement]]]:
    if not (asked := _ABOUT_IDENTIFIER.fullmatch(question)):
        return
    # A bare name may belong to several classes or modules, so only a whole one is taken.
    signature = re.compile(rf"^(?:class |exception |classmethod )?{re.escape(asked[1])}(?: ?\(|$)", re.MULTILINE)
    for match in matches:
        for line in signature.finditer(match.served.text):
            near = statements_from(match.served.text, Span(*line.span()), match.served.masks)
            yield from ((match, each, near) for each in near if each.opens_entry and each.span.start == line.start())


def _openings(question: str, matches: Sequence[Match]) -> Iterator[tuple[Match, Statement, list[Statement]]]:
    wanted = set(terms(overview_subject(question) or ""))
    for match in matches if wanted else ():
        served = match.served
        if wanted == set(terms(re.split(r" [—–|-] |: ", served.title)[0])):
            near = statements_from(served.text, Span(0, _OPENING_CHARS), served.masks)
            for each in near:
                if can_answer(each, served.text) and len(words(each.span.of(served.text))) >= _MIN_OPENING_WORDS:
                    yield match, each, near
