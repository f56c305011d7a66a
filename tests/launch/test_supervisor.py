import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from support.launching import alive
from vouch.launch.supervisor import ChildError, Program, Supervisor

# Like an Airflow task, the grandchild has a process group of its own and outlasts SIGTERM.
PARENT_OF_A_STUBBORN_CHILD = """
import os, pathlib, signal, time
if os.fork() == 0:
    os.setpgid(0, 0)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    pathlib.Path("pid.partial").write_text(str(os.getpid()))
    os.rename("pid.partial", "pid")
time.sleep(600)
"""


def python(folder, name, code):
    return Program(name, [sys.executable, "-c", code], os.environ, folder)


def test_a_service_that_dies_is_named_with_the_end_of_its_log(tmp_path):
    dying = python(tmp_path, "kettle", "print('\\x1b[31mboiled dry'); raise SystemExit(3)")
    with pytest.raises(ChildError) as failure, Supervisor(tmp_path) as supervisor:
        earlier = set(psutil.Process().children())
        supervisor.start(python(tmp_path, "steady", "import time; time.sleep(600)"))
        (steady,) = set(psutil.Process().children()) - earlier
        supervisor.start(dying)
        supervisor.wait_for_stop()

    assert "`kettle` ended with status 3" in str(failure.value)
    assert str(failure.value).endswith("kettle.log\n  boiled dry")
    assert alive([steady]) == []


def test_a_program_that_fails_stops_the_start(tmp_path):
    with pytest.raises(ChildError, match="`second` ended with status 1"), Supervisor(tmp_path) as supervisor:
        supervisor.run(python(tmp_path, "first", "pass"))
        supervisor.run(python(tmp_path, "second", "raise SystemExit('no model')"))


def test_a_service_that_never_gets_ready_is_named(tmp_path):
    with pytest.raises(ChildError, match="`slow` was not ready"), Supervisor(tmp_path) as supervisor:
        supervisor.start(python(tmp_path, "slow", "import time; time.sleep(600)"))
        supervisor.wait_ready("slow", lambda: False, limit_s=0)


def test_a_stop_signal_ends_the_block_and_every_descendant(tmp_path):
    before = signal.getsignal(signal.SIGTERM)
    with Supervisor(tmp_path) as supervisor:
        supervisor.start(python(tmp_path, "parent", PARENT_OF_A_STUBBORN_CHILD))
        supervisor.wait_until((tmp_path / "pid").exists, every_s=0.05)
        grandchild = psutil.Process(int((tmp_path / "pid").read_text()))
        family = [grandchild, grandchild.parent()]
        signal.raise_signal(signal.SIGTERM)
        supervisor.wait_for_stop()

    assert alive(family) == []
    assert signal.getsignal(signal.SIGTERM) is before


def test_nothing_outlives_a_supervisor_that_is_killed(tmp_path):
    script = f"""
import os, pathlib, sys
from vouch.launch.supervisor import Program, Supervisor
with Supervisor(pathlib.Path()) as supervisor:
    supervisor.start(Program("parent", [sys.executable, "-c", {PARENT_OF_A_STUBBORN_CHILD!r}], os.environ, "."))
    supervisor.wait_for_stop()
"""
    with subprocess.Popen([sys.executable, "-c", script], cwd=tmp_path) as supervising:
        while not (tmp_path / "pid").exists():
            assert supervising.poll() is None
            time.sleep(0.05)
        descendants = psutil.Process(supervising.pid).children(recursive=True)
        supervising.kill()

    deadline = time.monotonic() + 120
    while alive(descendants) and time.monotonic() < deadline:
        time.sleep(0.1)
    assert len(descendants) == 3 and alive(descendants) == []
