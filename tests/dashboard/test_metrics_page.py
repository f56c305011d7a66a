import pytest
from playwright.sync_api import expect

from support.bench import OPERATOR
from support.browser import downloaded, settle
from support.command import Command
from support.shelf import shelve
from support.texts import LIGHTHOUSE
from vouch.access.accounts import add_user, revoke_user
from vouch.pipeline.run import build_warehouse
from vouch.records import Role

pytestmark = pytest.mark.browser

FAILING_TEST = """models: [{name: blanks, columns: [{name: n, data_tests: [not_null]}, {name: source, data_tests: [
  {relationships: {arguments: {to: "ref('provenance')", field: source_id}}}]}]}]"""


def choose(page, title):
    page.get_by_role("radiogroup", name="Mart").get_by_text(title).click()
    expect(page.get_by_role("heading", name=title)).to_be_visible()
    settle(page)


def test_a_team_mart_appears_and_breaks_without_taking_health_along(bench, ws, site, dashboard, capsys, monkeypatch):
    vouch, project = Command(bench, capsys, monkeypatch), bench.folder / "team"
    shelve(bench, "light", LIGHTHOUSE)
    page = dashboard.open("metrics")
    expect(page.get_by_text("Marts appear once a run has built them")).to_be_visible()

    vouch("dbt", "init", project)
    bench.set(dbt_project=project)
    settings, marts = project / "dbt_project.yml", project / "models/marts"
    settings.write_text(settings.read_text().replace("vars: {}", "vars: {max_review_items_per_week: 17}"))
    markup = f"![pixel]({site.url}/pixel) <img src={site.url}/pixel>"
    (marts / "tiers.yml").write_text(f"models: [{{name: tiers, description: '{markup}'}}]")
    (marts / "tiers.sql").write_text(
        "{{ config(materialized='view') }} select '=' || tier as tier, count(*) as version_count "
        "from {{ ref('stg_versions') }} where {{ vouch.in_last_days('fetched_at', 7) }} group by all"
    )
    (marts / "typo.sql").write_text("select no_such_column")
    (marts / "after_typo.sql").write_text("select * from {{ ref('typo') }}")
    (marts / "blanks.sql").write_text("select null::int as n, 'nowhere' as source")
    (marts / "wide.sql").write_text("select (2 ** 100)::hugeint as big")
    (marts / "blanks.yml").write_text(FAILING_TEST)
    built = vouch.attempt("dbt", "build")
    assert built.status == 1 and "no_such_column" in built.out
    assert "Broken marts: after_typo, blanks, typo." in built.err

    page.goto(f"{dashboard.url}/metrics?mart=tiers")
    expect(page.get_by_text(markup)).to_be_visible()
    expect(page.get_by_text("Version count by tier")).to_be_visible()
    assert downloaded(page, "Download CSV").split() == ["tier,version_count", "'=verified,1"]
    leaver = dashboard.open("metrics?mart=tiers", add_user(ws, OPERATOR, "ada", Role.REVIEWER))
    expect(leaver.get_by_role("button", name="Download CSV")).to_be_visible()
    revoke_user(ws, OPERATOR, "ada")
    dashboard.expect_refused_download(leaver, "Download CSV", "no longer valid")
    page.get_by_role("tab", name="Lineage").click()
    expect(page.get_by_test_id("stGraphVizChart")).to_contain_text("vouch.versions")
    choose(page, "Wide")
    page.get_by_role("tab", name="Data").click()
    expect(page.get_by_test_id("stDataFrame")).to_contain_text(str(2**100))
    page.go_back()
    expect(page.get_by_role("heading", name="Tiers")).to_be_visible()
    phone = dashboard.open("metrics?mart=tiers", viewport={"width": 390, "height": 800})
    phone.screenshot(path=bench.folder / "phone.png")
    expect(phone.get_by_role("heading", name="Tiers")).to_be_in_viewport()
    choose(page, "After typo")
    expect(page.get_by_text("because of model typo")).to_be_visible()
    choose(page, "Blanks")
    page.get_by_role("tab", name="Tests").click()
    expect(page.get_by_role("row").filter(has_text="not_null_blanks_n")).to_contain_text("failed")
    health = vouch("health")
    assert {each["id"]: each["goal"] for each in health["targets"]}["review_load"] == 17
    assert {"injections_caught", "injections_released"} <= {each["id"] for each in health["watched"]}
    assert {"logos", "ethos", "pathos"} <= {each["pillar"] for each in health["pillars"]}

    (marts / "tiers.sql").write_text("select {{ unclosed")
    build_warehouse(bench.day(1).ws, "run")
    page.goto(f"{dashboard.url}/metrics?mart=tiers")
    expect(page.get_by_text("the shipped marts were built alone")).to_be_visible()
    expect(page.get_by_text("This mart could not be built")).to_be_visible()
    assert vouch("health")["measured_at"].startswith("2026-05-05")
    page.goto(f"{dashboard.url}/health")
    expect(page.get_by_test_id("stMetric").filter(has_text="Verified pass rate")).to_be_visible()
    assert site.statuses("/pixel") == []
