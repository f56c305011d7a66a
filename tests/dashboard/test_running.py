"""Run now and Retry, and what Health says until they are used."""

from playwright.sync_api import expect

from support.airflow_stand_in import AirflowStandIn
from support.bench import OPERATOR
from support.browser import settle
from support.shelf import shelve
from support.texts import BREAD, LIGHTHOUSE
from vouch.access.accounts import add_user
from vouch.pipeline import steps
from vouch.records import Role, Stage
from vouch.store.access import serving
from vouch.store.gates import batches
from vouch.store.tables.operations import audit


def test_a_source_is_run_to_served_in_the_background_whoever_watches(bench, ws, dashboard, tmp_path):
    bench.add_folder("coast", {"light.md": LIGHTHOUSE})
    bench.add_folder("kitchen", {"bread.md": BREAD})
    page = dashboard.open("sources?source=coast")
    page.get_by_role("button", name="Run now").dblclick()
    expect(page.get_by_text("Running coast")).to_be_visible()
    page.screenshot(path=tmp_path / "running.png")
    page.reload()
    colleague = dashboard.open("health", add_user(ws, OPERATOR, "rex", Role.REVIEWER))
    for each in (page, colleague):
        expect(each.get_by_text("The run of coast is done: 1 new or changed document; 1 served.")).to_be_visible()
    expect(colleague.get_by_role("button", name="Run")).to_have_count(0)
    expect(colleague.get_by_test_id("stMetric").first).to_be_visible()
    expect(colleague.get_by_text("catching up")).to_have_count(0)
    colleague.screenshot(path=tmp_path / "ran.png")
    assert [each.served_version for each in bench.documents()] == [1]
    with ws.store.read() as db:
        assert len(db.execute(audit.select().filter_by(action="run.requested")).all()) == 1


def test_each_concern_has_its_remedy_beside_it_and_airflow_does_the_work(bench, ws, site, dashboard, tmp_path):
    airflow = AirflowStandIn(bench, site)
    shelve(bench, "light", LIGHTHOUSE, enabled=False)
    bench.add_source("lost", f"{site.url}/lost")
    bench.add_folder("kitchen", {"bread.md": BREAD})
    steps.fetch(ws, "run", ["lost", "kitchen"])
    check = batches.Check("bias", "between", "overall", "Scores lie between 0 and 1.", "critical", False, 8, 1)
    with ws.store.write() as db:
        batches.record(db, "run", Stage.BIAS, ws.now(), [check])
        batches.set_aside(db, Stage.BIAS, serving.visible_version_ids(db, None))
    page = dashboard.open()
    expect(page.get_by_text("1 fetched document not yet vetted")).to_be_visible()
    expect(page.get_by_role("row").filter(has_text="Scores lie between 0 and 1.")).to_contain_text("1 of 8")
    expect(page.get_by_test_id("stMain")).not_to_contain_text("vouch run")
    page.screenshot(path=tmp_path / "concerns.png")

    def retry(concern):
        settle(page)
        page.get_by_test_id("stHorizontalBlock").filter(has_text=concern).get_by_role("button", name="Retry").click()

    airflow.pause()
    retry("Cannot fetch lost")
    expect(page.get_by_text("is paused in Airflow")).to_be_visible()
    airflow.pause(False)
    retry("Cannot fetch lost")
    expect(page.get_by_text("Running lost under Airflow")).to_be_visible()
    airflow.set_state("failed")
    expect(page.get_by_text("The run of lost did not get through")).to_be_visible()

    retry("Gates set 1 version aside")
    expect(page.get_by_text("Running every source under Airflow")).to_be_visible()
    expect(page.get_by_text("Gates set 1 version aside")).to_have_count(0)
    assert [each["conf"] for each in airflow.asked] == [{"force": True, "source": name} for name in ("lost", None)]


def test_an_emptied_folder_needs_an_operator(bench, site, dashboard):
    AirflowStandIn(bench, site)
    folder = bench.add_folder("drive", {f"{number}.txt": f"Rope number {number}." for number in range(3)})
    bench.run()
    for path in folder.iterdir():
        path.unlink()
    bench.run()
    page = dashboard.open()
    page.get_by_role("button", name="Its files are really gone").dblclick()
    expect(page.get_by_text("Running drive")).to_be_visible()
    bench.run()
    assert {document.status for document in bench.documents()} == {"gone"}
