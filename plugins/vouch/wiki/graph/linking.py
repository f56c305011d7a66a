"""Find the relations that a sentence gives: by a verb between two names, or by a link from one thing to another.

A missed relation costs little and a wrong one misleads, so the words between the names must match a pattern whole.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from vouch.records import ServedText, Span
from vouch.store.wiki.entities import EntityKind
from vouch.store.wiki.relations import RelationKind, Stated
from vouch.text.blocks import unwrap
from vouch.text.lexicon import NEGATION
from vouch.text.words import STOP_WORDS
from vouch.wiki.statements import Statement


@dataclass(frozen=True)
class End:
    """`span` is within the whole text. A common noun is no `name`."""

    key: str
    span: Span
    kind: EntityKind | None
    is_name: bool


_MADE = "created|developed|designed|founded|co-founded|written|built"
# For each kind, the verbs that lead from its subject to its object, and those that lead back.
_VERBS: dict[RelationKind, tuple[str, str]] = {
    "uses": ("uses?|used|makes use of|is (?:written in|powered by)", "is used (?:by|in)"),
    "depends on": ("(?:depends|relies|builds|is built|is based) (?:on top of|on|upon)|requires", "is required by"),
    "created by": (rf"is (?:{_MADE})(?: in \d{{4}})? by", f"{_MADE}|wrote"),
    "belongs to": (
        r"belongs to|works (?:for|at)|is (?:owned by|(?:an? |the )?(?:part|member|unit|subsidiary|division) of)",
        "owns|includes|provides",
    ),
    "related to": (
        "replace[sd]|supersede[sd]|extends|supports|calls|runs(?: on)?|(?:integrates|works|merged) with|acquired"
        "|is (?:similar to|derived from|compatible with|replaced by)",
        "(?!)",
    ),
}
_BETWEEN = r"(?:\(\d\)| \([^()]{{1,30}}\))?(?:, which| that)? (?:\w+ly |also )?(?:{verbs}) (?:the |an? )?"
_RULES = [
    (kind, re.compile(_BETWEEN.format(verbs=verbs)), bool(backwards))
    for kind, both in _VERBS.items()
    for backwards, verbs in enumerate(both)
]
_TO_BE = re.compile(r"^,(?! which)|\b(?:was|are|were|has been)\b")
_DOUBT = re.compile(
    rf"\b(?:if|unless|whether|suppose|assum\w+|should|would|could|might|former)\b|{NEGATION}", re.IGNORECASE
)
# The first name must open its clause: in "users of X use Y", X uses nothing.
_OPENS_CLAUSE = re.compile(r"(?:^|[,;:(\"“] ?|\b(?:that|but|because|since|while|when) )(?:[Tt]he |[Aa]n? )?$")
_POST = re.compile(r"(?:['’]s?)? (?:[a-z]+ ){1,3}")


def relations_in(
    served: ServedText, statement: Statement, ends: Sequence[End], subject: str | None
) -> Iterator[Stated]:
    """`subject` is the entity whose page or entry the sentence is in."""
    if statement.text.endswith("?"):
        return
    text, found = served.text, list[tuple[End, RelationKind, End]]()
    for first, second in pairwise(ends):
        before = unwrap(text[statement.span.start : first.span.start] + "x")[:-1]
        between, after = (
            re.sub(r"\s+", " ", text[first.span.end : second.span.start]),
            text[second.span.end : statement.span.end],
        )
        if first.key != second.key and not _DOUBT.search(before) and not after.startswith(("'s", "’s")):
            found += _stated(first, second, before, between)
    yield from (Stated(one.key, kind, other.key, statement.span) for one, kind, other in found)
    said = {end.key for one, _, other in found for end in (one, other)}
    for end in ends if subject else ():
        if subject and end.key != subject and end.key not in said and served.links_in(end.span):
            yield Stated(subject, "related to", end.key, statement.span)


def _stated(first: End, second: End, before: str, between: str) -> Iterator[tuple[End, RelationKind, End]]:
    if (first.kind, second.kind) == ("organisation", "person") and _POST.fullmatch(between):
        # As in "Norvale chairman Tess Oduya", and not "Norvale sacked Tess Oduya".
        if not any(
            word in STOP_WORDS or word.endswith(("ed", "ing", "s")) for word in between.split()[between[0] != " " :]
        ):
            yield (first, "created by", second) if "founder" in between else (second, "belongs to", first)
    elif _OPENS_CLAUSE.search(before) and (first.is_name or second.is_name):
        verb = _TO_BE.sub(lambda found: " is" if found[0] == "," else "is", between)
        for kind, pattern, backwards in _RULES:
            if pattern.fullmatch(verb):
                yield (second, kind, first) if backwards else (first, kind, second)
                return
