"""The routes of Airflow's API that start and follow a run, on the test's own server. It runs nothing."""

import json

from pydantic import SecretStr

from support.site import Reply
from vouch.launch.progress import INGEST

_DAG = f"/api/v2/dags/{INGEST}"


class AirflowStandIn:
    def __init__(self, bench, site):
        self.site, self.asked = site, []
        self.pause(False)
        site.routes[f"{_DAG}/dagRuns"] = self._trigger
        bench.set(airflow_url=site.url, airflow_password=SecretStr("stand-in"))

    def pause(self, paused=True):
        self.site.serve(
            _DAG, json.dumps({"is_paused": paused, "last_parsed_time": None, "next_dagrun_run_after": None})
        )

    def set_state(self, state):
        """Of the last run."""
        self.site.serve(
            f"{_DAG}/dagRuns/{self.asked[-1]['dag_run_id']}", json.dumps({"state": state, "queued_at": None})
        )

    def _trigger(self, request):
        self.asked.append(json.loads(request.body))
        self.set_state("running")
        return Reply("{}")
