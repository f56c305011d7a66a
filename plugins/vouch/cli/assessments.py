"""Print findings, claims and scores in a terminal."""

from collections.abc import Sequence

from vouch.cli.common import console, plain, say
from vouch.records import Bias, Claim, Effect, Finding, Verdict
from vouch.text.blocks import unwrap

STYLES = {
    **dict.fromkeys(["admit", "admitted", Verdict.SUPPORTED, "supports"], "green"),
    **dict.fromkeys(["hold", "held", Verdict.DISPUTED, Effect.MASK], "yellow"),
    **dict.fromkeys(["reject", "rejected", "failed", Verdict.CONTRADICTED, "contradicts"], "red"),
}
_MOST_NOTES = 8
_QUOTE_CHARS = 300


def line(label: object, value: object, style: str = "", indent: int = 0) -> None:
    """A coloured label with its text hanging beside it."""
    from rich.padding import Padding
    from rich.table import Column, Table

    grid = Table.grid(Column(width=14), Column(overflow="fold"))
    grid.add_row(plain(label, STYLES.get(str(label), "dim")), plain(value, style))
    console().print(Padding(grid, (0, 0, 0, indent), expand=False))


def show_bias(bias: Bias) -> None:
    if bias.overall is None:
        line("bias", f"not assessed (language: {bias.language or 'unknown'})")
        return
    scores = ", ".join(f"{name} {getattr(bias, name):.2f}" for name in ("political", "emotional", "logical", "quality"))
    line("bias", f"{bias.overall:.2f} ({scores}); leaning {bias.leaning or 'unclear'}")


def show_findings(findings: Sequence[Finding], text: str) -> None:
    """Alarms first, and only the first few notes. Contradictions are left to `show_claim`."""
    shown = [finding for finding in findings if finding.code not in (Verdict.CONTRADICTED, Verdict.DISPUTED)]
    notes = [finding for finding in shown if finding.effect is Effect.NOTE]
    for finding in [finding for finding in shown if finding.effect is not Effect.NOTE] + notes[:_MOST_NOTES]:
        line(finding.effect, f"{finding.message} ({finding.code})")
        if quote := unwrap(finding.span.of(text)):
            line("", f"“{quote[:_QUOTE_CHARS]}…”" if len(quote) > _QUOTE_CHARS else f"“{quote}”", "italic")
    if len(notes) > _MOST_NOTES:
        say(f"… and {len(notes) - _MOST_NOTES} more notes; --json has them all.", "dim")


def show_claim(claim: Claim) -> None:
    line(claim.verdict, claim.text, "bold")
    for found in claim.evidence:
        line(found.stance, " › ".join(filter(None, [found.section, f"“{unwrap(found.quote)}”"])), indent=2)
        line("", found.url + (f", {found.dated:%Y-%m-%d}" if found.dated else ""), "dim", indent=2)
