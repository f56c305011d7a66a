"""`vouch run` and `recheck`."""

from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from vouch.cli.common import emit, operator, progress, say, table, workspace
from vouch.cli.dbt import warn_of_broken
from vouch.pipeline.priority import give_way
from vouch.text.plurals import counted

if TYPE_CHECKING:
    from vouch.pipeline.run import RunReport
    from vouch.vetting.rule_changes import Recheck

_SHOWN_FAILURES = 10


class Until(StrEnum):
    INDEX = "index"
    WIKI = "wiki"


def register(app: typer.Typer) -> None:
    app.command()(run)
    app.command()(recheck)


def run(
    source: Annotated[str | None, typer.Option(metavar="ID", help="Fetch only this source.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Treat every enabled source as due.")] = False,
    until: Annotated[Until | None, typer.Option(case_sensitive=False, help="Stop after this step.")] = None,
    retry: Annotated[bool, typer.Option("--retry", help="Vet again what the gates set aside.")] = False,
) -> None:
    """Fetch, vet and index, then compile the wiki and build the marts, as the DAGs do."""
    from vouch.pipeline import run as pipeline
    from vouch.pipeline.steps import retry_set_aside

    give_way()
    ws = workspace()
    if retry:
        retry_set_aside(ws, operator(ws))
    with progress() as on_progress:
        report = pipeline.run(ws, source, force, until.value if until else None, on_progress)
    emit(report, _show)
    if until is None and ws.settings.dbt_project:
        from vouch.warehouse.builds import read_contents

        warn_of_broken(read_contents(ws))


def recheck(
    every: Annotated[bool, typer.Option("--all", help="Every document, as after changing a threshold.")] = False,
    apply: Annotated[bool, typer.Option("--apply", help="Decide them again. Operators' decisions stand.")] = False,
) -> None:
    """Show what today's rules and models would change about documents that older ones decided."""
    from vouch.pipeline.run import vet_again
    from vouch.vetting.rule_changes import preview

    give_way()
    ws = workspace()
    with progress() as on_progress:
        found = preview(ws, every, lambda done, total: on_progress("recheck", done, total))
        if apply:
            vet_again(ws, found.version_ids, on_progress)
    emit(
        {"checked": len(found.version_ids), "changes": found.changes, "applied": apply},
        lambda _: _show_recheck(found, apply),
    )


def _show_recheck(found: "Recheck", applied: bool) -> None:
    rows = [
        (change.document, change.version, change.was, change.becomes, change.reason, change.url)
        for change in found.changes
    ]
    table(
        ["id", "version", "was", "becomes", "why", "address"],
        rows,
        f"{len(found.version_ids)} checked; no decision differs.",
    )
    if found.version_ids and not applied:
        say("Nothing was changed. `vouch recheck --apply` records the new results.")


def _show(report: "RunReport") -> None:
    def listed(counts: dict[str, int]) -> str:
        return ", ".join(f"{count} {name}" for name, count in counts.items() if count) or "none"

    if not report.fetched:
        say("No source was due. `vouch run --force` fetches every enabled one.")
    done = {"admit": "admitted", "hold": "held", "reject": "rejected"}
    say(f"Documents  {listed(report.documents)}")
    say(f"Decisions  {listed({word: report.decisions[outcome] for outcome, word in done.items()})}")
    built = ("passage", report.embedded, "embedded"), ("article", report.articles_compiled, "compiled")
    say(f"Built      {', '.join(f'{counted(count, noun)} {verb}' for noun, count, verb in built if count) or 'none'}")
    for failure in report.failures[:_SHOWN_FAILURES]:
        say(f"Failed     {failure.source}: {failure.url}: {failure.error}", "red")
    if len(report.failures) > _SHOWN_FAILURES:
        say(f"           and {len(report.failures) - _SHOWN_FAILURES} more; `vouch docs list` gives each cause.", "red")
    if report.decisions["hold"]:
        say("`vouch review` goes through what was held.", "yellow")
