"""A client for the few routes of Airflow's REST API that Vouch needs."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from urllib.parse import quote

import httpx


@dataclass(frozen=True)
class Dag:
    id: str
    paused: bool
    parsed_at: datetime | None
    next_run_at: datetime | None


@dataclass(frozen=True)
class Run:
    dag_id: str
    id: str
    state: str
    queued_at: datetime | None

    @property
    def ended(self) -> bool:
        return self.state in ("success", "failed")

    @property
    def path(self) -> str:
        """The run's page in Airflow."""
        return f"/dags/{self.dag_id}/runs/{quote(self.id, safe='')}"


@dataclass(frozen=True)
class TaskTry:
    task_id: str
    map_index: int
    number: int
    state: str | None
    duration_s: float | None


class AirflowApi:
    """Methods raise `httpx.HTTPError` while the server is starting, stopping or too busy to answer."""

    def __init__(self, url: str, user: str, password: str) -> None:
        self._client = httpx.Client(base_url=url, trust_env=False, timeout=5)
        self._login = {"username": user, "password": password}

    def close(self) -> None:
        self._client.close()

    def dag(self, dag_id: str) -> Dag:
        row = self._get(f"/dags/{dag_id}")
        return Dag(dag_id, row["is_paused"], _time(row["last_parsed_time"]), _time(row["next_dagrun_run_after"]))

    def import_errors(self, since: datetime) -> list[str]:
        rows = self._get("/importErrors")["import_errors"]
        return [row["stack_trace"] for row in rows if datetime.fromisoformat(row["timestamp"]) >= since]

    def runs(self, dag_id: str) -> list[Run]:
        """The latest runs, newest first."""
        rows = self._get(f"/dags/{dag_id}/dagRuns", order_by="-id", limit=20)["dag_runs"]
        return [Run(dag_id, row["dag_run_id"], row["state"], _time(row["queued_at"])) for row in rows]

    def tries(self, run: Run) -> list[TaskTry]:
        """The tasks that changed last, in the order of their changing."""
        path = f"/dags/{run.dag_id}/dagRuns/{quote(run.id, safe='')}/taskInstances"
        rows = self._get(path, order_by="-end_date", limit=100)["task_instances"]
        return [
            TaskTry(row["task_id"], row["map_index"], row["try_number"], row["state"], row["duration"])
            for row in sorted(rows, key=lambda row: (row["end_date"] is None, row["end_date"] or ""))
        ]

    def run(self, dag_id: str, run_id: str) -> Run:
        row = self._get(f"/dags/{dag_id}/dagRuns/{quote(run_id, safe='')}")
        return Run(dag_id, run_id, row["state"], _time(row["queued_at"]))

    def changed_assets(self, run: Run) -> bool:
        return bool(self._get("/assets/events", source_dag_id=run.dag_id, source_run_id=run.id)["asset_events"])

    def trigger(self, dag_id: str, run_id: str | None = None, params: Mapping[str, object] | None = None) -> None:
        body = {"logical_date": None, "dag_run_id": run_id, "conf": params or {}}
        self._request("POST", f"/dags/{dag_id}/dagRuns", json=body)

    def _get(self, path: str, **query: str | int) -> Any:
        return self._request("GET", path, params=query)

    def _request(self, method: str, path: str, **content: Any) -> Any:
        reply = self._client.request(method, f"/api/v2{path}", **content)
        if reply.status_code in (httpx.codes.UNAUTHORIZED, httpx.codes.FORBIDDEN):
            token = self._client.post("/auth/token", json=self._login).raise_for_status().json()["access_token"]
            self._client.headers["Authorization"] = f"Bearer {token}"
            reply = self._client.request(method, f"/api/v2{path}", **content)
        return reply.raise_for_status().json()


def _time(text: str | None) -> datetime | None:
    return datetime.fromisoformat(text) if text else None
