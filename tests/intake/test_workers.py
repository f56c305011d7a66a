import ctypes
import multiprocessing
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psutil
import pytest

from support.pdfs import line, pdf
from vouch.errors import VouchError
from vouch.intake.attempts import ExtractError
from vouch.intake.extraction import WORKERS, extract
from vouch.intake.workers import Workers


@pytest.fixture
def workers():
    yield (pool := Workers(size=1, memory_mb=300))
    pool.close()


@pytest.mark.parametrize(
    ("function", "argument", "deadline_s", "said"),
    [
        (time.sleep, 600, 1, "limit of 1 s"),
        (ctypes.string_at, 0, 60, "crashed"),
        (bytearray, 2**30, 60, "more than 300 MiB"),
        (int, "private words", 60, r"crashed on it \(ValueError in \w+, line \d+\)"),
    ],
    ids=["hang", "segfault", "memory", "bug"],
)
def test_a_failing_parser_costs_one_document(workers, function, argument, deadline_s, said):
    with pytest.raises(ExtractError, match=said):
        workers.call(function, argument, deadline_s)
    assert workers.call(len, "next", 60) == 4


def test_a_worker_that_cannot_start_is_no_fault_of_the_document(workers, monkeypatch):
    monkeypatch.setattr(sys, "executable", "false")
    with pytest.raises(VouchError) as raised:
        workers.call(len, "", 60)
    assert not isinstance(raised.value, ExtractError)


def test_ten_threads_each_get_their_own_document():
    texts = [f"Coil {number} is sound." for number in range(30)]
    with ThreadPoolExecutor(10) as threads:
        assert list(threads.map(lambda text: extract(pdf([line(text)])).text, texts)) == texts


def test_small_text_needs_no_worker(monkeypatch):
    monkeypatch.setattr(WORKERS, "call", None)
    assert [extract(b"# Rope", name=name).text for name in ("a.md", "a.log")] == ["# Rope"] * 2


def test_a_forked_daemon_starts_workers_of_its_own(workers):
    ours = workers.call(eval, "__import__('os').getpid()", 60)

    def task():
        os._exit(workers.call(eval, "__import__('os').getppid()", 60) != os.getpid())

    (child := multiprocessing.get_context("fork").Process(target=task, daemon=True)).start()
    child.join()
    assert child.exitcode == 0 and workers.call(eval, "__import__('os').getpid()", 60) == ours


def test_a_busy_worker_dies_with_its_parent():
    script = "from vouch.intake.workers import *; w = Workers(1, 300); w.call(len, '', 60); print(flush=True); "
    script += "w.call(time.sleep, 600, 600)"
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as parent:
        parent.stdout.readline()
        [worker] = psutil.Process(parent.pid).children()
        time.sleep(0.2)
        parent.kill()
    with suppress(psutil.NoSuchProcess):
        for _ in range(300):
            if worker.status() == psutil.STATUS_ZOMBIE:
                return
            time.sleep(0.1)
        worker.kill()
        pytest.fail("The worker outlived its parent.")
