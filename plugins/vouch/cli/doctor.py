"""`vouch doctor`: check an installation."""

from collections import Counter
from typing import Annotated

import typer

from vouch.cli.common import console, emit, invocation, plain, say
from vouch.errors import UsageError

_COLOURS = {"ok": "green", "warning": "yellow", "failed": "bold red", "skipped": "dim"}


def register(app: typer.Typer) -> None:
    app.command()(doctor)


def doctor(
    include_disabled: Annotated[bool, typer.Option("--all", help="Check disabled sources too.")] = False,
    offline: Annotated[
        bool, typer.Option("--offline", help="Contact no source, mail server or language model.")
    ] = False,
    load_models: Annotated[
        bool, typer.Option("--models", help="Load the models, downloading any that are missing.")
    ] = False,
) -> None:
    """Check the settings, catalogue, store, models and sources. The status is 1 when a check fails."""
    from vouch.health.doctor.checks import Options, examine

    if offline and load_models:
        raise UsageError("--models may download, so it cannot be used with --offline. Leave one out.")
    checks, counts = [], Counter[str]()
    for name, result in examine(invocation.home, Options(offline, include_disabled, load_models)):
        checks.append({"name": name} | vars(result))
        counts[result.status] += 1
        if not invocation.as_json:
            line = plain(f"{result.status:<8}", _COLOURS[result.status]) + plain(f"{name:<10} ", "bold")
            line += plain(" ".join(result.detail.split()))
            console().print(line + plain(f" {result.next_step}" if result.next_step else "", "cyan"), soft_wrap=True)
    summary = ", ".join(f"{status}: {counts[status]}" for status in _COLOURS if counts[status])
    emit({"ok": not counts["failed"], "checks": checks}, lambda _: say(f"\n{summary}"))
    if counts["failed"]:
        raise typer.Exit(1)
