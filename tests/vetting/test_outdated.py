"""Calling evidence outdated retires the fact, wherever it is stated."""

import pytest

from support.shelf import shelve
from support.traces import traces
from vouch.pipeline import review
from vouch.records import Role, User
from vouch.store.access import serving
from vouch.wiki.publishing import publish

OLD, NEW = "The Orrin Bridge has seven arches.", "The Orrin Bridge has nine arches."


def served_text(ws):
    with ws.store.read() as db:
        texts = serving.served_texts(db, serving.visible_version_ids(db, None), None)
    return "\n".join(sorted(each.text for each in texts.values()))


def contradicted(bench, old, *new):
    bench.add_folder("survey", {"old.md": old})
    bench.add_folder("gazette", {f"new{number}.md": text for number, text in enumerate(new)}, tier="standard")
    bench.run()
    return [bench.document(f"new{number}.md").id for number in range(len(new))]


@pytest.mark.parametrize(
    ("old", "new", "same", "other"),
    [
        (
            OLD,
            NEW,
            [
                "Seven arches carry the Orrin Bridge over the river.",
                "| Bridge | Arches |\n|---|---|\n| Orrin Bridge | 7 |",
            ],
            ["The Tarn Bridge has seven arches.", "The Orrin Bridge has seven lamps."],
        ),
        (
            "The Selwick ferry does not carry bicycles.",
            "The Selwick ferry carries bicycles.",
            ["Bicycles are not carried on the Selwick ferry."],
            ["The Selwick ferry does not carry cars.", "The Selwick ferry carries sheep."],
        ),
    ],
    ids=["a value", "a denial"],
)
def test_every_statement_leaves_and_no_other_until_undone(bench, ws, vouch, old, new, same, other):
    (news,) = contradicted(bench, f"# Survey\n\n{old} Herons nest nearby.\n\nTo sum up. {old}", f"# News\n\n{new}")
    for number, text in enumerate([*same, *other]):
        shelve(bench, number, f"# Notes\n\n{text}", tier="standard")
    before = served_text(ws)

    approved = vouch("review", "approve", news, "--evidence-outdated")

    stated = [old, old, *(text.rpartition("\n")[2] for text in same)]
    assert sorted(each["quote"] for each in approved["outdated"]) == sorted(stated)
    assert [text for text in (*stated, *other) if text in served_text(ws)] == other
    vouch("review", "undo", news)
    assert served_text(ws) == before


def test_it_reaches_past_the_first_results_and_equal_passages_but_not_into_closed_sources(bench, ws, monkeypatch):
    monkeypatch.setattr("vouch.vetting.factcheck.restatements._FIRST_PASSAGES", 2)
    (news,) = contradicted(bench, f"# Survey\n\n{OLD}", f"# News\n\n{NEW}")
    for number in range(6):
        shelve(bench, number, f"# Walks\n\n{OLD}\n\n## Stage {number}\n\nFollow the river.", tier="standard")
    shelve(bench, "minutes", f"# Minutes\n\n{OLD}", "board", readers=["ben"])

    approved = review.approve(ws, User("ada", Role.REVIEWER), news, evidence_outdated=True)

    assert len(approved.outdated) == 7 and "seven" not in served_text(ws)


def test_the_fact_stays_out_while_any_approval_that_retired_it_stands(bench, ws, vouch):
    first, second = contradicted(bench, f"# Survey\n\n{OLD}", f"# News\n\n{NEW}", f"# Works\n\nWork is over. {NEW}")
    shelve(bench, "walks", f"# Walks\n\nThe path starts at the mill. {OLD}", tier="standard")
    vouch("review", "approve", first)  # "Both stand" can still be changed.
    vouch("review", "approve", first, second, "--evidence-outdated")

    vouch("review", "reject", first, "--reason", "A hoax.")
    assert "seven" not in served_text(ws)
    vouch("review", "reject", second, "--reason", "A hoax.")
    assert served_text(ws).count(OLD) == 2 and vouch.finds("Orrin Bridge arches", "seven")
    vouch("review", "undo", second)
    assert "seven" not in served_text(ws) and not vouch.finds("Orrin Bridge arches", "seven")


def test_it_can_be_undone_after_the_approved_page_has_changed_or_left(bench, ws, vouch):
    (news,) = contradicted(bench, f"# Survey\n\n{OLD}", f"# News\n\n{NEW}")
    vouch("review", "approve", news, "--evidence-outdated")
    vouch("withdraw", news, "--reason", "A hoax.")
    vouch("review", "undo", news)
    assert OLD in served_text(ws) and bench.document("new0.md").status == "withdrawn"

    vouch("reinstate", news)
    vouch("review", "approve", news, "--evidence-outdated")
    bench.add_folder("gazette", {"new0.md": f"# News\n\n{NEW} The road is open again."}, tier="standard")
    bench.day(1).run()
    assert OLD not in served_text(ws) and vouch("review", "undo", news)["served_version"] == 2
    assert OLD in served_text(ws)


def test_what_a_decision_takes_out_of_service_leaves_the_wiki_files_at_once(bench, ws, vouch):
    old = f"# The Orrin Bridge\n\nThe Orrin Bridge is a road bridge that was built of granite by the county. {OLD}"
    (news,) = contradicted(bench, old, f"# News\n\n{NEW}")
    publish(ws)
    assert traces(ws.home / "wiki", "seven arches")
    vouch("review", "approve", news, "--evidence-outdated")
    assert not traces(ws.home / "wiki", "seven arches")
    publish(ws)  # The quotation that held both sentences is cut again.
    assert not traces(ws.home / "wiki", "seven arches") and traces(ws.home / "wiki", "granite")
    vouch("review", "reject", bench.document("old.md").id, "--reason", "All of it is stale.")
    assert not traces(ws.home / "wiki", "granite")
