from itertools import count

import pytest

from vouch.intake.fetcher import fetch_sources
from vouch.store.documents import versions


@pytest.fixture
def fetch(bench):
    """Fetches every source, as a new run each time."""
    runs = count()
    return lambda: fetch_sources(bench.ws, list(bench.sources), f"run-{next(runs)}")


@pytest.fixture
def text_of(bench):
    def latest_text(url_ending):
        document = bench.document(url_ending)
        with bench.ws.store.read() as db:
            return versions.content_of(db, versions.of_document(db, document.id)[-1].id).text

    return latest_text
