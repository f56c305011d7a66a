"""Cited sentences that open their exact span, in its context."""

from collections.abc import Sequence

import streamlit as st

from ui import links, session, text, times
from ui.documents import Rendering
from ui.labels import tier_badge
from ui.text import Highlight, Html
from vouch.access.served import mask_reasons, read_cited
from vouch.answer.feedback import note_read
from vouch.records import Citation, Origin, Sentence, Span
from vouch.text.blocks import unfenced

# Streamlit has no widget that sits inside a paragraph.
_PROSE = """
export default function ({ data, parentElement, setTriggerValue }) {
  const prose = parentElement.querySelector(".v-prose");
  if (prose.drawn !== data.html) prose.innerHTML = prose.drawn = data.html;
  const open = (event) => {
    const sentence = event.target.closest("[data-sentence]");
    if (sentence) setTriggerValue("opened", sentence.dataset.sentence);
  };
  prose.onclick = (event) => getSelection().isCollapsed && open(event);
  prose.onkeydown = (event) => event.key === "Enter" && open(event);
}
"""

_CONTEXT_CHARS = 300


class Prose:
    """Collects sentences as a page composes its HTML, then draws it and opens the one that was clicked."""

    def __init__(self, documents: Sequence[str]) -> None:
        self.numbers = {document: number for number, document in enumerate(dict.fromkeys(documents), 1)}
        self._sentences: list[Sentence] = []

    def sentence(self, sentence: Sentence) -> Html:
        is_code = "\n" in sentence.text  # Prose arrives unwrapped.
        words = f"<samp>{text.plain(unfenced(sentence.text))}</samp>" if is_code else text.with_code(sentence.text)
        kind = "v-code" if is_code else ""
        if sentence.citations and sentence.text.startswith("|"):
            words, kind = Rendering(sentence.text).whole(), "v-block"
        tag = "div" if kind == "v-block" else "span"
        if not sentence.citations:
            return Html(f'<span class="{kind}">{words}</span>')
        self._sentences.append(sentence)
        cited = sorted({self.numbers[each.document] for each in sentence.citations if each.document in self.numbers})
        return Html(
            f'<{tag} class="v-cited {kind}" role="button" tabindex="0" data-sentence="{_key(sentence)}">'
            f"{words}<sup>{','.join(map(str, cited))}</sup></{tag}>"
        )

    def passage(self, words: str, citation: Citation) -> Html:
        """Whole blocks of a document."""
        self._sentences.append(sentence := Sentence(words, Origin.RETRIEVED, None, (citation,)))
        opening = f'<div class="v-cited" role="button" tabindex="0" data-sentence="{_key(sentence)}">'
        return Html(f"{opening}{Rendering(words).whole()}</div>")

    def cell(self, words: str, citation: Citation) -> Html:
        self._sentences.append(sentence := Sentence(words, Origin.RETRIEVED, None, (citation,)))
        opening = f'<span class="v-cited" role="button" tabindex="0" data-sentence="{_key(sentence)}">'
        return Html(f"{opening}{text.with_code(words)}</span>")

    def draw(self, html: Html, key: str) -> None:
        component = st.components.v2.component(
            "prose", html='<div class="v-prose"></div>', js=_PROSE, isolate_styles=False
        )
        opened = component(key=key, data={"html": html}, on_opened_change=lambda: None).opened
        if sentence := next((sentence for sentence in self._sentences if _key(sentence) == opened), None):
            show_in_context(sentence.citations)


def _key(sentence: Sentence) -> str:
    """Not its position, which would open another sentence if the page has changed since it was drawn."""
    return text.plain(" ".join(f"{c.document}.{c.version}.{c.start}.{c.end}" for c in sentence.citations))


def _neighbours(citations: Sequence[Citation]) -> list[list[Citation]]:
    """A table's header and its row are two citations, and one place to look."""
    groups: list[list[Citation]] = []
    for each in citations:
        last = groups[-1][-1] if groups else None
        is_same_text = last and (last.document, last.version) == (each.document, each.version)
        if last and is_same_text and 0 <= each.start - last.end <= 2 * _CONTEXT_CHARS:
            groups[-1].append(each)
        else:
            groups.append([each])
    return groups


@st.dialog("In the source", width="medium")
def show_in_context(citations: Sequence[Citation]) -> None:
    ws, user = session.workspace(), session.user()
    served = read_cited(ws, user, citations)
    note_read(ws, user, [source.version_id for source in served.values()], "dashboard")
    for together in _neighbours(citations):
        if (source := served.get(citation := together[-1])) is None:
            st.warning("This text is no longer in service.", icon=":material/visibility_off:")
            continue
        text.draw(text.strong(source.title or source.url), tier_badge(source.tier))
        with st.container(border=True):
            marked = [Highlight(Span(each.start, each.end)) for each in together if each in served]
            span = Span(together[0].start, citation.end)
            st.html(Rendering(source.text, marked, mask_reasons(ws, source)).around(span, context_chars=_CONTEXT_CHARS))
        page = f", page {citation.page}" if citation.page else ""
        place = f"version {source.version}{page}, characters {span.start:,} to {span.end:,}"
        fetched = f"fetched {times.moment(source.updated_at)}"
        text.draw(
            links.cited(citation, "Open in Library"),
            Html("·"),
            text.link(citation.link or source.url),
            Html("<br>"),
            text.plain(f"{source.source_id} · {place} · {fetched}"),
            style="note",
        )
