"""The operator that runs one of Vouch's steps, and reports its assets and lineage."""

from collections.abc import Callable, Mapping, Sequence
from subprocess import Popen
from typing import Any

from airflow.sdk import AssetAlias, BaseOperator, Context
from airflow.sdk.exceptions import AirflowException, AirflowFailException, AirflowSkipException

from vouch_airflow.calls import call
from vouch_airflow.deployment import Deployment


class VouchOperator(BaseOperator):
    """Returns the step's counts. An asset among the outlets always gets an event; an alias, only after a change."""

    template_fields: Sequence[str] = ("arguments",)
    ui_color = "#d7ebe3"

    def __init__(
        self, *, deployment: Deployment, step: str, arguments: Mapping[str, Any] | None = None, **options: Any
    ) -> None:
        super().__init__(**options)
        self.deployment, self.step, self.arguments = deployment, step, arguments or {}
        self._child: Popen[str] | None = None
        self._reply: dict[str, Any] = {}

    def execute(self, context: Context) -> Any:
        params = context["params"]
        arguments = {"force": params["force"], "source": params["source"]} if self.step == "plan" else self.arguments
        self._reply = reply = call(self.deployment, self.step, context["run_id"], arguments, self._keep)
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

    def _keep(self, child: Popen[str]) -> None:
        self._child = child


def alerting(deployment: Deployment) -> Callable[[Context], None]:
    """For a task that has used up its retries. If its worker was lost, Airflow calls this with no operator at hand."""

    def alert_operators(context: Context) -> None:
        task = context["task_instance"]
        call(deployment, "alert", task.run_id, {"dag_id": task.dag_id, "task_id": task.task_id})

    return alert_operators
