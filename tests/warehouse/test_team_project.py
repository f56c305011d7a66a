"""A team's project on top of ours, through `vouch dbt`. tests/dashboard/test_metrics_page.py has its ordinary life."""

import copy

import pytest

from support.bench import OPERATOR
from support.command import Command
from vouch.access.users import local_operator
from vouch.health.status import check_health
from vouch.resources import shipped
from vouch.settings import load_settings
from vouch.store.files.folders import Files
from vouch.warehouse import builds, dbt_history
from vouch.warehouse.metrics import read_metrics
from vouch.warehouse.parquet import export_tables


@pytest.fixture
def vouch(bench, capsys, monkeypatch):
    return Command(bench, capsys, monkeypatch)


@pytest.fixture
def project(bench, vouch):
    folder = bench.folder / "our {dbt} project"
    assert vouch("dbt", "init", folder) == {"project": str(folder), "created": True}
    bench.set(dbt_project=load_settings(bench.ws.home).dbt_project)
    return folder


def publish(ws):
    export_tables(ws)
    counts = builds.build(ws)
    builds.swap(ws)
    assert read_metrics(ws, OPERATOR).targets
    return counts, builds.read_contents(ws)


def test_init_keeps_what_is_there_and_follows_an_upgrade(ws, vouch, project):
    assert "# time_zone" in (ws.home / "vouch.toml").read_text()
    (project / "dbt_project.yml").write_text("name: ours")
    link = project / "dbt_packages" / "vouch"
    link.unlink()
    link.symlink_to(project / "an older installation")
    assert vouch("dbt", "init", project)["created"] is False
    assert (project / "dbt_project.yml").read_text() == "name: ours"
    assert link.resolve() == shipped("dbt")


def test_init_refuses_what_is_no_place_for_a_project(ws, vouch):
    for words in ([], ["a", "b"], [ws.catalogue_path], [builds.folder(ws) / "ours"]):
        assert vouch.attempt("dbt", "init", *words).status == 2
    assert load_settings(ws.home).dbt_project is None


def test_a_command_gives_dbts_output_and_status_and_publishes_nothing(ws, vouch, project):
    (project / "models/marts/typo.sql").write_text("select no_such_column")
    failed = vouch.attempt("dbt", "run", "-s", "typo")
    assert failed.status == 1 and "no_such_column" in failed.out
    wrong = vouch.attempt("dbt", "run", "--no-such-flag", "--json")
    assert (wrong.status, wrong.out.strip()) == (2, '{"exit_status": 2}') and "--no-such-flag" in wrong.err
    assert builds.read_contents(ws) is None


def set_review_goal(project, goal):
    (project / "dbt_project.yml").write_text(f"name: team\nprofile: vouch\nvars: {{max_review_items_per_week: {goal}}}")


def review_goal(ws):
    return next(target.goal for target in read_metrics(ws, OPERATOR).targets if target.id == "review_load")


def test_a_teams_test_that_stops_shipped_models_does_not_keep_them_out(ws, project):
    (project / "tests").mkdir()
    (project / "tests/never.sql").write_text("select * from {{ ref('stg_snapshot') }}")
    set_review_goal(project, 17)
    counts, contents = publish(ws)
    assert "test never" in contents.problems[0] and counts["broken"] >= 1 and review_goal(ws) == 17
    assert not any(mart.is_broken for mart in contents.marts if mart.is_shipped)
    assert "team_project" in [concern.code for concern in check_health(ws, local_operator()).concerns]


def test_history_and_thresholds_outlast_failed_builds_and_reach_another_machine(bench, ws, project):
    day = "select 1 as id, {{ vouch.as_of() }} as day"
    model = project / "models/marts/days.sql"
    model.write_text(incremental := "{{ config(materialized='incremental') }}" + day)
    (project / "snapshots").mkdir()
    settings = "{{ config(unique_key='id', strategy='timestamp', updated_at='day') }}"
    (project / "snapshots/seen.sql").write_text("{% snapshot seen %}" + settings + day + "{% endsnapshot %}")
    set_review_goal(project, 17)
    ws.shared_files = Files((bench.folder / "blobs").as_uri())
    publish(ws)

    (project / "dbt_project.yml").write_text("vars: [")
    assert "last thresholds that worked" in publish(bench.day(1).ws)[1].problems[0] and review_goal(ws) == 17

    set_review_goal(project, 17)
    model.write_text(f"{incremental}, no_such_column")
    publish(bench.day(2).ws)

    model.write_text(incremental)
    other = copy.copy(bench.day(3).ws)
    other.home = bench.folder / "other"
    other.home.mkdir()
    assert publish(other)[0]["broken"] == 0
    days = {name: sorted(row["day"].day for row in builds.read_mart(ws, name)) for name in ("days", "seen")}
    assert days == {"days": [4, 7], "seen": [4, 6, 7]}


def test_a_damaged_history_is_named_and_left_as_it_is(ws, tmp_path):
    (file := ws.home / dbt_history.FILE).write_text("not a database")
    with pytest.raises(dbt_history.HistoryError, match=dbt_history.FILE):
        dbt_history.load(ws, tmp_path / "new.duckdb")
    assert file.read_text() == "not a database"


def test_a_build_that_runs_too_long_is_stopped(bench, ws, project):
    bench.set(dbt_deadline_s=0.01)
    assert "dbt_deadline_s" in publish(ws)[1].problems[0]


def test_a_missing_project_is_a_wrong_setting_that_holds_nothing_up(bench, ws, vouch):
    bench.set(dbt_project=bench.folder / "nowhere")
    refused = vouch.attempt("dbt", "build")
    assert refused.status == 2 and "`dbt_project`" in refused.err
    assert "`dbt_project`" in publish(ws)[1].problems[0]
