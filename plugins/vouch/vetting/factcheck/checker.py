"""The fact checker: choose a version's claims, check each, and report findings."""

from collections import Counter
from collections.abc import Mapping, Sequence

from vouch.errors import UsageError
from vouch.records import Claim, Effect, Finding, Span, Stage, StageResult, Tier, Verdict
from vouch.store.vetting import claims, evidence, lost_evidence
from vouch.text.blocks import unwrap
from vouch.text.masks import mask, masked_title
from vouch.text.supersession import notice_in
from vouch.vetting.factcheck.candidates import Candidate, Finder
from vouch.vetting.factcheck.entries import Entries, judge_description, names_wanted
from vouch.vetting.factcheck.facts import IDENTIFIER
from vouch.vetting.factcheck.pages import Page
from vouch.vetting.factcheck.pool import Pool
from vouch.vetting.factcheck.scores import Scorer
from vouch.vetting.factcheck.stances import Judge, Stance
from vouch.vetting.factcheck.statements import Statement
from vouch.vetting.factcheck.subject_match import Assertion, Pairing
from vouch.vetting.factcheck.verdicts import tally
from vouch.vetting.subject import Subject
from vouch.workspace import Workspace

# Raise this when a change to the package could change a verdict.
_RULES = 4
_LONGEST_TYPED_CHARS = 2_000
# About a book. Its remaining claims are counted as left out.
_MOST_CLAIMS = 5_000
_OPENING_CHARS = 2_000
_FINDINGS = {
    Verdict.CONTRADICTED: ("More verified sources contradict this claim than support it.", Effect.HOLD),
    Verdict.DISPUTED: ("Verified sources disagree about this claim.", Effect.NOTE),
}
_EVIDENCE_LEFT = "Evidence against this claim has left. It is checked again if that returns."


def rules(ws: Workspace) -> str:
    settings = ws.settings
    return f"{_RULES}:{settings.nli_model}:{settings.reranker_model}:{settings.fact_checks_per_document}"


class FactChecker:
    """One for a pass over many subjects, in one thread."""

    def __init__(self, ws: Workspace, *, among: frozenset[int] | None = None, of_any_tier: bool = False) -> None:
        self._ws, self._pool = ws, Pool(ws, among, of_any_tier)

    def admit(self, subject: Subject) -> None:
        """Count a version that will be admitted as evidence from now on, in place of its document's served one."""
        if subject.version and subject.tier is Tier.VERIFIED and not notice_in(subject.content):
            self._pool.promise(subject.version.source_id, subject.version.id)

    def assess(self, subject: Subject) -> StageResult:
        """The result lists every claim but those that a cap left out."""
        found, before = _claims_of(_page_of(subject)), self._findings_before(subject)
        contested = {*self._contested_before(subject), *before}
        read = [claim for at, claim in enumerate(found) if at < _MOST_CLAIMS or claim.statement.text in contested]
        # A page that says that it is superseded is known to be out of date.
        has_witnesses = not notice_in(subject.content) and self._turn_to(subject)
        checked = self._tallied(read, self._hear(subject, read, contested) if has_witnesses else {})
        return _result(checked, before, found=len(found))

    def probe(self, subject: Subject, spans: Sequence[Span]) -> list[Claim]:
        """Check only the stored subject's claims at `spans`, and of those only the ones that have a lead."""
        if not self._turn_to(subject):
            return []
        read = [claim for claim in _claims_of(_page_of(subject)) if any(map(claim.statement.span.overlaps, spans))]
        finder, entries = self._searchers(read)
        read = [claim for claim in read if entries.compare(claim) or entries.describing(claim) or finder.glance(claim)]
        return self._tallied(read, self._hear(subject, read, {claim.statement.text for claim in read})) if read else []

    def verify(self, text: str) -> Claim:
        """Take the whole text as one claim. Nothing of it is stored."""
        if len(text) > _LONGEST_TYPED_CHARS:
            raise UsageError(f"A claim has at most {_LONGEST_TYPED_CHARS:,} characters. Use `vouch check` for more.")
        span, typed = Span(0, len(text)), Page("", text)
        return self.verify_one(Assertion(Statement(text, span), Page("", ""), tuple(typed.facts)))

    def verify_one(self, claim: Assertion) -> Claim:
        stances, said = None, claim.statement
        if claim.keys and self._pool.turn_to(None, said.text):
            (finder, entries), scorer = self._searchers([claim]), Scorer(self._ws, keep=False)
            if (stances := entries.compare(claim)) is None:
                stances = _described(entries.describing(claim), scorer) or _study(claim, finder, Judge(scorer))
        return tally(said.text, said.span, stances or [], self._pool.witnesses)

    def suspects(self, subject: Subject) -> bool:
        """Whether any evidence visibly conflicts with one of its claims."""
        if notice_in(subject.content) or not self._turn_to(subject):
            return False
        finder, entries = self._searchers(read := _claims_of(_page_of(subject))[:_MOST_CLAIMS])
        return any(
            any(stance.side == "contradicts" for stance in entries.compare(claim) or ())
            or entries.describing(claim)
            or any(candidate.conflicts for candidate in finder.glance(claim))
            for claim in read
        )

    def _turn_to(self, subject: Subject) -> bool:
        about = f"{subject.content.title}\n{subject.content.text[:_OPENING_CHARS]}"
        return self._pool.turn_to(subject.version.source_id if subject.version else None, about)

    def _searchers(self, read: Sequence[Assertion], scorer: Scorer | None = None) -> tuple[Finder, Entries]:
        lookup = self._pool.lookup(key for claim in read for key in (*claim.keys, *names_wanted(claim)))
        return Finder(self._pool, lookup), Entries(self._pool, lookup, scorer or Scorer(self._ws, keep=False))

    def _hear(
        self, subject: Subject, read: Sequence[Assertion], contested: set[str]
    ) -> dict[Span, list[Stance] | None]:
        """What the sources say of each claim that has a lead, or None where the cap was reached first."""
        finder, entries = self._searchers(read, scorer := Scorer(self._ws, keep=subject.stored))
        judge, copies = Judge(scorer), self._copies_of(subject)
        heard: dict[Span, list[Stance] | None] = {}
        allowance = self._ws.settings.fact_checks_per_document
        for claim in read:
            # Values are compared without a model, and so outside the cap.
            stances = entries.compare(claim)
            may_ask = stances is None and (allowance > 0 or claim.statement.text in contested)
            if may_ask and (descriptions := entries.describing(claim)):
                stances, allowance = _described(descriptions, scorer) or None, allowance - 1
            if stances is not None:
                heard[claim.statement.span] = _independent(stances, copies)
        others = (claim for claim in read if claim.statement.span not in heard and claim.statement.is_checkable)
        leads = [(claim, finder.glance(claim)) for claim in others]
        leads = [(claim, near) for claim, near in leads if near or claim.statement.text in contested]
        leads.sort(key=lambda lead: -lead[1][0].promise if lead[1] else 0)
        allowance = self._ws.settings.fact_checks_per_document
        for claim, near in leads:
            # An old contradiction is outside the cap, or new text could crowd it out.
            if claim.statement.text in contested:
                stances = _study(claim, finder, judge)
            else:
                groups = finder.by_source(near)
                if not all(map(judge.plain, groups)):
                    allowance -= 1
                    if allowance < 0:
                        heard[claim.statement.span] = None
                        continue
                stances = _skim(claim, groups, finder, judge)
            heard[claim.statement.span] = _independent(stances, copies)
        return heard

    def _tallied(self, read: Sequence[Assertion], heard: Mapping[Span, list[Stance] | None]) -> list[Claim]:
        checked = [
            tally(claim.statement.text, claim.statement.span, stances, self._pool.witnesses)
            for claim in read
            if (stances := heard.get(claim.statement.span, [])) is not None
        ]
        return sorted(checked, key=lambda claim: claim.start)

    def _findings_before(self, subject: Subject) -> dict[str, str]:
        """By claim, the code of what was last found: in this version, or in an earlier one that it held."""
        before = {}
        if subject.version and subject.version.number > 1:
            with self._ws.store.read() as db:
                before = dict.fromkeys(lost_evidence.claims_once_held(db, subject.version), Verdict.CONTRADICTED.value)
        own = [finding for finding in subject.earlier.findings if finding.stage is Stage.FACT_CHECK]
        return before | {unwrap(finding.span.of(subject.content.text)): finding.code for finding in own}

    def _contested_before(self, subject: Subject) -> set[str]:
        if not subject.version or subject.version.number == 1:
            return set()
        with self._ws.store.read() as db:
            return claims.contested_before(db, subject.version)

    def _copies_of(self, subject: Subject) -> set[int]:
        origins = [subject.content.content_hash]
        if subject.version:
            with self._ws.store.read() as db:
                origins.append(evidence.original_of(db, subject.version.document_id))
        return self._pool.copies(origins)


def _page_of(subject: Subject) -> Page:
    content, masks = subject.content, subject.earlier.masks
    url = subject.version.url if subject.version else ""
    return Page(masked_title(content.title, content.text, masks), mask(content.text, masks), url)


def _claims_of(home: Page) -> list[Assertion]:
    """A proposal speaks of what might be, so only its history can be checked."""
    statements = [s for s in home.statements() if s.is_dated] if home.is_proposal else home.statements()
    found = {each.span: each for each in statements if each.is_checkable}
    if not home.is_proposal:  # "We have not changed its default of 5" states a fact, and so does a row.
        stated = (
            each.span
            for each in home.facts
            if each.aspect or each.is_cell or IDENTIFIER.search(each.span.of(home.text))
        )
        found |= {span: Statement(home.text, span) for span in stated}
    return [Assertion(found[span], home, tuple(home.facts_at(span)), home.label_at(span)) for span in sorted(found)]


def _independent(stances: Sequence[Stance], copies: set[int]) -> list[Stance]:
    return [each for each in stances if each.side != "supports" or each.pairings[0].version_id not in copies]


def _described(descriptions: Sequence[Sequence[Pairing]], scorer: Scorer) -> list[Stance]:
    return list(filter(None, (judge_description(scorer, pairings) for pairings in descriptions)))


def _skim(claim: Assertion, groups: Sequence[list[Candidate]], finder: Finder, judge: Judge) -> list[Stance]:
    """One sentence a source is enough to agree. Before a claim is held against a page, every source is heard out."""
    stances = list(filter(None, map(judge.skim, groups)))
    return _study(claim, finder, judge) if any(stance.side == "contradicts" for stance in stances) else stances


def _study(claim: Assertion, finder: Finder, judge: Judge) -> list[Stance]:
    return [stance for candidates in finder.search(claim) if (stance := judge.study(candidates, finder))]


def _has_lost_evidence(claim: Claim, code_before: str | None) -> bool:
    if code_before == Verdict.DISPUTED:
        return claim.verdict not in _FINDINGS
    return code_before is not None and claim.verdict is not Verdict.CONTRADICTED


def _result(checked: Sequence[Claim], before: Mapping[str, str], *, found: int) -> StageResult:
    findings = tuple(
        Finding(Stage.FACT_CHECK, claim.verdict.value, claim.start, claim.end, *_FINDINGS[claim.verdict])
        for claim in checked
        if claim.verdict in _FINDINGS
    )
    findings += tuple(
        Finding(Stage.FACT_CHECK, lost_evidence.CODE, claim.start, claim.end, _EVIDENCE_LEFT)
        for claim in checked
        if _has_lost_evidence(claim, before.get(claim.text))
    )
    counts = Counter(claim.verdict for claim in checked)
    left_out = found - len(checked)
    scores = {"claims": found, "left_out": left_out} | {verdict.value: counts[verdict] for verdict in Verdict}
    return StageResult(findings, scores, tuple(checked))
