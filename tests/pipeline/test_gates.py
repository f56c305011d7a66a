import json
from dataclasses import replace

import pytest

from support.texts import BREAD, CANAL
from vouch.errors import GateError, UsageError
from vouch.pipeline.gates import judge
from vouch.records import Stage
from vouch.resources import shipped
from vouch.vetting import bias

SOUND = {
    **{"source_id": "s", "tier": "verified", "content_hash": "a" * 64, "scan_hash": "b" * 64, "length_chars": 9},
    **{"url_chars": 9, "fetched_at": "2026-05-04", "outcome": "passed", "rules": "r/1", "alarms": 0},
    **dict.fromkeys(["overall", "political", "emotional", "logical", "quality"], 0.5),
    **{"leaning": "neutral", "spans_outside_text": 0, "lowest_confidence": 0.0, "highest_confidence": 1.0},
    **{"gates_passed": 4, "decision_outcome": "admit", "decision_reason": None, "decision_tier": "verified"},
    **{"decided_by": "system", "decision_binds_text": True},
}
BROKEN = [
    *({column: None} for column in ("source_id", "fetched_at", "content_hash", "decision_outcome")),
    *({column: 1.5} for column in ("overall", "political", "emotional", "logical", "quality", "highest_confidence")),
    *({column: 0} for column in ("url_chars", "length_chars", "gates_passed")),
    *({column: "odd"} for column in ("content_hash", "scan_hash", "leaning")),
    *({"decision_outcome": outcome} for outcome in ("hold", "reject")),
    *({"tier": tier} for tier in ("blocked", "untrusted")),
    *({"rules": ""}, {"alarms": 1}, {"spans_outside_text": 1}, {"lowest_confidence": -1.0}),
    *({"decision_binds_text": False}, {"version_id": 1}),
]


@pytest.mark.parametrize("stage", Stage)
def test_each_expectation_passes_sound_rows_and_fails_a_broken_one(stage):
    suite = [shipped("expectations") / f"{stage}.json"]
    rows = [SOUND | {"version_id": number} | change for number, change in enumerate([{}, {}, *BROKEN])]
    assert all(result.check.success for result in judge(rows[:2], suite))
    results = judge(rows, suite)
    assert [r.check.expectation for r in results if r.check.success] == ["expect_table_columns_to_match_set"]
    assert all(0 not in result.broken for result in results if result.blocks)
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
    assert bench.run().decisions == {"admit": 1}


def test_an_expectation_that_cannot_be_evaluated_stops_the_whole_batch(bench):
    team_suite(bench, type="expect_column_values_to_not_be_null", kwargs={"column": "no_such_column"})
    with pytest.raises(GateError, match="All 1 versions wait"):
        bench.run()
    assert bench.document("bread.md").status == "undecided"


def test_a_malformed_suite_is_named(bench):
    team_suite(bench, type="expect_nothing_known", kwargs={})
    with pytest.raises(UsageError, match=r"allow_list\.ours\.json"):
        bench.run()
