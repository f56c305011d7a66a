import json
import subprocess
from unittest.mock import Mock

import pytest
import yaml

from support.bench import OPERATOR
from support.texts import BREAD, LIGHTHOUSE
from vouch.cli.main import main
from vouch.errors import ConflictError, ForbiddenError, UsageError
from vouch.health.advice import ADVICE
from vouch.health.status import check_health
from vouch.intake.attempts import Cause
from vouch.pipeline import steps
from vouch.pipeline.retry import retry_source
from vouch.records import Role, Stage, User
from vouch.resources import shipped
from vouch.store.health import runs
from vouch.store.intake import fetches

REVIEWER = User("ada", Role.REVIEWER)


def fetch(ws):
    steps.fetch(ws, "run", [source for group in steps.plan_fetch(ws) for source in group])


def concerns(ws, user=OPERATOR):
    return {concern.code: concern for concern in check_health(ws, user).concerns}


def test_an_empty_workspace_says_how_to_begin(ws):
    assert list(concerns(ws)) == ["no_sources"]


def test_a_working_source_needs_nobody_until_its_day_has_passed(bench, ws, site):
    bench.add_source("light", site.serve_page("/light", LIGHTHOUSE), frequency="weekly")
    assert list(concerns(ws)) == ["unfetched"]
    assert check_health(ws, OPERATOR).sources[0].reachable is None

    fetch(ws)
    assert concerns(ws)["unvetted"].summary == "1 fetched document not yet vetted"
    bench.run(force=False)
    assert concerns(bench.day(7).ws) == {}
    assert concerns(bench.day(9).ws)["overdue"].summary == "Fetching is 2 days overdue"


def test_a_dead_source_has_a_cause_and_advice_until_it_is_disabled(bench, ws, site):
    bench.add_source("lost", f"{site.url}/lost")
    fetch(ws)
    (source,) = check_health(ws, OPERATOR).sources
    assert (source.reachable, source.cause, source.advice) == (False, "not_found", ADVICE[Cause.NOT_FOUND])
    assert "404" in concerns(ws)["unreachable"].advice

    bench.add_source("lost", f"{site.url}/lost", enabled=False)
    assert concerns(bench.day(30).ws) == {}


def test_one_unreadable_file_is_listed_and_does_not_fail_its_source(bench, ws):
    bench.add_folder("notes", {"bread.md": BREAD, "blank.md": ""})
    bench.run()
    health = check_health(ws, OPERATOR)
    assert health.concerns == ()
    assert [unread.url.rpartition("/")[2] for unread in health.unread_documents] == ["blank.md"]


def test_only_an_admin_retries_what_gates_set_aside(ws):
    with pytest.raises(ForbiddenError):
        steps.retry_set_aside(ws, REVIEWER)
    assert steps.retry_set_aside(ws, OPERATOR) == 0


def test_every_cause_has_advice():
    assert set(ADVICE) == set(Cause)


def test_a_failed_step_shows_until_that_step_next_works(ws):
    def record(run_id, step, error=None):
        with ws.store.write() as db:
            runs.record_step(db, run_id, step, ws.now(), 0, {}, error)

    def failed():
        return [failure.step for failure in check_health(ws, OPERATOR).failed_steps]

    record("monday", "fetch", "The disk is full.")
    record("monday", "fetch")
    record("monday", "dbt", "A model failed.")
    assert failed() == ["fetch", "dbt"]
    record("tuesday", "fetch")
    assert failed() == ["dbt"]
    record("monday", "dbt")
    assert failed() == []


def test_a_wrong_catalogue_is_a_concern_and_not_a_crash(bench, ws, site):
    bench.add_source("light", site.serve_page("/light", LIGHTHOUSE))
    fetch(ws)
    bench.add_source("secret-plans", site.url, tier="golden")
    assert "secret-plans" in concerns(ws)["catalogue"].advice
    with pytest.raises(UsageError):
        steps.vet(ws, "run", Stage.ALLOW_LIST)
    assert "secret-plans" in concerns(ws)["step"].advice
    assert "secret-plans" not in repr(check_health(ws, REVIEWER))
    assert [source.id for source in check_health(ws, OPERATOR).sources] == ["light"]


def test_a_restricted_source_does_not_exist_for_other_reviewers(bench, ws, site):
    bench.add_source("payroll", f"{site.url}/lost", readers=["bea"])
    fetch(ws)
    assert "payroll" not in repr(check_health(ws, REVIEWER))
    assert "payroll" in concerns(ws, User("bea", Role.REVIEWER))["unreachable"].summary
    with pytest.raises(ForbiddenError):
        check_health(ws, User("bea", Role.READER))


def test_the_command_works_with_a_damaged_warehouse(bench, ws, site, capsys, monkeypatch):
    monkeypatch.setenv("VOUCH_ALLOW_PRIVATE_HOSTS", "true")
    bench.add_source("lost", f"{site.url}/lost")
    fetch(ws)
    (ws.home / "warehouse").mkdir()
    (ws.home / "warehouse" / "warehouse.duckdb").write_bytes(b"not a database" * 1000)

    assert main(["health", "--json", "--home", str(ws.home)]) == 0
    out, err = capsys.readouterr()
    report = json.loads(out)
    assert (report["review_pending"], report["sources"][0]["reachable"], report["targets"]) == (0, False, [])
    assert "The warehouse cannot be read" in err

    assert main(["health", "--home", str(ws.home)]) == 0
    assert "Cannot fetch lost" in capsys.readouterr().out


@pytest.mark.parametrize("frequency", ["daily", "weekly", "monthly"])
def test_a_source_turns_stale_on_the_same_day_as_in_the_marts(bench, ws, site, frequency):
    limits = yaml.safe_load((shipped("dbt") / "dbt_project.yml").read_text())["vars"]
    last_fresh_day = limits["days_between_fetches"][frequency] * limits["fresh_within_periods"]
    bench.add_source("light", site.serve_page("/light", LIGHTHOUSE), frequency=frequency)
    fetch(ws)
    days = last_fresh_day, last_fresh_day + 1
    assert [check_health(bench.day(day).ws, OPERATOR).sources[0].stale for day in days] == [False, True]


def test_our_own_outage_counts_against_no_source(bench, ws, site):
    bench.add_source("light", site.serve_page("/light", LIGHTHOUSE))
    bench.add_source("lost", f"{site.url}/lost")
    bench.run()
    bench.add_source("new", f"{site.url}/new")
    site.serve("/light", status=500)
    steps.fetch(bench.day(3).ws, "cut off", ["light", "lost", "new"])
    assert {"unreachable", "stale"} == set(concerns(ws))
    with ws.store.write() as db:
        fetches.mark_outage(db, "cut off", ["light", "lost", "new"])

    health = check_health(ws, OPERATOR)

    states = {source.id: (source.reachable, source.cause) for source in health.sources}
    assert states == {"light": (True, None), "lost": (False, "not_found"), "new": (None, None)}
    assert [each.summary for each in health.concerns] == [
        "Vouch's own network was down at the last fetch",
        "Cannot fetch lost",
    ]
    assert [(each.tier, each.enabled, each.reachable, each.failing) for each in health.tiers] == [("verified", 3, 1, 1)]


def test_a_scheduler_that_has_stopped_is_noticed_though_no_source_is_due(bench, ws, site):
    bench.add_source("light", site.serve_page("/light", LIGHTHOUSE), frequency="monthly")
    bench.run()
    assert concerns(bench.day(3).ws) == {}, "there never was a scheduler"
    steps.index(ws, "scheduled__2026-05-07T08:00:00+00:00")
    assert concerns(bench.day(4).ws) == {}
    assert "2 days ago" in concerns(bench.day(5).ws)["scheduler"].advice
    fetch(ws)
    assert concerns(ws) == {}


def test_changes_to_the_catalogue_show_until_they_are_committed(bench, ws):
    def git(*words):
        settings = "-c", "user.name=Ada", "-c", "user.email=ada@example.org", "-c", "commit.gpgsign=false"
        subprocess.run(["git", *settings, *words], cwd=ws.home, check=True, capture_output=True)

    git("init")
    assert "uncommitted" in concerns(ws)
    git("add", "sources.yml")
    git("commit", "-m", "Begin")
    assert "uncommitted" not in concerns(ws)
    bench.add_folder("notes", {})
    assert "uncommitted" in concerns(ws)


@pytest.mark.parametrize("shared", [pytest.param(False, marks=pytest.mark.sqlite), True])
def test_an_admin_retries_a_failed_source(bench, ws, site, shared):
    bench.add_source("lost", f"{site.url}/lost")
    fetch(ws)
    assert steps.plan_fetch(ws) == []
    site.serve("/lost", f"<p>{BREAD}</p>")
    with pytest.raises(ForbiddenError):
        retry_source(ws, REVIEWER, "lost")

    if shared:
        bench.set(database_url=ws.settings.database_url or "postgresql://unused")  # The store is open already.
    assert retry_source(ws, OPERATOR, "lost").retry_asked is shared
    if shared:
        (state,) = check_health(ws, OPERATOR).sources
        assert (state.reachable, state.due_on) == (False, ws.today())
        fetch(ws)
    assert check_health(ws, OPERATOR).sources[0].reachable and steps.plan_fetch(ws) == []
    with pytest.raises(ConflictError, match="not failing"):
        retry_source(ws, OPERATOR, "lost")


def test_a_run_that_could_not_be_planned_is_a_concern_until_one_can(bench, ws, monkeypatch):
    with monkeypatch.context() as patched, pytest.raises(OSError):
        patched.setattr(steps, "due_sources", Mock(side_effect=OSError("The disk is full")))
        steps.plan(ws, "first")
    assert concerns(ws)["step"].summary == "The last run failed at: plan"
    steps.plan(bench.day(1).ws, "second")
    assert "step" not in concerns(ws)
