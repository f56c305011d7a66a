"""`vouch check` and `verify`, which store nothing."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from vouch.cli.assessments import line, show_bias, show_claim, show_findings
from vouch.cli.common import As, Batch, asker, emit, progress, read_batch, say, texts_given, workspace
from vouch.errors import UsageError
from vouch.records import Claim, Content, Tier, Verdict

if TYPE_CHECKING:
    from vouch.vetting.dry_run import Trial


def register(app: typer.Typer) -> None:
    app.command()(check)
    app.command()(verify)


def check(
    file: Annotated[Path | None, typer.Argument(help="Any file that Vouch can read.")] = None,
    batch: Batch = None,
    tier: Annotated[Tier, typer.Option(case_sensitive=False, help="The tier to judge it at.")] = Tier.STANDARD,
) -> None:
    """Show what the stages make of a text, and what they would decide."""
    from vouch.intake.extraction import extract_file
    from vouch.vetting.dry_run import DryRun, typed

    ws = workspace()
    if file is not None and batch is None:
        contents = [extract_file(file, ws.settings)]
    elif batch is not None and file is None:
        contents = [typed(text) for text in read_batch(batch)]
    else:
        raise UsageError("Give either a file or --batch FILE.")
    dry_run, results = DryRun(ws), []
    with progress() as report:
        for content in contents:
            results.append(dry_run.check(content, tier))
            report("check", len(results), len(contents))
    emit(results if batch else results[0], lambda _: _show_trials(results, contents))


def verify(
    claim: Annotated[str | None, typer.Argument(help="One statement of fact.")] = None,
    batch: Batch = None,
    draft: Annotated[Path | None, typer.Option(metavar="FILE", help="A text to check sentence by sentence.")] = None,
    user: As = None,
) -> None:
    """Compare a claim with what verified sources say, or a draft with everything that you may read."""
    from vouch.vetting.dry_run import DryRun

    if draft is not None:
        if claim is not None or batch is not None:
            raise UsageError("Give only one of a claim, --batch FILE and --draft FILE.")
        _verify_draft(draft, user)
        return
    texts = texts_given(claim, batch, "a claim")
    dry_run, results = DryRun(workspace()), []
    with progress() as report:
        for text in texts:
            results.append(dry_run.verify(text))
            report("verify", len(results), len(texts))
    emit(results if batch else results[0], lambda _: _show_claims(results))


def _verify_draft(path: Path, user: str | None) -> None:
    from vouch.intake.decoding import decode
    from vouch.intake.extraction import extract, read_file
    from vouch.vetting.drafts import verify_draft

    ws = workspace()
    data = sys.stdin.buffer.read() if str(path) == "-" else read_file(path, ws.settings)
    # Text keeps its offsets. Any other file is read as a source would be.
    is_text = path.suffix.lower() in ("", ".txt", ".md")
    claims = verify_draft(ws, (is_text and decode(data)) or extract(data, name=path.name).text, asker(ws, user))
    emit(claims, lambda _: _show_claims(claims, "Nothing that you may read"))


def _show_trials(trials: list["Trial"], contents: list[Content]) -> None:
    for trial, content in zip(trials, contents, strict=True):
        warning = f"with a warning: {trial.warning}" if trial.warning else "No check found a reason to keep it out."
        line(trial.decision, trial.reason or warning, "bold")
        show_bias(trial.bias)
        show_findings(trial.findings, content.text)
        for claim in trial.claims:
            if claim.evidence:
                show_claim(claim)
        say()


def _show_claims(claims: list[Claim], nothing: str = "No verified source") -> None:
    for claim in claims:
        show_claim(claim)
        if claim.verdict is Verdict.UNVERIFIABLE:
            line("", f"{nothing} speaks of the same subject and property.", "dim")
        say()
