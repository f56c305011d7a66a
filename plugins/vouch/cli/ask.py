"""`search`, `locate`, `ask`, `flag` and `gaps`."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from vouch.cli.common import As, Batch, asker, emit, invocation, operator, progress, say, table, texts_given, workspace
from vouch.errors import UsageError
from vouch.records import Tier

if TYPE_CHECKING:
    from vouch.answer.answers import Answer
    from vouch.answer.locating import Location
    from vouch.search.hits import Hit
    from vouch.workspace import Workspace

T = TypeVar("T")
Source = Annotated[list[str] | None, typer.Option(metavar="ID", help="Only this source; may be repeated.")]
Tiers = Annotated[list[Tier] | None, typer.Option(case_sensitive=False, help="Only this tier.")]
Pillar = Annotated[list[str] | None, typer.Option(metavar="WORD", help="Only this pillar.")]
Kind = Annotated[list[str] | None, typer.Option(metavar="WORD", help="Only this kind of source or note.")]
Tag = Annotated[list[str] | None, typer.Option(metavar="WORD", help="Only documents with this tag.")]
Since = Annotated[str | None, typer.Option(metavar="DATE", help="Only from this ISO date or time on.")]
Until = Annotated[str | None, typer.Option(metavar="DATE", help="Only up to this ISO date or time.")]
Document = Annotated[list[str] | None, typer.Option(metavar="DOC", help="Only within this document.")]


def register(app: typer.Typer) -> None:
    app.command()(search)
    app.command()(locate)
    app.command()(ask)
    app.command()(flag)
    app.command()(gaps)


def search(
    query: Annotated[str | None, typer.Argument(help="Plain words; nothing in them is an operator.")] = None,
    batch: Batch = None,
    limit: Annotated[int, typer.Option(min=1, help="How many documents to show; 10 by default.")] = 10,
    as_user: As = None,
    source: Source = None,
    tier: Tiers = None,
    pillar: Pillar = None,
    kind: Kind = None,
    tag: Tag = None,
    since: Since = None,
    until: Until = None,
    document: Document = None,
) -> None:
    """Find documents by keywords and meaning."""
    _warm_embedder()
    from vouch.search import hits as search_hits
    from vouch.search.query import filters_of

    queries = _texts(query, batch, "a query")
    ws = _workspace()
    user = asker(ws, as_user)
    filters = filters_of(ws, source, tier, pillar, kind, tag, since, until, document, prefix="--")
    _answer_each(queries, batch, lambda text: search_hits.search(ws, text, user, limit, filters), _show_hits)


def locate(
    question: Annotated[str | None, typer.Argument(help="A question, in quotes. It may have several parts.")] = None,
    batch: Batch = None,
    kind: Annotated[str | None, typer.Option(metavar="WORD", help="Only this kind of note or source.")] = None,
    as_user: As = None,
) -> None:
    """Say for each part of a question whether the store holds its answer."""
    from vouch.answer import locating

    questions = _texts(question, batch, "a question")
    ws = _workspace()
    user = asker(ws, as_user)
    _answer_each(questions, batch, lambda text: locating.locate(ws, text, user, kind), _show_location)


def ask(
    question: Annotated[str | None, typer.Argument(help="A question, in quotes. It may have several parts.")] = None,
    batch: Batch = None,
    as_user: As = None,
    source: Source = None,
    tier: Tiers = None,
    pillar: Pillar = None,
    kind: Kind = None,
    tag: Tag = None,
    since: Since = None,
    until: Until = None,
    document: Document = None,
) -> None:
    """Answer in the sources' own words or, short of a sure answer, show the closest passages."""
    from vouch.answer import asking
    from vouch.search.query import filters_of

    questions = _texts(question, batch, "a question")
    ws = _workspace()
    user = asker(ws, as_user)
    filters = filters_of(ws, source, tier, pillar, kind, tag, since, until, document, prefix="--")
    _answer_each(questions, batch, lambda text: asking.ask(ws, text, user, filters), _show_answer)


def flag(
    docs: Annotated[list[str] | None, typer.Argument(metavar="[DOC]...", help="The ids or URLs that it cited.")] = None,
    reason: Annotated[str | None, typer.Option(help="What was wrong.")] = None,
    as_user: As = None,
) -> None:
    """Flag a wrong answer, and show the flags by source. Without DOC, only show them."""
    from vouch.answer import feedback

    ws = _workspace()
    user = operator(ws, as_user)
    if docs or reason:
        flags = feedback.flag(ws, user, docs or [], reason)
    else:
        flags = feedback.Flags((), feedback.count_flags(ws, user))

    def show(_: object) -> None:
        if flags.flagged:
            say("Flagged. The text stays in service until an operator withdraws it.")
        rows = [(source.id, source.flag_count) for source in flags.sources]
        table(("source", "flags"), rows, "No answer has been flagged.")

    emit(flags, show)


def gaps(as_user: As = None) -> None:
    """Count the questions that nothing answered, by topic: one user's with --as, else everyone's together."""
    from vouch.answer.gaps import count_gaps
    from vouch.wiki.reading import list_topics

    ws = _workspace()
    counts, labels = count_gaps(ws, operator(ws, as_user)), {topic.id: topic.label for topic in list_topics(ws)}
    found = [{"topic": id, "label": labels.get(id or ""), "gap_count": count} for id, count in counts.items()]
    rows = [(each["label"] or each["topic"] or "near no topic", each["gap_count"]) for each in found]
    emit(found, lambda _: table(("topic", "gaps"), rows, "No gap has been logged."))


def _workspace() -> "Workspace":
    """A wrong catalogue does not stop reading, but whoever edited it must hear that the edit is not in force."""
    from vouch.catalogue.sync import sync

    ws = workspace()
    try:
        sync(ws)
    except UsageError as error:
        say(f"Warning: {error}\nThe last good catalogue is in use. What either restricts is closed.", "yellow", True)
    return ws


def _warm_embedder() -> None:
    """The model loads while the store's code is imported."""
    from vouch.models import Models
    from vouch.settings import find_home, load_settings

    Models(load_settings(find_home(invocation.home))).embedder.warm()


def _texts(single: str | None, batch: Path | None, noun: str) -> list[str]:
    from vouch.search.query import clean_query

    texts = texts_given(single, batch, noun)
    if single is not None and not single.strip():
        raise UsageError(f"Give {noun} that is not empty.")
    for number, text in enumerate(texts, 1):
        try:
            clean_query(text)
        except UsageError as error:
            raise UsageError(f"{batch}, entry {number}: {error}" if batch else str(error)) from None
    return texts


def _answer_each(texts: Sequence[str], batch: Path | None, work: Callable[[str], T], show: Callable[[T], None]) -> None:
    if batch is None:
        emit(work(texts[0]), show)
        return
    results = []
    with progress() as report:
        for text in texts:
            results.append(work(text))
            report("answering", len(results), len(texts))

    def show_all(results: list[T]) -> None:
        for text, result in zip(texts, results, strict=True):
            say(f"> {text}", "bold")
            show(result)
            say()

    emit(results, show_all)


def _show_hits(hits: "list[Hit]") -> None:
    from vouch.answer.plain_text import link_lines

    if not hits:
        say("Nothing served matches. `vouch docs list` shows what is served, and `vouch review list` what is held.")
    for rank, hit in enumerate(hits, 1):
        if rank > 1:
            say()
        say(f"{rank}. {' › '.join(filter(None, [hit.title or hit.url, hit.section]))}", "bold")
        say(f"   {hit.link}  {hit.tier}, updated {hit.updated_at:%Y-%m-%d}, score {hit.score:.2f}", "dim")
        if hit.superseded:
            say(f"   Superseded{f' by {hit.successor}' if hit.successor else ''}.", "yellow")
        for line in filter(str.strip, f"{hit.header or ''}\n{hit.text}".splitlines()):
            say(f"   {line}")
        for line in link_lines(hit.links):
            say(f"   {line}", "dim")


def _show_location(location: "Location") -> None:
    from vouch.answer.plain_text import passage_lines, percent

    rows = [
        (part.question, part.locality, "" if part.confidence is None else percent(part.confidence))
        for part in location.parts
    ]
    table(("part", "locality", "confidence"), rows, "There is no question in that.")
    for option in (option for part in location.parts for option in part.options):
        say(f"Do you mean: {option}")
    for line in passage_lines(
        [hit for part in location.parts if part.locality == "generated" for hit in part.passages]
    ):
        say(line)


def _show_answer(answer: "Answer") -> None:
    from vouch.answer.plain_text import plain_text

    say(plain_text(answer))
