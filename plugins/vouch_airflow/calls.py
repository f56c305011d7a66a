"""Call one of Vouch's steps with its secrets, in Airflow's process or in Vouch's own environment."""

import json
import logging
import os
import subprocess
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from airflow.sdk import Connection
from airflow.sdk.exceptions import AirflowException, AirflowFailException, AirflowNotFoundException

from vouch_airflow.deployment import Deployment

# Of the requests and replies of vouch/pipeline/tasks.py, which may be another release than this copy.
PROTOCOL = 1
OnStart = Callable[[subprocess.Popen[str]], None]

log = logging.getLogger(__name__)


def call(
    deployment: Deployment, step: str, run_id: str, arguments: Mapping[str, Any], on_start: OnStart | None = None
) -> dict[str, Any]:
    secret_settings = {name: _setting(name, each) for name, each in deployment.connections.items()}
    request = {
        "protocol": PROTOCOL,
        "step": step,
        "run_id": run_id,
        "arguments": arguments,
        "home": deployment.workspace and os.fspath(deployment.workspace),
        "settings": dict(deployment.settings) | secret_settings,
        "secrets": {name: _source_secret(deployment, name) for name in arguments.get("secrets", ())},
    }
    if deployment.python:
        return _call_elsewhere(os.fspath(deployment.python), request, on_start)
    from vouch.pipeline.tasks import perform

    return perform(request)


def _setting(name: str, connection_id: str) -> str | None:
    found = Connection.get(connection_id)
    return found.get_uri() if name == "database_url" else found.password


def _source_secret(deployment: Deployment, name: str) -> tuple[str, str | None]:
    connection_id = deployment.source_connection(name)
    if connection_id in deployment.connections.values():  # Or sources.yml could send it to any host.
        return connection_id, None
    try:
        return connection_id, Connection.get(connection_id).password
    except AirflowNotFoundException:
        return connection_id, None


def _call_elsewhere(python: str, request: Mapping[str, Any], on_start: OnStart | None) -> dict[str, Any]:
    """The request holds secrets, so it goes through a pipe and never into a file or a command line."""
    if not os.access(python, os.X_OK):
        raise AirflowFailException(f"There is no Python at {python} on this worker. Install Vouch there.")
    env = {name: value for name, value in os.environ.items() if not name.startswith(("AIRFLOW", "PYTHON"))}
    pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with tempfile.TemporaryDirectory() as folder:
        reply = Path(folder, "reply.json")
        command = [python, "-P", "-u", "-m", "vouch.pipeline.tasks", str(reply)]
        with subprocess.Popen(command, env=env, encoding="utf-8", errors="replace", **pipes) as child:
            try:
                if on_start:
                    on_start(child)
                print(json.dumps(request, default=str), file=child.stdin, flush=True)
                for line in child.stdout or ():
                    log.info("%s", line.rstrip())
                child.wait()
            finally:
                child.kill()
        if not reply.exists():
            raise AirflowException(f"Vouch's process ended with status {child.returncode}. Its output is above.")
        return dict(json.loads(reply.read_bytes()))
