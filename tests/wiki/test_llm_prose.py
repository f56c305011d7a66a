import pytest
from sqlalchemy import select

from support.language_model import language_model
from support.shelf import shelve
from support.site import Reply
from vouch.store.documents import documents
from vouch.store.tables.wiki import article_prose
from vouch.store.withdrawal import purge
from vouch.wiki.history import compare, list_revisions
from vouch.wiki.publishing import publish
from vouch.wiki.reading import read_article

__all__ = ["language_model"]

QUOTED = "The Wendle canal has nineteen locks between Aldmoor and the sea."
WORDED = "Between Aldmoor and the sea, the Wendle canal has nineteen locks."
OTHER = "Boats on the Wendle canal pay a toll at every lock gate."


@pytest.fixture
def canal(bench):
    shelve(bench, "tolls", f"# Canal tolls\n\n{OTHER}")
    return shelve(bench, "locks", f"# The Wendle canal\n\n{QUOTED}")


def said(ws):
    return {sentence.text for sentence in read_article(ws, "topic-1").sentences}


def test_only_supported_prose_is_published_and_the_model_is_an_input(ws, canal, language_model):
    wrong = "The Wendle canal has ninety locks between Aldmoor and the sea."
    language_model.says(f"{WORDED} {wrong} Queen Victoria opened the waterway in person.")
    publish(ws)
    article = read_article(ws, "topic-1")
    assert said(ws) == {WORDED, OTHER} and "Worded by scripted" in article.notes[0]
    assert {cited.quote for sentence in article.sentences for cited in sentence.citations} == {QUOTED, OTHER}
    markdown = (ws.home / "wiki/topic-1.md").read_text()
    assert WORDED in markdown and "ninety" not in markdown and "Victoria" not in markdown
    assert publish(ws).articles_compiled == 0
    language_model.configure(llm_model="another")
    language_model.says(wrong)
    assert publish(ws).articles_compiled == 1
    assert said(ws) == {QUOTED, OTHER} and "nothing that the sources support" in read_article(ws, "topic-1").notes[0]
    assert [cause.change for cause in list_revisions(ws, "topic-1")[0].causes] == ["reworded"]


def test_a_failing_model_leaves_quotations_says_so_and_is_tried_again(ws, canal, language_model):
    language_model.replies(Reply("", status=500))
    publish(ws)
    assert said(ws) == {QUOTED, OTHER} and "HTTP 500" in read_article(ws, "topic-1").notes[0]
    assert publish(ws).articles_compiled == 0 and len(language_model.site.requests) == 2
    language_model.says(WORDED)
    assert publish(ws).articles_compiled == 1
    assert said(ws) == {WORDED, OTHER}


def test_prose_is_hidden_and_purged_with_its_document(ws, canal, language_model):
    language_model.says(WORDED)
    publish(ws)
    assert WORDED in repr(compare(ws, "topic-1"))
    with ws.store.write() as db:
        documents.set_state(db, canal, "withdrawn", ws.now())
    assert said(ws) == {OTHER} and WORDED not in repr(compare(ws, "topic-1"))
    with ws.store.write() as db:
        assert db.scalars(select(article_prose.c.text)).all() == [WORDED]
        purge.erase(db, canal)
        assert db.scalars(select(article_prose.c.text)).all() == []
