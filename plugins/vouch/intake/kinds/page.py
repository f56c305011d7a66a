"""One page or file on the web."""

from collections.abc import Iterator

from vouch.catalogue.urls import canonical
from vouch.intake.attempts import Attempt
from vouch.intake.visit import Visit
from vouch.intake.web.pages import read_page


def attempts(visit: Visit) -> Iterator[Attempt]:
    url = canonical(visit.source.url)
    if not visit.is_tombstoned(url):
        yield read_page(visit, url, visit.source.url)
