import os
import subprocess
import sys

import pytest

RUN = "from vouch.cli.main import main; assert main(['run', '--until', 'index']) == 0"
TASK = """from vouch.pipeline.tasks import PROTOCOL, perform
request = {"protocol": PROTOCOL, "step": "index", "run_id": "r", "home": None}
assert "error" not in perform(request | {"arguments": {}, "settings": {}, "secrets": {}})"""
SEARCH = "from vouch.cli.main import main; main(['search', 'lamp'])"


@pytest.mark.parametrize(
    ("work", "step", "rise"),
    [(RUN, 1, 1), (TASK, 1, 1), (RUN, -1, 0), (SEARCH, 1, 0)],
    ids=["run", "task", "already lower", "search"],
)
def test_batch_work_lowers_its_own_priority_and_never_raises_it(ws, work, step, rise):
    before = os.nice(0)  # The tests themselves already run at the usual niceness.
    script = f"import os, vouch.pipeline.priority as p; p.NICENESS = {before + step}\n{work}\nprint(os.nice(0))"
    env = os.environ | {"VOUCH_HOME": str(ws.home)}
    done = subprocess.run([sys.executable, "-c", script], env=env, capture_output=True, text=True, check=True)
    assert int(done.stdout.split()[-1]) == min(19, before + rise)
