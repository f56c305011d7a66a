"""Tables of text. Unlike `st.dataframe` they wrap long messages, and unlike `st.table` they read no Markdown."""

from collections.abc import Iterable, Sequence

import streamlit as st

from ui.text import Html, plain


def show(columns: Sequence[str], rows: Iterable[Sequence[Html]], scrolls: bool = True) -> None:
    """A long table scrolls within its own box, unless it is all that the page holds."""
    head = "".join(f"<th>{plain(column)}</th>" for column in columns)
    body = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in rows)
    classes = "v-line v-table v-scrolls" if scrolls else "v-line v-table"
    st.html(f'<div class="{classes}"><table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>')


def noted(cell: Html, note: Html) -> Html:
    return Html(f'{cell}<div class="v-note">{note}</div>')
