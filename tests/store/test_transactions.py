"""What the rest of Vouch assumes of `read` and `write`, on either database."""

import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from sqlalchemy import select, text

from support.bench import START
from support.shelf import shelve
from vouch.errors import StoreError
from vouch.store import Store, audit, marks
from vouch.store.documents import documents
from vouch.store.intake import fetches
from vouch.store.tables.operations import marks as marks_table


@pytest.fixture
def other(ws):
    """The same store as another machine has it."""
    with closing(Store(ws.home, ws.settings.database_url)) as store:
        yield store


def value_of(store, name):
    with store.read() as db:
        return marks.get(db, name)


def test_a_read_sees_one_moment(ws, other):
    with ws.store.read() as db:
        assert marks.get(db, "tide") is None
        with other.write() as writing:
            marks.put(writing, "tide", "high")
        assert marks.get(db, "tide") is None
    with ws.store.read() as db:  # On the connection that was used before.
        assert marks.get(db, "tide") == "high"


def test_a_connection_that_wrote_reads_one_moment_afterwards(ws, other):
    with ws.store.write() as db:
        marks.put(db, "tide", "low")
    with ws.store.read() as db:
        assert marks.get(db, "tide") == "low"
        with other.write() as writing:
            marks.put(writing, "tide", "high")
        assert marks.get(db, "tide") == "low"


def test_a_write_is_unseen_until_it_ends_and_undone_if_it_fails(ws, other):
    with pytest.raises(ZeroDivisionError), ws.store.write() as db:
        marks.put(db, "tide", "high")
        assert value_of(other, "tide") is None
        raise ZeroDivisionError
    assert value_of(ws.store, "tide") is None


def test_writers_take_turns_so_that_counters_and_the_audit_chain_hold(ws, other):
    def work(store):
        for _ in range(15):
            with store.write() as db:
                marks.advance_generation(db)
                audit.append(db, START, "ada", "admit", "d")

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, [ws.store, other] * 2))

    with ws.store.read() as db:
        chain = audit.verify(db)
        assert (marks.generation(db), chain.entries, chain.problem) == (60, 60, None)


def test_a_writer_gives_up_after_its_wait_and_can_write_later(ws, other):
    with ws.store.write(), pytest.raises(StoreError), other.write(wait_s=0.05):
        pass
    with other.write() as db:
        marks.put(db, "tide", "high")
    assert value_of(ws.store, "tide") == "high"


def test_text_sorts_by_code_point(ws):
    names = ["a-b", "a_b", "ab", "a b", "A", "B", "é", "z", "a/b"]
    with ws.store.write() as db:
        for name in names:
            marks.put(db, name, "sorted")
        query = select(marks_table.c.name).filter_by(value="sorted").order_by(marks_table.c.name)
        assert list(db.scalars(query)) == sorted(names)


def test_a_nul_keeps_its_place_in_a_text_and_matches_nothing_else(ws):
    with ws.store.write() as db:
        marks.put(db, "name", "ab\0cd")
        kept = marks.get(db, "name")
        assert (kept[:2], kept[3:], marks.get(db, "name\0")) == ("ab", "cd", None)


def test_a_very_long_address_is_stored_once_and_found(bench, ws):
    name = "".join(f"{number * 2654435761 % 2**32:x}" for number in range(1000))
    document_id, url = shelve(bench, name, "# Tides\n\nHigh water is at noon."), f"https://library.example/{name}"
    with ws.store.write() as db:
        for etag in ("old", "new"):
            fetches.put_states(db, "library", {url: fetches.UrlState(etag), url + "2": fetches.UrlState("other")})
            fetches.put_wait(db, url, START.replace(year=2030), START)
        assert documents.id_at(db, "library", url) == document_id and list(fetches.waits(db)) == [url]
        assert [state.etag for state in fetches.states_of(db, "library").values()] == ["new", "other"]


def test_a_missing_table_is_a_failure_of_the_store(ws):
    with pytest.raises(StoreError, match="failed"), ws.store.read() as db:
        db.execute(text("SELECT * FROM nowhere"))


def test_stores_can_be_created_in_parallel_threads(tmp_path, request, database_url):
    urls = [database_url and request.getfixturevalue("postgres").database(migrated=False) for _ in range(2)]
    together = threading.Barrier(3)

    def create(number):
        (home := tmp_path / str(number)).mkdir(exist_ok=True)
        together.wait()
        with closing(Store(home, urls[number])) as store:
            return value_of(store, "generation")

    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(create, [0, 0, 1])) == [None] * 3


def test_a_new_file_that_another_process_is_setting_up_is_waited_for(tmp_path):
    with closing(sqlite3.connect(tmp_path / "vouch.db", isolation_level=None, check_same_thread=False)) as first:
        first.execute("BEGIN IMMEDIATE")
        (ending := threading.Timer(0.5, first.rollback)).start()
        with closing(Store(tmp_path)) as store, store.read() as db:
            assert db.scalar(text("PRAGMA journal_mode")) == "wal"
        ending.join()
