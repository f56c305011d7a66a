"""Run every command once with `--json` on a small workspace, and keep the records that each one prints."""

import json
import socket
from collections import defaultdict
from contextlib import redirect_stderr, redirect_stdout
from functools import cache
from io import StringIO
from types import SimpleNamespace

import pytest

from support.shelves import pages
from support.texts import BREAD, CANAL, LIGHTHOUSE
from vouch.cli import common, main
from vouch.json_form import to_json

_FEEDS = '<opml><body><outline xmlUrl="https://feeds.example/all"/><outline xmlUrl="gopher://old"/></body></opml>'
_WRONG = "The Corran Light was first lit in 1921."
_QUESTION = "How tall is the tower of the Corran Light?"
_MAKERS = "# Makers\n\nMara Quill founded Hethe Instruments in 1990. Hethe Instruments uses PostgreSQL for its {}."


class Tour:
    """`printed` holds, by command, the values as they were just before they became JSON."""

    def __init__(self, bench):
        self.bench, self.printed, self._command = bench, defaultdict(list), None

    def go(self):
        with pytest.MonkeyPatch.context() as patch:
            for name, value in self.bench.ws.settings.model_dump(mode="json", exclude_defaults=True).items():
                patch.setenv(f"VOUCH_{name.upper()}", str(value))
            patch.setenv("VOUCH_HOME", str(self.bench.ws.home))
            patch.setattr(main, "build", _building_once())
            patch.setattr(common, "to_json", self._keep)
            # These two print around work that takes seconds, or never ends.
            patch.setattr("vouch.cli.dbt._run", lambda args: 0)
            patch.setattr("vouch.api.server.http_server", lambda ws: SimpleNamespace(run=lambda sockets: None))
            for leg in (self._ingest, self._read, self._remember, self._review, self._curate, self._keep_up):
                leg()
        return self.printed

    def _keep(self, value, **options):
        self.printed[self._command].append(value)
        return to_json(value, **options)

    def vouch(self, command, *words):
        """`command` may end in the flag that gives its output another shape."""
        self._command, out, err = command, StringIO(), StringIO()
        with redirect_stdout(out), redirect_stderr(err):
            status = main.main([*command.split(), *map(str, words), "--json"])
        assert status == 0, f"vouch {command}: {err.getvalue() or out.getvalue()}"
        printed = json.loads(out.getvalue())
        assert printed, f"vouch {command} printed nothing to take the shape from"
        return printed

    def _file(self, name, text):
        (path := self.bench.folder / name).write_text(text)
        return path

    def _ingest(self):
        vouch, bench = self.vouch, self.bench
        makers = {f"makers-{use}.md": _MAKERS.format(use) for use in ("orders", "payroll", "drawings")}
        bench.add_folder("shelf", {"light.md": LIGHTHOUSE, **makers, **pages("bees", 8), **pages("stars", 8)})
        bench.add_folder("forum", {"bread.md": BREAD, "canal.md": CANAL}, tier="untrusted", enabled=True)
        vouch("--version")
        vouch("init")
        vouch("run", "--until", "wiki")
        vouch("recheck")
        vouch("add", "--note", "The spare key hangs in the boat shed.")
        vouch("extract", self._file("draft.md", _WRONG))
        vouch("check", bench.folder / "draft.md")
        vouch("verify", _WRONG)

    def _read(self):
        vouch, light = self.vouch, self.bench.document("light.md").id
        for command in ("search", "locate", "ask"):
            vouch(command, _QUESTION)
        batch = self._file("batch.jsonl", json.dumps({"text": _WRONG}))
        for command in ("search", "locate", "ask", "check", "verify"):
            vouch(f"{command} --batch", batch)
        vouch("ask", "Who won the regatta on Lake Vostok?")
        vouch("gaps")
        questions = self._file("questions.csv", f"question,page,answer\n{_QUESTION},light.md,38\n")
        vouch("eval", questions)
        vouch("questions add", questions)
        sent = vouch("questions send", "When does the chess club meet?")
        vouch("questions list")
        vouch("questions remove", sent["id"])
        vouch("flag", light)
        vouch("docs list")
        vouch("docs show", light)
        vouch("docs why", light)
        vouch("docs label", light, "--tag", "coast")
        vouch("tags merge", "coast", "--into", "shore")
        vouch("tags list")
        topic = vouch("topics list")[0]["id"]
        vouch("topics rename", topic, "Coasts")
        vouch("topics pin", light, topic)
        vouch("topics unpin", light)
        self.bench.add_folder("railway", pages("trains", 12) | {"loaf.md": BREAD.replace("starter", "leaven")})
        vouch("run", "--until", "wiki")
        vouch("topics unplaced")
        vouch("topics merge", vouch("topics list")[-1]["id"], "--into", topic)
        vouch("topics rebuild")
        article = vouch("wiki list")[0]["id"]
        for command in ("wiki show", "wiki history", "wiki diff"):
            vouch(command, article)
        vouch("graph show", vouch("graph list")[0]["id"])
        vouch("graph related", self.bench.document("bees-0.md").id)

    def _remember(self):
        vouch, ada = self.vouch, ("--as", "ada")
        vouch("users add", "ada")
        vouch("users list")
        vouch("groups add", "sre", "ada")
        vouch("groups add", "finance", "ada")
        vouch("groups list")
        vouch("groups remove", "sre", "ada")
        vouch("ask", "Where do swarms of bees settle when a hive grows crowded?", *ada)
        vouch("docs recommend", *ada)
        vouch("memory add --preview", "The ferry leaves at noon.", *ada)
        vouch("memory add", "The ferry leaves at noon.", "--shared", *ada)
        kept = vouch("memory add", "My editor is Vim.", *ada)["id"]
        vouch("memory list", *ada)
        vouch("memory list --shared", *ada)
        vouch("memory confirm", kept, *ada)
        vouch("memory forget", kept, *ada)
        vouch("memory forget --all", *ada)
        vouch("users revoke", "ada")

    def _review(self):
        vouch = self.vouch
        vouch("review")
        first, second = (document["id"] for document in vouch("review list"))
        vouch("review approve", first)
        vouch("review undo", first)
        vouch("review reject", first, "--reason", "Off topic")
        vouch("review reject --all", "--reason", "Off topic")
        vouch("review undo", second)
        vouch("review approve --all")
        vouch("review edit", first, "--file", self._file("edit.md", "Boats share the locks in dry summers."))
        vouch("withdraw", second, "--reason", "Asked to")
        vouch("reinstate", second)
        vouch("receipts")

    def _curate(self):
        vouch, folder = self.vouch, self.bench.folder / "more"
        folder.mkdir()
        files = [self._file(f"more/rope-{number}.txt", f"Rope number {number}.") for number in range(3)]
        files.append(self._file("more/bread.md", BREAD))
        vouch("sources add", folder, "--id", "more", "--tier", "standard", "--yes")
        vouch("sources import", self._file("feeds.opml", _FEEDS))
        vouch("sources enable", "more")
        vouch("run", "--source", "more", "--until", "index")
        for file in files:
            file.unlink()
        vouch("run", "--source", "more", "--force", "--until", "index")
        vouch("sources confirm-loss", "more")
        vouch("sources set", "more", "--frequency", "weekly")
        vouch("sources disable", "more")
        vouch("sources remove", "more")
        vouch("sources list")
        vouch("sources show", "shelf")
        vouch("sources quarantine", "forum", "--since", "2026-01-01")
        vouch("sources release", "forum")
        vouch("sources quarantine", "forum", "--since", "2026-01-01")
        vouch("sources end-quarantine", "forum")

    def _keep_up(self):
        vouch, folder = self.vouch, self.bench.folder
        vouch("health")
        vouch("settings")
        vouch("doctor", "--offline")
        vouch("audit verify")
        vouch("export", folder / "export")
        vouch("backup", folder / "backup")
        vouch("restore", folder / "backup", "--home", folder / "restored")
        vouch("connect open-webui")
        for client in ("claude-desktop", "claude-code", "cursor", "vscode"):
            vouch(f"connect {client}")
        vouch("dags", folder / "dags")
        vouch("dbt init", folder / "project")
        vouch("dbt", "parse")
        with socket.create_server(("127.0.0.1", 0)) as spare:
            port = spare.getsockname()[1]
        vouch("serve", "--port", port)


def _building_once():
    whole = cache(main.build)
    return lambda *modules: whole()
