"""Answer in two steps: find the name behind a description in the question, then ask about that name."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from vouch.answer.inquiry import MIN_JOINT_CONFIDENCE, Inference, Inquiry, Lookup, quote
from vouch.answer.questions import as_question
from vouch.records import Origin, Sentence
from vouch.text.names import NAME, mentions, names_in, subjects_in, with_article
from vouch.text.probability import joint
from vouch.text.words import STOP_WORDS, terms

_DESCRIPTIONS_TRIED = 2
_RELATIVE = re.compile(r"\bthe ((?:[a-z-]+ ){1,2}?)(who|that|which|where|whose|(?:in|on|at|for) which|[a-z]+ed by) ")
_OF = re.compile(rf"\bthe (?:[a-z-]+ )?[a-z-]+ (?:of|behind|below|above|beside|near) {NAME}")
_OWNED = re.compile(rf"\b(?:{NAME}['’]s|my|our) [a-z-]+")
# How a noun for a person ends, as in designer, chemist, architect and president.
_PERSON_ENDING = re.compile(r"[eo]r\b|ist\b|ect\b|ent\b|wife|husband|son\b|boss|friend")
_INVERTED = re.compile(r"\b(?:do|does|did|(?:[Ww]here|[Ww]hen|[Ii]n wh\w+ \w+) (?:is|was|are|were)) $")


@dataclass(frozen=True)
class _Description:
    """`question` asks for the name that can stand between `before` and `after`."""

    before: str
    text: str
    after: str
    question: str


def bridge(inquiry: Inquiry, direct: Lookup) -> Inference | None:
    """None where one passage says it all, or where either step fails."""
    if direct.choice and _covers(direct.choice.candidate.premise, direct.question):
        return None
    usable = [each for each in _descriptions(direct.question) if terms(each.before + each.after)]
    for description in usable[:_DESCRIPTIONS_TRIED]:
        if inference := _cross(inquiry, direct, description):
            return inference
    return None


def _cross(inquiry: Inquiry, direct: Lookup, description: _Description) -> Inference | None:
    if not (step := _identify(inquiry, description)):
        return None
    link, name = step
    onward = description.before + with_article(name, link.text) + description.after
    reasoning = f"Taking “{description.text}” to be {name}."
    for told in _own_word(inquiry, onward)[:1]:
        if told.text != link.text and mentions(told.text, name) and not link.citations:
            confidence = joint(link.confidence, told.confidence)
            return Inference((replace(told, confidence=confidence), link), reasoning, ())
    second = inquiry.look_up(onward)
    if not second.choice or mentions(second.choice.candidate.phrase, name):
        return None
    candidate, (answer, *rest) = second.choice.candidate, quote(second.choice)
    if not mentions(f"{candidate.match.served.title} {answer.text}", name) or answer.citations == link.citations:
        return None
    # Within one passage the reader has seen both statements already, and has had its say.
    if any(cited.quote in candidate.match.text for cited in link.citations) and (
        direct.choice or not _covers(answer.text, description.before + description.after)
    ):
        return None
    confidence = joint(link.confidence, second.choice.confidence)
    if confidence < MIN_JOINT_CONFIDENCE:
        return None
    inferred = Sentence(answer.text, Origin.INFERRED, confidence, answer.citations + link.citations)
    return Inference((inferred, *rest, link), reasoning, (second,))


def _identify(inquiry: Inquiry, description: _Description) -> tuple[Sentence, str] | None:
    """The sentence that says who or what is described, and the one name that it gives."""
    if description.text.startswith(("my ", "our ")):
        told = _own_word(inquiry, description.question)
        if len(told) != 1:
            return None
        link, phrase = told[0], told[0].text
    elif choice := inquiry.look_up(description.question).choice:
        link, phrase = quote(choice)[0], choice.candidate.phrase
        if not all(mentions(choice.candidate.premise, name) for name in names_in(description.text)):
            return None
    else:
        return None
    names = [name for name in subjects_in(phrase) if not mentions(description.text, name)]
    return (link, names[0]) if len(names) == 1 else None


def _own_word(inquiry: Inquiry, question: str) -> list[Sentence]:
    return [each for each in inquiry.recall(question) if each.origin is Origin.USER_PROVIDED]


def _descriptions(question: str) -> Iterator[_Description]:
    body = question.removesuffix("?")
    if found := _RELATIVE.search(body):
        for end in _clause_ends(body, found):
            text, clause = body[found.start() : end], body[found.end() : end]
            has_own_subject = clause[:1].isupper() or clause.split()[0] in STOP_WORDS - {"is", "was", "has", "had"}
            if found[2] == "who":
                asking = f"who {clause}"
            elif found[2] in ("that", "which") and not has_own_subject:
                asking = f"which {found[1]}{clause}"
            else:
                asking = f"what is {text}"
            yield _Description(body[: found.start()], text, question[end:], as_question(asking))
    for found in (*_OF.finditer(body), *_OWNED.finditer(body)):
        person = _PERSON_ENDING.search(found[0].split(" of ")[0].split()[-1])
        asking = f"{'who' if person else 'what'} is {found[0]}"
        yield _Description(body[: found.start()], found[0], question[found.end() :], as_question(asking))


def _clause_ends(body: str, found: re.Match[str]) -> list[int]:
    """Where the clause may end, likeliest first. In "where did the man who ... live", the last verb is not in it."""
    ends = [word.end() for word in re.finditer(r"\S+", body) if word.end() > found.end()]
    if not _INVERTED.search(body[: found.start()]):
        return ends[-2:][::-1]
    before_verb = [end for end in ends[:-1] if body[end:].split()[0] not in STOP_WORDS and body[end + 1].islower()]
    after_name = [end for end in before_verb if body[:end].split()[-1][0].isupper()]
    return list(dict.fromkeys([*before_verb[-1:], *after_name[-1:]]))


def _covers(text: str, question: str) -> bool:
    return set(terms(question)) <= set(terms(text))
