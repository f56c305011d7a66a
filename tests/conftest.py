import os

import pytest

from support.bench import Bench
from support.command import Command
from support.site import Site


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail any test that would be skipped")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome, report.longrepr = "failed", f"No test may be skipped here: {report.longrepr}"
    return report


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


@pytest.fixture
def vouch(bench, capsys, monkeypatch):
    """The command, run in this process on the bench's workspace."""
    return Command(bench, capsys, monkeypatch)
