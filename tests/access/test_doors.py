"""Whatever is granted, written and read, no door gives a user text that is not theirs."""

import json
import random
import re

import anyio
import pytest

from support.bench import OPERATOR
from support.serving import serving
from vouch import Vouch, VouchError
from vouch.access.groups import change_group
from vouch.json_form import to_json
from vouch.records import Role, sha256

USERS = {"ada": Role.ADMIN, "ben": Role.REVIEWER, "cyd": Role.READER, "bot": Role.REVIEWER}
SUBJECTS = {"studio": "kiln", "harbour": "crane", "orchard": "press"}
GROUPS = ("potters", "sailors")
THINGS = ("bicycle", "cat", "boat")
# Each secret holds one such word, and no request does, so one in a reply came from the store.
MARKER = re.compile(r"zq[a-z]{6}")
SEED, STEPS = 1, 20


class World:
    """A workspace, and who may know each marker in it."""

    def __init__(self, bench, vouch, server, seed):
        self.bench, self.vouch, self.server, self.random = bench, vouch, server, random.Random(seed)
        self.source_of, self.memories, self.members = {}, {}, {group: set() for group in GROUPS}
        for name, role in USERS.items():
            server.token(name, role, service=name == "bot")
        for source, subject in SUBJECTS.items():
            served, held = self.marker(), self.marker()
            text = f"# The {subject} {served}\n\nThe {source} {subject} is called {served}. It was built in 1931.\n"
            bench.add_folder(source, {f"{served}.md": text})
            bench.add_folder(
                f"{source}-post", {f"{held}.md": f"The {subject} {held} leaks."}, tier="untrusted", enabled=True
            )
            self.source_of |= {served: source, held: f"{source}-post"}
        # Everything is open at first, so that the wiki is compiled from text that is closed later.
        bench.run(until="wiki")
        self.documents = [document.id for document in bench.documents()]
        self.articles = [article["id"] for article in vouch("wiki", "list")]

    def marker(self):
        return "zq" + "".join(self.random.choices("bcdfghklmnprstv", k=6))

    def may_know(self, user):
        readers = {id: source.get("readers", "everyone") for id, source in self.bench.sources.items()}
        names = {user, *(group for group, members in self.members.items() if user in members)}
        opened = {id for id, listed in readers.items() if listed == "everyone" or names & set(listed)}
        known = {marker for marker, id in self.source_of.items() if id in opened}
        return known | {marker for marker, (owner, _) in self.memories.items() if owner == user}

    def grant(self):
        source = self.bench.sources[self.random.choice(list(self.bench.sources))]
        source["readers"] = self.random.sample([*USERS, *GROUPS], self.random.choice([0, 1, 1, 2])) or "everyone"
        self.bench.write_catalogue()

    def join_or_leave(self):
        group, user = self.random.choice(GROUPS), self.random.choice(list(USERS))
        change_group(self.bench.ws, OPERATOR, group, [user], joining=user not in self.members[group])
        self.members[group] ^= {user}

    def remember(self):
        user, marker = self.random.choice(["ada", "ben", "cyd"]), self.marker()
        text = f"My {self.random.choice(THINGS)} is called {marker}."
        write = self.random.choice([
            lambda: self.vouch("memory", "add", text, "--as", user),
            lambda: self.server.post("/api/memory", user, text=text).json(),
            lambda: self.tools(user, [("remember", {"text": text})])[0].structured_content,
        ])  # fmt: skip
        self.memories[marker] = user, write()["id"]

    def save_turn(self):
        messages = [{"role": "user", "content": self.question()}]
        user = self.random.choice(["ada", "ben", "cyd"])
        self.server.post(
            "/v1/chat/completions", user, model="vouch", messages=messages, save_to_graph=True
        ).raise_for_status()

    def forget(self):
        if self.memories:
            marker, user = self.random.choice(list(self.memories)), self.random.choice(list(USERS))
            owner, id = self.memories[marker]
            assert self.server.send("DELETE", f"/api/memory/{id}", user).is_success == (user == owner)
            if user == owner:
                del self.memories[marker]

    def question(self):
        about = [f"my {thing}" for thing in THINGS] + [f"the {source} {thing}" for source, thing in SUBJECTS.items()]
        return f"What is {self.random.choice(about)} called?"

    def claim(self):
        return "The {} {} was built in 1950.".format(*self.random.choice(list(SUBJECTS.items())))

    def read(self, door, user, question):
        """The markers that the door gave, all of which the user must be allowed."""
        replies = getattr(self, door)(user, question, self.random.choice(self.documents))
        markers = set(MARKER.findall(" ".join(replies).lower()))
        assert markers <= self.may_know(user), (door, user)
        return markers

    def cli(self, user, question, _):
        asker = ["--as", user] if user else []
        commands = [[verb, question, *asker] for verb in ("search", "ask", "locate")]
        commands += [["verify", self.claim()], ["wiki", "list"], ["topics", "list"]]
        commands += [["wiki", "show", article] for article in self.articles]
        commands += [["memory", "list", *asker], ["health", *asker]] if user else []
        return [ended.out + ended.err for words in commands for ended in [self.vouch.attempt(*words, "--json")]]

    def python(self, user, question, document):
        with Vouch(self.bench.ws.home, user=user) as kb:
            calls = [(kb.search, question), (kb.ask, question), (kb.locate, question), (kb.verify, self.claim())]
            calls += [(kb.memories,), (kb.articles,), *((kb.article, article) for article in self.articles)]
            calls += [(kb.documents,), (kb.held,), (kb.document, document)] if user else []
            return [outcome(*call) for call in calls]

    def http(self, user, question, document):
        paths = ["memory", "documents", f"documents/{document}", "review", f"review/{document}", "topics", "wiki"]
        replies = [self.server.get(f"/api/{path}", user) for path in paths + [f"wiki/{id}" for id in self.articles]]
        replies += [self.server.post(f"/api/{verb}", user, question=question) for verb in ("ask", "locate")]
        replies += [self.server.get("/api/search", user, q=question), self.server.get("/metrics", user)]
        assert all(reply.status_code in (200, 403, 404) for reply in replies)
        return [reply.text for reply in replies]

    def mcp(self, user, question, document):
        calls = [("search", {"query": question}), ("ask", {"question": question}), ("locate", {"question": question})]
        calls += [("read_document", {"document": document})]
        calls += [("read_article", {"article": article}) for article in ("", *self.articles)]
        return [result.model_dump_json() for result in self.tools(user, calls)]

    def tools(self, user, calls):
        async def call_all():
            async with self.server.mcp(user) as client:
                return [await client.call_tool(*call) for call in calls]

        return anyio.run(call_all)


def outcome(method, *arguments):
    try:
        return to_json(method(*arguments))
    except VouchError as error:
        return f"{type(error).__name__}: {error}"


@pytest.fixture
def server(ws):
    with serving(ws) as served:
        yield served


def test_no_door_gives_a_user_another_s_text(bench, vouch, server):
    world, doors = World(bench, vouch, server, SEED), ("cli", "python", "http", "mcp")
    changes = world.grant, world.grant, world.grant, world.remember, world.remember, world.save_turn, world.forget
    assert world.articles
    for step in range(STEPS):
        for change in world.random.choices(changes, k=2):
            change()
        world.join_or_leave()
        door = doors[step % len(doors)]
        user = world.random.choice([*USERS, *([None] if door in ("cli", "python") else [])])
        world.read(door, user, world.question())

    # A door that gave nothing at all would have passed so far.
    bench.sources["studio"]["readers"] = ["glazers"]
    world.members["glazers"] = {"ben"}
    change_group(bench.ws, OPERATOR, "glazers", ["ben"], joining=True)
    bench.write_catalogue()
    world.memories["zqparrot"] = "ben", vouch("memory", "add", "My parrot is called zqparrot.", "--as", "ben")["id"]
    secrets = {"zqparrot", *(marker for marker, source in world.source_of.items() if source == "studio")}
    question = "What is my parrot called? What is the studio kiln called?"
    for door in doors:
        assert secrets <= world.read(door, "ben", question), door
        world.read(door, "ada", question)


def test_a_closed_source_looks_like_one_that_does_not_exist(bench, vouch, server):
    """Every reply to an admin who is not listed is the same before and after the source comes."""
    server.token("ada", Role.ADMIN)
    bench.add_folder("library", {"firing.md": "# Firing\n\nA glaze firing melts the glaze on a pot."})
    bench.run(until="wiki")
    urls = [(bench.folder / source / "kiln.md").as_uri() for source in ("studio", "drafts")]
    ids = [sha256(f"{source}\n{url}")[:16] for source, url in zip(("studio", "drafts"), urls, strict=True)]
    question = "How hot does the glaze firing get?"

    def replies():
        with Vouch(bench.ws.home, user="ada") as kb:
            calls = [(kb.search, question), (kb.ask, question), (kb.locate, question), (kb.documents,), (kb.held,)]
            calls += [(kb.verify, "The glaze firing reaches 1100 degrees Celsius."), (kb.articles,)]
            calls += [(method, doc) for method in (kb.document, kb.approve) for doc in ids + urls]
            found = [outcome(*call) for call in [*calls, (lambda: kb.documents(source="studio"),)]]
        paths = [f"{kind}/{id}" for kind in ("documents", "review") for id in ids]
        paths += ["documents?source=studio", "review?source=drafts", "search?q=glaze&source=studio", "topics"]
        found += [server.send("GET", f"/api/{path}").text for path in paths]
        return [*found, json.dumps(vouch("health", "--as", "ada"))]

    before = replies()
    kiln = {"kiln.md": "# Kiln\n\nThe glaze firing reaches 1260 degrees Celsius."}
    bench.add_folder("studio", kiln, readers=["ben"])
    bench.add_folder("drafts", kiln, tier="untrusted", enabled=True, readers=["ben"])
    bench.run(until="wiki")
    assert set(ids) < {document.id for document in bench.documents()}
    for now, then in zip(replies(), before, strict=True):
        assert now == then
