import json

import pytest

from support.command import Command
from support.shelf import shelve
from support.texts import BREAD, CANAL, LIGHTHOUSE, ORCHARD
from vouch.answer.asking import ask
from vouch.models import Nli
from vouch.records import Origin, Role, User

HEIGHT = "How tall is the tower of the Corran Light?"
MANUAL = """# The crate archiver

## Restoring

To restore a single file from an archive, name it after the archive:

```
crate restore backup.crate notes.txt
```

Restored files keep their owners.

## Functions

crate.verify(path, deep=False)

Check an archive for damage and return the list of bad blocks. Nothing is changed on disk.

crate.prune(path, keep=7)

Delete all but the newest snapshots.
"""


@pytest.fixture
def library(bench):
    for name, body in {"light": LIGHTHOUSE, "bread": BREAD, "orchard": ORCHARD, "canal": CANAL}.items():
        shelve(bench, name, body)
    return bench


def test_an_answer_is_a_whole_sentence_that_stands_at_its_offsets(library):
    (sentence,) = ask(library.ws, HEIGHT).sentences
    (cited,) = sentence.citations
    assert sentence.text == "The tower of the Corran Light is 38 metres tall." == LIGHTHOUSE[cited.start : cited.end]
    assert sentence.origin is Origin.RETRIEVED and 0.7 < sentence.confidence < 1


@pytest.mark.parametrize(
    ("question", "fact"),
    [
        ("when was the corran light first lit", "1874"),
        ("From how far can the beam of the Corran Light be seen?", "22 nautical miles"),
        ("How often does a refrigerated starter need feeding?", "once a week"),
        ("When are apple trees pruned?", "late winter"),
        ("Where does the water for the canal's summit come from?", "reservoirs"),
    ],
)
def test_what_a_page_says_is_answered(library, question, fact):
    assert fact in ask(library.ws, question).sentences[0].text


@pytest.mark.parametrize(
    "question",
    [
        "How much did the Corran Light cost to build?",
        "Who designed the Corran Light?",
        "When did the Wendle canal open?",
        "How tall is the tower of the Skerrow Light?",
        "How many locks does the Ashby canal have?",
        "Why was the Wendle canal built?",
        "How do I graft an apple tree?",
        "Who won the cup final?",
        "?",
    ],
)
def test_the_right_topic_without_the_fact_is_unknown(library, question):
    answer = ask(library.ws, question)
    assert (answer.status, answer.sentences) == ("unknown", ())


def test_how_to_is_answered_with_the_code_that_the_sentence_announces(bench):
    shelve(bench, "crate", MANUAL)
    first, code, _ = ask(bench.ws, "How do I restore one file from an archive?").sentences
    assert first.text.startswith("To restore") and "\ncrate restore backup.crate notes.txt\n" in code.text


def test_a_faq_s_own_question_is_answered_from_the_top_of_its_section(bench):
    reply = "There are two reasons. One is speed, as nothing is rewritten. The other is that a crash loses nothing."
    shelve(bench, "faq", f"# Crate FAQ\n\nAsk us anything.\n\n## Why are archives append-only?\n\n{reply}")
    answer = ask(bench.ws, "Why are crate archives append-only?")
    assert " ".join(sentence.text for sentence in answer.sentences) == reply


def test_a_description_is_quoted_with_its_signature(bench):
    shelve(bench, "crate", MANUAL)
    first = ask(bench.ws, "Which function checks an archive for damage?").sentences[0]
    assert first.text.startswith("crate.verify(path, deep=False) Check an archive")


def test_an_identifier_is_explained_by_its_own_entry(bench):
    shelve(bench, "crate", MANUAL + "\nRaises an auditing event crate.prune with the argument path.")
    (sentence,) = ask(bench.ws, "What does crate.prune do?").sentences
    assert sentence.text == "crate.prune(path, keep=7) Delete all but the newest snapshots."


def test_a_faq_s_opposite_question_is_not_taken_for_the_one_asked(bench):
    sections = [
        f"## How do I convert {one} to {other}?\n\nRun `crate {verb}` on it."
        for one, other, verb in (("a folder", "an archive", "pack"), ("an archive", "a folder", "unpack"))
    ]
    shelve(bench, "faq", "\n\n".join(["# Crate FAQ", *sections]))
    assert "crate unpack" in ask(bench.ws, "How do I convert an archive to a folder?").sentences[0].text


def test_tell_me_about_gives_the_opening_of_the_page(library):
    assert "granite reef" in ask(library.ws, "Tell me about the Corran Light.").sentences[0].text


def test_of_two_answers_the_more_trusted_is_given(bench):
    shelve(bench, "post", LIGHTHOUSE.replace("38", "40"), source="forum", tier="untrusted")
    shelve(bench, "light", LIGHTHOUSE)
    assert "38 metres" in ask(bench.ws, HEIGHT).sentences[0].text


def test_an_answer_that_many_pages_repeat_is_no_less_sure(bench):
    shelve(bench, "light", LIGHTHOUSE)
    alone = ask(bench.ws, HEIGHT).sentences[0].confidence
    for year in ("1990", "1991"):
        shelve(bench, year, LIGHTHOUSE.replace("1989", year))
    assert ask(bench.ws, HEIGHT).sentences[0].confidence == pytest.approx(alone, abs=0.05)


def test_a_sentence_that_holds_a_mask_is_never_quoted(bench):
    shelve(bench, "light", LIGHTHOUSE, masked="tower")
    assert not any("38" in sentence.text for sentence in ask(bench.ws, HEIGHT).sentences)


def test_a_restricted_page_answers_only_its_readers(bench):
    shelve(bench, "light", LIGHTHOUSE, readers=["ada"])
    assert ask(bench.ws, HEIGHT, User("ada", Role.READER)).status == "answered"
    assert ask(bench.ws, HEIGHT, User("ben", Role.ADMIN)).status == ask(bench.ws, HEIGHT).status == "unknown"


@pytest.fixture
def command(library, capsys, monkeypatch):
    return Command(library, capsys, monkeypatch)


def test_a_batch_is_answered_in_order(command, tmp_path):
    batch = tmp_path / "batch.jsonl"
    batch.write_text("\n".join(json.dumps({"text": text}) for text in ("", HEIGHT)))
    assert [answer["status"] for answer in command("ask", "--batch", batch)] == ["unknown", "answered"]
    assert [len(hits) for hits in command("search", "--batch", batch, "--limit", 1)] == [0, 1]
    assert [each["locality"] for each in command("locate", "--batch", batch)] == ["generated", "retrieved"]


def test_the_inference_model_is_not_asked_about_a_statement_that_it_could_not_save(bench, monkeypatch):
    shelve(bench, "light", LIGHTHOUSE)
    asked, judge = [], Nli.judge
    monkeypatch.setattr(Nli, "judge", lambda nli, pairs: asked.append(pairs) or judge(nli, pairs))
    assert ask(bench.ws, "How tall is the mast of the Tessary Ferry?").status == "unknown" and not asked
    assert ask(bench.ws, HEIGHT).status == "answered" and asked


def test_plain_text_starts_with_the_origin_and_names_the_source(command):
    out = command.attempt("ask", HEIGHT).out
    assert out.startswith("[RETRIEVED] The tower") and "https://library.example/light" in out


def test_until_takes_in_the_whole_of_its_day(command):
    assert command("search", "canal", "--until", "2026-05-04", "--tier", "VERIFIED")
    assert command("search", "canal", "--until", "2026-05-03") == []


@pytest.mark.parametrize(
    "words", [("ask",), ("ask", " "), ("ask", HEIGHT, "--as", "nobody-at-all"), ("search", "canal", "--since", "May")]
)
def test_wrong_usage_exits_2(command, words):
    assert command.attempt(*words).status == 2


def test_a_wrong_catalogue_is_reported_and_the_last_good_one_serves(command, library):
    library.ws.catalogue_path.write_text("sources: [")
    ended = command.attempt("search", "canal", "--json")
    assert json.loads(ended.out) and "sources.yml" in ended.err


def test_with_no_sure_answer_the_closest_passages_come_along(command, library):
    near, far = "Who designed the Corran Light?", "How do I renew a passport?"
    assert command("ask", near)["passages"][0]["url"].endswith("/light") and command("ask", far)["passages"] == []
    assert command("locate", near)["parts"][0]["passages"] == command("ask", near)["passages"]
    for door in ("ask", "locate"):
        assert "[CLOSE PASSAGE]" in (out := command.attempt(door, near).out) and "granite reef" in out
    assert command("ask", HEIGHT)["passages"] == [], "what is quoted is not listed again"


def test_close_passages_keep_to_what_the_asker_may_read(bench):
    shelve(bench, "light", LIGHTHOUSE, readers=["ada"])
    shelve(bench, "bread", BREAD, source="open")
    assert ask(bench.ws, "Who designed the Corran Light?").passages == ()


def test_ask_takes_the_filters_of_search(command, library):
    other = shelve(library, "light", LIGHTHOUSE.replace("38", "41"), source="almanac")
    for option in (("--source", "almanac"), ("--document", other)):
        assert [each["text"] for each in command("ask", HEIGHT, *option)["sentences"]] == [
            "The tower of the Corran Light is 41 metres tall."
        ]


def test_a_citation_links_to_its_section(bench, site):
    parts = (text.lstrip("# ").partition("\n") for text in (BREAD, LIGHTHOUSE))
    body = "".join(
        f'<section id="s{n}"><h2>{title}</h2><p>{text}</p></section>' for n, (title, _, text) in enumerate(parts)
    )
    url = site.serve("/book", f"<html><title>Book</title><body><main><h1>Book</h1>{body}</main></body></html>")
    bench.add_source("book", url)
    bench.run()
    (cited,) = ask(bench.ws, HEIGHT).sentences[0].citations
    assert (cited.link, cited.section) == (f"{url}#s1", "The Corran Light")
