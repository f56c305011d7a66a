"""The kinds of source.

Each is a module whose `attempts(visit)` yields an Attempt for each address it tries, and raises FetchError if its
listing fails. Modules are imported when first needed, so that a run over folders never loads the web client.
"""

from collections.abc import Iterator
from importlib import import_module

from vouch.catalogue.entries import Kind
from vouch.intake.attempts import Attempt, Cause, FetchError
from vouch.intake.visit import Visit

KINDS = {
    Kind.FEED: "feed",
    Kind.FOLDER: "folder",
    Kind.PAGE: "page",
}


def attempts_for(visit: Visit) -> Iterator[Attempt]:
    kind = visit.source.kind
    if kind not in KINDS:
        raise FetchError(Cause.UNSUPPORTED, f"Vouch cannot fetch the kind `{kind}`; use one of {', '.join(KINDS)}.")
    yield from import_module(f"{__name__}.{KINDS[kind]}").attempts(visit)
