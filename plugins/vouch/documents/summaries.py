"""Extractive summaries: the few whole sentences that say what a page is for or, of a decision, what was decided."""

import re

from vouch.records import Span
from vouch.wiki.excerpts import opening, own_entry
from vouch.wiki.labels import without_number
from vouch.wiki.statements import ParsedText, is_form_line, is_whole

MOST_SENTENCES = 3
_DECISION = re.compile(r"(?:the )?(?:decisions?|decision outcome|resolution)\W*$", re.IGNORECASE)
_STATUS = re.compile(r"\W{0,2}status\b", re.IGNORECASE)
_DECISION_LINE = re.compile(r"\W{0,2}decision\W{1,3}", re.IGNORECASE)
_STATUS_WITHIN_NODES, _LONGEST_STATUS_CHARS = 12, 200


def summarise(parsed: ParsedText) -> list[Span]:
    """A document with no prose has no summary."""
    if decision := _decision(parsed):
        return decision
    if (entry := own_entry(parsed)) and entry.spans[1].start - entry.spans[0].end > len(" - "):
        return [entry.spans[1]]
    if found := opening(parsed):
        return list(found.spans[:MOST_SENTENCES])
    return [each.span for each in parsed.statements() if is_whole(each.text) and not is_form_line(each.text)][:1]


def _decision(parsed: ParsedText) -> list[Span]:
    """What stands under "Decision", and then the record's status."""
    decided = [
        each
        for each in parsed.statements()
        if _DECISION.match(without_number(parsed.heading(each.node))) or _DECISION_LINE.match(each.text)
    ]
    status = [
        node.span
        for at, node in enumerate(parsed.nodes[:_STATUS_WITHIN_NODES])
        if not node.is_label and node.span.end - node.span.start <= _LONGEST_STATUS_CHARS and parsed.is_clear(node.span)
        if _STATUS.match(parsed.words(node.span)) or _STATUS.match(parsed.heading(at))
    ][:1]
    first = [each.span for each in decided if each.node == decided[0].node][: MOST_SENTENCES - len(status)]
    return first + status if first else []
