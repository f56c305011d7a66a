"""A pool of parser processes, so that a parser that hangs, crashes or eats memory costs one document.

They are started with `subprocess`, because Airflow's task processes may not have `multiprocessing` children.
"""

import atexit
import gc
import os
import pickle
import resource
import signal
import subprocess
import sys
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection, Pipe
from typing import Any, TypeVar

from vouch.errors import VouchError
from vouch.intake.attempts import Cause, ExtractError

T = TypeVar("T")

_START = "import sys; sys.path[:] = sys.argv[3:]; from vouch.intake.workers import serve; serve(*sys.argv[1:3])"
_START_DEADLINE_S = 120
_ORPHAN_GRACE_S = 5
# Each thread of a numeric library reserves address space, which is what the cap counts.
_ENVIRONMENT = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "MALLOC_ARENA_MAX": "2"}
_PARENT: list[Connection] = []  # In a worker, its line.


class Workers:
    """At most `size` processes, each started when it is first needed. Any thread may call."""

    def __init__(self, size: int, memory_mb: int) -> None:
        self.size, self._memory_mb = size, memory_mb
        self._idle: list[_Worker] = []
        self._slots = threading.Semaphore(size)
        atexit.register(self.close)
        os.register_at_fork(after_in_child=self._disown)

    def call(self, function: Callable[[Any], T], argument: object, deadline_s: float) -> T:
        """`function(argument)`, in a worker. Raises its ExtractError, or one that names the limit that it met."""
        with self._slots:
            worker = self._take()
            try:
                outcome, value = worker.ask((function, argument, deadline_s), deadline_s)
            except BaseException:  # An interrupt leaves the worker's answer unread.
                worker.stop()
                raise
            if outcome in ("done", "refused"):
                self._idle.append(worker)
            else:
                worker.stop()
        match outcome:
            case "done":
                return value
            case "refused":
                raise ExtractError(*value)
            case "late":
                raise ExtractError(Cause.DEADLINE, f"Reading it took longer than the limit of {deadline_s:.0f} s.")
            case "full":
                raise ExtractError(Cause.TOO_LARGE, f"Reading it needs more than {self._memory_mb} MiB of memory.")
        cause = value or f"it may need more than {self._memory_mb} MiB of memory"
        raise ExtractError(Cause.UNREADABLE, f"The parser crashed on it ({cause}).")

    def close(self) -> None:
        while self._idle:
            self._idle.pop().stop()

    def _take(self) -> "_Worker":
        with suppress(IndexError):
            while (worker := self._idle.pop()).process.poll() is not None:
                worker.stop()
            return worker
        return _Worker(self._memory_mb)

    def _disown(self) -> None:
        """A forked process must not talk on its parent's lines."""
        for worker in self._idle:
            worker.line.close()
        self._idle, self._slots = [], threading.Semaphore(self.size)


class _Worker:
    def __init__(self, memory_mb: int) -> None:
        self.line, theirs = Pipe()
        with theirs:
            self.process = subprocess.Popen(
                [sys.executable, "-c", _START, str(theirs.fileno()), str(memory_mb), *map(str, sys.path)],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,  # Parsers quote documents in their warnings.
                pass_fds=[theirs.fileno()],
                env=os.environ | _ENVIRONMENT,
            )
        # A worker that cannot start is no document's fault, and must not be recorded as one. `int(0)` is a ping.
        if self.ask((int, 0, _START_DEADLINE_S), _START_DEADLINE_S)[0] != "done":
            self.stop()
            raise VouchError(f"No process could be started to parse documents. Check that {sys.executable} runs Vouch.")

    def ask(self, request: object, deadline_s: float) -> tuple[str, Any]:
        try:
            self.line.send(request)
            end = time.monotonic() + deadline_s
            while self.line.poll(max(end - time.monotonic(), 0)):
                outcome, value = self.line.recv()
                if outcome != "working":
                    return outcome, value
                end = max(end, time.monotonic() + value)
            return "late", None
        except (EOFError, OSError):
            return "crashed", None

    def stop(self) -> None:
        self.line.close()
        self.process.kill()
        self.process.wait()


def serve(descriptor: str, memory_mb: str) -> None:
    """A worker's life."""
    _PARENT.append(line := Connection(int(descriptor)))
    gc.set_threshold(20_000)  # Parsers make many objects and few cycles.
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle.
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    threading.Thread(target=_follow, args=[os.getppid()], daemon=True).start()
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # A core dump would hold the document.
    with suppress(ValueError, OSError):  # The system has a lower cap already, or, like macOS, takes none.
        resource.setrlimit(resource.RLIMIT_AS, (int(memory_mb) * 2**20,) * 2)
    with suppress(EOFError):
        while True:
            line.send_bytes(_answer(*line.recv()))


def extend_deadline(by_s: float) -> None:
    """For a parser that is slow but gets on: it has at least this long from now."""
    for line in _PARENT:
        signal.alarm(max(signal.alarm(0), int(by_s) + _ORPHAN_GRACE_S))
        line.send(("working", by_s))


def _answer(function: Callable[[Any], object], argument: object, deadline_s: float) -> bytes:
    # Ends an orphan whose parser never lets `_follow` run.
    signal.alarm(int(deadline_s) + _ORPHAN_GRACE_S)
    try:
        return pickle.dumps(("done", function(argument)))
    except ExtractError as error:
        return pickle.dumps(("refused", (error.cause, str(error))))
    except MemoryError:
        return pickle.dumps(("full", None))
    except Exception as error:  # noqa: BLE001 - Reported by type and place, since its message may quote the document.
        place = traceback.extract_tb(error.__traceback__)[-1]
        return pickle.dumps(("crashed", f"{type(error).__name__} in {place.name}, line {place.lineno}"))
    finally:
        signal.alarm(0)


def _follow(parent_id: int) -> None:
    while os.getppid() == parent_id:
        time.sleep(0.5)
    os._exit(1)
