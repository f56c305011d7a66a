"""The stage itself."""

from vouch.records import Claim, Effect, Evidence, Finding, Span, Stage, StageResult, Tier, Verdict
from vouch.store import claims
from vouch.text.blocks import unwrap
from vouch.text.masks import mask
from vouch.vetting.factcheck.index import Lookup
from vouch.vetting.factcheck.keys import keys_of
from vouch.vetting.factcheck.pages import Page
from vouch.vetting.factcheck.pool import Pool
from vouch.vetting.factcheck.scores import Scorer
from vouch.vetting.factcheck.verdicts import tally
from vouch.vetting.subject import Subject
from vouch.workspace import Workspace


def rules(ws: Workspace) -> str:
    return f"1:{ws.settings.nli_model}"


def stale_versions(ws: Workspace) -> list[int]:
    with ws.store.read() as db:
        return claims.resting_on_lost_evidence(db)


class FactChecker:
    def __init__(self, ws: Workspace) -> None:
        self._ws, self._pool = ws, Pool(ws)

    def admit(self, subject: Subject) -> None:
        if subject.version and subject.tier is Tier.VERIFIED:
            self._pool.promise(subject.version.source_id, subject.version.id)

    def assess(self, subject: Subject) -> StageResult:
        if not self._pool.turn_to(subject.version and subject.version.source_id):
            return StageResult(scores={"claims": 0, "left_out": 0})
        page = Page(subject.content.title, mask(subject.content.text, subject.earlier.masks), None)
        lookup, scorer = self._pool.lookup(keys_of(page.text)), Scorer(self._ws, keep=subject.stored)
        checked = [self._check(unwrap(span.of(page.text)), span, lookup, scorer) for span in page.sentences]
        message = "Other verified sources contradict this claim."
        findings = [
            Finding(Stage.FACT_CHECK, "contradicted", claim.start, claim.end, message, Effect.HOLD)
            for claim in checked
            if claim.verdict is Verdict.CONTRADICTED
        ]
        kept = tuple(claim for claim in checked if claim.evidence)
        return StageResult(tuple(findings), {"claims": len(checked), "left_out": 0}, kept)

    def verify(self, text: str) -> Claim:
        if not self._pool.turn_to(None):
            return tally(text, Span(0, len(text)), [], {})
        return self._check(text, Span(0, len(text)), self._pool.lookup(keys_of(text)), Scorer(self._ws, keep=False))

    def _check(self, text: str, span: Span, lookup: Lookup, scorer: Scorer) -> Claim:
        keys, found = keys_of(text), []
        for hit in lookup.search(keys, least=0.99, effort=2000, per_source=1) if len(keys) > 2 else []:
            page, witness = self._pool.page(hit.version_id), self._pool.witnesses[hit.version_id]
            for sentence in page.within(hit.span):
                quote = sentence.of(page.text)
                if keys == keys_of(quote) and not self._pool.is_outdated(hit.version_id, sentence):
                    (said,) = scorer.infer([(unwrap(quote), text)])
                    where = witness.document_id, witness.version_id, witness.source_id, witness.url, *sentence, quote
                    if said.neutral < 0.1:
                        stance = "supports" if said.entailment > said.contradiction else "contradicts"
                        found.append(Evidence(*where, stance, max(said), witness.fetched_at))
                        break
        return tally(text, span, found, self._pool.witnesses)
