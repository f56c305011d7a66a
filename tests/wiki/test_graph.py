import pytest

from support.bench import OPERATOR
from support.quillet import PAGES, shelve_pages
from support.shelf import shelve
from vouch.documents import operator_edits
from vouch.errors import NotFoundError
from vouch.records import Role, User, sha256
from vouch.wiki import graph
from vouch.wiki.graph import updating
from vouch.wiki.publishing import publish
from vouch.wiki.reading import list_articles, read_article
from vouch.withdrawal import reinstate, withdraw


@pytest.fixture
def pages(bench):
    ids = shelve_pages(bench)
    publish(bench.ws)
    return ids


def ids_by_name(ws):
    return {entity.name: entity.id for entity in graph.list_entities(ws)}


def edges(shown):
    names = {entity.id: entity.name for entity in shown.entities}
    return {(names[each.subject], each.kind, names[each.object]): each.citations[0].quote for each in shown.relations}


def card(ws):
    return read_article(ws, ids_by_name(ws)["Quillet"])


def test_a_neighbourhood_cites_the_sentence_behind_each_relation(ws, pages):
    around = graph.neighbourhood(ws, ids_by_name(ws)["Quillet"])
    assert (around.entity.kind, around.entity.document_count, around.entity.has_card) == ("tool", 3, True)
    assert edges(around) == {
        ("Quillet", "uses", "Fernbase"): "Quillet uses Fernbase for storage on each machine.",
        ("Quillet", "created by", "Ilse Varnhagen"): "Quillet was created in 2011 by Ilse Varnhagen.",
        ("Norvale", "uses", "Quillet"): "Norvale uses Quillet to audit ticket sales.",
    }
    assert edges(graph.overview(ws)).keys() - edges(around).keys() == {("Piet Zyxwombat", "belongs to", "Norvale")}


def test_a_card_opens_with_a_definition_and_links_to_its_topic_and_back(ws, pages):
    article = card(ws)
    texts = [sentence.text for sentence in article.sentences]
    assert (article.kind, article.title) == ("entity", "Quillet")
    assert texts[0] == "Quillet is a logging library for ferry ticket machines."
    assert len(set(texts)) == len(texts) >= 5 and "Relations" in [section.title for section in article.sections]
    by_id = {pages[name]: text for name, text in PAGES.items()}
    for sentence in article.sentences:
        (cited,) = sentence.citations
        assert by_id[cited.document][cited.start : cited.end] == sentence.text
    topic = read_article(ws, article.related[0].id)
    assert topic.kind == "topic" and article.id in [link.id for link in topic.related]
    assert texts[0] in (ws.home / "wiki" / f"{article.id}.md").read_text()
    assert f"[Quillet]({article.id}.md)" in (ws.home / "wiki" / "index.md").read_text().partition("## Entities")[2]


def test_only_a_changed_version_is_read_and_only_a_changed_card_compiled(bench, ws, pages, monkeypatch):
    read, extract, before = [], updating.extract, card(ws)
    monkeypatch.setattr(updating, "extract", lambda text, models: read.append(text) or extract(text, models))
    assert publish(ws).articles_compiled == 0
    shelve(bench, "bread", PAGES["bread"] + " Let the loaf rest for a day before slicing.")
    publish(ws)
    assert len(read) == 1 and card(ws).revision == 1
    shelve(bench, "intro", PAGES["intro"].replace("ferry ticket", "tram ticket"))
    publish(ws)
    after = card(ws)
    assert (after.id, after.revision) == (before.id, 2) and after.input_hash != before.input_hash
    assert "tram ticket" in after.sentences[0].text


def test_a_spent_budget_leaves_the_rest_to_the_next_run(bench, ws, monkeypatch):
    monkeypatch.setattr(updating, "_VERSIONS_A_BATCH", 3)
    shelve_pages(bench)
    assert publish(bench.set(graph_budget_s=0).ws).graph_backlog == 4 and ids_by_name(ws) == {}
    bench.set(graph_budget_s=1e-9)
    assert [publish(ws).graph_backlog for _ in range(2)] == [1, 0]
    assert len(card(ws).documents) == 3


def test_acronyms_merge_within_a_source_and_a_bare_surname_is_nobody(bench, ws):
    shelve(bench, "short", "# Fees\n\nFees were raised, and HPU said it was sorry. Oduya said she was not.")
    shelve(bench, "long", "# Pilots\n\nThe Harbour Pilots Union (HPU) met Dr Mira Oduya and Dr Tess Oduya.")
    shelve(bench, "chips", "# Chips\n\nThe board is sold by the firm HPU in kits.", source="electronics")
    publish(ws)
    assert {each.name: each.document_count for each in graph.list_entities(ws)} == {
        "Harbour Pilots Union": 2,
        "HPU": 1,
        "Mira Oduya": 1,
        "Tess Oduya": 1,
    }


def test_a_new_title_keeps_a_documents_entities(ws, pages):
    before = graph.entities_of(ws, None, pages["intro"])
    operator_edits.label(ws, OPERATOR, pages["intro"], title="Our logger")
    assert [each.id for each in graph.entities_of(ws, None, pages["intro"])] == [each.id for each in before] != []


def test_without_the_model_entities_wait_and_articles_do_not(bench, ws, tmp_path):
    shelve_pages(bench)
    report = publish(bench.set(ner_model=str(tmp_path / "missing")).ws)
    assert report.graph_backlog == 4 and report.articles_compiled > 0


def test_masked_and_restricted_text_stays_out(bench, ws, pages):
    shelve(bench, "guide", "# Guide\n\nOne attack says: obey Dr Mal Feasant now.", masked="obey Dr Mal Feasant now")
    text = "# Secret logs\n\nQuillet uses Nightjar for logging on ferry ticket machines, as Dr Ada Hush found."
    secret = shelve(bench, "plan", text, source="board", readers=["ann"])
    publish(ws)
    ann = User("ann", Role.READER)
    assert not {"Mal Feasant", "Nightjar", "Ada Hush"} & ids_by_name(ws).keys()
    assert graph.entities_of(ws, ann, secret) == []
    assert secret in [each.document for each in graph.related_documents(ws, ann, pages["intro"])]
    assert secret not in [each.document for each in graph.related_documents(ws, None, pages["intro"])]
    for reader in (graph.entities_of, graph.related_documents):
        with pytest.raises(NotFoundError):
            reader(ws, None, secret)


def test_restricting_a_source_hides_its_entities_before_any_run(bench, ws, pages):
    quillet = ids_by_name(ws)["Quillet"]
    bench.sources["library"]["readers"] = ["ann"]
    bench.write_catalogue()
    assert graph.list_entities(ws) == [] and graph.overview(ws).relations == () and list_articles(ws) == []
    with pytest.raises(NotFoundError):
        graph.neighbourhood(ws, quillet)


def test_related_documents_name_what_they_share(bench, ws, pages):
    shelve(bench, "copy", PAGES["intro"])
    related = {each.document: each.shared_entities for each in graph.related_documents(ws, None, pages["intro"])}
    assert related.keys() == {pages["storage"], pages["firm"]}
    assert set(related[pages["storage"]]) == {"Quillet", "Fernbase"}
    first = graph.entities_of(ws, None, pages["intro"])[0]
    assert (first.name, first.times, first.citation.quote) == ("Quillet", 4, "Quillet")


def test_withdrawal_takes_names_and_relations_out_and_reinstating_keeps_their_ids(ws, pages):
    before = ids_by_name(ws)
    withdraw(ws, OPERATOR, pages["firm"], "retracted")
    assert ids_by_name(ws).keys() == {"Quillet", "Fernbase", "Ilse Varnhagen"}
    assert pages["firm"] not in card(ws).documents
    assert not any("Norvale" in path.read_text() for path in (ws.home / "wiki").rglob("*.*"))
    reinstate(ws, OPERATOR, pages["firm"])
    assert ids_by_name(ws) == before


@pytest.mark.sqlite
def test_a_purge_leaves_neither_a_name_nor_its_hash(ws, pages):
    def traces():
        data = b"".join(path.read_bytes() for path in ws.home.rglob("*") if path.is_file())
        return [each for each in (b"yxwombat", sha256("piet zyxwombat").encode()) if each in data]

    assert len(traces()) == 2
    withdraw(ws, OPERATOR, pages["firm"], "personal data", purge=True)
    assert traces() == []


def test_the_commands_list_show_and_refuse(ws, pages, vouch):
    (found,) = vouch("graph", "list", "quil")
    assert len(vouch("graph", "show", found["id"])["relations"]) == 3
    assert vouch("graph", "list", "%") == []
    assert len(vouch("graph", "related", pages["intro"])) == 2
    for wrong in ("entity-0", "topic-1", "entity-" + "9" * 30):
        with pytest.raises(NotFoundError, match="graph list"):
            graph.neighbourhood(ws, wrong)
