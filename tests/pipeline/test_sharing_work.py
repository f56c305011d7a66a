"""Workers' shares and early waves change when a page is served, and never what is decided."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from faults.state import differences, tables_of
from support.bench import Bench
from support.shelves import pages
from vouch.pipeline import changes, first_pages, steps
from vouch.records import Stage
from vouch.vetting.shares import Share

SAID = "# The Marrow Bridge\n\nThe Marrow Bridge opened in {}. It carries the coast road over the river Tane."
VETTED = "findings", "decisions", "claims", "evidence", "served", "passages"


def fetch(ws, *source_ids):
    steps.plan_fetch(ws)
    steps.fetch(ws, "run", source_ids)


def test_two_workers_decide_as_one_does(bench, tmp_path):
    bench.add_folder("atlas", pages("bees", 4) | {"bridge.md": SAID.format(1931)}, tier="verified")
    bench.add_folder("guide", pages("trains", 4) | {"bridge.md": SAID.format(1931) + " It is grey."}, tier="verified")
    bench.add_folder("notes", {"bridge.md": SAID.format(1968)}, tier="standard")
    (alone := Bench(tmp_path / "alone")).ws.catalogue_path.write_text(bench.ws.catalogue_path.read_text())
    alone.run("index")

    ws, shares = bench.ws, [Share(0, 2), Share(1, 2)]
    fetch(ws, *bench.sources)
    with ThreadPoolExecutor() as workers:
        for stage in Stage:
            if stage in (Stage.ALLOW_LIST, Stage.REVIEW):
                steps.vet(ws, "run", stage)
            else:
                done = workers.map(lambda share, stage=stage: steps.vet_share(ws, "run", stage, share), shares)
                assert sum(counts.get("assessed", 0) for counts in done) == 11
            steps.gate(ws, "run", stage)
        assert all(counts["indexed"] for counts in workers.map(lambda each: steps.index_share(ws, "run", each), shares))
    steps.index(ws, "run")

    assert bench.document("notes/bridge.md").reason == "contradicted"
    assert differences(tables_of(ws, *VETTED), tables_of(alone.ws, *VETTED)) == {}


@pytest.fixture
def small_waves(monkeypatch):
    for name, value in {"_WAVE": 3, "_LEAST": 2, "_PATIENCE_S": 0.2, "_POLL_S": 0.05}.items():
        monkeypatch.setattr(first_pages, name, value)


def test_a_large_source_serves_its_first_pages_ahead_of_the_rest(bench, small_waves):
    bench.add_folder("notes", pages("bees", 5))
    fetch(bench.ws, "notes")
    assert first_pages.serve(bench.ws, "run", ["notes"]) == {"admit": 3, "indexed": 3}
    assert [each.status for each in bench.documents()].count("undecided") == 2


def test_no_page_goes_ahead_of_a_verified_source_that_is_still_being_fetched(bench, small_waves):
    bench.add_folder("atlas", {"bridge.md": SAID.format(1931)}, tier="verified")
    bench.add_folder("notes", pages("bees", 4) | {"a.md": SAID.format(1968)}, tier="standard")
    fetch(bench.ws, "notes")
    assert first_pages.serve(bench.ws, "run", ["atlas", "notes"]) == {}

    fetch(bench.ws, "atlas")
    assert first_pages.serve(bench.ws, "run", ["atlas", "notes"]) == {"admit": 2, "hold": 1, "indexed": 2}


def test_assets_change_with_what_is_served_and_a_retry_is_told_again(bench, vouch):
    def changed(run_id):
        return sorted(changes.since_last_run(bench.ws, run_id))

    bench.add_folder("notes", pages("bees", 2))
    bench.run("index")
    assert changed("first") == changed("first") == ["records", "served_documents"]
    assert changed("second") == []
    bench.day(1).run("index")
    assert changed("third") == ["records"]
    vouch("withdraw", bench.documents()[0].id, "--reason", "wrong")
    assert changes.since_last_run(bench.ws, "fourth")["served_documents"]["documents"] == 1
