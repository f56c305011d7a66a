import json
import subprocess
import sys

import pytest

from support.shelves import pages
from support.texts import BREAD, LIGHTHOUSE
from vouch.cli.main import main
from vouch.errors import ModelError
from vouch.records import Claim, Evidence, Verdict
from vouch.store.documents import documents, versions
from vouch.store.vetting import claims
from vouch.store.wiki import articles, topics
from vouch.wiki.publishing import publish, rebuild_topics
from vouch.wiki.reading import list_articles, list_topics, list_unplaced, read_article
from vouch.wiki.topics import placing


@pytest.fixture
def library(bench):
    folder = bench.add_folder("library", pages("bees", 15) | pages("trains", 15))
    bench.run("wiki")
    return folder


def article_about(bench, name):
    document_id = bench.document(name).id
    (topic,) = [topic for topic in list_topics(bench.ws) if document_id in topic.documents]
    return read_article(bench.ws, topic.id)


def written(ws):
    return "".join(path.read_text() for path in (ws.home / "wiki").glob("*.md"))


def test_each_subject_gets_a_named_article_whose_citations_resolve(bench, ws, library):
    assert [topic.size for topic in list_topics(ws)] == [15, 15]
    article = article_about(bench, "bees-0.md")
    assert any(word in article.title.lower() for word in ("bee", "honey", "hive"))
    assert len({sentence.text for sentence in article.sentences}) == len(article.sentences) >= 3
    cited = [citation for sentence in article.sentences for citation in sentence.citations]
    assert {citation.document for citation in cited} == set(article.documents)
    assert len(article.documents) + len(article.left_out) == 15
    with ws.store.read() as db:
        for citation in cited:
            text = versions.content_of(db, versions.of_document(db, citation.document)[0].id).text
            assert text[citation.start : citation.end] == citation.quote


def test_an_edit_recompiles_only_its_article_and_keeps_the_past_one(bench, ws, library):
    bees, trains = article_about(bench, "bees-0.md"), article_about(bench, "trains-0.md")
    with ws.store.read() as db:
        past = articles.in_service(db)[bees.id].id
    path = library / "bees-0.md"
    path.write_text(path.read_text() + "\nSmoke calms the bees.\n")
    bench.day(1).run()
    assert publish(ws).articles_compiled == 1
    after = read_article(ws, bees.id)
    assert (after.revision, after.title) == (2, bees.title) and after.input_hash != bees.input_hash
    assert read_article(ws, trains.id) == trains
    with ws.store.read() as db:
        assert articles.draft_of(db, past).sections


def test_an_unchanged_wiki_loads_nothing_heavy_but_restores_a_lost_file(ws, library):
    before = written(ws)
    (ws.home / "wiki/topic-1.md").unlink()
    script = (
        "import sys; from vouch.workspace import open_workspace; from vouch.wiki.publishing import publish;"
        "report = publish(open_workspace(sys.argv[1]));"
        "print(report.articles_compiled, report.files_written, {'sklearn', 'scipy', 'onnxruntime'} & set(sys.modules))"
    )
    done = subprocess.run([sys.executable, "-c", script, ws.home], capture_output=True, text=True, check=True)
    assert done.stdout == "0 1 set()\n"
    assert sorted(written(ws)) == sorted(before)


def test_arrivals_join_the_nearest_topic_and_strays_found_their_own(bench, ws, library):
    before = {topic.id for topic in list_topics(ws)}
    bench.add_folder("library", pages("stars", 2))
    bench.run("wiki")
    assert {topic.id for topic in list_topics(ws)} == before
    assert [each.title for each in list_unplaced(ws)] == ["The stars of Aldmoor", "The stars of Brayling"]
    bench.add_folder("library", pages("stars", 4, first=2))
    bench.run("wiki")
    assert [(topic.size, topic.id in before) for topic in list_topics(ws)] == [(15, True), (15, True), (6, False)]


def test_a_rebuild_keeps_ids_and_a_failed_one_changes_nothing(ws, library, monkeypatch):
    before = list_topics(ws), list_articles(ws)
    assert rebuild_topics(ws).articles_compiled == 0

    def fail(*_):
        raise ModelError("The model is gone.")

    monkeypatch.setattr(placing, "inherit_ids", lambda *_: {})
    monkeypatch.setattr(placing, "name_topics", fail)
    with pytest.raises(ModelError):
        rebuild_topics(ws)
    assert (list_topics(ws), list_articles(ws)) == before


def test_what_leaves_service_leaves_at_the_next_read_and_the_folder_at_the_next_publish(bench, ws, library):
    article = article_about(bench, "bees-0.md")
    first = article.sentences[0]
    assert first.text in written(ws)
    with ws.store.write() as db:
        documents.set_state(db, first.citations[0].document, "withdrawn", ws.now())
    assert first.citations[0].document not in repr((read_article(ws, article.id), list_articles(ws), list_topics(ws)))
    assert publish(ws).articles_compiled == 1
    assert first.text not in written(ws)
    bench.add_source("library", library, "folder", readers=["ada"])
    assert list_topics(ws) == list_articles(ws) == []
    publish(ws)
    assert written(ws).strip() == "# Wiki"


def test_a_small_base_gets_an_article_for_each_subject(bench, ws, capsys):
    bench.add_folder("notes", {"light.md": LIGHTHOUSE, "bread.md": BREAD})
    bench.run("wiki")
    bread = article_about(bench, "bread.md")
    assert {each.title for each in list_articles(ws)} == {"The Corran Light", "Keeping a sourdough starter"}
    assert bread.sentences[0].text.startswith("A sourdough starter is a culture")
    assert main(["wiki", "show", bread.id, "--json", "--home", str(ws.home)]) == 0
    assert json.loads(capsys.readouterr().out)["documents"] == list(bread.documents)
    assert main(["wiki", "show", bread.id, "--home", str(ws.home)]) == 0
    assert "[1] Keeping a sourdough starter" in capsys.readouterr().out
    assert main(["wiki", "show", "topic-99", "--home", str(ws.home)]) == 1


def test_verified_sources_come_first(bench):
    bench.add_folder("a-club", pages("bees", 3), tier="standard")
    bench.add_folder("z-institute", pages("bees", 1, first=3))
    bench.run("wiki")
    tiers = [reference.tier for reference in article_about(bench, "bees-3.md").references]
    assert tiers[0] == "verified" and set(tiers[1:]) == {"standard"}


def test_a_disputed_sentence_moves_from_the_text_to_the_disagreements(bench, ws):
    bench.add_folder("notes", {"light.md": LIGHTHOUSE, "bread.md": BREAD})
    bench.run("wiki")
    ours, theirs = (article_about(bench, name).sentences[0].citations[0] for name in ("light.md", "bread.md"))
    with ws.store.write() as db:
        common = topics.common_versions(db)
        where = theirs.document, theirs.version, "notes", theirs.url, theirs.start, theirs.end
        claim = Claim("", ours.start, ours.end, Verdict.DISPUTED, 0.5, (Evidence(*where, "", "contradicts", 1),))
        claims.replace(db, common[ours.document].version_id, [claim])
    assert publish(ws).articles_compiled == 2
    article = article_about(bench, "light.md")
    (conflict,) = article.conflicts
    assert (conflict.claim.text, conflict.against[0].text) == (ours.quote, theirs.quote)
    assert ours.quote not in [sentence.text for sentence in article.sentences]
    assert "## Where sources disagree" in written(ws)
