"""Stage 4 on a real store, with the real models."""

import pytest

from support.bench import Bench
from support.texts import BREAD, CANAL, LIGHTHOUSE, ORCHARD
from vouch.catalogue.sync import sync
from vouch.errors import UsageError
from vouch.records import Assessment, Content, Decision, Effect, Finding, Outcome, Span, Stage, StageResult, Tier
from vouch.search.indexer import index_documents
from vouch.store.documents import documents, versions
from vouch.store.vetting import assessments, claims, decisions, outdated
from vouch.store.vetting.claims import resting_on_lost_evidence
from vouch.vetting.factcheck import FactChecker
from vouch.vetting.subject import Subject

TRUE, FALSE = "The Corran Light was first lit in 1874.", "The Corran Light was first lit in 1902."
LEDGER = """# Storage in QuillBase

A QuillBase database keeps each table in pages. The default page size is 4096 bytes. A query cannot change it."""
NEWS = "# Barley market\n\nThe price of barley rose by 4% at the auction, traders said. Rain had delayed the harvest."


def stale_versions(ws):
    with ws.store.read() as db:
        return resting_on_lost_evidence(db)


def content_of(text):
    return Content(text.partition("\n")[0].removeprefix("# ") if text.startswith("#") else "", text)


def arrive(bench, source, text, name="page", tier=Tier.VERIFIED, **entry):
    """Store an undecided version."""
    bench.add_folder(source, {}, tier=tier.value, **entry)
    sync(bench.ws)
    url, now = f"file:///{source}/{name}", bench.ws.now()
    with bench.ws.store.write() as db:
        document_id = documents.ensure(db, source, url, now)
        version = versions.add(db, document_id, content_of(text), tier, versions.Arrival(url, now))
    return Subject(content_of(text), tier, version)


def serve(bench, subject, *findings):
    ws, version = bench.ws, subject.version
    with ws.store.write() as db:
        assessments.save(
            db, version.id, StageResult(findings), assessments.StageRun(Stage.SANITISE, "", 0, ws.now(), "")
        )
        decisions.record(db, version, Decision(Outcome.ADMIT), ws.now())
        assessments.save(db, version.id, StageResult(), assessments.StageRun(Stage.REVIEW, "", 0, ws.now(), ""))
        db.exec_driver_sql("UPDATE stage_results SET gated = true")
    index_documents(ws, [version.document_id])
    return subject


def publish(bench, source, text, **more):
    return serve(bench, arrive(bench, source, text, **more))


def assess_and_store(bench, subject):
    result = FactChecker(bench.ws).assess(subject)
    with bench.ws.store.write() as db:
        claims.replace(db, subject.version.id, result.claims)
    return result


def verdicts(result):
    return {claim.verdict for claim in result.claims}


def held(result):
    return [finding.code for finding in result.findings if finding.effect is Effect.HOLD]


def cached_scores(bench):
    with bench.ws.store.read() as db:
        return db.exec_driver_sql("SELECT count(*) FROM pair_scores").scalar()


@pytest.fixture(scope="module")
def checker(tmp_path_factory):
    bench = Bench(tmp_path_factory.mktemp("evidence"))
    for name, text in enumerate((LIGHTHOUSE, BREAD, ORCHARD, CANAL, LEDGER, NEWS)):
        publish(bench, "almanac", text, name=name)
    yield FactChecker(bench.ws)
    bench.ws.store.close()


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        ("The Corran Light has been shining since it was lit in 1874.", "supported"),
        ("The tower of the Corran Light is about 125 feet tall.", "supported"),
        ("The tower of the Corran Light is 38 feet tall.", "contradicted"),
        ("In 1902 the Corran Light was lit for the first time.", "contradicted"),
        ("Apple trees are not pruned in winter.", "contradicted"),
        ("The Skerry Light was first lit in 1902.", "unverifiable"),
        ("The Corran Light was first painted in 1902.", "unverifiable"),
        ("", "unverifiable"),
    ],
)
def test_a_typed_claim_is_judged_by_subject_property_and_value(checker, claim, verdict):
    found = checker.verify(claim)
    assert found.verdict == verdict
    assert found.confidence == {"supported": 1, "contradicted": 0, "unverifiable": None}[verdict]


def test_a_whole_document_is_refused_as_one_claim(checker):
    with pytest.raises(UsageError, match="vouch check"):
        checker.verify(LIGHTHOUSE * 20)


def test_a_wrapped_claim_is_held_whole_beside_its_evidence(checker):
    text = "# A day by the sea\n\nThe ferry left at dawn. The Corran Light was first\nlit in 1902."
    result = checker.assess(Subject(content_of(text), Tier.STANDARD))
    (finding,), (unbacked, claim) = result.findings, result.claims
    assert (unbacked.text, unbacked.verdict, unbacked.confidence) == ("The ferry left at dawn.", "unverifiable", None)
    assert (finding.code, finding.effect, finding.span) == ("contradicted", Effect.HOLD, (claim.start, claim.end))
    assert claim.text == FALSE and [piece.quote for piece in claim.evidence] == [TRUE]
    assert "Corran" not in finding.message


@pytest.mark.parametrize(
    ("text", "holds"),
    [
        ("# The Corran Light\n\nIt was first lit in 1902.", True),
        ("# A sail to the Corran Light\n\nThe light was first lit in 1902.", True),
        ("# The Skerry Light\n\nIt was first lit in 1902. The tower is 51 metres tall.", False),
        (LEDGER.replace("4096", "8192"), True),
        (LEDGER.replace("4096", "8192").replace("QuillBase", "FernStore"), False),
        (LEDGER.replace("4096", "8192") + " This proposal explains why.", False),
        (LEDGER.replace("Storage in QuillBase", "Storage Pages").replace("QuillBase ", "").replace("4096", "8"), False),
        (NEWS.replace("4%", "9%"), False),
    ],
    ids=[
        "it",
        "the light",
        "another subject",
        "same program",
        "another program",
        "proposal",
        "unnamed program",
        "another day",
    ],
)
def test_only_the_same_subject_on_the_same_occasion_can_contradict(checker, text, holds):
    assert bool(held(checker.assess(Subject(content_of(text), Tier.STANDARD)))) is holds


def test_two_versions_of_a_program_do_not_contradict_each_other(bench):
    publish(bench, "old", LEDGER.replace("in QuillBase", "in QuillBase 3"))
    newer = LEDGER.replace("in QuillBase", "in QuillBase 4").replace("4096", "8192")
    assert not held(FactChecker(bench.ws).assess(arrive(bench, "new", newer)))


def test_a_namesake_is_another_subject(bench):
    publish(bench, "almanac", LIGHTHOUSE.replace("Corran", "Little Corran"))
    assert FactChecker(bench.ws).verify(FALSE).verdict == "unverifiable"


def test_a_masked_sentence_is_neither_claim_nor_evidence(bench):
    def masking(text, sentence):
        return Finding(Stage.SANITISE, "quoted", text.index(sentence), text.index(sentence) + 10, "", Effect.MASK)

    serve(bench, arrive(bench, "almanac", LIGHTHOUSE), masking(LIGHTHOUSE, TRUE))
    assert FactChecker(bench.ws).verify(FALSE).evidence == ()
    publish(bench, "pilot", TRUE)
    subject = Subject(content_of(FALSE), Tier.STANDARD, earlier=Assessment((masking(FALSE, FALSE),)))
    assert FactChecker(bench.ws).assess(subject).claims == ()


def test_own_standard_and_restricted_sources_are_no_evidence(bench):
    publish(bench, "almanac", LIGHTHOUSE)
    publish(bench, "magazine", TRUE, tier=Tier.STANDARD)
    publish(bench, "private", f"{TRUE} Keep this close.", readers=["insider"])
    assert verdicts(FactChecker(bench.ws).assess(arrive(bench, "almanac", FALSE, name="other"))) == {"unverifiable"}


def test_an_entry_counts_once_and_copies_count_as_one(bench):
    publish(bench, "almanac", LIGHTHOUSE)
    publish(bench, "almanac", f"{CANAL}\n\n{TRUE}", name="other")
    publish(bench, "gazette", f"{BREAD}\n\n{FALSE}")
    publish(bench, "mirror", f"{BREAD}\n\n{FALSE}")
    result = FactChecker(bench.ws).assess(arrive(bench, "newcomer", f"{ORCHARD}\n\n{FALSE}"))
    (claim,) = [claim for claim in result.claims if claim.evidence]
    assert (claim.verdict, claim.confidence) == ("disputed", 0.5)
    assert [piece.source for piece in claim.evidence] == ["almanac", "gazette"]
    assert [(finding.code, finding.effect) for finding in result.findings] == [("disputed", Effect.NOTE)]


def test_a_copy_of_the_subject_does_not_corroborate_it(bench):
    publish(bench, "almanac", LIGHTHOUSE)
    assert verdicts(FactChecker(bench.ws).assess(arrive(bench, "mirror", LIGHTHOUSE))) == {"unverifiable"}


def test_an_admitted_version_counts_exactly_as_it_will_when_served(bench):
    publish(bench, "almanac", LIGHTHOUSE.replace("1874", "1902"))
    corrected, later = arrive(bench, "almanac", LIGHTHOUSE), arrive(bench, "gazette", FALSE)
    checker = FactChecker(bench.ws)
    assert not held(checker.assess(later))
    checker.admit(corrected)
    before = checker.assess(later)
    serve(bench, corrected)
    assert held(before) and before == checker.assess(later) == FactChecker(bench.ws).assess(later)


def test_one_source_alone_is_not_even_indexed(bench):
    checker = FactChecker(bench.ws)
    publish(bench, "almanac", LIGHTHOUSE)
    for name, text in enumerate((TRUE, FALSE)):
        subject = arrive(bench, "almanac", text, name=name)
        assert verdicts(checker.assess(subject)) == {"unverifiable"}
        checker.admit(subject)
    with bench.ws.store.read() as db:
        assert db.exec_driver_sql("SELECT count(*) FROM evidence_terms").scalar() == 0


def test_scores_are_kept_for_stored_subjects_only_and_spare_the_models(bench, monkeypatch):
    publish(bench, "almanac", LIGHTHOUSE)
    claim = "In 1902 the Corran Light was lit for the first time."
    assert held(FactChecker(bench.ws).assess(Subject(content_of(claim), Tier.STANDARD))) and not cached_scores(bench)
    assert held(assess_and_store(bench, arrive(bench, "gazette", claim))) and cached_scores(bench)
    monkeypatch.setattr(bench.ws, "models", None)
    assert held(assess_and_store(bench, arrive(bench, "gazette", f"{BREAD}\n\n{claim}")))


def test_the_cap_is_reported_and_does_not_crowd_out_an_old_contradiction(bench):
    publish(bench, "almanac", f"{LIGHTHOUSE}\n\n{CANAL}")
    bench.set(fact_checks_per_document=1)
    old = "Opened for shipping, the Corran Light was first lit in 1902."
    assert held(assess_and_store(bench, arrive(bench, "gazette", old)))
    echoes = "Through nineteen locks the Wendle canal climbs 95 metres. The Corran Light tower is 90 metres tall."
    result = assess_and_store(bench, arrive(bench, "gazette", f"{echoes} {old}"))
    assert result.scores["left_out"] == 1 and old in [claim.text for claim in result.claims]
    assert len(result.claims) == result.scores["claims"] - 1, "what was not checked has no verdict"


def test_a_stored_version_lists_its_unverifiable_claims_in_order_with_the_others(bench, vouch):
    bench.add_folder("almanac", {"light.md": LIGHTHOUSE})
    folder = bench.add_folder("gazette", {"day.md": f"The ferry left at dawn. {TRUE} The pier is 80 metres long."})
    bench.run()
    shown = vouch("docs", "show", folder / "day.md")
    assert [claim["verdict"] for claim in shown["claims"]] == ["unverifiable", "supported", "unverifiable"]
    assert shown["provenance"]["fact_check_confidence"] == 1


def test_a_claim_goes_stale_when_its_evidence_leaves(bench):
    witness, subject = publish(bench, "almanac", LIGHTHOUSE), arrive(bench, "gazette", FALSE)
    assert held(assess_and_store(bench, subject)) and stale_versions(bench.ws) == []
    with bench.ws.store.write() as db:
        documents.set_state(db, witness.version.document_id, "withdrawn", bench.ws.now())
        assert db.exec_driver_sql("SELECT count(*) FROM evidence_terms").scalar() == 0
    assert stale_versions(bench.ws) == [subject.version.id]
    assert not held(assess_and_store(bench, subject)) and stale_versions(bench.ws) == []


def test_a_claim_goes_stale_when_its_evidence_is_demoted(bench):
    publish(bench, "almanac", LIGHTHOUSE)
    subject = arrive(bench, "gazette", FALSE)
    assess_and_store(bench, subject)
    bench.add_folder("almanac", {}, tier="standard")
    sync(bench.ws)
    assert stale_versions(bench.ws) == [subject.version.id]


def test_outdated_evidence_stays_out_until_its_sentence_changes(bench):
    witness, subject = publish(bench, "almanac", LIGHTHOUSE).version, arrive(bench, "gazette", FALSE)
    (piece,) = assess_and_store(bench, subject).claims[0].evidence
    with bench.ws.store.write() as db:
        decision_id = decisions.in_force(db, witness.id)[-1].id
        outdated.mark_outdated(db, witness.id, Span(piece.start, piece.end), decision_id)
    assert stale_versions(bench.ws) == [subject.version.id] and not held(assess_and_store(bench, subject))

    moved = LIGHTHOUSE.replace("\n\n", "\n\nVisitors land at the east steps.\n\n", 1)
    second = publish(bench, "almanac", moved).version
    with bench.ws.store.read() as db:
        assert [span.of(moved) for span in outdated.outdated_spans(db, [second.id])[second.id]] == [TRUE]
    assert not held(assess_and_store(bench, subject))

    publish(bench, "almanac", moved.replace("granite", "basalt"))
    assert not held(assess_and_store(bench, subject))
    publish(bench, "almanac", moved.replace("first lit in 1874", "first lit in May 1874"))
    assert held(assess_and_store(bench, subject))
    with bench.ws.store.write() as db:
        outdated.unmark_outdated(db, decision_id)
        assert not outdated.outdated_spans(db, [witness.id, second.id])


@pytest.mark.parametrize(("hall", "status"), [("upper", "admitted"), ("lower", "held")])
def test_pages_from_one_template_are_about_what_each_opens_with(bench, hall, status):
    page = "# House rules\n\nGroups in the {} hall book ahead. The largest group allowed is {} people.\n"
    bench.add_folder("first", {"one.md": page.format("lower", 30)})
    bench.add_folder("second", {"two.md": page.format(hall, 85)})
    bench.run()
    assert bench.document("two.md").status == status
