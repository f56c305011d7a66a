"""Stage 2 for a page whose hidden text changed and whose visible text did not, so that it would make no version."""

from collections.abc import Iterable
from dataclasses import replace

from vouch.errors import ModelError
from vouch.records import Content
from vouch.vetting import sanitise
from vouch.workspace import Workspace


def is_tampered(ws: Workspace, before: Content, after: Content) -> bool:
    """Whether an instruction to an AI reader was added to the title, the metadata or the hidden text.

    Only the additions are scanned, so a time stamp in a comment or a new advert's label costs next to nothing.
    """
    labels = [line for value in before.metadata.values() for line in value.split("\n")]
    added = replace(
        after,
        title="" if after.title == before.title else after.title,
        hidden=_without(after.hidden, before.hidden),
        metadata={name: "\n".join(_without(value.split("\n"), labels)) for name, value in after.metadata.items()},
        authors=_without(after.authors, before.authors),
    )
    try:
        return sanitise.alarms_beside_text(ws, added)
    except ModelError:
        return True  # As a version it waits, unserved, until the stage can judge it.


def _without(texts: Iterable[str], known: Iterable[str]) -> tuple[str, ...]:
    skipped = set(known)
    return tuple(text for text in texts if text not in skipped)
