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
    Kind.CONFLUENCE: "confluence",
    Kind.FEED: "feed",
    Kind.FOLDER: "folder",
    Kind.GIT: "git",
    Kind.PAGE: "page",
    Kind.SITE: "site",
    Kind.SITEMAP: "sitemap",
}


def attempts_for(visit: Visit) -> Iterator[Attempt]:
    source = visit.source
    name = "bucket" if source.kind is Kind.FOLDER and source.signs_in else KINDS[source.kind]
    yield from import_module(f"{__name__}.{name}").attempts(visit)
