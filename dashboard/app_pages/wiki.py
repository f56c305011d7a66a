"""Wiki: the articles, each sentence of which opens the span that it quotes."""

from collections.abc import Sequence

import streamlit as st

from ui import session, text, times
from ui.citations import TIER_TONES, Prose
from ui.text import Html
from vouch.errors import NotFoundError
from vouch.text.counting import counted
from vouch.wiki import reading
from vouch.wiki.pages import Article, ArticleSummary, Conflict, Reference, Section

CARDS_SHOWN = 60


def go_to(article_id: str | None) -> None:
    st.query_params.from_dict({"article": article_id} if article_id else {})


def link_button(label: str, article_id: str | None, key: str, icon: str | None = None) -> None:
    st.button(label, key=key, icon=icon, type="tertiary", on_click=go_to, args=[article_id])


def show_index(articles: Sequence[ArticleSummary]) -> None:
    st.title("Wiki", anchor=False)
    if not articles:
        st.info(
            "**No articles yet.** Vouch writes one for each topic once enough documents are admitted, about thirty. "
            "Add sources and run `vouch run`. Until then, Ask answers from whatever is in service.",
            icon=":material/menu_book:",
        )
        return
    st.caption("Compiled from admitted documents. Every sentence quotes its source.")
    wanted = st.text_input("Find an article", placeholder="Find an article", label_visibility="collapsed", width=420)
    found = [article for article in articles if wanted.strip().casefold() in article.title.casefold()]
    if not found:
        st.caption("No title has those words. Ask searches the documents themselves.")
    for row in range(0, min(len(found), CARDS_SHOWN), 3):
        for column, article in zip(st.columns(3), found[row : row + 3], strict=False):
            with column.container(border=True, height="stretch", gap=None):
                link_button(
                    f"**{text.literal(article.title)}**", article.id, f"card-{article.id}", ":material/article:"
                )
                cites = counted(len(article.documents), "document")
                st.caption(f"Cites {cites} · {times.moment(article.compiled_at)}")
    if len(found) > CARDS_SHOWN:
        st.caption(f"{len(found) - CARDS_SHOWN} more. Type a title to narrow the list.")


def show_article(article: Article) -> None:
    link_button("All articles", None, "index", ":material/arrow_back:")
    body, side = st.columns([3, 1], gap="large")
    with body:
        st.title(text.literal(article.title), anchor=False)
        text.draw(text.plain(article.scope), text.plain("Click a sentence to see it in its source."), style="note")
        prose = Prose([reference.document for reference in article.references])
        parts = [section_html(section, prose) for section in article.sections]
        if article.conflicts:
            parts += ["<h3>Where sources disagree</h3>", *(conflict_html(each, prose) for each in article.conflicts)]
        parts += ["<h3>Sources</h3>", references_html(article.references)]
        prose.draw(Html("".join(parts)), key="article")
        if article.left_out:
            with st.expander(f"{counted(len(article.left_out), 'document')} left out for space"):
                text.draw(Html(references_html(article.left_out)))
    with side:
        show_neighbours(article)


def show_neighbours(article: Article) -> None:
    groups = {
        "Part of": [article.parent] if article.parent else [],
        "Sub-topics": [section.main_article for section in article.sections if section.main_article],
        "Related": article.related,
    }
    with st.container(border=any(groups.values())):
        for label, links in groups.items():
            if links:
                with st.container(gap=None):
                    st.caption(label)
                    for link in links:
                        link_button(text.literal(link.title), link.id, f"{label}-{link.id}", ":material/article:")
        st.caption(f"Revision {article.revision}, compiled {times.moment(article.compiled_at)}")


def section_html(section: Section, prose: Prose) -> str:
    parts = [f"<h3>{text.plain(section.title)}</h3>"] if section.title else []
    for paragraph in section.paragraphs:
        label = text.strong(f"{paragraph.label}: ") if paragraph.label else ""
        parts.append(f"<p>{label}{' '.join(map(prose.sentence, paragraph.sentences))}</p>")
    return "".join(parts)


def conflict_html(conflict: Conflict, prose: Prose) -> str:
    lines = [f"{text.badge(conflict.verdict, 'warn')} {prose.sentence(conflict.claim)}"]
    lines += [f"{text.badge('against')} {prose.sentence(sentence)}" for sentence in conflict.against]
    return f"<blockquote>{''.join(f'<p>{line}</p>' for line in lines)}</blockquote>"


def references_html(references: Sequence[Reference]) -> str:
    items = (
        f"<li>{text.link(each.url, each.title)} · {text.plain(each.source)} "
        f"{text.badge(each.tier, TIER_TONES[each.tier])}</li>"
        for each in references
    )
    return f"<ol>{''.join(items)}</ol>"


def main() -> None:
    ws = session.workspace()
    if article_id := st.query_params.get("article"):
        try:
            return show_article(reading.read_article(ws, article_id))
        except NotFoundError:
            st.warning("There is no such article now. Its topic may have been merged or retired.")
    return show_index(reading.list_articles(ws))


main()
