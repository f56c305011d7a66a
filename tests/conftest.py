import gc
import os

import pytest

from support.bench import OPERATOR, Bench
from support.command import Command
from support.recall import recalling
from support.scheduling import Scheduling, turn_of
from support.site import Site
from vouch.access.accounts import add_user
from vouch.access.users import find_user
from vouch.pipeline.priority import give_way
from vouch.records import Role


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail any test that would be skipped")
    parser.addoption("--database", choices=["sqlite", "postgresql"], default="sqlite", help="where benches keep stores")


def pytest_collection_modifyitems(config, items):
    """A test marked with one database's name runs on that alone, and one that has no store runs with SQLite's."""

    def belongs(item):
        if config.getoption("--database") == "sqlite":
            return not item.get_closest_marker("postgresql")
        if item.get_closest_marker("postgresql"):
            return True
        return not item.get_closest_marker("sqlite") and not {"database_url", "postgres"}.isdisjoint(item.fixturenames)

    config.hook.pytest_deselected(items=[item for item in items if not belongs(item)])
    items[:] = sorted(filter(belongs, items), key=lambda item: turn_of(item.nodeid))


def pytest_configure():
    # As in `vouch` itself. The libraries bring millions of objects, and each full collection visits them all.
    gc.set_threshold(250_000)
    give_way()  # Or one worker's runs would wait for the other workers' tests.


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_make_scheduler(config, log):
    return Scheduling(config, log) if config.getoption("dist") == "loadfile" else None


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome, report.longrepr = "failed", f"No test may be skipped here: {report.longrepr}"
    return report


@pytest.fixture(scope="session", autouse=True)
def _recalling():
    with recalling():
        yield


@pytest.fixture(autouse=True)
def _no_outside_settings(monkeypatch):
    for name in list(os.environ):
        if name.startswith("VOUCH_") and not name.startswith("VOUCH_MODEL_"):
            monkeypatch.delenv(name)


@pytest.fixture(scope="session")
def postgres():
    from support.postgres import Postgres

    with Postgres() as server:
        yield server


@pytest.fixture
def database_url(request, monkeypatch, _no_outside_settings):
    """None on SQLite. Otherwise a new database, which every workspace that the test opens will use."""
    if request.config.getoption("--database") == "sqlite":
        yield None
        return
    server = request.getfixturevalue("postgres")
    url = server.database()
    monkeypatch.setenv("VOUCH_DATABASE_URL", url)
    yield url
    server.drop(url)


@pytest.fixture
def bench(tmp_path, database_url):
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


@pytest.fixture
def person(ws):
    def add(name, role=Role.READER, service=False):
        add_user(ws, OPERATOR, name, role, service=service)
        return find_user(ws, name)

    return add


@pytest.fixture
def ada(person):
    return person("ada")


@pytest.fixture
def ben(person):
    return person("ben")
