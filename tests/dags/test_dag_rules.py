import os
from itertools import pairwise
from pathlib import Path

import pytest

import vouch
from vouch.records import Stage
from vouch.resources import shipped

pytestmark = pytest.mark.airflow


@pytest.fixture(scope="module")
def loaded(airflow, tmp_path_factory):
    # A team that mounts plugins/ has the plugin in that folder and behind the entry point.
    plugins = str(Path(vouch.__file__).parent.parent)
    home = str(tmp_path_factory.mktemp("new"))
    return airflow.describe(VOUCH_HOME=home, VOUCH_TIME_ZONE="Asia/Tokyo", AIRFLOW__CORE__PLUGINS_FOLDER=plugins)


BY_ASSET = ["vouch_publish", "vouch_quality"]


@pytest.fixture
def dags(loaded):
    assert loaded["import_errors"] == {}
    assert {"vouch_ingest", "vouch_publish"} <= set(loaded["dags"])
    return loaded["dags"]


def test_each_file_defines_the_dag_of_its_name(dags):
    assert set(dags) == {path.stem for path in shipped("dags").glob("*.py")}


def test_dags_are_documented_and_never_pile_up(dags):
    for dag in dags.values():
        assert dag["doc_md"] and dag["description"] and "vouch" in dag["tags"]
        assert (dag["catchup"], dag["max_active_runs"]) == (False, 1)


def test_tasks_are_documented_retried_and_limited_in_time(dags):
    for dag in dags.values():
        for name, task in dag["tasks"].items():
            assert task["doc_md"] and task["retries"] and task["timeout_s"], name
            assert (task["owner"], task["pool"]) == ("vouch", "default_pool"), name


def test_every_task_alerts_when_it_fails(dags):
    assert {tuple(task["alerts"]) for dag in dags.values() for task in dag["tasks"].values()} == {("alert_operators",)}


def test_only_ingest_is_due_at_the_first_start(dags):
    assert [name for name, dag in dags.items() if dag["due"]] == ["vouch_ingest"]
    assert {dag["timetable"].get("timezone") for name, dag in dags.items() if name not in BY_ASSET} == {"Asia/Tokyo"}


def test_a_time_missed_since_the_first_task_is_made_up(airflow, tmp_path):
    (tmp_path / "scheduled-since").touch()
    os.utime(tmp_path / "scheduled-since", (1e9, 1e9))
    dags = airflow.describe(VOUCH_HOME=str(tmp_path))["dags"]
    assert [name for name, dag in dags.items() if not dag["due"]] == BY_ASSET


def test_any_failed_task_fails_its_run(dags):
    for dag in dags.values():
        assert dag["leaves"] == ["nothing_failed"]
        assert {*dag["tasks"]["nothing_failed"]["upstream"], "nothing_failed"} == set(dag["tasks"])


def test_parsing_loads_neither_the_store_nor_a_heavy_library(dags, loaded):
    heavy = {"vouch.store", "vouch.pipeline", "great_expectations", "dbt", "onnxruntime", "torch", "sklearn"}
    assert heavy.isdisjoint(loaded["modules"])


def test_ingest_runs_at_eight_in_the_workspaces_zone(dags):
    timetable = dags["vouch_ingest"]["timetable"]
    assert (timetable["expression"], timetable["timezone"]) == ("0 8 * * *", "Asia/Tokyo")
    assert dags["vouch_ingest"]["params"] == {"force": False, "source": None}


def test_each_stage_is_followed_by_its_gate(dags):
    assert dags["vouch_ingest"]["tasks"]["allow_list"]["upstream"] == ["fetch", "serve_first_pages"]
    order = [*(name for stage in Stage for name in (stage, f"gate_{stage}")), "index"]
    for before, after in pairwise(order):
        assert dags["vouch_ingest"]["tasks"][after]["upstream"] == [before]


def test_each_asset_that_a_dag_waits_for_or_may_get_an_event_is_an_inlet(dags):
    inlets = {name for dag in dags.values() for task in dag["tasks"].values() for name in task["inlets"]}
    awaited = [asset["name"] for name in BY_ASSET for asset in dags[name]["timetable"]["asset_condition"]["objects"]]
    assert awaited == ["vouch_records", "vouch_warehouse"]
    assert {*awaited, "vouch_served_documents", "vouch_wiki"} <= inlets


def test_the_plugin_loads_once_and_links_to_the_dashboard(loaded):
    assert (loaded["plugins"].count("vouch"), loaded["plugin_errors"]) == (1, {})
    pages = [view["href"] for view in loaded["views"] if view["destination"] == "nav"]
    assert pages == [f"http://127.0.0.1:9999/{page}" for page in ("", "review", "wiki")]


def test_only_our_own_tasks_link_to_our_pages(dags, loaded):
    assert dags["vouch_ingest"]["tasks"]["bias"]["links"]["Review queue"] == "http://127.0.0.1:9999/review"
    assert dags["vouch_publish"]["tasks"]["compile_wiki"]["links"]["Wiki"] == "http://127.0.0.1:9999/wiki"
    assert list(dags["vouch_publish"]["tasks"]["build_marts"]["links"]) == ["Vouch health"]
    assert loaded["foreign_links"] == {}
