"""The topics near which the asker's questions found no answer."""

from collections import Counter

import streamlit as st

from ui import session, tables, text
from ui.text import Html
from vouch.answer.gaps import count_gaps
from vouch.wiki.reading import topic_labels


@st.dialog("Gaps", width="medium")
def show_gaps() -> None:
    ws, user = session.workspace(), session.user()
    whose = "Everyone's" if user.local else "Your"
    st.caption(f"{whose} questions that nothing answered, by their nearest topic. Their words are not stored.")
    labels, counts = topic_labels(ws), Counter[Html]()
    for key, count in count_gaps(ws, user).items():
        name = text.page_link("wiki", labels[key], article=key) if key in labels else text.plain("Near no topic")
        counts[name] += count
    if counts:
        tables.show(["Topic", "Questions"], ([name, text.plain(f"{n:,}")] for name, n in counts.most_common()))
    else:
        st.write("There are none so far.")
