import json
import subprocess
import sys
from pathlib import Path

import pytest

from vouch.launch.addresses import LOOPBACK, Address
from vouch.launch.airflow_home import AirflowHome
from vouch.settings import Settings


class Airflow:
    """The environment of `vouch up`, with no server: DAGs are loaded and run by probe.py."""

    def __init__(self, folder):
        self.folder = folder
        self.home = AirflowHome(folder, Settings(), Address(LOOPBACK, 8080), "http://127.0.0.1:9999")
        self.migrated = False

    def describe(self, **variables):
        return self._probe(["describe"], variables)

    def run(self, ws, dag_id, secrets=None, **conf):
        if not self.migrated:
            self._call(self.home.program("db", "migrate").command, {})
            self.migrated = True
        settings = ws.settings.model_dump(mode="json", exclude_defaults=True)
        variables = {f"VOUCH_{name.upper()}": str(value) for name, value in (settings | {"home": ws.home}).items()}
        return self._probe(["run", dag_id, json.dumps(conf)], variables | (secrets or {}))

    def _probe(self, arguments, variables):
        result = self.folder / "result.json"
        self._call([sys.executable, "-P", Path(__file__).with_name("probe.py"), result, *arguments], variables)
        return json.loads(result.read_text())

    def _call(self, command, variables):
        # The output is left to pytest, which shows it when a test fails.
        subprocess.run(command, env=self.home.env | variables, cwd=self.folder, check=True)


@pytest.fixture(scope="session")
def airflow(tmp_path_factory):
    return Airflow(tmp_path_factory.mktemp("airflow"))
