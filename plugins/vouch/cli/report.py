"""`vouch report`: the quarterly review, and deciding on its proposals."""

from typing import TYPE_CHECKING, Annotated

import typer

from vouch.cli.common import As, emit, operator, progress, say, table, workspace
from vouch.text.plurals import counted

if TYPE_CHECKING:
    from vouch.sources.quarterly import Proposal, Report

SourceId = Annotated[str, typer.Argument(metavar="SOURCE", help="The id of the source that the proposal is about.")]
_ADMISSIONS_SHOWN = 10


def register(app: typer.Typer) -> None:
    group = typer.Typer(help="Review the last quarter, and apply or dismiss its proposals.", no_args_is_help=True)
    for command in (quarterly, apply, dismiss):
        group.command()(command)
    app.add_typer(group, name="report")


def quarterly(as_user: As = None) -> None:
    """Build the marts, and propose changes to the sources from the last 90 days. Nothing is applied."""
    from vouch.sources.quarterly import review

    ws = workspace()
    with progress() as report_progress:
        report_progress("marts", 0, None)
        report = review(ws, operator(ws, as_user))
    emit(report, _show_report)


def apply(
    source: SourceId,
    reason: Annotated[str | None, typer.Option(help="Why, for the audit log.")] = None,
    meets: Annotated[
        list[str] | None, typer.Option(help="For a promotion: verified checklist items that hold, with commas, or all.")
    ] = None,
    as_user: As = None,
) -> None:
    """Change sources.yml as the last review proposed for a source."""
    from vouch.catalogue.checklist import read_answers
    from vouch.records import Tier
    from vouch.sources import quarterly

    ws, answers = workspace(), read_answers(Tier.VERIFIED, meets or (), ())
    emit(quarterly.apply(ws, operator(ws, as_user), source, reason, checklist=answers), _show_decided)


def dismiss(
    source: SourceId, reason: Annotated[str, typer.Option(help="Why, for the audit log.")], as_user: As = None
) -> None:
    """Turn a proposal down. It stays away for a year, unless a new reason for it appears."""
    from vouch.sources import quarterly

    ws = workspace()
    emit(quarterly.dismiss(ws, operator(ws, as_user), source, reason), _show_decided)


def _show_report(report: "Report") -> None:
    from vouch.sources.quarterly.evidence_text import headline

    for proposal in report.undecided:
        say(headline(proposal), "bold")
        for label, sentences in (("Evidence", proposal.evidence), ("Impact", proposal.impact)):
            for number, sentence in enumerate(sentences):
                say(f"  {'' if number else label:<9} {sentence}")
        if proposal.warning:
            say(f"  Warning   {proposal.warning}", "yellow")
        say()
    if report.undecided:
        say("Nothing was changed. Use `vouch report apply SOURCE` or `vouch report dismiss SOURCE --reason TEXT`.")
    else:
        say("No source needs a change.")
    if young := report.too_little_history:
        say(f"Too little history to judge {counted(len(young), 'source')}.")
    if dismissed := [f"{each.source} ({each.action})" for each in report.decided if each.state == "dismissed"]:
        say(f"Dismissed earlier: {', '.join(dismissed)}.")
    _show_gaps(report)
    _show_untrusted(report)


def _show_gaps(report: "Report") -> None:
    say("\nUnanswered questions", "bold")
    rows = [(g.label, g.gap_count, g.source_count, "add a source" if g.needs_source else "") for g in report.gaps]
    table(["Topic", "Questions", "Sources", "Advice"], rows, "None.")


def _show_untrusted(report: "Report") -> None:
    say("\nUntrusted content that operators admitted", "bold")
    rows = [
        (
            each.document,
            each.title,
            each.source,
            each.admitted_by,
            "yes" if each.served else "no",
            each.quoted_count,
            each.opened_count,
        )
        for each in report.untrusted[:_ADMISSIONS_SHOWN]
    ]
    table(["Document", "Title", "Source", "Admitted by", "Served", "Quoted", "Opened"], rows, "None.")
    if len(report.untrusted) > _ADMISSIONS_SHOWN:
        say(f"These are the most used of {len(report.untrusted):,}; `--json` gives them all.")


def _show_decided(proposal: "Proposal") -> None:
    from vouch.sources.quarterly.evidence_text import headline

    say(f"{proposal.state.capitalize()}: {headline(proposal)}.")
    if proposal.state == "applied":
        say(proposal.impact[0])
        if proposal.warning:
            say(proposal.warning, "yellow")
