"""Follows the runs that Airflow starts when it comes up, and says what they did."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from datetime import UTC, datetime

import httpx

from vouch.launch.airflow_api import AirflowApi, Run, TaskTry
from vouch.launch.supervisor import ChildError, Supervisor
from vouch.records import Document, Reason, Status

Say = Callable[[str], None]

INGEST, PUBLISH = "vouch_ingest", "vouch_publish"

_STATES = {"success": "done", "failed": "FAILED", "up_for_retry": "failed; will retry", "upstream_failed": "not run"}
_REASONS = {
    Reason.BLOCKED: "the source is blocked",
    Reason.INJECTION: "an instruction aimed at an AI reader",
    Reason.BIAS: "heavily biased wording",
    Reason.CONTRADICTED: "contradicted by a verified source",
    Reason.DRASTIC_CHANGE: "changed by more than half",
    Reason.UNDOES_EDIT: "would undo an operator's edit",
    Reason.REMOVED_BEFORE: "withdrawn or rejected at another address",
    Reason.UNASSESSED: "in a language that the models do not know",
    Reason.UNTRUSTED: "from an untrusted source",
    Reason.OPERATOR: "by an operator",
}


def answered(question: Callable[[], bool]) -> Callable[[], bool]:
    """No answer counts as "not yet". A server that has died is the supervisor's to notice."""

    def ask() -> bool:
        try:
            return question()
        except httpx.HTTPError:
            return False

    return ask


def dags_parsed(api: AirflowApi, since: datetime) -> bool:
    if errors := api.import_errors(since):
        raise ChildError("Airflow cannot load Vouch's DAGs, so Vouch has stopped.\n" + "\n".join(errors))
    return all((parsed_at := api.dag(dag_id).parsed_at) and parsed_at >= since for dag_id in (INGEST, PUBLISH))


class FirstRuns:
    """The runs that are due, or were cut off by the last stop, and the publish that follows an ingest."""

    def __init__(self, api: AirflowApi, supervisor: Supervisor, since: datetime, say: Say) -> None:
        self._api, self._supervisor, self._since, self._say = api, supervisor, since, say
        self._runs: dict[tuple[str, str], Run] = {}
        self._shown: set[tuple[object, ...]] = set()
        self._publish_expected = False
        self.next_ingest_at: datetime | None = None

    @property
    def runs(self) -> list[Run]:
        return list(self._runs.values())

    def follow(self, sources_due: bool) -> None:
        self._supervisor.wait_until(answered(lambda: self._settled(sources_due)), every_s=1.5)

    def _settled(self, sources_due: bool) -> bool:
        ingest = self._api.dag(INGEST)
        if ingest.paused:
            self._say(f"{INGEST} is paused in Airflow, so nothing will be fetched.")
            return True
        self.next_ingest_at = ingest.next_run_at
        due = ingest.next_run_at is not None and ingest.next_run_at <= datetime.now(UTC)
        if self._busy(INGEST) or due:
            return False
        # Today's run is over, but a source that was added since should not have to wait for tomorrow's.
        if sources_due and not self._followed(INGEST):
            self._api.trigger(INGEST)
            return False
        if self._api.dag(PUBLISH).paused:
            return True
        if self._busy(PUBLISH):
            return False
        return self._followed(PUBLISH) or not self._publish_expected

    def _followed(self, dag_id: str) -> bool:
        return any(run.dag_id == dag_id for run in self.runs)

    def _busy(self, dag_id: str) -> bool:
        for run in reversed(self._api.runs(dag_id)):
            known = self._runs.get((dag_id, run.id))
            is_new = run.queued_at is not None and run.queued_at >= self._since
            if (not known.ended) if known else (is_new or not run.ended):
                tries = self._api.tries(run)
                if not known:
                    self._say(f"{dag_id}:")
                self._show(run, tries, resumed=not is_new and not known)
                self._runs[dag_id, run.id] = run
        return any(run.dag_id == dag_id and not run.ended for run in self._runs.values())

    def _show(self, run: Run, tries: list[TaskTry], resumed: bool) -> None:
        for task in tries:
            key = (run.dag_id, run.id, task.task_id, task.map_index, task.number, task.state)
            if task.state not in _STATES or task.task_id == "nothing_failed" or key in self._shown:
                continue
            if task.task_id == "index" and task.state == "success" and not resumed:
                self._publish_expected |= self._api.changed_assets(run)
            self._shown.add(key)
            took = "" if task.duration_s is None else f"{task.duration_s:5.1f} s"
            self._say(f"  {task.task_id:<16} {took:>8}  {_STATES[task.state]}")


def describe_outcomes(documents: Iterable[Document]) -> list[str]:
    """A line for each status and reason, with the sources that it concerns."""
    groups: dict[tuple[Status, Reason | None], list[str]] = defaultdict(list)
    for document in documents:
        groups[document.status, None if document.status is Status.ADMITTED else document.reason].append(document.source)
    lines = []
    for status, reason in sorted(groups, key=lambda group: (list(Status).index(group[0]), group[1] or "")):
        sources = sorted(set(groups[status, reason]))
        named = ", ".join(sources) if len(sources) <= 3 else f"{len(sources)} sources"
        why = f": {_REASONS.get(reason, reason)}" if reason else ""
        lines.append(f"{len(groups[status, reason]):>6} {status}{why} ({named})")
    return lines
