import pytest

from support.shelf import shelve
from support.shelves import pages
from vouch.errors import NotFoundError
from vouch.records import Decision, Outcome
from vouch.store.documents import documents, versions
from vouch.store.vetting import decisions
from vouch.wiki.history import Cause, compare, list_revisions
from vouch.wiki.publishing import publish

OLD, NEW = "The oldest hive at Aldmoor holds forty frames of comb.", "Smoke from dried hay calms an angry colony."


@pytest.fixture
def edited(bench, ws):
    """One article in two revisions, and the document whose edit made the second."""
    for name, text in pages("bees", 2, first=1).items():
        shelve(bench, name, text, source="club")
    shelve(bench, "hives", f"# Bee hives\n\n{OLD}\n\nBeekeepers open their hives in spring.", source="institute")
    publish(ws)
    document = shelve(bench, "hives", f"# Bee hives\n\n{NEW}\n\nBeekeepers open their hives in spring.", "institute")
    publish(ws)
    return document


def changes(comparison):
    return {(line.change, line.text) for line in comparison.lines if line.change != "kept"}


def test_an_edit_shows_as_sentences_and_names_its_source(ws, edited, vouch):
    second, first = list_revisions(ws, "topic-1")
    assert (first.causes, second.causes) == ((), (Cause("edited", "institute", edited, "Bee hives"),))
    assert changes(compare(ws, "topic-1")) >= {("removed", OLD), ("added", NEW)}
    assert compare(ws, "topic-1", 2, 1) == compare(ws, "topic-1")
    assert vouch("wiki", "history", "topic-1")[0]["causes"][0]["source"] == "institute"
    assert OLD in str(vouch("wiki", "diff", "topic-1", "--from", "1", "--to", "2")["lines"])
    for article_id, revision in (("topic-1", 3), ("topic-1", 0), ("topic-9", 1)):
        with pytest.raises(NotFoundError):
            compare(ws, article_id, revision)


@pytest.mark.parametrize("how", ["withdrawn", "restricted"])
def test_text_out_of_service_is_in_no_past_revision(bench, ws, edited, how):
    if how == "withdrawn":
        with ws.store.write() as db:
            documents.set_state(db, edited, "withdrawn", ws.now())
    else:
        bench.add_source("institute", "https://institute.example/", readers=["ada"])
    for _ in ("before publishing", "after"):
        shown = repr([list_revisions(ws, "topic-1"), compare(ws, "topic-1", 1), compare(ws, "topic-1")])
        assert not any(words in shown for words in (OLD, NEW, "Bee hives", edited))
        assert ("institute" in shown) == (how == "withdrawn")
        assert compare(ws, "topic-1", 1, 2).withheld >= 2
        publish(ws)
    assert "removed" in [cause.change for cause in list_revisions(ws, "topic-1")[0].causes]


def test_an_earlier_version_that_was_rejected_since_is_not_shown(ws, edited):
    with ws.store.write() as db:
        decisions.record(db, versions.of_document(db, edited)[0], Decision(Outcome.REJECT), ws.now(), "tester")
    assert OLD not in repr(compare(ws, "topic-1")) and ("added", NEW) in changes(compare(ws, "topic-1"))


def test_a_change_of_tier_names_the_document(ws, edited):
    with ws.store.write() as db:
        versions.set_tier(db, versions.of_document(db, edited)[-1].id, "standard")
    publish(ws)
    assert [(cause.change, cause.document) for cause in list_revisions(ws, "topic-1")[0].causes] == [
        ("reassessed", edited)
    ]
