import json
from dataclasses import replace

import pytest

from support.bench import OPERATOR
from support.shelf import shelve
from support.texts import BREAD, CANAL, LIGHTHOUSE, ORCHARD
from support.traces import traces
from vouch import memory, withdrawal
from vouch.access.accounts import add_user
from vouch.answer.gaps import count_gaps
from vouch.errors import ForbiddenError, NotFoundError
from vouch.health.notifications.digest import digest
from vouch.health.status import check_health
from vouch.pipeline.run import measure_answers
from vouch.quality import measuring, sent
from vouch.quality.question_files import question_of
from vouch.quality.question_set import add_questions, adopt, list_questions, remove_question
from vouch.quality.scoring import evaluate
from vouch.quality.standing import standings
from vouch.records import Role, User

TALL, LOCKS = "How tall is the tower of the Corran Light?", "How many locks does the Wendle canal have?"
ADA, BEN = User("ada", Role.REVIEWER), User("ben", Role.REVIEWER)


def lost(ws, user=OPERATOR):
    return [each.summary for each in check_health(ws, user).concerns if each.code == "answers"]


def test_each_outcome_has_its_cause_and_none_counts_as_use(bench, ws):
    bench.add_folder("coast", {"light.md": LIGHTHOUSE, "Apple trees.md": ORCHARD})
    bench.add_folder("forum", {"canal.md": CANAL}, tier="untrusted", enabled=True)
    bench.run()
    memory.remember(ws, OPERATOR, "The Wendle canal has nineteen locks.", shared=True)
    expected = {
        (TALL, "coast/light.md", "38 Metres"): ("right", None),
        ("When are apple trees pruned?", "Apple trees.md", ""): ("right", None),
        ("Who composed the opera about the glass harp?", "", ""): ("right", None),
        (TALL, "", ""): ("wrong", "not_declined"),
        (TALL, "light.md", "3"): ("wrong", "no_source"),
        (TALL, "ight.md", ""): ("wrong", "no_source"),
        (TALL, "light.md", "every second week"): ("wrong", "other_text"),
        ("Who designed the Corran Light?", "light.md", ""): ("missed", "declined"),
        (LOCKS, "canal.md", ""): ("missed", "not_served"),
        (LOCKS, "", "nineteen"): ("missed", "not_served"),
        ("How do I renew a passport?", "", "form 12"): ("missed", "no_source"),
    }
    scored = evaluate(ws, OPERATOR, [question_of(*each) for each in expected])
    assert dict(zip(expected, ((x.outcome, x.cause) for x in scored.results), strict=True)) == expected
    assert (scored.right, scored.missed, scored.wrong) == (3, 4, 4)
    assert count_gaps(ws, OPERATOR) == {}
    with pytest.raises(ForbiddenError):
        evaluate(ws, User("rex", Role.READER), [])


def test_a_page_that_the_search_does_not_bring_up_is_told_apart(bench, ws):
    for number in range(20):
        shelve(bench, f"lock-{number}", f"# Lock {number}\n\nThe canal lock number {number} lifts narrow boats.")
    shelve(bench, "bread", BREAD)
    (scored,) = evaluate(ws, OPERATOR, [question_of("Which canal lock lifts boats?", "bread")]).results
    assert scored.cause == "not_retrieved"


def test_eval_fails_under_the_share_asked_for(bench, vouch, tmp_path):
    shelve(bench, "light", LIGHTHOUSE)
    (path := tmp_path / "questions.csv").write_text(f"question,page\n{TALL},light\n{LOCKS},canal\n")
    assert vouch("eval", path, "--min-right", "0.5")["right_share"] == 0.5
    failed = vouch.attempt("eval", path, "--min-right", "0.6")
    assert failed.status == 1 and "No source has it" in failed.out and "1 of 2 right" in failed.out


def test_a_lost_question_is_named_with_its_document_until_it_is_mended(bench, ws):
    light, canal = shelve(bench, "light", LIGHTHOUSE), shelve(bench, "canal", CANAL)
    never = question_of("How do I renew a passport?", "passports")
    add_questions(ws, OPERATOR, [question_of(TALL, "light", "38"), question_of(LOCKS, "", "nineteen"), never])
    assert measuring.measure(ws, "first") == {"questions": 3, "right": 2, "missed": 1}
    assert measuring.measure(ws, "unchanged") == {} and lost(ws) == []

    shelve(bench, "light", LIGHTHOUSE.replace("38", "41"))
    withdrawal.withdraw(ws, OPERATOR, canal, "Stale")
    assert measure_answers(ws, "second") == []
    assert lost(ws) == [
        f"No longer answered rightly: “{TALL}” Its page, document {light} of library, changed to version 2.",
        f"No longer answered rightly: “{LOCKS}” Its page, document {canal} of library, is withdrawn.",
    ]
    assert TALL in digest(ws)[1] and "library.example" not in digest(ws)[1]
    assert [(x.gate, x.broken_count) for x in check_health(ws, OPERATOR).failed_checks] == [("answers", 2)]

    add_questions(ws, OPERATOR, [question_of(TALL.upper(), "light", "41")])
    withdrawal.reinstate(ws, OPERATOR, canal)
    assert measuring.measure(ws, "third")["right"] == 2 and lost(ws) == []


def test_a_team_s_critical_expectation_fails_the_measurement(bench, ws):
    shelve(bench, "light", LIGHTHOUSE)
    check = {"type": "expect_column_values_to_be_in_set", "kwargs": {"column": "outcome", "value_set": ["right"]}}
    (bench.folder / "answers.ours.json").write_text(json.dumps({"expectations": [check]}))
    add_questions(bench.set(expectations_folder=bench.folder).ws, OPERATOR, [question_of(LOCKS, "canal")])
    (failure,) = measure_answers(ws, "run")
    assert "The answers gate failed" in str(failure)


def test_sent_questions_are_grouped_and_close_when_other_text_answers_them(bench, ws):
    shelve(bench, "light", LIGHTHOUSE)
    first = sent.send(ws, ADA, LOCKS)
    assert sent.send(ws, ADA, f" {LOCKS.lower()} ") == first
    sent.send(ws, BEN, "How many locks are there on the Wendle canal?")
    sent.send(ws, None, TALL)
    assert [len(group) for group in sent.open_groups(ws, OPERATOR)] == [2, 1]
    adopt(ws, ADA, first.id)
    assert measuring.measure(ws, "first") == {"questions": 1, "missed": 1}

    shelve(bench, "canal", CANAL)
    assert measuring.measure(ws, "second") == {"questions": 1, "right": 1, "closed": 2}
    assert [[each.text for each in group] for group in sent.open_groups(ws, OPERATOR)] == [[TALL]]


def test_a_question_is_closed_and_purged_with_its_document(bench, ws):
    add_user(ws, OPERATOR, "ada", Role.REVIEWER)
    light = shelve(bench, "light", LIGHTHOUSE, source="secret", readers=["ada"])
    (question,) = add_questions(ws, ADA, [question_of(TALL, "", "38")])
    sent.send(ws, ADA, "Who designed the Corran Light?")
    assert measuring.measure(ws, "first")["right"] == 1
    shelve(bench, "light", LIGHTHOUSE.replace("38", "41"), source="secret")
    measuring.measure(ws, "second")
    assert len(lost(ws, ADA)) == len(sent.open_groups(ws, ADA)) == 1
    assert lost(ws, BEN) == standings(ws, BEN) == sent.open_groups(ws, BEN) == [] and "Corran" not in digest(ws)[1]
    with pytest.raises(NotFoundError):
        remove_question(ws, BEN, question.id)

    withdrawal.withdraw(ws, replace(ADA, role=Role.ADMIN), light, "Asked to", purge=True)
    assert list_questions(ws, OPERATOR) == [] and not traces(ws.home, "Corran")


def test_a_question_about_a_closed_page_is_closed_before_it_is_first_asked(bench, ws):
    shelve(bench, "light", LIGHTHOUSE, source="secret", readers=["ada"])
    add_questions(ws, ADA, [question_of(TALL, "", "38")])
    assert list_questions(ws, BEN) == []
