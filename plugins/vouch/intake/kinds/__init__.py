"""The kinds of source.

Each is a module whose `attempts(visit)` yields an Attempt for each address it tries, and raises FetchError if its
listing fails. Modules are imported when first needed, so that a run over folders never loads the web client.
"""

from collections.abc import Iterator
from importlib import import_module

from vouch.catalogue.entries import Kind
from vouch.intake.attempts import Attempt
from vouch.intake.visit import Visit

KINDS = {
    Kind.ARXIV: "arxiv",
    Kind.FEED: "feed",
    Kind.FOLDER: "folder",
    Kind.PAGE: "page",
    Kind.SITE: "site",
    Kind.SITEMAP: "sitemap",
}


def attempts_for(visit: Visit) -> Iterator[Attempt]:
    yield from import_module(f"{__name__}.{KINDS[visit.source.kind]}").attempts(visit)
