"""Time whole processes. Run as a program, this is `vouch` with a clock on its models, printed last on stderr."""

import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass

VOUCH = [sys.executable, "-m", "vouch.cli.main"]
CLOCKED_VOUCH = [sys.executable, "-P", __file__]
INGEST = ["run", "--force", "--until", "index", "--json"]


@dataclass(frozen=True, order=True)
class Timed:
    """`cpu_s` includes children. `peak_mb` is that of the largest single process."""

    wall_s: float
    cpu_s: float
    peak_mb: int
    out: str
    err: str

    @property
    def models_s(self):
        return float(self.err.splitlines()[-1])

    def __str__(self):
        return f"{self.wall_s:7.2f} s, {self.cpu_s:7.2f} s of CPU, {self.peak_mb:5} MB"


def timed(*command, home=None):
    env = os.environ | ({"VOUCH_HOME": str(home)} if home else {})
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as err:
        started = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), stdout=out, stderr=err, env=env)
        _, status, usage = os.wait4(process.pid, 0)
        wall_s, process.returncode = time.perf_counter() - started, os.waitstatus_to_exitcode(status)
        out.seek(0)
        err.seek(0)
        if process.returncode:
            sys.exit(f"{command} failed:\n{err.read()}")
        peak_mb = usage.ru_maxrss >> (20 if sys.platform == "darwin" else 10)
        return Timed(wall_s, usage.ru_utime + usage.ru_stime, peak_mb, out.read(), err.read())


def median_of(times, *command, home=None):
    return sorted(timed(*command, home=home) for _ in range(times))[times // 2]


def workspace_over(folder, tiers):
    """A new workspace whose sources are the subfolders that `tiers` names."""
    home = folder / "home"
    timed(*VOUCH, "init", home=home)
    entries = [{"id": name, "url": str(folder / name), "kind": "folder", "tier": tier} for name, tier in tiers.items()]
    (home / "sources.yml").write_text(json.dumps({"sources": entries}))
    return home


def prepare_models():
    """Downloads and exports happen once on a machine, and are not timed."""
    program = (
        "from vouch.models import Models; from vouch.settings import Settings; models = Models(Settings()); "
        "models.embedder.embed(['a']); models.reranker.score('a', ['b']); models.nli.judge([('a', 'b')])"
    )
    timed(sys.executable, "-c", program)


def _clocked_vouch():
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")  # As the command does before it imports numpy.
    from vouch.cli.main import main
    from vouch.models.runtime import OnnxEngine

    run_one, spent_s = OnnxEngine._run_one, []

    def clocked(*arguments):
        started = time.thread_time()
        output = run_one(*arguments)
        spent_s.append(time.thread_time() - started)
        return output

    OnnxEngine._run_one = clocked
    status = main()
    print(sum(spent_s), file=sys.stderr)
    return status


if __name__ == "__main__":
    sys.exit(_clocked_vouch())
