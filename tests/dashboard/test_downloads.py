"""A page that was drawn earlier gives no file to someone who has since lost access."""

import pytest

from support.bench import OPERATOR
from support.browser import downloaded
from vouch.access.accounts import add_user, revoke_user
from vouch.gates.reports import data_docs
from vouch.intake.fetcher import fetch_sources
from vouch.records import Role

pytestmark = pytest.mark.browser


def test_a_long_text_and_the_data_docs_are_checked_at_the_click(bench, ws, dashboard):
    folder = bench.add_folder("club", {"lockers.txt": "Locker 7 holds a pair of oars. " * 2_500 + "The end."})
    fetch_sources(ws, ["club"], "run")
    token = add_user(ws, OPERATOR, "ada", Role.REVIEWER)
    page = dashboard.open(f"library?document={bench.document('lockers.txt').id}", token)
    assert downloaded(page, "Download all of it").endswith("The end.")
    bench.add_source("club", folder, "folder", readers=["ben"])
    dashboard.expect_refused_download(page, "Download all of it", "There is no document")

    bench.add_folder("club", {"lockers.txt": "Locker 7 holds a pair of oars."})
    bench.run()
    data_docs(ws).path.parent.mkdir(exist_ok=True)
    data_docs(ws).path.write_text("<p>All gates passed.</p>")
    page.goto(f"{dashboard.url}/metrics")
    page.get_by_role("tab", name="Gates").click()
    assert "All gates passed" in downloaded(page, "Data Docs")
    revoke_user(ws, OPERATOR, "ada")
    dashboard.expect_refused_download(page, "Data Docs", "no longer valid")
