"""The operator that runs one of Vouch's steps, in Airflow's process or in Vouch's own environment."""

import json
import os
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from airflow.sdk import AssetAlias, BaseOperator, Connection, Context
from airflow.sdk.exceptions import (
    AirflowException,
    AirflowFailException,
    AirflowNotFoundException,
    AirflowSkipException,
)

from vouch_airflow.deployment import Deployment

# Of the requests and replies of vouch/pipeline/tasks.py, which may be another release than this copy.
PROTOCOL = 1


class VouchOperator(BaseOperator):
    """Returns the step's counts. An asset among the outlets always gets an event; an alias, only after a change."""

    template_fields: Sequence[str] = ("arguments",)
    ui_color = "#d7ebe3"

    def __init__(
        self, *, deployment: Deployment, step: str, arguments: Mapping[str, Any] | None = None, **options: Any
    ) -> None:
        super().__init__(**options)
        self.deployment, self.step, self.arguments = deployment, step, arguments or {}
        self._child: subprocess.Popen[str] | None = None
        self._reply: dict[str, Any] = {}

    def execute(self, context: Context) -> Any:
        arguments = dict(context["params"]) | dict(self.arguments) if self.step == "plan" else self.arguments
        self._reply = reply = self.call(self.step, context["run_id"], arguments)
        if "error" in reply:
            raise (AirflowException if reply["may_retry"] else AirflowFailException)(reply["error"])
        if reply["value"] is None:
            raise AirflowSkipException("There was nothing to do.")
        self._emit(context, reply["events"])
        self.log.info("Counts: %s", reply["value"])
        return reply["value"]

    def on_kill(self) -> None:
        if self._child:
            self._child.kill()

    def call(self, step: str, run_id: str, arguments: Mapping[str, Any]) -> dict[str, Any]:
        request = {
            "protocol": PROTOCOL,
            "step": step,
            "run_id": run_id,
            "arguments": arguments,
            "home": self.deployment.workspace and os.fspath(self.deployment.workspace),
            "settings": dict(self.deployment.settings) | self._secret_settings(),
            "secrets": {name: self._source_secret(name) for name in arguments.get("secrets", ())},
        }
        if self.deployment.python:
            return self._call_elsewhere(os.fspath(self.deployment.python), request)
        from vouch.pipeline.tasks import perform

        return perform(request)

    def get_openlineage_facets_on_complete(self, task_instance: object) -> Any:
        from airflow.providers.openlineage.extractors import OperatorLineage
        from openlineage.client.event_v2 import InputDataset, OutputDataset
        from openlineage.client.facet_v2 import output_statistics_output_dataset as statistics

        def facets(rows: int | None) -> dict[str, Any]:
            counted = statistics.OutputStatisticsOutputDatasetFacet(rowCount=rows)
            return {} if rows is None else {"outputStatistics": counted}

        namespace = f"vouch://{self.deployment.prefix}"
        return OperatorLineage(
            inputs=[InputDataset(namespace, name) for name in self._reply.get("read", ())],
            outputs=[
                OutputDataset(namespace, name, outputFacets=facets(rows))
                for name, rows in self._reply.get("written", {}).items()
            ],
        )

    def _emit(self, context: Context, events: Mapping[str, dict[str, Any]]) -> None:
        aliases = [outlet for outlet in self.outlets if isinstance(outlet, AssetAlias)]
        for name, counts in events.items():
            asset = self.deployment.asset(name)
            if asset in self.outlets:
                context["outlet_events"][asset].extra = counts
            else:
                context["outlet_events"][aliases[0]].add(asset, extra=counts)

    def _secret_settings(self) -> dict[str, str | None]:
        settings = {}
        for name, connection_id in self.deployment.connections.items():
            found = Connection.get(connection_id)
            settings[name] = found.get_uri() if name == "database_url" else found.password
        return settings

    def _source_secret(self, name: str) -> tuple[str, str | None]:
        connection_id = self.deployment.source_connection(name)
        if connection_id in self.deployment.connections.values():  # Or sources.yml could send it to any host.
            return connection_id, None
        try:
            return connection_id, Connection.get(connection_id).password
        except AirflowNotFoundException:
            return connection_id, None

    def _call_elsewhere(self, python: str, request: Mapping[str, Any]) -> dict[str, Any]:
        """The request holds secrets, so it goes through a pipe and never into a file or a command line."""
        if not os.access(python, os.X_OK):
            raise AirflowFailException(f"There is no Python at {python} on this worker. Install Vouch there.")
        env = {name: value for name, value in os.environ.items() if not name.startswith(("AIRFLOW", "PYTHON"))}
        pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        with tempfile.TemporaryDirectory() as folder:
            reply = Path(folder, "reply.json")
            command = [python, "-P", "-u", "-m", "vouch.pipeline.tasks", str(reply)]
            with subprocess.Popen(command, env=env, encoding="utf-8", errors="replace", **pipes) as child:
                self._child = child
                try:
                    print(json.dumps(request, default=str), file=child.stdin, flush=True)
                    for line in child.stdout or ():
                        self.log.info("%s", line.rstrip())
                    child.wait()
                finally:
                    child.kill()
            if not reply.exists():
                raise AirflowException(f"Vouch's process ended with status {child.returncode}. Its output is above.")
            return dict(json.loads(reply.read_bytes()))


def alert_operators(context: Context) -> None:
    """Airflow calls this once a task has used up its retries."""
    if isinstance(task := context["task"], VouchOperator):
        task.call("alert", context["run_id"], {"dag_id": task.dag_id, "task_id": task.task_id})
