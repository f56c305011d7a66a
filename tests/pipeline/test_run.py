import threading

import pytest

from support.texts import BREAD, CANAL, LIGHTHOUSE, ORCHARD
from vouch.errors import StageError
from vouch.pipeline import steps
from vouch.records import Stage, sha256
from vouch.store import audit
from vouch.vetting import bias


def test_a_page_goes_from_its_source_to_a_cited_answer_and_the_marts(bench, vouch, site):
    url = site.serve_page("/light", LIGHTHOUSE)
    bench.add_source("light", url, pillar="logos")
    bench.add_source("dead", f"{site.url}/dead")
    report = vouch("run")
    assert (report["documents"]["new"], report["documents"]["failed"]) == (1, 1) and report["embedded"] > 0
    assert [(failure["source"], "404" in failure["error"]) for failure in report["failures"]] == [("dead", True)]

    shown = vouch("docs", "show", url)
    provenance = shown["provenance"]
    assert shown["content_hash"] == sha256(shown["text"]) and "Front page" not in shown["text"]
    assert [stage["stage"] for stage in provenance["stages"]] == list(Stage)
    assert (provenance["pillar"], provenance["approval"]["by"]) == ("logos", "system")
    (cited,) = vouch("ask", "How tall is the tower of the Corran Light?")["sentences"][0]["citations"]
    assert "38 metres" in cited["quote"] == shown["text"][cited["start"] : cited["end"]]
    with bench.ws.store.read() as db:
        assert audit.verify(db).problem is None

    again = bench.day(1).run(until="wiki")
    assert (again.embedded, again.articles_compiled, again.documents["changed"]) == (0, 0, 0)


def test_a_wrong_catalogue_exits_2_with_the_entry_and_the_cause(bench, vouch):
    bench.add_source("light", "https://example.org/", tier="verifed")
    ended = vouch.attempt("run")
    assert ended.status == 2 and "light" in ended.err and "verifed" in ended.err


def test_a_model_that_cannot_be_loaded_admits_nothing(bench, vouch, tmp_path):
    bench.add_folder("kitchen", {"bread.md": BREAD})
    (tmp_path / "no-model").mkdir()
    bench.set(embedding_model=str(tmp_path / "no-model"))
    ended = vouch.attempt("run")
    assert ended.status == 1 and "no-model" in ended.err
    assert [(d.status, d.served_version) for d in bench.documents()] == [("undecided", None)]


def test_a_stage_that_throws_costs_one_version_until_the_next_run(bench, monkeypatch, caplog):
    def breaking(ws, subject, assess=bias.assess):
        if "sourdough" in subject.content.text:
            raise ValueError(subject.content.text)
        return assess(ws, subject)

    bench.add_folder("notes", {"bread.md": BREAD, "canal.md": CANAL})
    with monkeypatch.context() as patch, pytest.raises(StageError, match="bias stage broke on 1"):
        patch.setattr(bias, "assess", breaking)
        bench.run()
    assert [(d.status, d.served_version) for d in bench.documents()] == [("undecided", None), ("admitted", 1)]
    assert "ValueError" in caplog.text and "yeast" not in caplog.text
    bench.run()
    assert bench.document("bread.md").served_version == 1


def test_a_run_interrupted_in_the_fact_check_ends_like_a_whole_one(bench, ws):
    def interrupt(step, done, total):
        if step == "fact check" and done == 1:
            raise KeyboardInterrupt

    bench.add_folder("authority", {"light.md": LIGHTHOUSE})
    bench.add_folder("magazine", {"trip.md": CANAL + " The Corran Light was first lit in 1921."}, tier="standard")
    with pytest.raises(KeyboardInterrupt):
        bench.run(on_progress=interrupt)
    assert not any(document.served_version for document in bench.documents())
    bench.run()
    assert [(d.status, d.reason) for d in bench.documents()] == [("admitted", None), ("held", "contradicted")]


def test_overlapping_runs_do_the_work_once(bench):
    bench.add_folder("notes", {"bread.md": BREAD, "canal.md": CANAL, "orchard.md": ORCHARD})
    reports = []
    threads = [threading.Thread(target=lambda: reports.append(bench.run())) for _ in range(2)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert sorted(report.documents["new"] for report in reports) == [0, 3]
    assert [(d.version, d.served_version) for d in bench.documents()] == [(1, 1)] * 3


def test_a_decision_serves_nothing_before_its_gate(bench, ws):
    bench.add_folder("kitchen", {"bread.md": BREAD})
    steps.fetch(ws, "r", steps.plan_fetch(ws)[0])
    for stage in Stage:
        steps.vet(ws, "r", stage)
        assert steps.index(ws, "r")["indexed"] == 0
        steps.gate(ws, "r", stage)
    assert steps.index(ws, "r")["indexed"] == 1


def test_a_block_takes_effect_at_the_next_read(bench, vouch, site):
    bench.add_source("light", site.serve_page("/light", LIGHTHOUSE))
    bench.run()
    for blocked, found in ((["127.0.0.1"], False), ([], True)):
        bench.blocked = blocked
        bench.write_catalogue()
        assert vouch.finds("granite reef", "Corran") is found
