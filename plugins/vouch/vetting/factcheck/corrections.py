"""The edit that would give a contradicted claim the value that its evidence has."""

from collections.abc import Sequence
from dataclasses import dataclass

from vouch.records import Claim, Evidence, Span
from vouch.vetting.factcheck.pages import Page
from vouch.vetting.factcheck.values import clashes, values_of


@dataclass(frozen=True)
class Correction:
    """Put `right` in the place of `wrong`, which stands from `start` to `end`."""

    start: int
    end: int
    wrong: str
    right: str


def correction_of(claim: Claim, home: Page, evidence: Evidence, page: Page) -> Correction | None:
    """None unless exactly one value differs."""
    span = Span(claim.start, claim.end)
    pairs = {
        (ours.value.span, theirs.value.span)
        for ours in home.facts_at(span)
        for theirs in page.facts_at(evidence.span)
        if ours.aspect == theirs.aspect and ours.value.equals(theirs.value) is False
        if not (ours.is_cell and theirs.is_cell) or ours.aspect or ours.words == theirs.words
    } or {
        (_moved(ours.span, span.start), _moved(theirs.span, evidence.start))
        for ours, theirs in clashes(
            *(values_of(text.replace("\n", " ")) for text in (span.of(home.text), evidence.quote))
        )
    }
    if len(pairs) != 1:
        return None
    ((wrong, right),) = pairs
    return Correction(*wrong, wrong.of(home.text), right.of(page.text))


def corrected(text: str, corrections: Sequence[Correction]) -> str:
    for each in sorted(corrections, key=lambda each: -each.start):
        text = text[: each.start] + each.right + text[each.end :]
    return text


def _moved(span: Span, by: int) -> Span:
    return Span(span.start + by, span.end + by)
