"""`vouch topics` and `vouch wiki`."""

from collections.abc import Sequence
from itertools import groupby
from textwrap import indent
from typing import TYPE_CHECKING, Annotated

import typer

from vouch.cli.common import Limit, console, emit, operator, plain, say, table, workspace
from vouch.text.blocks import unfenced, unwrap
from vouch.text.plurals import counted

if TYPE_CHECKING:
    from vouch.records import Sentence
    from vouch.wiki.history import Cause, Comparison, PastRevision
    from vouch.wiki.pages import Article, ArticleSummary, Topic
    from vouch.wiki.publishing import WikiReport

_WIDTH = 100
_CAUSES_SHOWN = 5

ArticleId = Annotated[str, typer.Argument(metavar="ID", help="An id from `wiki list`.")]
TopicId = Annotated[str, typer.Argument(metavar="TOPIC", help="An id from `topics list`.")]
Document = Annotated[str, typer.Argument(metavar="DOC", help="A served document's id or URL.")]


def register(app: typer.Typer) -> None:
    topics = typer.Typer(help="The groups that served documents fall into.", no_args_is_help=True)
    topics.command("list")(list_topics)
    topics.command("rebuild")(rebuild_topics)
    topics.command("unplaced")(list_unplaced)
    topics.command("rename")(rename_topic)
    topics.command("merge")(merge_topics)
    topics.command("pin")(pin_document)
    topics.command("unpin")(unpin_document)
    app.add_typer(topics, name="topics")
    wiki = typer.Typer(help="A cited article for each topic.", no_args_is_help=True)
    wiki.command("list")(list_articles)
    wiki.command("show")(show_article)
    wiki.command("history")(list_revisions)
    wiki.command("diff")(compare_revisions)
    app.add_typer(wiki, name="wiki")


def list_topics(limit: Limit = None) -> None:
    """List the topics, largest first."""
    from vouch.wiki import reading

    emit(reading.list_topics(workspace())[:limit], _show_topics)


def rebuild_topics() -> None:
    """Group all documents afresh, keeping ids where topics are much the same, and compile what changed."""
    from vouch.wiki import publishing

    emit(publishing.rebuild_topics(workspace()), _show_report)


def list_unplaced(limit: Limit = None) -> None:
    """List the documents that fit no topic."""
    from vouch.wiki import reading

    found = reading.list_unplaced(workspace())[:limit]
    rows = [(each.document, each.source, each.title) for each in found]
    emit(found, lambda _: table(["id", "source", "title"], rows, "Every document is in a topic."))


def rename_topic(
    topic_id: TopicId, name: Annotated[str, typer.Argument(help="An empty one goes back to Vouch's own.")]
) -> None:
    """Give a topic your own name. Rebuilds keep the name, and the topic's documents together."""
    from vouch.documents import topic_edits

    ws = workspace()
    emit(topic_edits.rename(ws, operator(ws), topic_id, name), _show_edited)


def merge_topics(
    topic_id: TopicId, into: Annotated[str, typer.Option(metavar="TOPIC", help="The topic that stays.")]
) -> None:
    """Move a topic's documents into another, where rebuilds keep them."""
    from vouch.documents import topic_edits

    ws = workspace()
    emit(topic_edits.merge(ws, operator(ws), topic_id, into), _show_edited)


def pin_document(document: Document, topic_id: TopicId) -> None:
    """Put a document in a topic, and keep it there."""
    from vouch.documents import topic_edits

    ws = workspace()
    emit(topic_edits.pin(ws, operator(ws), document, topic_id), _show_edited)


def unpin_document(document: Document) -> None:
    """Let Vouch place a pinned document again."""
    from vouch.documents import topic_edits

    ws = workspace()
    topic = topic_edits.unpin(ws, operator(ws), document)
    emit({"topic": topic}, lambda _: _show_edited(topic) if topic else say("It fits no topic."))


def list_articles(limit: Limit = None) -> None:
    """List the articles."""
    from vouch.wiki import reading

    emit(reading.list_articles(workspace())[:limit], _show_articles)


def show_article(article_id: ArticleId) -> None:
    """Show an article with its citations."""
    from vouch.wiki import reading

    emit(reading.read_article(workspace(), article_id), _show_article)


def list_revisions(article_id: ArticleId, limit: Limit = None) -> None:
    """List an article's revisions, newest first, with the sources that caused each."""
    from vouch.wiki import history

    emit(history.list_revisions(workspace(), article_id, limit), _show_revisions)


def compare_revisions(
    article_id: ArticleId,
    earlier: Annotated[int | None, typer.Option("--from", help="A revision; by default the one before `--to`.")] = None,
    later: Annotated[int | None, typer.Option("--to", help="A revision; by default the latest.")] = None,
) -> None:
    """Show the sentences that an article gained and lost between two revisions, and why."""
    from vouch.wiki import history

    emit(history.compare(workspace(), article_id, earlier, later), _show_comparison)


def _accounts(causes: Sequence["Cause"]) -> list[str]:
    accounts, more = [cause.account for cause in causes[:_CAUSES_SHOWN]], len(causes) - _CAUSES_SHOWN
    return [*accounts, f"And {more} more, which --json lists."] if more > 0 else accounts


def _show_revisions(revisions: Sequence["PastRevision"]) -> None:
    rows = [
        (each.revision, each.compiled_at, " ".join(_accounts(each.causes)) or "First compiled.") for each in revisions
    ]
    table(["revision", "compiled", "why"], rows, "There are no revisions.")


def _show_comparison(comparison: "Comparison") -> None:
    if comparison.earlier == comparison.later:
        return say(f"That is revision {comparison.later} alone, so there is nothing to compare it with.")
    say(f"From revision {comparison.earlier} to {comparison.later}:")
    for account in _accounts(comparison.causes):
        say(f"  {account}")
    changed = [line for line in comparison.lines if line.change != "kept"]
    for section, lines in groupby(changed, lambda line: line.section):
        console().print(plain("", ""), plain(section or "Lead", "bold"), sep="\n")
        for line in lines:
            sign, style = ("+", "green") if line.change == "added" else ("-", "red")
            console().print(plain(f"{sign} {line.text} ({line.source})", style))
    if comparison.withheld:
        say(f"Not shown: {counted(comparison.withheld, 'sentence')} from text that is out of service.")
    elif not changed:
        say("The sentences are the same.")
    return None


def _marks(sentence: "Sentence", numbers: dict[str, int]) -> str:
    return "".join(f"[{number}]" for number in sorted({numbers[each.document] for each in sentence.citations}))


def _show_topics(topics: Sequence["Topic"]) -> None:
    rows = [(topic.id, f"  › {topic.label}" if topic.parent else topic.label, topic.size) for topic in topics]
    table(["id", "topic", "documents"], rows, "There are no topics yet. `vouch run` makes them from what is served.")


def _show_edited(topic: "Topic") -> None:
    say(f"“{topic.label}” ({topic.id}) has {counted(topic.size, 'document')}.")


def _show_report(report: "WikiReport") -> None:
    say(f"Topics: {report.topics_created} new, {report.topics_retired} retired.")
    say(f"Articles compiled: {report.articles_compiled}. See them with `vouch wiki list`.")


def _show_articles(articles: Sequence["ArticleSummary"]) -> None:
    rows = [(each.id, each.title, len(each.documents), each.compiled_at) for each in articles]
    table(["id", "title", "documents cited", "compiled"], rows, "There are no articles yet. `vouch run` compiles them.")


def _show_article(article: "Article") -> None:
    terminal = console()

    def block(text: str, style: str = "") -> None:
        terminal.print(plain(text, style), width=min(_WIDTH, terminal.width))
        terminal.print()

    def listed(heading: str, lines: list[str]) -> None:
        if lines:
            block(heading, "bold")
            for line in [*lines, ""]:
                say(line)

    numbers = {reference.document: number for number, reference in enumerate(article.references, 1)}
    block(article.title, "bold underline")
    block(article.scope + (f" Part of {article.parent.title} ({article.parent.id})." if article.parent else ""), "dim")
    for note in article.notes:
        block(note, "dim")
    for section in article.sections:
        if section.title:
            block(section.title + (f" ({section.main_article.id})" if section.main_article else ""), "bold")
        if section.columns:
            cells = [
                [*(unwrap(x.quote) for x in each.citations), ""][: len(section.columns)] for each in section.sentences
            ]
            marks = (_marks(each, numbers) for each in section.sentences)
            table([*section.columns, ""], [(*row, mark) for row, mark in zip(cells, marks, strict=True)], "")
            continue
        for paragraph in section.paragraphs:
            if paragraph.label:
                terminal.print(plain(paragraph.label, "italic"))
            for marker, sentences in paragraph.blocks:
                if "\n" in sentences[0].text:
                    terminal.print(plain(indent(unfenced(sentences[0].text), "    ") + "\n"), soft_wrap=True)
                else:
                    block(" ".join(filter(None, [marker, *(f"{x.text} {_marks(x, numbers)}" for x in sentences)])))
    disagreements = [
        f"{word}: {sentence.text} ({sentence.citations[0].url})"
        for conflict in article.conflicts
        for word, sentence in [
            (conflict.verdict.capitalize(), conflict.claim),
            *(("  Against", each) for each in conflict.against),
        ]
    ]
    listed("Where sources disagree", disagreements)
    listed("See also", [f"{link.title} ({link.id})" for link in article.related])
    listed("References", [f"[{numbers[r.document]}] {r.title} ({r.tier}) {r.url}" for r in article.references])
    listed("Left out", [f"{each.title} ({each.tier}) {each.url}" for each in article.left_out])
