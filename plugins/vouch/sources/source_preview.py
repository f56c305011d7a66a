"""Fetch a few of a source's documents as a run would, and take them through the stages. None is stored."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from vouch.catalogue.entries import Kind, Source
from vouch.catalogue.scope import refusal, tier_for
from vouch.intake.attempts import Attempt, FetchError, Result
from vouch.intake.kinds import attempts_for, bucket, folder
from vouch.intake.visit import TRIAL, Visit
from vouch.intake.web.client import Web
from vouch.records import Content, Effect, Outcome, Reason, Verdict
from vouch.vetting.dry_run import DryRun
from vouch.workspace import Workspace

SAMPLE_SIZE = 5
# The start of a long document shows enough of it, and keeps a preview quick.
_SAMPLED_CHARS = 20_000


@dataclass(frozen=True)
class Sampled:
    """One document: what would be decided, or the `error` that kept it from being read."""

    url: str
    error: str | None = None
    title: str | None = None
    word_count: int = 0
    decision: Outcome | None = None
    reason: Reason | None = None
    warning: Reason | None = None
    bias_score: float | None = None
    claim_count: int = 0
    supported_count: int = 0
    contradicted_count: int = 0
    findings: tuple[str, ...] = ()

    @property
    def is_flagged(self) -> bool:
        return self.reason not in (None, Reason.UNTRUSTED) or self.warning is not None

    @property
    def fate(self) -> str:
        why = self.reason or (self.warning and f"warned of {self.warning}")
        return f"{self.decision} ({why})" if why else str(self.decision or "not read")

    @property
    def fact_check(self) -> str:
        if self.contradicted_count:
            return f"{self.contradicted_count} of {self.claim_count} contradicted"
        if self.supported_count:
            return f"{self.supported_count} of {self.claim_count} supported"
        return f"{self.claim_count} unconfirmed" if self.claim_count else "none"


@dataclass(frozen=True)
class Sample:
    """`size` counts the documents that the source lists; with `at_least`, there may be more further on."""

    documents: tuple[Sampled, ...] = ()
    size: int = 0
    at_least: bool = False
    error: str | None = None
    passed_over: tuple[str, ...] = ()

    @property
    def read(self) -> tuple[Sampled, ...]:
        return tuple(document for document in self.documents if document.error is None)


def take_sample(
    ws: Workspace, source: Source, blocked: tuple[str, ...], web: Web, report: Callable[[str, int, int | None], None]
) -> Sample:
    # No stored source can have this id, so nothing is skipped as known.
    trial = replace(source, id="(trial)", max_documents=SAMPLE_SIZE)
    attempts: list[Attempt] = []
    try:
        files = _files(ws, source, blocked, web) if source.kind is Kind.FOLDER else []
        if files:
            trial = replace(trial, allow=tuple(files[:: max(1, len(files) // SAMPLE_SIZE)][:SAMPLE_SIZE]))
        for attempt in attempts_for(Visit(ws, trial, blocked, TRIAL, lambda: web)):
            attempts.append(replace(attempt, raw=None))
            report("Fetching a sample", min(len(attempts), SAMPLE_SIZE), SAMPLE_SIZE)
    except FetchError as error:
        return Sample(error=str(error))
    tried = [attempt for attempt in attempts if attempt.result in (Result.READ, Result.FAILED, Result.GONE)]
    # A feed or a mailbox may be one attempt that holds every document.
    parts_each = max(1, SAMPLE_SIZE // max(1, len(tried)))
    documents: list[Sampled] = []
    dry_run = None
    for attempt in tried[:SAMPLE_SIZE]:
        report("Vetting it", len(documents), min(len(tried), SAMPLE_SIZE))
        if attempt.error:
            documents.append(Sampled(attempt.url, str(attempt.error)))
        for part in [part for part in attempt.parts if not part.problem][:parts_each]:
            dry_run = dry_run or DryRun(ws)
            documents.append(_vetted(dry_run, source, attempt.url, part.content))
    backlog = sum(attempt.backlog for attempt in attempts)
    passed_over = dict.fromkeys(str(each.error) for each in attempts if each.result is Result.PASSED_OVER)
    size = len(files) or len(tried) + backlog
    return Sample(tuple(documents), size, source.kind is Kind.SITE and backlog > 0, passed_over=tuple(passed_over)[:3])


def _files(ws: Workspace, source: Source, blocked: tuple[str, ...], web: Web) -> list[str]:
    if source.signs_in:
        return list(bucket.listing(Visit(ws, source, blocked, TRIAL, lambda: web))[0])
    urls = (path.as_uri() for path in folder.walk(source, ws)[0])
    return [url for url in urls if not ((source.allow or blocked) and refusal(source, url, blocked))]


def _vetted(dry_run: DryRun, source: Source, url: str, content: Content) -> Sampled:
    opening = content.text
    if len(opening) > _SAMPLED_CHARS:
        opening = opening[:_SAMPLED_CHARS].rpartition("\n")[0] or opening[:_SAMPLED_CHARS]
    trial = dry_run.check(replace(content, text=opening), tier_for(source, content.authors), source.languages)
    return Sampled(
        url,
        title=content.title,
        word_count=len(content.text.split()),
        decision=trial.decision,
        reason=trial.reason,
        warning=trial.warning,
        bias_score=trial.bias.overall,
        claim_count=len(trial.claims),
        supported_count=sum(claim.verdict is Verdict.SUPPORTED for claim in trial.claims),
        contradicted_count=sum(claim.verdict is Verdict.CONTRADICTED for claim in trial.claims),
        findings=tuple(dict.fromkeys(each.message for each in trial.findings if each.effect is not Effect.NOTE)),
    )
