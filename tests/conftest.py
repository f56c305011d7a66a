import os

import pytest
from support.bench import Bench
from support.site import Site


@pytest.fixture(autouse=True)
def _no_outside_settings(monkeypatch):
    for name in list(os.environ):
        if name.startswith("VOUCH_") and not name.startswith("VOUCH_MODEL_"):
            monkeypatch.delenv(name)


@pytest.fixture
def bench(tmp_path):
    made = Bench(tmp_path)
    yield made
    made.ws.store.close()


@pytest.fixture
def ws(bench):
    return bench.ws


@pytest.fixture
def site():
    with Site() as server:
        yield server


@pytest.fixture
def other_site():
    """Another host, since blocks and pauses apply to whole hosts."""
    with Site("127.0.0.2") as server:
        yield server
