"""Run `vouch` in a fork of this process, which has its imports and models, and let a fault strike at its Nth write."""

import ctypes
import faulthandler
import gc
import io
import os
import pickle
import resource
import select
import signal
import sys
import threading
import traceback
import warnings
from dataclasses import dataclass

from sqlalchemy import Engine, event
from threadpoolctl import threadpool_limits

from vouch.cli.main import main

_FILE_EVENTS = {"open", "os.mkdir", "os.rename", "os.remove", "os.rmdir"}
_DEADLINE_S = 600
CRASHED = 70


@dataclass(frozen=True)
class Ended:
    """`status` is negative after a signal. `writes` counts the points at which a fault could have struck."""

    status: int
    out: str = ""
    err: str = ""
    writes: int = 0


def kill():
    os.kill(os.getpid(), signal.SIGKILL)


def fill_disk():
    """From now on the system refuses every byte written to a file. Only a mounted disk can be really filled."""
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))


def obey_permissions():
    """Root ignores the modes of files, unless it gives up its capabilities."""
    if os.geteuid() == 0:
        version_and_process, no_capabilities = (ctypes.c_uint32 * 2)(0x20080522, 0), (ctypes.c_uint32 * 6)()
        assert ctypes.CDLL(None).capset(version_and_process, no_capabilities) == 0


class Child:
    """`fault` strikes before write number `at`, before the first of the kind that `at` names, or else at the start.

    This process must not have the store open.
    """

    def __init__(self, home, words, settings, fault=None, at=0):
        reading, writing = os.pipe()
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            self.pid = os.fork()
        if not self.pid:
            try:
                with os.fdopen(writing, "wb") as pipe:
                    pickle.dump(_live(home, words, settings, fault, at), pipe)
            finally:
                os._exit(0)
        os.close(writing)
        self._reading = reading

    def has_ended(self):
        return bool(select.select([self._reading], [], [], 0.1)[0])

    def wait(self):
        with os.fdopen(self._reading, "rb") as pipe:
            said = pipe.read()
        status = os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])
        return Ended(status) if status else pickle.loads(said)


def _live(home, words, settings, fault, at):
    gc.freeze()  # A collection would copy every page that is shared with the parent.
    faulthandler.register(signal.SIGALRM, sys.__stderr__, chain=False)
    threading.Timer(_DEADLINE_S, _give_up).start()
    threadpool_limits(1, "openmp")  # Its threads did not come along, and k-means would wait for them.
    os.environ.update({f"VOUCH_{name.upper()}": str(value) for name, value in settings.items()})
    sys.stdout, sys.stderr, sys.dont_write_bytecode = io.StringIO(), io.StringIO(), True
    writes = _Writes(home.parent, fault, at)
    try:
        if fault and not at:
            fault()
        status = main([*map(str, words), "--home", str(home)])
    except BaseException:  # noqa: BLE001 - What the user would have seen.
        traceback.print_exc()
        status = CRASHED
    return Ended(status, sys.stdout.getvalue(), sys.stderr.getvalue(), writes.count)


def _give_up():
    signal.raise_signal(signal.SIGALRM)
    os._exit(CRASHED)


class _Writes:
    """Counts commits, and changes to the files under `folder`. Each leaves the disk in a state of its own."""

    def __init__(self, folder, fault, at):
        self.count, self._folder, self._fault, self._at = 0, str(folder), fault, at
        self._counting = threading.Lock()
        event.listen(Engine, "commit", lambda _: self._pass("commit"))
        sys.addaudithook(self._audit)

    def _audit(self, name, arguments):
        if name in _FILE_EVENTS and (path := str(arguments[0])).startswith(self._folder) and "/locks" not in path:
            writing = name != "open" or arguments[2] & (os.O_WRONLY | os.O_RDWR)
            if writing and not (name == "os.mkdir" and os.path.lexists(path)):
                self._pass(name)

    def _pass(self, kind):
        with self._counting:
            self.count += 1
            if self._at in (self.count, kind):
                self._fault()
