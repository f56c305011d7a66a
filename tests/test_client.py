import inspect
import json
import re
from datetime import datetime
from pathlib import Path

import pytest

from support.texts import BREAD, LIGHTHOUSE
from vouch import Vouch, VouchError
from vouch.json_form import to_json

MANUAL = (Path(__file__).parent.parent / "docs/python.md").read_text(encoding="utf-8")


def test_the_manual_s_example_runs_and_every_method_is_in_it(tmp_path, capsys):
    example = re.search(r"```python\n(.*?)```", MANUAL, re.S)[1]
    exec(example.replace('"~/vouch"', repr(str(tmp_path / "new"))))
    assert capsys.readouterr().out.startswith("retrieved The staging database is restarted every Monday.")
    methods = {name for name in vars(Vouch) if not name.startswith("_")} - {"close"}
    assert {name for name in methods if f"`{name}(" not in MANUAL} == set()


def test_every_public_method_has_a_docstring():
    methods = inspect.getmembers(Vouch, inspect.isfunction)
    assert methods and [name for name, method in methods if not name.startswith("_") and not method.__doc__] == []


def test_it_does_what_the_commands_do(bench, vouch):
    bench.add_folder("authority", {"light.md": LIGHTHOUSE})
    bench.add_folder("forum", {"bread.md": BREAD}, tier="untrusted", enabled=True)
    with Vouch(bench.ws.home) as kb:
        assert kb.run(until="wiki").documents["new"] == 2
        (held,) = kb.held()
        assert kb.approve(held.id).served_version == 1 and "yeast" in kb.document(held.id).text
        assert [hit.source for hit in kb.search("yeast tower", tier="Untrusted")] == ["forum"]
        assert kb.reject(held.id, reason="off topic").status == "rejected"
        assert json.loads(to_json(kb.document(held.id))) == vouch("docs", "show", held.id)
        assert kb.undo(held.id).status == "admitted"
        assert [document.id for document in kb.documents()] == [document["id"] for document in vouch("docs", "list")]
        claim = kb.verify("The Corran Light was first lit in 1921.")
        (against,) = claim.evidence
        cited = kb.document(against.document, version=against.version)
        assert claim.verdict == "contradicted" and cited.text[against.start : against.end] == against.quote
        assert kb.check(BREAD, tier="untrusted").decision == "hold"
        assert kb.locate("How tall is the tower of the Corran Light?").locality == "retrieved"
        assert kb.article(kb.articles()[0].id).sentences
        assert [topic.id for topic in kb.topics()] == [topic["id"] for topic in vouch("topics", "list")] != []
        with pytest.raises(VouchError, match="time zone"):
            kb.search("tower", since=datetime.fromisoformat("2026-01-01"))
        with pytest.raises(VouchError, match="verified, standard"):
            kb.check(BREAD, tier="verifed")


def test_a_user_has_their_memory_and_their_role_until_revoked(bench, vouch):
    vouch("users", "add", "ada")
    with Vouch(bench.ws.home, user="ada") as kb:
        kept = kb.remember("My bicycle is green.")
        assert kb.memories() == [kept] == [kb.confirm(kept.id)]
        kb.forget(kept.id)
        assert kb.memories() == []
        with pytest.raises(VouchError, match="admin"):
            kb.run()
        vouch("users", "revoke", "ada")
        with pytest.raises(VouchError):
            kb.search("bicycle")
