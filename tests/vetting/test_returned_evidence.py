"""Evidence that comes back takes back the releases that its leaving caused."""

import pytest

from support.bench import OPERATOR, START
from support.texts import BREAD, CANAL, LIGHTHOUSE
from vouch import withdrawal
from vouch.pipeline import review
from vouch.vetting import factcheck
from vouch.vetting.queue import open_item

TRUE = "The Corran Light was first lit in 1874."
WRONG = CANAL + "\n\nThe Corran Light was first lit in 1921."
HELD, SERVED = ("held", "contradicted", None), ("admitted", None, 1)


@pytest.fixture
def light(bench):
    bench.add_folder("office", {"light.md": LIGHTHOUSE, "bread.md": BREAD})
    bench.add_folder("guide", {"trip.md": WRONG}, tier="standard")
    bench.run()
    assert trip(bench) == HELD
    return bench.document("light.md").id


def trip(bench):
    document = bench.document("trip.md")
    return document.status, document.reason, document.served_version


def test_a_command_that_brings_evidence_back_holds_the_page_before_it_returns(bench, ws, light):
    ways = [
        (lambda: withdrawal.withdraw(ws, OPERATOR, light, "slip"), lambda: withdrawal.reinstate(ws, OPERATOR, light)),
        (
            lambda: withdrawal.quarantine(ws, OPERATOR, "office", START),
            lambda: withdrawal.release(ws, OPERATOR, "office"),
        ),
        (
            lambda: (review.reject(ws, OPERATOR, light, "slip"), bench.run()),
            lambda: review.undo(ws, OPERATOR, light),
        ),
    ]
    for leave, come_back in ways:
        leave()
        assert trip(bench) == SERVED
        come_back()
        assert trip(bench) == HELD
        (claim,) = open_item(ws, OPERATOR, bench.document("trip.md").id).claims
        assert [piece.quote for piece in claim.evidence] == [TRUE]


@pytest.mark.parametrize("entry", [{"tier": "blocked"}, {"tier": "standard"}, {"readers": ["ada"]}], ids=str)
def test_the_next_run_notices_a_source_that_was_put_back(bench, light, entry):
    bench.add_folder("office", {}, **entry)
    bench.run()
    assert trip(bench) == SERVED
    bench.add_folder("office", {})
    bench.run()
    assert trip(bench) == HELD


def test_versions_that_got_in_while_a_file_was_gone_all_leave_when_it_is_back(bench, light, monkeypatch):
    (bench.folder / "office/light.md").unlink()
    for day, minutes in enumerate(("nine", "ten"), 1):
        bench.add_folder("guide", {"trip.md": WRONG.replace("eight", minutes)}, tier="standard")
        bench.day(day).run()
    assert trip(bench) == ("admitted", None, 3)
    with monkeypatch.context() as patch:
        patch.delattr(factcheck, "FactChecker")
        bench.run()  # With nothing new, nothing is checked.

    bench.add_folder("office", {"light.md": LIGHTHOUSE})
    bench.day(3).run()

    assert trip(bench) == HELD


def test_a_page_that_was_never_cited_counts_too_and_an_approval_stands(bench, ws, light):
    bench.add_folder("office", {"more.md": f"# Lights of Hethe Sound\n\nBoats pass three lights. {TRUE}"})
    bench.run()
    more = bench.document("more.md").id
    for document_id in (more, light):
        withdrawal.withdraw(ws, OPERATOR, document_id, "slip")
    withdrawal.reinstate(ws, OPERATOR, more)
    assert trip(bench) == HELD

    withdrawal.withdraw(ws, OPERATOR, more, "slip")
    review.approve(ws, OPERATOR, bench.document("trip.md").id)
    withdrawal.reinstate(ws, OPERATOR, light)
    assert trip(bench) == SERVED and open_item(ws, OPERATOR, bench.document("trip.md").id).claims


def test_undoing_outdated_holds_again_what_that_released(bench, ws, light):
    bench.add_folder("news", {"news.md": "# Records found\n\nThe Corran Light was first lit in 1921."}, tier="standard")
    bench.run()
    news = review.approve(ws, OPERATOR, bench.document("news.md").id, evidence_outdated=True)
    bench.run()
    assert trip(bench) == SERVED
    review.undo(ws, OPERATOR, news.id)
    assert trip(bench) == HELD and open_item(ws, OPERATOR, news.id).claims
