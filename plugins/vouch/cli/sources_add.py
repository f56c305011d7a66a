"""`vouch sources add` and `vouch sources import`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from vouch.cli.common import As, emit, invocation, operator, progress, say, table, workspace
from vouch.errors import VouchError
from vouch.text.plurals import counted

if TYPE_CHECKING:
    from vouch.sources.new_sources import Preview
    from vouch.sources.source_preview import Sampled

Why = Annotated[str | None, typer.Option("--reason", help="Why, for the audit log.")]
Name = Annotated[str | None, typer.Option(help="A name for people.")]
Product = Annotated[str | None, typer.Option(help="What it is the manual of.")]
Edition = Annotated[str | None, typer.Option("--version", help="Which version of that product.")]
Include = Annotated[list[str] | None, typer.Option(help="Only these paths, as in .gitignore; repeatable.")]
Exclude = Annotated[list[str] | None, typer.Option(help="Not these paths; repeatable.")]
Ref = Annotated[str | None, typer.Option(help="A repository's branch or tag.")]
Render = Annotated[bool | None, typer.Option("--render/--no-render", help="Draw its pages in a browser first.")]
AuthKind = Annotated[str | None, typer.Option("--auth", help="bearer, basic or header.")]
Secret = Annotated[str | None, typer.Option(help="The secret's name: `wiki` is VOUCH_SECRET_WIKI.")]
AuthUser = Annotated[str | None, typer.Option(help="The user name, for basic.")]
AuthHeader = Annotated[str | None, typer.Option(help="The header's name, for header.")]
Pillar = Annotated[str | None, typer.Option(help="logos, ethos, pathos or a word of your own.")]
Category = Annotated[str | None, typer.Option(help="Such as official, research or documentation.")]
Frequency = Annotated[str | None, typer.Option(help="daily, weekly, monthly or once.")]
Allow = Annotated[list[str] | None, typer.Option(help="A URL prefix that it may request; repeatable.")]
Readers = Annotated[list[str] | None, typer.Option("--reader", help="A user who may read it, or everyone; repeatable.")]
_ANSWERS = {True: "yes", False: "no", None: "?"}
_TONES = {"add": "green", "check": "yellow", "lower": "yellow", "decline": "red"}


def login(kind: str | None, secret: str | None, user: str | None, header: str | None) -> dict[str, str] | None:
    """Empty if `--auth` is, which takes it away."""
    given = {"kind": kind, "secret": secret, "user": user, "name": header}
    if all(value is None for value in given.values()):
        return None
    return {name: value for name, value in given.items() if value}


def add(
    url: Annotated[str, typer.Argument(metavar="URL", help="A site, feed, page, repository, space or folder.")],
    tier: Annotated[
        str | None,
        typer.Option(help="verified, standard, untrusted or blocked; else untrusted, or standard for a folder."),
    ] = None,
    source_id: Annotated[str | None, typer.Option("--id", help="Made from the address unless given.")] = None,
    kind: Annotated[str | None, typer.Option(help="As in sources.yml; else found.")] = None,
    name: Name = None,
    pillar: Pillar = None,
    category: Category = None,
    product: Product = None,
    version: Edition = None,
    frequency: Frequency = None,
    allow: Allow = None,
    readers: Readers = None,
    include: Include = None,
    exclude: Exclude = None,
    ref: Ref = None,
    render: Render = None,
    auth: AuthKind = None,
    secret: Secret = None,
    auth_user: AuthUser = None,
    auth_header: AuthHeader = None,
    meets: Annotated[list[str] | None, typer.Option(help="Checklist items that hold, with commas, or all.")] = None,
    lacks: Annotated[list[str] | None, typer.Option(help="Checklist items that do not hold.")] = None,
    reason: Why = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Write the entry without asking.")] = False,
    force: Annotated[bool, typer.Option("--force", help="Write it even if nothing could be read.")] = False,
    user: As = None,
) -> None:
    """Try a source on a sample and, once confirmed, add it: disabled, and on probation."""
    from vouch.catalogue.checklist import read_answers
    from vouch.records import Tier
    from vouch.sources import new_sources
    from vouch.sources.tier_advice import recommend

    ws = workspace()
    who, tier = operator(ws, user), tier and tier.strip().lower()
    asked_for = tier or Tier.UNTRUSTED
    answers = read_answers(Tier(asked_for), meets or (), lacks or ()) if asked_for in set(Tier) else {}
    given: dict[str, Any] = {"id": source_id, "kind": kind, "tier": tier, "name": name, "pillar": pillar}
    given |= {"category": category, "product": product, "version": version}
    given |= {"frequency": frequency, **listed(allow=allow, readers=readers, include=include, exclude=exclude)}
    given |= {"ref": ref, "render": render, "auth": login(auth, secret, auth_user, auth_header)}
    given = {name: value for name, value in given.items() if value or name == "readers"}
    with progress() as report:
        preview = new_sources.try_source(ws, who, url, given, report)
    source, answers = preview.source, preview.known_answers | answers
    addable = force or preview.is_addable
    asking = addable and not (yes or invocation.as_json) and sys.stdin.isatty()
    if not invocation.as_json:
        _show_trial(preview)
        if addable:
            answers = _checklist(preview, answers, asking)
    advice = recommend(source.tier, preview.sample, answers, bool(preview.questions))
    if not addable:
        raise VouchError(f"{advice.why} It was not added; `--force` adds it anyway.")
    if not invocation.as_json:
        say(f"Recommendation: {advice.summary} {advice.why}", _TONES[advice.action])
    added = yes or (asking and typer.confirm(f"Add {source.id} as {source.tier}?", default=advice.action == "add"))
    if added:
        new_sources.add_source(ws, who, preview, answers, reason)
    if not added:
        note = "Nothing was written." if asking else "Nothing was written. Repeat with `--yes` to add it."
    elif source.tier is Tier.BLOCKED:
        note = f"Added {source.id}, blocked."
    else:
        note = f"Added {source.id}, disabled and on probation until {source.probation_until}."
        note += f" `vouch sources enable {source.id}` starts fetching it."
    outcome = {"added": added, "sample": preview.sample, "checklist": answers, "recommendation": advice}
    emit(source.as_entry() | outcome, lambda _: say(note))


def import_file(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="OPML, or a browser's bookmarks exported as HTML.")],
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show what would be added, and change nothing.")] = False,
    reason: Why = None,
    user: As = None,
) -> None:
    """Add a file's links as proposed sources: untrusted and disabled. Nothing is fetched."""
    from vouch.sources.new_sources import import_sources

    ws = workspace()
    done = import_sources(ws, operator(ws, user), file, reason, dry_run)

    def show(_: object) -> None:
        if done.added:
            rows = ((each.id, each.kind, each.category, each.url) for each in done.added)
            table(("Source", "Kind", "Category", "Address"), rows)
        if done.skipped:
            table(("Skipped", "Why"), ((each.title or each.url, each.why) for each in done.skipped))
        count = f"{counted(len(done.added), 'source')} and {'skip' if dry_run else 'skipped'} {len(done.skipped):,}."
        say(f"{'Would add' if dry_run else 'Added'} {count}" if done.added or done.skipped else "It holds no links.")
        if done.added and not dry_run:
            say("They are untrusted and disabled. `vouch sources enable ID` starts fetching one.")

    emit({"added": [each.as_entry() for each in done.added], "skipped": done.skipped, "dry_run": dry_run}, show)


def listed(**options: list[str] | None) -> dict[str, list[str]]:
    """The repeatable options that were given, less their empty values."""
    return {name: [value for value in values if value.strip()] for name, values in options.items() if values}


def _show_trial(preview: "Preview") -> None:
    source, sample = preview.source, preview.sample
    say(f"{source.id} ({source.kind}, {source.tier}): {source.url}", "bold")
    if not sample.documents:
        return
    say(f"{preview.how} Size: {preview.size}.")
    table(("Sampled document", "Words", "Decision", "Bias", "Claims", "Findings"), map(_cells, sample.documents))
    for cause in sample.passed_over:
        say(f"An address was passed over. {cause}", "dim")


def _cells(document: "Sampled") -> tuple[str | None, ...]:
    if document.error:
        return document.url, None, document.fate, None, None, document.error
    name, words = document.title or document.url, f"{document.word_count:,}"
    bias = None if document.bias_score is None else f"{document.bias_score:.2f}"
    return name, words, document.fate, bias, document.fact_check, " ".join(document.findings)


def _checklist(preview: "Preview", answers: dict[str, bool], asking: bool) -> dict[str, bool]:
    from vouch.catalogue.checklist import needed

    tier, answers = preview.source.tier, dict(answers)
    if questions := preview.questions:
        how = "" if asking or len(answers) == len(questions) else " Answer with `--meets` and `--lacks`."
        say(f"A {tier} source must meet {needed(tier)} of these {len(questions)}.{how}", "bold")
    for name, question in questions.items():
        if asking and name not in answers:
            answers[name] = typer.confirm(f"  {question}?", default=None)
        else:
            say(f"  {_ANSWERS[answers.get(name)]:<4}{name:<14}{question}")
    return answers
