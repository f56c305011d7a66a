"""The wiki's lists, which are the same for everyone and dear to make, kept until what is served or the wiki changes."""

import streamlit as st

from ui import session
from vouch.wiki import reading
from vouch.wiki.pages import Article, ArticleSummary, Reference, Topic

# In case a publish was cut short before it could say that it had changed something.
_KEPT_S = 600


def articles() -> list[ArticleSummary]:
    return _lists(_edition())[0]


def topics() -> list[Topic]:
    return _lists(_edition())[1]


def unplaced() -> list[Reference]:
    return _lists(_edition())[2]


def article(article_id: str) -> Article:
    return _article(_edition(), article_id)


def _edition() -> object:
    ws = session.workspace()
    return str(ws.home), reading.edition(ws)


@st.cache_resource(max_entries=1, ttl=_KEPT_S, show_spinner=False)
def _lists(edition: object) -> tuple[list[ArticleSummary], list[Topic], list[Reference]]:
    ws = session.workspace()
    return reading.list_articles(ws), reading.list_topics(ws), reading.list_unplaced(ws)


@st.cache_resource(max_entries=32, ttl=_KEPT_S, show_spinner=False)
def _article(edition: object, article_id: str) -> Article:
    return reading.read_article(session.workspace(), article_id)
