"""Which sentences a card may quote. It quotes one at a time, so each must be clear without its neighbours."""

import re

from vouch.wiki.statements import speaks_of_itself, stands_alone

_UNINTRODUCED = re.compile(
    r"\b(?:I|[Ww]e|[Mm]y|[Oo]ur|me|us|[Yy]our?|also|too|these|those|this(?! (?:year|week|month|season))|such an?)\b"
    r"|\b(?:s?he|they) (?:said|says|added|told)|\badded that\b"
    r"|\b[Tt]he (?:agreement|case|change|deal|decision|job|move|news|pair|plan|proposal|report)s?\b(?! of)"
)
_OPENING_CHARS = 40
_KNOWN_THING = re.compile(r"The (?:[a-z\d][\w-]* )(?!(?:[\w-]+ )?(?:of|[A-Z]))")


def is_quotable(sentence: str, *, opens_document: bool) -> bool:
    if not stands_alone(sentence) or speaks_of_itself(sentence) or _UNINTRODUCED.search(sentence):
        return False
    return opens_document or not _KNOWN_THING.match(sentence)


def describes_its_document(sentence: str) -> bool:
    """A card shows such a sentence under its document's title."""
    return speaks_of_itself(sentence[:_OPENING_CHARS]) and stands_alone(sentence)
