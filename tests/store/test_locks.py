"""Named locks, on either database."""

import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from vouch.errors import StoreError
from vouch.store import Store, marks

pytestmark = pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")


def is_free(store, name, wait_s=0):
    """As another thread finds it."""

    def attempt():
        try:
            with store.lock(name, wait_s):
                return True
        except StoreError as error:
            assert f"Another {name} is under way" in str(error)
            return False

    with ThreadPoolExecutor(1) as pool:
        return pool.submit(attempt).result()


def test_a_lock_keeps_others_from_that_name_alone(ws):
    with ws.store.lock("ingest"):
        assert not is_free(ws.store, "ingest") and not is_free(ws.store, "ingest", wait_s=0.05)
        assert is_free(ws.store, "wiki")
    assert is_free(ws.store, "ingest")


def test_its_thread_may_take_it_again_through_any_store(ws):
    with closing(Store(ws.home, ws.settings.database_url)) as other, ws.store.lock("ingest"):
        with ws.store.lock("ingest", wait_s=0), other.lock("ingest", wait_s=0):
            pass
        assert not is_free(other, "ingest")


def test_a_failure_frees_it(ws):
    with pytest.raises(ZeroDivisionError), ws.store.lock("ingest"):
        raise ZeroDivisionError
    assert is_free(ws.store, "ingest")


def test_a_waiter_gets_it_after_the_holder(ws):
    order, waiting = [], threading.Event()

    def wait():
        waiting.set()
        with ws.store.lock("ingest"):
            order.append("waiter")

    with ThreadPoolExecutor(1) as pool:
        with ws.store.lock("ingest"):
            waiter = pool.submit(wait)
            waiting.wait()
            assert not is_free(ws.store, "ingest", wait_s=0.05)
            order.append("holder")
        waiter.result()
    assert order == ["holder", "waiter"]


def test_a_fork_has_its_own_connections_and_its_lock_dies_with_it(ws):
    with ws.store.read() as db:  # Leaves a connection for the child to inherit.
        marks.get(db, "tide")
    heard, told = os.pipe()
    if not (child := os.fork()):
        try:
            with ws.store.lock("ingest"):
                with ws.store.write() as db:
                    marks.put(db, "tide", "high")
                os.write(told, b"!")
                signal.pause()
        finally:
            os._exit(1)
    os.close(told)
    try:
        assert os.read(heard, 1) == b"!" and not is_free(ws.store, "ingest")
    finally:
        os.close(heard)
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)

    assert is_free(ws.store, "ingest", wait_s=60)
    with ws.store.read() as db:
        assert marks.get(db, "tide") == "high"
