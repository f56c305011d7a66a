import copy
import json
import os
import signal
import subprocess
import sys
from contextlib import closing, suppress
from pathlib import Path

import pytest

from vouch.launch.addresses import LOOPBACK, Address
from vouch.launch.airflow_home import AirflowHome
from vouch.settings import Settings


class Probe:
    """A process that runs probe.py."""

    def __init__(self, python, env, folder, log):
        reading, writing = os.pipe()
        with log.open("w") as output:
            self.process = subprocess.Popen(
                [python, "-P", Path(__file__).with_name("probe.py"), str(writing)],
                env=env,
                cwd=folder,
                stdin=subprocess.PIPE,
                stdout=output,
                stderr=output,
                pass_fds=[writing],
                text=True,
                start_new_session=True,
            )
        os.close(writing)
        self.answers, self.output = os.fdopen(reading), log.open(errors="replace")

    def ask(self, *request):
        try:
            print(json.dumps(request), file=self.process.stdin, flush=True)
            return json.loads(self.answers.readline())
        except BaseException:
            self.close()  # Or the next test would be given this one's answer.
            raise
        finally:
            print(self.output.read())  # For pytest, which shows it when a test fails.

    def close(self):
        with suppress(ProcessLookupError):  # With its children, since a run that sends lineage leaves one waiting.
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.communicate()
        self.answers.close()


class Airflow:
    """The environment of `vouch up`, with no server: DAGs are loaded and run by probe.py."""

    def __init__(self, folder, logs):
        self.folder, self.logs = folder, logs
        self.home = AirflowHome(folder, Settings(), Address(LOOPBACK, 8080), "http://127.0.0.1:9999")
        self.python, self.env, self.runner = sys.executable, self.home.env, None

    def elsewhere(self, python, dags, variables):
        """The same database, for another environment and other DAGs."""
        other = copy.copy(self)
        other.python, other.runner = python, None
        other.env = {name: value for name, value in self.env.items() if not name.startswith(("PYTHON", "VOUCH_HOME"))}
        other.env |= variables | {"AIRFLOW__CORE__DAGS_FOLDER": str(dags)}
        return closing(other)

    def describe(self, **variables):
        """In a new process, so that its modules are those that parsing loads."""
        with closing(Probe(self.python, self.env | variables, self.folder, self.logs / "describe.log")) as probe:
            return probe.ask({}, "describe")

    def run(self, ws, dag_id, secrets=None, is_named=False, **conf):
        """In one process for all runs, since Airflow's start takes longer than most of them."""
        if not (migrated := self.folder / "migrated").exists():
            subprocess.run(self.home.program("db", "migrate").command, env=self.home.env, cwd=self.folder, check=True)
            migrated.touch()
        if self.runner is None or self.runner.process.poll() is not None:
            self.runner = Probe(self.python, self.env, self.folder, self.logs / "run.log")
        settings = ws.settings.model_dump(mode="json", exclude_defaults=True)
        settings |= {} if is_named else {"home": ws.home}  # A DAG may name its workspace.
        variables = {f"VOUCH_{name.upper()}": str(value) for name, value in settings.items()}
        return self.runner.ask(variables | (secrets or {}), "run", dag_id, conf)

    def close(self):
        if self.runner:
            self.runner.close()


@pytest.fixture(scope="session")
def airflow(tmp_path_factory):
    with closing(Airflow(tmp_path_factory.mktemp("airflow"), tmp_path_factory.mktemp("probes"))) as made:
        yield made
