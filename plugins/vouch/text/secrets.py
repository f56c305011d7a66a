"""Find passwords, tokens and private keys, and mask them without moving any offset.

Kingfisher's rules know keys and tokens by their form. A password has no form, so `passwords` finds it by its label.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import Any

from vouch.records import Content, Finding, Span, Stage
from vouch.text.passwords import is_placeholder, labelled_values

# Raise this when more is found, a new Kingfisher included: what is stored is then masked again.
RULES = 1
# Not the mask of quoted attacks, since a sentence with a masked secret may still be quoted.
MASK = "∙"
_MASKED = re.compile(rf"{MASK}{{4,}}(?:\s+{MASK}+)*")
_VISIBLE = re.compile(r"\S")
# A key's lines, without its armour or the prose of a manual that only names the armour.
_KEY_LINES = re.compile(r"[\w+/]{32,}=*(?:(?:\s|\\n)+[\w+/]{32,}=*)*(?:(?:\s|\\n)+[\w+/=]+(?=(?:\s|\\n)*-----END))?")
# Shorter values, and plain words, occur elsewhere by chance.
_DISTINCT = re.compile(r"(?=.*[^\W\d_])(?=.*\d)\S{8,200}")
_MOST_REPEATED = 200


def mask_secrets(text: str) -> str:
    return _masked_together([text])[0]


def without_secrets(content: Content) -> Content:
    """A secret that is labelled in one place is masked wherever else the document repeats it."""
    addresses = "\n".join(link.url for link in content.links)  # One scan for all. An address has no white space.
    texts = [content.title, content.text, addresses, *content.hidden, *content.metadata.values()]
    title, text, addresses, *rest = _masked_together(texts)
    links = tuple(replace(link, url=url) for link, url in zip(content.links, addresses.split("\n"), strict=False))
    hidden, values = rest[: len(content.hidden)], rest[len(content.hidden) :]
    metadata = dict(zip(content.metadata, values, strict=True))
    return replace(content, title=title, text=text, hidden=tuple(hidden), metadata=metadata, links=links)


def secret_findings(content: Content) -> list[Finding]:
    """Where secrets were masked. They are read from the masks, so they outlast an operator's edit."""
    places = [(*found.span(), "here") for found in _MASKED.finditer(content.text)]
    if any(map(_MASKED.search, (content.title, *content.hidden, *content.metadata.values()))):
        places.append((0, 0, "in the title, metadata or hidden text"))
    if any(_MASKED.search(link.url) for link in content.links):
        places.append((0, 0, "in the address of a link"))
    message = "A password, token or key was masked {}. The original still has it, so remove it there and replace it."
    return [Finding(Stage.SANITISE, "secret", start, end, message.format(where)) for start, end, where in places]


def _masked_together(texts: list[str]) -> list[str]:
    found = [[*_known_forms(text), *labelled_values(text)] for text in texts]
    values = {span.of(text) for text, spans in zip(texts, found, strict=True) for span in spans}
    if distinct := sorted(filter(_DISTINCT.fullmatch, values), key=lambda value: (-len(value), value)):
        repeated = re.compile(rf"(?<![^\W_])(?:{'|'.join(map(re.escape, distinct[:_MOST_REPEATED]))})(?![^\W_])")
        for text, spans in zip(texts, found, strict=True):
            spans += (Span(*again.span()) for again in repeated.finditer(text))
    return [_masked(text, spans) for text, spans in zip(texts, found, strict=True)]


def _masked(text: str, spans: list[Span]) -> str:
    parts, done = [], 0
    for start, end in sorted(spans):
        if (start := max(start, done)) < end:
            parts += [text[done:start], _VISIBLE.sub(MASK, text[start:end])]
            done = end
    return "".join(parts) + text[done:]


def _known_forms(text: str) -> Iterator[Span]:
    data = text.encode(errors="replace")
    places = [(each.location["start_offset"], each.location["end_offset"]) for each in _scan(data)]
    at_byte = at_char = 0
    for first, last in sorted(places):
        at_byte, at_char = first, at_char + len(data[at_byte:first].decode(errors="ignore"))
        secret = data[first:last].decode(errors="ignore")
        if "-----" in secret:
            yield from (Span(at_char + key.start(), at_char + key.end()) for key in _KEY_LINES.finditer(secret))
        elif MASK not in secret and not is_placeholder(secret):
            yield Span(at_char, at_char + len(secret))


def _scan(data: bytes) -> list[Any]:
    # These rules take in the user's name or the host, and placeholders. `passwords` finds the password alone.
    wider = ("credential-uri", "mongodb-connection-string", "curl-auth-user")
    return [found for found in _scanner().scan(data) if found.visible and not found.rule_id.endswith(wider)]


@cache
def _scanner() -> Any:
    from kingfisher_sdk import Scanner

    return Scanner()
