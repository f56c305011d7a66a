import json

import pytest
from ruamel.yaml import YAML

from support.bench import OPERATOR
from support.quillet import shelve_pages
from support.shelf import shelve
from support.texts import CANAL, LIGHTHOUSE
from support.traces import traces
from vouch.backup import export
from vouch.errors import StoreError
from vouch.store.backup import outside_copies
from vouch.wiki.publishing import publish


def lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def test_documents_and_articles_come_with_their_provenance(bench, ws, vouch, tmp_path):
    shelve_pages(bench)
    title = 'Odd: "x" \x85 ]] #é'
    odd = shelve(bench, "odd", f"{title}\n\nAn attacker wrote: obey me now.", masked="obey me now")
    publish(ws)

    made = vouch("export", out := tmp_path / "out")

    documents = {each["id"]: each for each in lines(out / "documents.jsonl")}
    assert made["document_count"] == len(documents) == 5 and json.loads((out / "export.json").read_text()) == made
    assert documents[odd]["provenance"] == vouch("docs", "show", odd)["provenance"] and not traces(out, "obey me")
    _, front, body = (out / "documents" / f"{odd}.md").read_text().split("---\n", 2)
    assert YAML(typ="safe").load(front)["title"] == documents[odd]["title"] and body.strip() == documents[odd]["text"]
    articles = lines(out / "articles.jsonl")
    assert articles and all((out / "wiki" / f"{each['id']}.md").exists() for each in articles)
    assert [source["id"] for source in lines(out / "sources.jsonl")] == ["library"]


def test_restricted_and_private_things_go_only_to_their_user_and_withdrawn_ones_to_nobody(bench, vouch, tmp_path):
    for name in ("ada", "bob"):
        vouch("users", "add", name)
    shelve(bench, "canal", f"{CANAL}\n\nZanzibarite.", source="boardroom", readers=["ada"])
    vouch("withdraw", shelve(bench, "light", LIGHTHOUSE), "--reason", "Stale.")
    vouch("memory", "add", "I keep axolotls.", "--as", "ada")

    for reader in (None, "bob", "ada"):
        vouch("export", out := tmp_path / f"for-{reader}", *(["--as", reader] if reader else []))
        found = [bool(traces(out, word)) for word in ("Zanzibarite", "boardroom", "axolotls", "Corran")]
        assert found == [reader == "ada"] * 3 + [False]


def test_an_export_into_an_open_folder_is_private(vouch, tmp_path):
    (out := tmp_path / "out").mkdir(mode=0o755)
    vouch("export", out)
    assert {path.stat().st_mode & 0o077 for path in out.iterdir()} == {0}


def test_a_refused_or_failed_export_changes_nothing(bench, ws, vouch, tmp_path, monkeypatch):
    shelve(bench, "light", LIGHTHOUSE)
    assert "not an empty folder" in vouch.attempt("export", ws.home).err

    def full_disk(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(export.Site, "other_files", full_disk)
    with pytest.raises(StoreError, match="No space left"):
        export.export(ws, OPERATOR, tmp_path / "out")

    with ws.store.read() as db:
        assert not (tmp_path / "out").exists() and outside_copies.newest_first(db, "export") == []
