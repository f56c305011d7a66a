"""Which runs a start waits for, against a scripted Airflow whose every look moves time on."""

from datetime import UTC, datetime, timedelta

import pytest

from vouch.launch.airflow_api import Dag, Run, TaskTry
from vouch.launch.progress import INGEST, PUBLISH, FirstRuns

STARTED = datetime.now(UTC)
LATER, EARLIER = STARTED + timedelta(days=1), STARTED - timedelta(days=1)


class Scripted:
    """Stands in for the API and for the supervisor. Each scene lists the runs that exist at one look."""

    def __init__(self, *scenes, paused=False, changes=True):
        self.changes = changes
        self.scenes, self.paused, self.triggered, self.said = list(scenes), paused, [], []

    def wait_until(self, done, every_s):
        while not done():
            self.scenes.pop(0)

    def dag(self, dag_id):
        return Dag(dag_id, self.paused, STARTED, LATER)

    def runs(self, dag_id):
        return [run for run in self.scenes[0] if run.dag_id == dag_id]

    def tries(self, run):
        return [TaskTry("index" if run.dag_id == INGEST else "build_marts", -1, 1, run.state, 2.0)]

    def changed_assets(self, run):
        return self.changes

    def trigger(self, dag_id):
        self.triggered.append(dag_id)

    def follow(self, sources_due=False):
        first = FirstRuns(self, self, STARTED, self.said.append)
        first.follow(sources_due)
        return [(run.dag_id, run.state) for run in first.runs]


def ingest(state, queued_at=STARTED):
    return Run(INGEST, f"at {queued_at}", state, queued_at)


def publish(state):
    return Run(PUBLISH, "one", state, STARTED)


def test_a_start_with_nothing_due_waits_for_nothing():
    airflow = Scripted([ingest("success", EARLIER)])
    assert (airflow.follow(), airflow.triggered, airflow.said) == ([], [], [])


def test_no_publish_is_awaited_after_an_ingest_that_changed_nothing():
    assert Scripted([ingest("running")], [ingest("success")], changes=False).follow() == [(INGEST, "success")]


def test_a_source_added_since_todays_run_is_fetched_at_the_start():
    old = ingest("success", EARLIER)
    airflow = Scripted([old], [ingest("queued"), old], [ingest("success"), old, publish("success")])
    assert airflow.follow(sources_due=True) == [(INGEST, "success"), (PUBLISH, "success")]
    assert airflow.triggered == [INGEST]


@pytest.mark.parametrize("queued_at", [STARTED, EARLIER], ids=["new", "cut off by the last stop"])
def test_a_run_is_followed_until_its_publish_ends_and_each_task_is_shown_once(queued_at):
    done = ingest("success", queued_at)
    airflow = Scripted([ingest("running", queued_at)], [done], [done, publish("running")], [done, publish("failed")])

    assert airflow.follow(sources_due=True) == [(INGEST, "success"), (PUBLISH, "failed")]
    assert airflow.triggered == []
    shown = [" ".join(line.split()) for line in airflow.said]
    assert shown == [f"{INGEST}:", "index 2.0 s done", f"{PUBLISH}:", "build_marts 2.0 s FAILED"]


def test_a_paused_ingest_is_reported_and_not_waited_for():
    airflow = Scripted([ingest("running")], paused=True)
    assert (airflow.follow(sources_due=True), airflow.triggered) == ([], [])
    assert "paused" in airflow.said[0]
