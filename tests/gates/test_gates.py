import json
from dataclasses import replace

import lxml.html
import pytest

from support.bench import OPERATOR
from support.texts import BREAD, CANAL
from vouch.errors import GateError, UsageError
from vouch.gates.checkpoints import judge
from vouch.gates.data_docs import build_data_docs
from vouch.gates.reports import data_docs, read_reports
from vouch.gates.suites import GATES, suite_files
from vouch.resources import shipped
from vouch.vetting import bias

SOUND = {
    **{"source_id": "s", "tier": "verified", "content_hash": "a" * 64, "scan_hash": "b" * 64, "length_chars": 9},
    **{"url_chars": 9, "fetched_at": "2026-05-04", "outcome": "passed", "rules": "r/1", "alarms": 0},
    **dict.fromkeys(["overall", "political", "emotional", "logical", "quality"], 0.5),
    **{"leaning": "neutral", "spans_outside_text": 0, "lowest_confidence": 0.0, "highest_confidence": 1.0},
    **{"gates_passed": 4, "decision_outcome": "admit", "decision_reason": None, "decision_tier": "verified"},
    **{"decided_by": "system", "decision_binds_text": True, "decider_chars": 6, "language": "en"},
    **{"volume_ratio": 1.0, "length_ratio": 1.0, "reject_rate_rise": 0.0, "is_lost": False},
}
BROKEN = [
    *({column: None} for column in ("tier", "scan_hash", "overall", "political", "emotional", "logical", "quality")),
    *({"decider_chars": 0}, {"volume_ratio": 9.0}, {"length_ratio": 0.1}, {"reject_rate_rise": 0.5}),
    *({column: None} for column in ("source_id", "fetched_at", "content_hash", "decision_outcome")),
    *({column: 1.5} for column in ("overall", "political", "emotional", "logical", "quality", "highest_confidence")),
    *({column: 0} for column in ("url_chars", "length_chars", "gates_passed")),
    *({column: "odd"} for column in ("content_hash", "scan_hash", "leaning")),
    *({"decision_outcome": outcome} for outcome in ("hold", "reject")),
    *({"tier": tier} for tier in ("blocked", "untrusted")),
    *({"rules": ""}, {"alarms": 1}, {"spans_outside_text": 1}, {"lowest_confidence": -1.0}),
    *({"decision_binds_text": False}, {"is_lost": True}, {"version_id": 1}),
]


def test_every_gate_has_a_suite_and_every_suite_a_gate():
    assert {path.stem for path in shipped("expectations").iterdir()} == set(GATES)


@pytest.mark.parametrize("path", sorted(shipped("expectations").iterdir()), ids=lambda path: path.stem)
def test_each_expectation_passes_sound_rows_and_fails_a_broken_one(path):
    """An expectation that is added without a row in BROKEN to break it fails here."""
    suite = [path]
    rows = [SOUND | {"version_id": number} | change for number, change in enumerate([{}, {}, *BROKEN])]
    assert all(result.check.success for result in judge(rows[:2], suite))
    results = judge(rows, suite)
    assert len(results) == len(json.loads(path.read_text())["expectations"])
    assert all(r.broken and 0 not in r.broken for r in results if r.check.column_name)
    assert not any(result.check.success for result in judge([{"version_id": 0}], suite) if not result.check.column_name)


def test_a_broken_row_is_set_aside_and_the_rest_is_served(bench, vouch, monkeypatch):
    def out_of_range(ws, subject, assess=bias.assess):
        result = assess(ws, subject)
        return replace(result, scores={**result.scores, "quality": 7.0}) if "yeast" in subject.content.text else result

    bench.add_folder("notes", {"bread.md": BREAD, "canal.md": CANAL})
    with monkeypatch.context() as patch, pytest.raises(GateError, match=r"quality score.*1 of 2"):
        patch.setattr(bias, "assess", out_of_range)
        bench.run()
    bench.run()
    assert [(d.status, d.served_version) for d in bench.documents()] == [("undecided", None), ("admitted", 1)]
    vouch("run", "--retry", "--until", "index")
    assert bench.document("bread.md").served_version == 1


def team_suite(bench, **expectation):
    folder = bench.folder / "suites"
    folder.mkdir(exist_ok=True)
    (folder / "allow_list.ours.json").write_text(json.dumps({"name": "ours", "expectations": [expectation]}))
    bench.set(expectations_folder=folder).add_folder("notes", {"bread.md": BREAD})


def test_a_team_s_warning_stops_nothing(bench):
    long_enough = {"column": "length_chars", "min_value": 9000}
    team_suite(bench, type="expect_column_values_to_be_between", severity="warning", kwargs=long_enough)
    assert bench.run().decisions == {"admit": 1, "hold": 0, "reject": 0}


def test_an_expectation_that_cannot_be_evaluated_stops_the_whole_batch(bench):
    team_suite(bench, type="expect_column_values_to_not_be_null", kwargs={"column": "no_such_column"})
    with pytest.raises(GateError, match=r"no column `no_such_column`.*length_chars.*All 1 versions wait"):
        bench.run()
    assert bench.document("bread.md").status == "undecided"


def test_a_malformed_suite_is_named(bench):
    team_suite(bench, type="expect_nothing_known", kwargs={})
    with pytest.raises(UsageError, match=r"allow_list\.ours\.json"):
        bench.run()


@pytest.mark.parametrize(
    ("name", "body", "cause"),
    [
        ("bias.ours.json", '{"expectations": [', "cannot be read as JSON.*line 1"),
        ("bias.ours.json", "[]", "is not a suite"),
        ("bias.ours.json", '{"expectations": [7]}', 'expectation 1 needs a "type"'),
        ("bias.ours.json", '{"expectations": [{"type": "expect_column_to_exist", "kwargs": {}}]}', "arguments.*column"),
        ("baias.json", '{"expectations": []}', "belongs to no gate"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(bench, name, body, cause):
    (bench.folder / name).write_text(body)
    settings = bench.set(expectations_folder=bench.folder).ws.settings
    with pytest.raises(UsageError, match=f"{name}.*{cause}"):
        judge([SOUND | {"version_id": 1}], suite_files(bench.ws.home, settings, "bias"))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_suite_is_read_however_its_editor_saved_it(bench, encoding):
    check = {"type": "expect_column_to_exist", "description": "Café.", "kwargs": {"column": "overall"}}
    (bench.folder / "Bias.JSON").write_text(json.dumps({"expectations": [check]}, ensure_ascii=False), encoding)
    (bench.folder / "._Bias.JSON").write_bytes(b"\0\5\26\7")
    suites = suite_files(bench.ws.home, bench.set(expectations_folder=bench.folder).ws.settings, "bias")
    assert [result.check.description for result in judge([SOUND | {"version_id": 1}], suites)] == ["Café."]


def test_data_docs_show_every_stored_result_and_neither_text_nor_anything_remote(bench, ws, site):
    markup = f"Long <img src='{site.url}/pixel'> & dear at $5."
    long_enough = {"column": "length_chars", "min_value": 9000}
    kind = "expect_column_values_to_be_between"
    team_suite(bench, type=kind, severity="warning", description=markup, kwargs=long_enough)
    bench.run()
    assert not data_docs(ws).path.exists(), "the ingest does not wait for them"

    assert build_data_docs(ws) == {"reports": 6}

    page = lxml.html.parse(data_docs(ws).path).getroot()
    words, reports = page.text_content(), read_reports(ws, OPERATOR)
    assert [report.suite for report in reports if report.verdict == "warned"] == ["allow_list.ours"]
    assert [check.description for r in reports for check in r.checks if check.description not in words] == []
    assert [cell.text for cell in page.xpath("//td//b[@class='failed']")] == ["failed"]
    assert "100% unexpected" in words and {check.result["kwargs"].get("min_value") for check in reports[-1].checks} != {
        None
    }
    assert "yeast" not in words and "bread" not in words.lower()
    assert {link[0] for _, _, link, _ in page.iterlinks()} == {"#"} and not page.xpath("//script")
    assert build_data_docs(ws) == {"reports": 0}


def test_a_team_s_action_gets_the_checkpoint_s_result_and_its_failure_stops_nothing(bench, site, monkeypatch):
    def judged(url):
        monkeypatch.setenv("TEAM_HOOK", url)
        action = {"type": "slack", "name": "Tell the team", "slack_webhook": "${TEAM_HOOK}", "notify_on": "failure"}
        (bench.folder / "all.alerts.json").write_text(json.dumps({"actions": [action]}))
        suites = suite_files(bench.ws.home, bench.set(expectations_folder=bench.folder).ws.settings, "bias")
        return [each for each in judge([SOUND | {"version_id": 1, "overall": 2}], suites) if not each.check.success]

    assert [each.broken for each in judged(site.serve("/hook"))] == [{1}]
    assert b"bias" in site.requests[-1].body
    gate, action = judged("no-scheme-and-a-secret")
    assert gate.blocks and not action.blocks and "secret" not in action.check.description
