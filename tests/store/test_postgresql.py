"""What can go wrong only when the store is on a server."""

import os
import sys

import pytest
from sqlalchemy import select, text

from support.shelf import shelve
from support.texts import CANAL
from vouch.errors import StoreError, UsageError
from vouch.health.doctor.checks import Options, examine
from vouch.store import Store, marks, warehouse
from vouch.store.catalogue import sources
from vouch.store.postgres import requirements

pytestmark = pytest.mark.postgresql
CUT_LOCKS = "SELECT pg_terminate_backend(pid, 60000) FROM pg_locks WHERE locktype = 'advisory' AND classid = 1450145026"


def refusal(home, url):
    with pytest.raises((StoreError, UsageError)) as raised:
        Store(home, url)
    return str(raised.value)


@pytest.mark.parametrize("scheme", ["postgres", "postgresql+psycopg2"])
def test_any_spelling_of_the_url_opens_it(tmp_path, database_url, scheme):
    with Store(tmp_path, database_url.replace("postgresql", scheme, 1)).read() as db:
        assert marks.generation(db) == 0


def test_a_wrong_url_is_explained_without_its_password(tmp_path, postgres, database_url):
    wrong = {
        "password authentication failed": database_url.replace(postgres.password, "hunter2"),
        "does not exist": database_url + "x",
        "percent-encoded": database_url.replace(postgres.password, "a@hunter2/b"),
        "Write it as": "postgresql://ada:hunter2@127.0.0.1:port/vouch",
    }
    for cause, url in wrong.items():
        said = refusal(tmp_path, url)
        assert cause in said and "hunter2" not in said and postgres.password not in said


def test_a_missing_driver_is_named(tmp_path, database_url, monkeypatch):
    monkeypatch.setitem(sys.modules, "psycopg", None)
    monkeypatch.delitem(sys.modules, "vouch.store.postgres.connections", raising=False)
    assert "pip install 'psycopg[binary]'" in refusal(tmp_path, database_url)


def test_a_database_that_cannot_hold_the_store_is_explained(tmp_path, postgres, monkeypatch):
    url = postgres.database(migrated=False)
    postgres.execute("CREATE ROLE plain LOGIN PASSWORD 'plain'")
    postgres.execute("GRANT ALL ON SCHEMA public TO plain", url)
    as_plain = url.replace(f"vouch:{postgres.password}", "plain:plain")
    assert "Have a superuser run `CREATE EXTENSION vector`" in refusal(tmp_path, as_plain)
    for found, version in (("no pgvector", "NULL"), ("pgvector 0.7.4", "'0.7.4'")):
        with monkeypatch.context() as patched:
            patched.setattr(requirements, "_PGVECTOR", text(f"SELECT NULL, {version}"))
            assert f"has {found}. Install" in refusal(tmp_path, url)

    postgres.execute("CREATE EXTENSION vector", url)
    Store(tmp_path, as_plain).close()
    postgres.execute("UPDATE alembic_version SET version_num = '1d6611b6ab7c'", url)
    assert "another program's tables" in refusal(tmp_path, url)


@pytest.mark.parametrize(("offered", "status"), [("0.8.3", "warning"), ("0.8.10", "ok"), ("1.0.0", "ok")])
def test_the_doctor_warns_of_a_pgvector_that_vacuums_badly(ws, monkeypatch, offered, status):
    monkeypatch.setattr(requirements, "_PGVECTOR", text(f"SELECT '0.8.1', '{offered}'"))
    assert next(result for name, result in examine(ws.home, Options(offline=True)) if name == "store").status == status


def test_a_stopped_server_is_a_failure_and_a_restarted_one_is_used_at_once(ws, postgres, vouch):
    with ws.store.write() as db:
        marks.put(db, "tide", "high")
    postgres.stop()
    try:
        ended = vouch.attempt("docs", "list")
    finally:
        postgres.start()
    assert ended.status == 1 and "Connection refused" in ended.err and postgres.password not in ended.err
    with ws.store.lock("ingest"), ws.store.read() as db:
        assert marks.get(db, "tide") == "high"


def test_a_holder_that_lost_its_lock_writes_nothing_more(ws, postgres):
    with pytest.raises(StoreError, match="ingest lock was lost"), ws.store.lock("ingest"), ws.store.write() as db:
        marks.put(db, "tide", "high")
        postgres.execute(CUT_LOCKS)
    with pytest.raises(StoreError, match="wiki lock was lost"), ws.store.lock("wiki"):
        postgres.execute(CUT_LOCKS)
    with ws.store.lock("ingest", wait_s=0), ws.store.write() as db:
        assert marks.get(db, "tide") is None


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_fork_neither_holds_nor_frees_its_parents_lock(ws):
    with ws.store.lock("ingest"):
        if not (child := os.fork()):
            try:
                with ws.store.lock("ingest", wait_s=0):
                    os._exit(0)
            except StoreError:
                os._exit(7)
            finally:
                os._exit(1)
        assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 7
        with ws.store.write() as db:
            marks.put(db, "tide", "high")


def test_what_the_server_cannot_hold_is_replaced_in_text_and_in_json(bench, ws):
    shelve(bench, "canal", CANAL)
    with ws.store.write() as db:
        marks.put(db, "tide", "a\ud800b")
        sources.put(db, sources.entries(db)["library"] | {"odd": ["\0", "\\u0000", "\udfff"]}, ws.now())
        assert marks.get(db, "tide") == "a\ufffdb"
        assert sources.entries(db)["library"]["odd"] == ["\ufffd", "\\u0000", "\ufffd"]
        assert sum(map(len, warehouse.batches(db, "sources"))) == 1


def test_every_text_column_sorts_by_code_point(ws):
    loose = select(text("table_name FROM information_schema.columns")).where(
        text("table_schema = 'public' AND data_type = 'text' AND collation_name IS DISTINCT FROM 'C'")
    )
    with ws.store.read() as db:
        assert db.scalars(loose).all() == []
