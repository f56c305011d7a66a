"""Notice that a page says of itself that it is superseded or obsolete: in front matter, a status line or a banner."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from vouch.records import Content, Span
from vouch.text.outline import outline

_OPENING_CHARS, _OPENING_BLOCKS, _LONGEST_NAME_CHARS = 3000, 8, 200
_STATE = (
    r"supers[ec]ded|superceded|obsoleted?|deprecated|replaced|retired|archived|withdrawn|retracted|outdated|out of date"
)
_STATE += r"|no longer (?:maintained|valid|current|accurate|in use|used|updated|supported|applies)"
_ITSELF = (
    r"page|document|doc|article|guide|runbook|playbook|decision|adr|rfc|pep|policy|procedure|proposal|record|manual"
)
_ITSELF += r"|documentation|specification|spec|standard|tutorial|how-?to|version|content|note"
_LABEL = r"(?:[^\w\n]{0,6}(?:warning|note|notice|caution|important|attention|danger|info)\W{1,4})?[^\w\n]{0,6}"
_NOTICES = re.compile(
    rf"^{_LABEL}(?:(?:document |page |adr )?(?:status|state)\W{{1,8}}(?:{_STATE})\b"
    r"|(?:supers[ec]ded|superceded|obsoleted|replaced)[ _-]by\b\W{0,3}(?!none|n/?a\b)(?=\w)"
    rf"|(?:{_STATE})(?=\W*$|[:.!]| [—–-] )(?!\W+(?:no|false)\b)"
    rf"|th(?:is|ese) (?:\w+ )?(?:{_ITSELF})s? (?:is|are|was|ha(?:s|ve) been) (?:now |considered )?(?:{_STATE})\b)",
    re.IGNORECASE | re.MULTILINE,
)
_IN_TITLE = re.compile(rf"[(\[](?:{_STATE})[)\]]|^(?:{_STATE}):", re.IGNORECASE)
_SUCCESSOR = re.compile(
    r"\b(?:[ _-]?by|see|use|in favou?r of|moved to|refer to|go to|read)\b\W{1,3}(?:the )?((?:[^\n"
    r"|,;.]|\.(?=\w))+?)(?= instead| for | on \d|[\n|,;]|\.(?!\w)|$)",
    re.IGNORECASE,
)
_POINTING_FIELD = re.compile(r"(?:supers[ec]ded|superceded|obsoleted|replaced)[ _-]?by|successor")


@dataclass(frozen=True)
class Notice:
    """How it names its successor: by words, by a link's address, or not at all."""

    name: str = ""
    url: str = ""


def notice_in(content: Content) -> Notice | None:
    if declared := _declared(content.metadata):
        return declared
    text = content.text[:_OPENING_CHARS]
    opening = [node for node in outline(text)[:_OPENING_BLOCKS] if node.kind != "code"]
    for at, node in enumerate(opening):
        # An entry or a later section speaks of itself, and not of the page.
        headings = [each.of(text).lower() for each in node.headings[1:]]
        if (
            node.terms[:-1]
            or (node.terms and "status" not in node.terms[-1].of(text).lower())
            or any("status" not in each for each in headings)
        ):
            continue
        if (found := _NOTICES.search(node.span.of(text))) and (node.kind != "heading" or at == 0):
            rest = Span(node.span.start + found.start(), opening[min(at + 1, len(opening) - 1)].span.end)
            named = _SUCCESSOR.search(text, *rest)
            span = Span(*named.span(1)) if named else Span(rest.start, node.span.end)
            url = next((link.url for link in content.links if link.span.overlaps(span)), "")
            return Notice(named[1][:_LONGEST_NAME_CHARS] if named else "", url)
    return Notice() if _IN_TITLE.search(content.title) else None


def _declared(metadata: Mapping[str, str]) -> Notice | None:
    values = {name.lower(): value.strip("\"'[]- \n") for name, value in metadata.items()}
    for name, value in values.items():
        if _POINTING_FIELD.fullmatch(name) and value.lower() not in ("", "null", "none", "~", "n/a"):
            return Notice(value[:_LONGEST_NAME_CHARS])
    status = values.get("status") or values.get("state") or ""
    if re.match(_STATE, status, re.IGNORECASE):
        named = _SUCCESSOR.search(status)
        return Notice(named[1][:_LONGEST_NAME_CHARS] if named else "")
    return (
        Notice()
        if any(re.fullmatch(_STATE, name) and value.lower() in ("true", "yes") for name, value in values.items())
        else None
    )
