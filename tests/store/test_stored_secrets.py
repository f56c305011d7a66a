"""Secrets never reach the store, and those that earlier rules let in are masked when it is opened."""

import pytest

from support.bench import Bench
from support.texts import BREAD
from support.traces import traces
from vouch.intake import extraction
from vouch.pipeline.run import vet_again
from vouch.store import marks
from vouch.store.documents import versions

OLD, NEW = "Zq4quillwort8", "Zq4samphire19"
RUNBOOK = """# Staging access

The staging database listens on port 6432. Log in as mill. The password is `{0}`.

```sh
export DATABASE_URL=postgres://mill:{0}@staging.example:6432/orders
```
"""


def codes(document):
    return [finding["code"] for finding in document["findings"]]


def test_a_runbook_is_served_without_its_password(bench, vouch):
    folder = bench.add_folder("team", {"staging.md": RUNBOOK.format(OLD)}, tier="standard")
    bench.run()
    document = vouch("docs", "show", folder / "staging.md")
    assert (document["status"], codes(document)) == ("admitted", ["secret", "secret"])
    assert "6432" in vouch("ask", "Which port does the staging database listen on?")["sentences"][0]["text"]
    vouch("add", "--note", f"The router's password is {OLD}.")
    vouch("users", "add", "ada")
    assert OLD not in vouch("memory", "add", f"The wifi password is {OLD}.", "--as", "ada", "--shared")["text"]
    assert traces(bench.ws.home, "quillwort") == []
    (folder / "staging.md").write_text(RUNBOOK.format(NEW))
    assert bench.run().documents["changed"] == 0


def test_a_trial_reports_a_secret(bench, vouch):
    (batch := bench.folder / "batch.jsonl").write_text(f'{{"text": "The password is {OLD}."}}')
    assert codes(vouch("check", "--batch", batch)[0]) == ["secret"]


def test_what_was_stored_unmasked_is_masked_and_its_decisions_stand(bench, ws, vouch):
    with pytest.MonkeyPatch.context() as as_before:
        as_before.setattr(extraction, "without_secrets", lambda content: content)
        files = {"staging.md": RUNBOOK.format(OLD), "bread.md": f"{BREAD} The oven's password is {OLD}."}
        folder = bench.add_folder("team", files, tier="standard")
        bench.run()
        (folder / "staging.md").write_text(RUNBOOK.format(NEW))
        bench.run(until="wiki")
    vouch("review", "reject", folder / "bread.md", "--reason", "Not ours.")
    assert traces(ws.home, "quillwort") and traces(ws.home, "samphire")
    with ws.store.write() as db:
        marks.remove(db, "secret_rules")

    assert vouch.finds("staging database", "mill:∙∙∙∙")
    assert codes(vouch("docs", "show", folder / "staging.md", "--version", 1)) == ["secret", "secret"]
    assert traces(ws.home, "quillwort") + traces(ws.home, "samphire") == []
    vouch("audit", "verify")
    for path in folder.iterdir():
        path.write_text(path.read_text() + "\n")
    report = Bench(bench.folder).run()
    assert (report.documents["unchanged"], report.embedded) == (2, 0)
    assert bench.document("bread.md").status == "rejected"
    with ws.store.read() as db:
        rejected = versions.id_of(db, bench.document("bread.md").id, 1)
    vet_again(ws, [rejected])  # The gate still finds that the decision binds to the text.
    assert bench.document("bread.md").status == "rejected"
