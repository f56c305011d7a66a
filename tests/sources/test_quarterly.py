"""The review over real runs and real dbt. Its rules have unit tests of their own, beside the models."""

import shutil
from dataclasses import replace
from datetime import timedelta

import pytest

from support.bench import OPERATOR
from support.quarter import CATALOGUE_NOTE, copy_into, reviewed_quarter
from vouch.catalogue.sync import sync
from vouch.errors import ConflictError, ForbiddenError, NotFoundError, UsageError
from vouch.records import Role, User
from vouch.sources import quarterly
from vouch.sources.changes import change_source, source_history
from vouch.sources.quarterly import evidence_text, validity
from vouch.sources.quarterly.records import Action
from vouch.sources.quarterly.run import may_be_verified
from vouch.store import audit
from vouch.store.catalogue import proposals

pytestmark = pytest.mark.sqlite  # Each test copies a workspace's folder.

PROPOSED = {"tampered": "demote", "flaky": "prune", "secret": "prune", "trial": "end_probation", "steady": "promote"}


@pytest.fixture
def ws(bench, tmp_path_factory):
    return copy_into(bench, reviewed_quarter(tmp_path_factory.getbasetemp()))


def proposed(report):
    return {each.source: each.action for each in report.undecided}


def entry(ws, source_id):
    return next(source for source in sync(ws).sources if source.id == source_id)


def test_each_source_gets_what_its_record_deserves_with_evidence_and_impact(ws):
    report = quarterly.last_report(ws, User("bea", Role.REVIEWER))

    assert proposed(report) == PROPOSED
    assert [(each.source, each.action) for each in report.probations] == [("trial", "end_probation")]
    assert {each.action for each in report.proposals} == {"prune", "promote", "demote"}
    assert report.too_little_history == ("once",)
    by_source = {each.source: each for each in report.undecided}
    assert by_source["flaky"].evidence == (
        "4 of 7 fetches worked in the last 90 days (57%). The last failure: server error.",
    )
    assert (by_source["tampered"].reasons, by_source["tampered"].new_tier) == (("injections",), "standard")
    assert all(each.evidence and each.impact and not each.stale for each in report.undecided)
    assert [(each.source, each.admitted_by, each.served, each.opened_count) for each in report.untrusted] == [
        ("forum", "tester", True, 1)
    ]


def test_decisions_edit_the_catalogue_and_hold_at_the_next_review(ws, vouch):
    vouch("report", "apply", "Tampered", "--reason", "Broken into twice")
    vouch("report", "apply", "flaky")
    vouch("report", "apply", "trial")
    assert vouch("report", "dismiss", "steady", "--reason", "Not a primary source")["state"] == "dismissed"

    assert entry(ws, "tampered").tier == entry(ws, "steady").tier == "standard"
    assert not entry(ws, "flaky").enabled and entry(ws, "trial").probation_until is None
    assert CATALOGUE_NOTE in ws.catalogue_path.read_text()
    demotion = source_history(ws, OPERATOR, "tampered").events[0]
    assert (demotion.reason, demotion.detail["reasons"]) == ("Broken into twice", ["injections"])
    assert source_history(ws, OPERATOR, "steady").events[0].reason == "Not a primary source"
    with ws.store.read() as db:
        assert audit.verify(db).problem is None

    catalogue = ws.catalogue_path.read_bytes()
    report = vouch("report", "quarterly")
    assert ws.catalogue_path.read_bytes() == catalogue
    # The old injections do not demote a second time, and the end of a probation opens the way to a promotion.
    assert {each["source"]: each["action"] for each in report["proposals"]} == {"secret": "prune", "trial": "promote"}
    assert ("steady", "dismissed") in [(each["source"], each["state"]) for each in report["decided"]]


def test_a_promotion_needs_the_whole_checklist_and_keeps_its_answers(ws, vouch):
    refused = vouch.attempt("report", "apply", "steady", "--meets", "official,free")
    assert refused.status == 2 and "primary" in refused.err and "official" not in refused.err
    assert entry(ws, "steady").tier == "standard"

    vouch("report", "apply", "steady", "--meets", "all")
    assert entry(ws, "steady").tier == "verified"
    assert all(source_history(ws, OPERATOR, "steady").checklist.values())
    assert vouch.attempt("report", "apply", "steady", "--meets", "all").status == 1


def test_a_stale_proposal_is_refused(ws, bench):
    change_source(ws, OPERATOR, "tampered", {"tier": "standard"})
    catalogue = ws.catalogue_path.read_bytes()

    with pytest.raises(ConflictError, match="has changed since the review"):
        quarterly.apply(ws, OPERATOR, "tampered")
    with pytest.raises(ConflictError, match="newer review"):
        quarterly.apply(ws, OPERATOR, "flaky", proposal_id="0")
    assert [each.source for each in quarterly.last_report(ws, OPERATOR).proposals if each.stale] == ["tampered"]
    bench.set(now=ws.now() + timedelta(days=91))
    with pytest.raises(ConflictError, match="more than a quarter old"):
        quarterly.apply(ws, OPERATOR, "flaky")
    assert ws.catalogue_path.read_bytes() == catalogue


def test_roles_and_readers_are_enforced_below_the_doors(ws):
    reviewer, admin = User("rae", Role.REVIEWER), User("ada", Role.ADMIN)

    assert "secret" not in proposed(quarterly.last_report(ws, admin))
    with pytest.raises(NotFoundError):
        quarterly.apply(ws, admin, "secret")
    with pytest.raises(UsageError, match="needs a reason"):
        quarterly.dismiss(ws, admin, "flaky", " ")
    for forbidden in (
        lambda: quarterly.apply(ws, reviewer, "flaky"),
        lambda: quarterly.dismiss(ws, reviewer, "flaky", "No"),
        lambda: quarterly.last_report(ws, User("rob", Role.READER)),
        lambda: quarterly.review(ws, User("rob", Role.READER)),
    ):
        with pytest.raises(ForbiddenError):
            forbidden()


def test_a_dismissal_ends_with_a_new_reason_or_after_a_year(ws):
    quarterly.dismiss(ws, OPERATOR, "flaky", "They are moving servers.")
    with ws.store.read() as db:
        (dismissed,) = [each for each in proposals.everything(db) if each.state == "dismissed"]
    row = validity.current_rows(ws)["flaky"]

    assert validity.silences(dismissed, row, ws.now() + timedelta(days=365))
    assert not validity.silences(dismissed, row, ws.now() + timedelta(days=366))
    assert not validity.silences(dismissed, row | {"reasons": "unreliable down"}, ws.now())
    assert "no longer supports" in validity.why_stale(dismissed, entry(ws, "flaky"), {}, ws.now())


def test_only_stopping_a_topics_sole_source_warns():
    facts, labels = {"sole_topic_ids": "t1 gone", "new_tier": None}, {"t1": "Bees", "t2": "Tides"}

    assert "only source of the topic “Bees”." in evidence_text.warning(Action.PRUNE, facts, labels)
    assert evidence_text.warning(Action.DEMOTE, facts | {"new_tier": "untrusted"}, labels)
    assert evidence_text.warning(Action.DEMOTE, facts | {"new_tier": "standard"}, labels) is None
    assert evidence_text.warning(Action.PRUNE, facts | {"sole_topic_ids": None}, labels) is None


def test_plain_http_on_a_public_host_cannot_be_promoted(ws, bench):
    public = replace(entry(ws, "steady"), url="http://example.org/light")
    bench.set(allow_private_hosts=False)

    assert not may_be_verified(ws, public)
    assert may_be_verified(ws, replace(public, url="https://example.org/light"))


def test_with_no_warehouse_the_record_is_not_said_to_be_against_a_proposal(ws):
    shutil.rmtree(ws.home / "warehouse")
    reasons = {each.stale for each in quarterly.last_report(ws, OPERATOR).undecided}
    assert reasons == {"There are no marts at present, so it cannot be checked against its record."}
