"""Recognise a sentence that says what its subject is."""

import re
from dataclasses import dataclass

from vouch.records import Span
from vouch.text.words import STOP_WORDS
from vouch.wiki.statements import Statement, is_personal, speaks_of_itself

_ADVERB = r"(?:(?:essentially|basically|simply) )?"
_DEFINITION = re.compile(
    r"(?:In [A-Z]\w+(?: [A-Z]\w+)?, )?(?P<article>(?:An?|The|(?<=, )(?:an?|the)) )?(?:[A-Z]\w+['’]s )?"
    r"`?(?P<name>[^\W\d][\w.+/-]*(?: [\w.+/-]+){0,3}?)`?(?: \([^()]{1,70}\))?(?:, (?!as )[^,]{3,70},)? "
    rf"(?P<verb>(?:is|are) {_ADVERB}(?=an? |the |one of |[A-Z]\w+['’]s )"
    rf"|(?P<bare>are) {_ADVERB}(?=(?:[\w-]+ ){{0,2}}\w+s\b)|refers? to |represents? |stands for |is defined as )"
)
# "X is a good choice" passes judgement, and "X is a bit slow" says nothing of what X is.
_NO_KIND = re.compile(
    r"(?:an?|the) (?:bit|little|lot|very|more|most|same|only|first|last|top|default|\w+est"
    r"|good|great|bad|better|best|real|big|difficult|important|useful|key|common|recommended)\b"
)
_CLAUSE = re.compile(r"[^,;:(]{1,120}")


@dataclass(frozen=True)
class Definition:
    """`name` is a span of the sentence's unwrapped text, and `kind_of_thing` the words that class it."""

    statement: Statement
    name: Span
    article: str
    kind_of_thing: str
    is_singular: bool

    @property
    def gives_a_class(self) -> bool:
        """ "X is a library" says what X is anywhere. "X is the winner" does so only where X is the heading."""
        return self.kind_of_thing.startswith(("a ", "an ")) and " represents " not in self.statement.text

    @property
    def subject(self) -> str:
        return self.name.of(self.statement.text)


def definition_in(statement: Statement) -> Definition | None:
    text = statement.text
    if not (found := _DEFINITION.match(text)) or not statement.stands_alone or speaks_of_itself(text):
        return None
    names, rest = found["name"].lower().split(), text[found.end() :]
    if not STOP_WORDS.isdisjoint({names[0], *names[1:]} - {"of"}) or _NO_KIND.match(rest) or is_personal(text):
        return None
    is_an_act = len(names) > 1 and names[0].endswith("ing")
    if (
        is_an_act
        or (found["bare"] and re.match(r"\w+(?:ed|en|ing|selves)\b|(?:not|to|in|on|for|at|also)\b", rest))
        or not (kind := _CLAUSE.match(rest))
    ):
        return None
    return Definition(
        statement,
        Span(*found.span("name")),
        (found["article"] or "").strip().lower(),
        kind[0],
        found["verb"].startswith("is"),
    )
