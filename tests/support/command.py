"""Call `vouch` in-process, so that models load once for the whole suite."""

import json
from dataclasses import dataclass

from vouch.cli.main import main


@dataclass
class Ended:
    status: int
    out: str
    err: str


class Command:
    def __init__(self, bench, capsys, monkeypatch):
        self.bench, self.capsys, self.monkeypatch = bench, capsys, monkeypatch

    def __call__(self, *words):
        """The JSON of a command that must succeed."""
        ended = self.attempt(*words, "--json")
        assert ended.status == 0, ended.err
        return json.loads(ended.out)

    def attempt(self, *words):
        for name, value in self.bench.ws.settings.model_dump(mode="json", exclude_defaults=True).items():
            self.monkeypatch.setenv(f"VOUCH_{name.upper()}", str(value))
        self.monkeypatch.setenv("VOUCH_HOME", str(self.bench.ws.home))
        self.capsys.readouterr()
        status = main([str(word) for word in words])
        return Ended(status, *self.capsys.readouterr())

    def finds(self, query, word, *words):
        return any(word in hit["text"] for hit in self("search", query, *words))
