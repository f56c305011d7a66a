"""Two reviewers, one document."""

import io

import pytest

from support.bench import OPERATOR
from support.texts import BREAD, CANAL
from vouch import Vouch
from vouch.errors import ConflictError
from vouch.pipeline import review
from vouch.records import Role, User
from vouch.vetting import rejudge
from vouch.vetting.inspection import find_document

ADA = User("ada", Role.REVIEWER)


@pytest.fixture
def held(bench, vouch):
    bench.add_folder("forum", {"bread.md": BREAD, "canal.md": CANAL}, tier="untrusted", enabled=True)
    bench.run()
    for name in ("ada", "ben"):
        vouch("users", "add", name, "--role", "reviewer")
    return bench.documents()


def test_a_decision_on_a_state_that_has_changed_is_refused_with_what_happened(ws, vouch, held, tmp_path):
    bread, edit = held[0], tmp_path / "edit.md"
    edit.write_text(BREAD + " Stir it back in.")
    rejudge.rejudge(ws, [bread.id])  # The system holds it again, which changes nothing.
    seen = "--last-decision", bread.last_decision
    vouch("review", "approve", bread.id, *seen, "--as", "ada")
    vouch("review", "undo", bread.id, "--as", "ada")
    edited = vouch("review", "edit", bread.id, "--file", edit, "--as", "ada")

    for words in (["approve"], ["reject", "--reason", "No."], ["edit", "--file", edit], ["undo"]):
        ended = vouch.attempt("review", *words, bread.id, *seen, "--as", "ben")
        assert ended.status == 1
        for deed in ("ada approved version 1", "ada undid the decision on version 1", "ada edited it into version 2"):
            assert deed in ended.err
    assert "ada edited it" in vouch.attempt("review", "edit", bread.id, "--file", edit, "--as", "ben").err
    assert vouch("docs", "show", bread.id)["last_decision"] == edited["last_decision"]
    assert vouch.attempt("review", "undo", bread.id, "--last-decision", held[1].last_decision).status == 2


def test_a_colleague_is_overruled_only_by_naming_their_decision(ws, vouch, held):
    bread = held[0].id
    rejected = vouch("review", "reject", bread, "--reason", "Hearsay.", "--as", "ada")
    for words in (["approve"], ["approve", "--version", 1], ["undo"]):
        refusal = vouch.attempt("review", *words, bread, "--as", "ben").err
        assert "ada rejected version 1" in refusal and f"--last-decision {rejected['last_decision']}" in refusal

    with Vouch(ws.home, user="ben") as kb:
        assert kb.approve(bread, last_decision=rejected["last_decision"]).status == "admitted"

    assert "ben approved version 1" in vouch.attempt("review", "undo", bread, "--as", "ada").err
    assert vouch("review", "approve", bread, "--as", "ada")["status"] == "admitted", "agreeing overrules nobody"
    assert vouch("review", "undo", bread, "--as", "ben")["status"] == "rejected"


def test_a_refusal_stops_none_of_the_others_in_a_bulk_decision(bench, vouch, held):
    vouch("review", "reject", held[0].id, "--reason", "Hearsay.", "--as", "ada")
    ended = vouch.attempt("review", "approve", held[0].id, held[1].id, "--as", "ben")
    assert ended.status == 1 and "ada rejected" in ended.err and held[1].id in ended.out
    assert [document.status for document in bench.documents()] == ["rejected", "admitted"]


def test_a_result_names_ones_own_decision_though_a_colleague_followed_at_once(ws, held, monkeypatch):
    def overrule(*_):
        monkeypatch.undo()
        seen = find_document(ws, ADA, held[0].id)
        review.reject(ws, ADA, seen.id, "No.", last_decision=seen.last_decision)

    monkeypatch.setattr("vouch.vetting.operator_decisions.index_documents", overrule)
    mine = review.approve(ws, OPERATOR, held[0].id)
    with pytest.raises(ConflictError, match="ada rejected"):
        review.undo(ws, OPERATOR, mine.id, last_decision=mine.last_decision)


def test_the_interactive_review_refuses_what_was_decided_while_it_asked(bench, ws, vouch, held, monkeypatch):
    def keys():
        yield "a"
        review.reject(ws, ADA, held[0].id, "No.", last_decision=bench.documents()[0].last_decision)
        yield "u"
        review.reject(ws, ADA, held[1].id, "No.")
        yield "a"

    terminal, typed = io.StringIO(), keys()
    terminal.isatty = lambda: True
    monkeypatch.setattr("sys.stdin", terminal)
    monkeypatch.setattr("typer.prompt", lambda _: next(typed))
    assert vouch.attempt("review", "--as", "ben").out.count("meanwhile ada rejected version 1") == 2
    assert [document.status for document in bench.documents()] == ["rejected", "rejected"]
