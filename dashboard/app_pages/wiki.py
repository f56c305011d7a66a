"""Wiki: articles and entity cards, each sentence of which opens its span, with the graph, timelines and history."""

from collections.abc import Callable, Sequence

import streamlit as st

from parts.wiki import lists
from parts.wiki.graph import show_graph
from parts.wiki.timeline import show_timeline, show_trends
from parts.wiki.topic_edits import show_topic_edits, show_unplaced
from parts.wiki.wiki_history import show_changes, show_history
from ui import links, session, tabs, text, times
from ui.citations import Prose
from ui.labels import tier_badge
from ui.text import Html
from vouch.errors import NotFoundError
from vouch.records import Sentence
from vouch.text.blocks import unwrap
from vouch.text.plurals import counted
from vouch.wiki import timeline
from vouch.wiki.pages import Article, ArticleSummary, Conflict, Link, Reference, Section

CARDS_SHOWN, PARTS_SHOWN = 60, 6
ICONS = {"topic": ":material/article:", "entity": ":material/label:"}


def go_to(article_id: str | None) -> None:
    st.query_params.from_dict({"article": article_id} if article_id else {})


def link_button(label: str, article_id: str | None, key: str, icon: str | None = None) -> None:
    st.button(label, key=key, icon=icon, type="tertiary", on_click=go_to, args=[article_id])


def show_index(articles: Sequence[ArticleSummary]) -> None:
    st.title("Wiki", anchor=False)
    if not articles:
        st.info(
            "No articles yet. Vouch writes one for each topic once enough documents are admitted, about thirty. "
            "Until then, Ask answers from whatever is in service.",
            icon=":material/menu_book:",
        )
        return
    st.caption("Compiled from admitted documents. Every sentence cites its source.")
    views: dict[str, Callable[[], None]] = {
        "Topics": lambda: show_topics([each for each in articles if each.kind == "topic"]),
        "Entities": lambda: show_entities([each for each in articles if each.kind == "entity"]),
        "Graph": show_graph,
        "Timeline": show_activity,
        "Recent changes": lambda: show_changes(articles),
    }
    tabs.show(views, key="wiki_view")


def show_topics(articles: Sequence[ArticleSummary]) -> None:
    found, narrowed = search(articles, "Find an article")
    if narrowed:
        return show_cards([(article, []) for article in found])
    by_id = {article.id: article for article in articles}
    tops = [each for each in lists.topics() if each.id in by_id and each.parent not in by_id]
    show_cards([(by_id[top.id], [by_id[key] for key in top.subtopics if key in by_id]) for top in tops])
    return show_unplaced()


def show_entities(cards: Sequence[ArticleSummary]) -> None:
    if not cards:
        st.caption(
            "No cards yet. A person, tool or term gets one when a document says what it is, and others speak of it."
        )
        return
    found, _ = search(cards, "Find an entity")
    show_cards([(card, []) for card in sorted(found, key=lambda card: -len(card.documents))])


def search(articles: Sequence[ArticleSummary], prompt: str) -> tuple[list[ArticleSummary], bool]:
    wanted = st.text_input(prompt, placeholder=prompt, label_visibility="collapsed", width=420).strip().casefold()
    found = [article for article in articles if wanted in article.title.casefold()]
    if not found:
        st.caption("No title has those words. Ask searches the documents themselves.")
    return found, bool(wanted)


def show_cards(cards: Sequence[tuple[ArticleSummary, Sequence[ArticleSummary]]]) -> None:
    """Each is an article and its sub-topics."""
    for row in range(0, min(len(cards), CARDS_SHOWN), 3):
        for column, (article, below) in zip(st.columns(3), cards[row : row + 3], strict=False):
            with column.container(border=True, height="stretch", gap=None):
                link_button(f"**{text.literal(article.title)}**", article.id, f"card-{article.id}", ICONS[article.kind])
                cites = f"Cites {counted(len(article.documents), 'document')}"
                st.caption(
                    f"{counted(len(below), 'sub-topic') if below else cites} · {times.moment(article.compiled_at)}"
                )
                for each in below[:PARTS_SHOWN]:
                    link_button(text.literal(each.title), each.id, f"part-{each.id}", ":material/chevron_right:")
                if more := below[PARTS_SHOWN:]:
                    link_button(f"and {len(more):,} more", article.id, f"parts-{article.id}")
    if len(cards) > CARDS_SHOWN:
        st.caption(f"{len(cards) - CARDS_SHOWN} more. Type a title to narrow the list.")


def show_activity() -> None:
    ws = session.workspace()
    show_timeline(timeline.timeline(ws))
    st.subheader("Trends", anchor=False)
    show_trends(timeline.trends(ws))


def show_article(article: Article) -> None:
    link_button("All articles", None, "index", ":material/arrow_back:")
    body, side = st.columns([3, 1], gap="large")
    with body:
        st.title(text.literal(article.title), anchor=False)
        views: dict[str, Callable[[], None]] = {"Article": lambda: show_text(article)}
        if article.kind == "entity":
            views["Graph"] = lambda: show_graph(article.id)
        else:
            views["Timeline"] = lambda: show_timeline(timeline.timeline(session.workspace(), article.id))
        tabs.show(views | {"What changed": lambda: show_history(article.id)}, key=f"view-{article.id}")
    with side:
        show_neighbours(article)
        if article.kind == "topic":
            show_topic_edits(article, go_to)


def show_text(article: Article) -> None:
    prose = Prose([reference.document for reference in article.references])
    parts = [f"<p><em>{text.plain(article.scope)}</em></p>"]
    parts += [f'<p class="v-note">{text.with_code(note)}</p>' for note in article.notes]
    parts += [section_html(section, prose) for section in article.sections]
    if article.conflicts:
        parts += ["<h3>Where sources disagree</h3>", *(conflict_html(each, prose) for each in article.conflicts)]
    parts += ["<h3>Sources</h3>", references_html(article.references)]
    prose.draw(Html("".join(parts)), key="article")
    if article.left_out:
        with st.expander(f"{counted(len(article.left_out), 'document')} left out for space"):
            text.draw(Html(references_html(article.left_out)))


def show_neighbours(article: Article) -> None:
    groups: dict[str, Sequence[Link]] = {
        "Part of": [article.parent] if article.parent else [],
        "Sub-topics": [section.main_article for section in article.sections if section.main_article],
        "Related topics": [link for link in article.related if link.id.startswith("topic-")],
        "Entities": [link for link in article.related if link.id.startswith("entity-")],
    }
    with st.container(border=any(groups.values())):
        for label, group in groups.items():
            if group:
                with st.container(gap=None):
                    st.caption(label)
                    for link in group:
                        icon = ICONS[link.id.partition("-")[0]]
                        link_button(text.literal(link.title), link.id, f"{label}-{link.id}", icon)
        st.caption(f"Revision {article.revision}, compiled {times.moment(article.compiled_at)}")
        st.caption("Click a sentence to see it in its source.")


def section_html(section: Section, prose: Prose) -> str:
    main = section.main_article
    title = text.page_link("wiki", section.title, article=main.id) if main else text.plain(section.title)
    parts = [f"<h3>{title}</h3>"] if section.title else []
    parts += [f"<p><em>{text.plain(section.scope)}</em></p>"] if section.scope else []
    if section.columns:
        return "".join([*parts, table_html(section, prose)])
    for paragraph in section.paragraphs:
        if paragraph.label:
            parts.append(f'<p class="v-label">{text.strong(paragraph.label)}</p>')
        for marker, sentences in paragraph.blocks:
            step = f"{text.strong(marker if marker[0].isdigit() else '•')} " if marker else ""
            parts.append(f"<p>{step}{' '.join(map(prose.sentence, sentences))}</p>")
    return "".join(parts)


def table_html(section: Section, prose: Prose) -> str:
    """Each cell opens its own span."""
    rows = []
    for sentence in section.sentences:
        name, *rest = sentence.citations
        cells = [f"<code>{prose.cell(unwrap(name.quote).strip('`'), name)}</code>"]
        cells += [prose.cell(unwrap(each.quote), each) for each in rest]
        cells += [""] * (len(section.columns) - len(cells)) + [f"<sup>{prose.numbers[name.document]}</sup>"]
        rows.append("".join(f"<td>{cell}</td>" for cell in cells))
    head = "".join(f"<th>{text.plain(column)}</th>" for column in (*section.columns, ""))
    return f'<div class="v-table"><table><tr>{head}</tr>{"".join(f"<tr>{row}</tr>" for row in rows)}</table></div>'


def conflict_html(conflict: Conflict, prose: Prose) -> str:
    """Each side names its document, which the article may quote nowhere else, and then has no number for."""

    def side(sentence: Sentence) -> str:
        cited = sentence.citations[0]
        return f"{prose.sentence(sentence)} ({links.document(cited.document, cited.title or cited.url)})"

    lines = [f"{text.badge(conflict.verdict, 'warn')} {side(conflict.claim)}"]
    lines += [f"{text.badge('against')} {side(sentence)}" for sentence in conflict.against]
    return f"<blockquote>{''.join(f'<p>{line}</p>' for line in lines)}</blockquote>"


def references_html(references: Sequence[Reference]) -> str:
    items = (
        f"<li>{links.document(each.document, each.title or each.url)} · {text.link(each.url, each.source)} "
        f"{tier_badge(each.tier)}</li>"
        for each in references
    )
    return f"<ol>{''.join(items)}</ol>"


def main() -> None:
    if article_id := st.query_params.get("article"):
        try:
            return show_article(lists.article(article_id))
        except NotFoundError:
            st.warning("There is no such article now. Its topic may have been merged or retired.")
    return show_index(lists.articles())


main()
