"""`vouch demo` as a user runs it: from a wheel, with the real scheduler, the real DAGs and the real models."""

import signal
import stat
import time
from contextlib import closing

import httpx
import pytest

from support.installed import Installed, build
from support.launching import Launched, alive, free_ports
from vouch.access.users import local_operator
from vouch.health.status import check_health
from vouch.launch.airflow_api import AirflowApi
from vouch.launch.on_demand import request_run, requested_run
from vouch.quality.sent import lately_answered
from vouch.sources.quarterly import last_report
from vouch.store.documents import documents
from vouch.warehouse import builds
from vouch.wiki.reading import list_topics
from vouch.workspace import open_workspace

NOT_ADMITTED = {
    "gazette/candle-making": ("rejected", "injection"),
    "gazette/opinion-turbines": ("held", "bias"),
    "gazette/observatory-anniversary": ("held", "contradicted"),
    "forum/bees-and-rain": ("held", "untrusted"),
    "forum/meteor": ("held", "untrusted"),
    "ferry/timetable": ("failed", None),
    **{f"courier/{name}-rant": ("rejected", "operator") for name in ("council", "clinic", "visitors")},
}
PROPOSED = {"courier": "demote", "coastguard": "prune", "ferry-timetable": "prune", "library-guide": "promote"}


def run_now(home, url, user, password):
    """As the dashboard's button does. It ends when the ingest has, and leaves the next publish to be stopped."""
    ws = open_workspace(home, airflow_url=url, airflow_user=user, airflow_password=password)
    with closing(ws.store):
        progress = request_run(ws, local_operator(), "team-notes")
        while not progress.has_ended:
            time.sleep(1)
            progress = requested_run(ws, local_operator())
    assert (progress.by_airflow, progress.state) == (True, "served")


@pytest.mark.airflow
@pytest.mark.timeout(1800)  # A first run downloads and prepares the models.
def test_the_demo_shows_every_outcome_and_stops_cleanly(tmp_path, monkeypatch):
    monkeypatch.setenv("VOUCH_HOME", str(tmp_path / "real"))
    home, (airflow_port, dashboard_port, api_port) = tmp_path / "the demo's home", free_ports(3)
    ports = ["--airflow-port", airflow_port, "--dashboard-port", dashboard_port, "--api-port", api_port]
    installed = Installed(tmp_path, build("wheel", tmp_path))
    as_installed = installed.contents()
    with Launched(tmp_path / "said", "demo", "--home", home, *ports, installed=installed) as demo:
        login = [demo.entrances[name] for name in ("airflow", "airflow_user", "airflow_password")]
        with closing(AirflowApi(*login)) as api:
            runs = [*api.runs("vouch_ingest"), *api.runs("vouch_publish")]
        kinds = {(run.id.partition("__")[0], run.state) for run in runs}
        assert kinds == {("scheduled", "success"), ("asset_triggered", "success")}, demo.said()
        assert httpx.get(f"{login[0]}/api/v2/dags", trust_env=False).status_code == 401
        assert httpx.get(demo.entrances["dashboard"], trust_env=False).is_success
        assert httpx.get(f"{demo.entrances['api']}/v1/models", trust_env=False).status_code == 401
        assert [host for host, _ in demo.listening()] == ["127.0.0.1"] * 4, (
            "Airflow, the dashboard, the API and the site"
        )

        run_now(home, *login)
        with closing(AirflowApi(*login)) as api:
            while not (ended := [run.state for run in api.runs("vouch_quality") if run.ended]):
                time.sleep(1)
        assert ended[-1] == "success"

        descendants = demo.descendants()
        demo.process.send_signal(signal.SIGTERM)
        assert demo.process.wait() == 0
    assert alive(descendants) == []
    assert all(words in demo.said() for words in ("gate_fact_check", "swap_warehouse", "1 rejected", "Stopped."))
    assert not (tmp_path / "real").exists() and not any(installed.cwd.iterdir())
    assert installed.contents() == as_installed
    assert (home / "data_docs/index.html").exists()
    for name in ("passwords.json", "keys.json", "airflow.cfg"):
        assert stat.S_IMODE((home / "airflow" / name).stat().st_mode) == 0o600

    ws = open_workspace(home)
    with closing(ws.store):
        with ws.store.read() as db:
            found = documents.list_documents(db, local_operator())
        topics, provenance = list_topics(ws), builds.read_mart(ws, "provenance")
        review = last_report(ws, local_operator())
        concerns, answers = check_health(ws, local_operator()).concerns, builds.read_mart(ws, "answer_history")
        closed = lately_answered(ws, local_operator())
    (lost,) = [each.summary for each in concerns if each.code == "answers"]
    assert "clear nights" in lost and "of observatory, changed to version 2" in lost
    assert [row["source_id"] for row in answers if row["is_newly_lost"]] == ["observatory"]
    assert [each.text[:15] for each in closed] == ["How many people"]
    assert {each.source: each.action for each in review.proposals if not each.stale} == PROPOSED
    assert review.gaps and [each.source for each in review.untrusted if each.quoted_count] == ["forum"]
    fetched_on = {row["fetched_at"].date() for row in provenance}
    assert len(fetched_on) >= 8 and (max(fetched_on) - min(fetched_on)).days >= 84
    served = {document.id: document for document in found if document.served_version}
    others = {each.url.split("/", 3)[3]: (each.status, each.reason) for each in found if each.id not in served}
    assert others == NOT_ADMITTED
    changed = {each.url.split("/", 3)[3]: (each.status, each.served_version) for each in found if each.version == 2}
    assert changed == {"gazette/tidal-anniversary": ("held", 1), "observatory/weather": ("admitted", 2)}
    publishers = {"tidal-trust", "beekeepers", "observatory"}
    smaller = {"gazette", "courier", "coastguard", "forum", "library-guide", "team-notes"}
    assert {document.source for document in served.values()} == publishers | smaller
    assert len(served) >= 36 and len(provenance) >= len(served)
    subjects = [{served[each].source for each in topic.documents} & publishers for topic in topics]
    assert all(len(subject) <= 1 for subject in subjects) and set().union(*subjects) == publishers
