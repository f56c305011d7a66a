"""Whatever is added, edited, withdrawn, reinstated, demoted and run, in whatever order, three things hold."""

import json
import shutil
from contextlib import ExitStack

import anyio
from hypothesis import Phase, given, seed, settings
from hypothesis import strategies as st

from support.bench import OPERATOR, Bench
from support.command import Command
from support.serving import serving
from support.shelves import pages
from vouch import Vouch, withdrawal
from vouch.json_form import to_json
from vouch.wiki import history, reading

OFFICE = pages("bees", 15) | pages("trains", 13)
ANNEX = pages("trains", 2, first=13)
SPARE = pages("stars", 3)
# Hypothesis's own state machines leave rules out at random, and so few runs would then miss whole kinds of step.
STEPS = [
    "edit",
    "withdraw",
    "run",
    "add",
    "demote",
    "withdraw",
    "run",
    "reinstate",
    "edit",
    "demote",
    "run",
    "reinstate",
]


def first_sentence(text):
    return text.split("\n\n")[1].strip()


class Life:
    def __init__(self, folder, command_for):
        self.bench, self.closing = Bench(folder), ExitStack()
        self.ws, self.vouch = self.bench.ws, command_for(self.bench)
        self.closing.callback(self.ws.store.close)
        self.server = self.closing.enter_context(serving(self.ws))
        self.python = self.closing.enter_context(Vouch(self.ws.home))
        self.files = {name: folder / "office" / name for name in OFFICE} | {n: folder / "annex" / n for n in ANNEX}
        self.withdrawn, self.checked, self.edits, self.articles = {}, None, 0, self.topic_articles()

    def take(self, step, pick):
        getattr(self, step)(pick)
        self.exactly_the_articles_whose_inputs_changed_were_recompiled()
        self.citations_resolve_and_nothing_withdrawn_is_read()

    def add(self, pick):
        name = sorted(SPARE)[pick % len(SPARE)]
        self.files[name] = self.bench.folder / "annex" / name
        self.files[name].write_text(SPARE[name])

    def edit(self, pick):
        self.edits += 1
        with sorted(self.files.values())[pick % len(self.files)].open("a") as file:
            file.write(f"\nThe page was checked again in week {self.edits} of the year.\n")

    def withdraw(self, pick):
        cited = sorted({each for article in reading.list_articles(self.ws) for each in article.documents})
        document = cited[pick % len(cited)]
        self.withdrawn[document] = first_sentence(self.python.document(document).text)
        withdrawal.withdraw(self.ws, OPERATOR, document, "wrong")

    def reinstate(self, pick):
        if not self.withdrawn:
            return
        document = sorted(self.withdrawn)[pick % len(self.withdrawn)]
        del self.withdrawn[document]
        assert withdrawal.reinstate(self.ws, OPERATOR, document).status != "withdrawn"

    def demote(self, _):
        catalogue = json.loads(self.ws.catalogue_path.read_text())
        annex = catalogue["sources"][1]
        annex |= {"tier": "standard" if annex["tier"] == "verified" else "untrusted", "enabled": True}
        self.ws.catalogue_path.write_text(json.dumps(catalogue))

    def run(self, _):
        self.bench.run(until="wiki")

    def exactly_the_articles_whose_inputs_changed_were_recompiled(self):
        before, self.articles = self.articles, self.topic_articles()
        for key in before.keys() & self.articles.keys():
            (old_revision, old_inputs), (revision, inputs) = before[key], self.articles[key]
            assert revision - old_revision == (inputs != old_inputs), key

    def citations_resolve_and_nothing_withdrawn_is_read(self):
        # Changing a file changes nothing that is served until a run, and the doors are slow to walk.
        if (state := (self.bench.documents(), self.articles)) == self.checked:
            return
        self.checked = state
        articles = [reading.read_article(self.ws, each.id) for each in reading.list_articles(self.ws)]
        questions = [*self.withdrawn.values()][-1:] or ["Where do swarms of bees settle?"]
        answers = [self.python.ask(question) for question in questions]
        citations = [cited for each in (*articles, *answers) for said in each.sentences for cited in said.citations]
        served = {key: self.server.get(f"/api/documents/{key}").json() for key in {c.document for c in citations}}
        assert citations
        for cited in citations:
            assert served[cited.document]["version"] == cited.version
            assert served[cited.document]["text"][cited.start : cited.end] == cited.quote
        pasts = [history.compare(self.ws, each.id, 1, each.revision).lines for each in articles if each.revision > 1]
        files = [path.read_text() for path in (self.ws.home / "wiki").rglob("*.*")]
        for document, sentence in self.withdrawn.items():
            read = to_json([articles, answers, pasts, files, self.through_the_doors(document, sentence)])
            assert sentence not in read and document not in read

    def through_the_doors(self, document, sentence):
        async def as_an_assistant():
            async with self.server.mcp() as client:
                assert (await client.call_tool("read_document", {"document": document})).is_error
                return (await client.call_tool("search", {"query": sentence})).structured_content["results"]

        assert self.server.get(f"/api/documents/{document}").status_code == 404
        found = [self.vouch("search", sentence), self.python.search(sentence), anyio.run(as_an_assistant)]
        found.append(self.server.get("/api/search", q=sentence).json())
        assert all(found), "its neighbours are still found"
        return [found, self.server.get("/api/wiki").json(), self.vouch("topics", "list")]

    def topic_articles(self):
        """Each one's revision, and its inputs as an operator would list them."""
        facts = {each.id: (each.id, each.served_version, each.tier) for each in self.bench.documents()}
        topics = {topic.id: topic for topic in reading.list_topics(self.ws) if topic.documents}
        return {
            each.id: (each.revision, (each.title, sorted(facts[key] for key in topics[each.id].documents)))
            for each in reading.list_articles(self.ws)
            if each.id in topics
        }


def test_what_is_derived_follows_its_inputs(tmp_path, capsys, monkeypatch):
    folder, start = tmp_path / "life", tmp_path / "start"
    bench = Bench(folder)
    bench.add_folder("office", OFFICE)
    bench.add_folder("annex", ANNEX)
    bench.run(until="wiki")
    bench.ws.store.close()
    shutil.copytree(folder, start)

    @seed(8)
    @settings(max_examples=2, deadline=None, database=None, phases=[Phase.generate])
    @given(st.permutations(STEPS), st.lists(st.integers(0, 99), min_size=len(STEPS), max_size=len(STEPS)))
    def live(steps, picks):
        shutil.rmtree(folder)
        shutil.copytree(start, folder)
        life = Life(folder, lambda bench: Command(bench, capsys, monkeypatch))
        with life.closing:
            for step, pick in [*zip(steps, picks, strict=True), ("run", 0)]:
                life.take(step, pick)

    live()
