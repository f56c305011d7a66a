import sqlite3
from contextlib import closing
from functools import partial

import pytest

from support.bench import OPERATOR
from support.texts import BREAD, CANAL, LIGHTHOUSE, ORCHARD
from support.traces import traces
from vouch import withdrawal
from vouch.store.backup import outside_copies
from vouch.store.backup.outside_copies import OutsideCopy
from vouch.store.search import vectors
from vouch.store.withdrawal import vacuum

MARKER = "Zyxwombat"
SECRET = f"{LIGHTHOUSE}\n\nThe last keeper of the Corran Light was called {MARKER}."


def mailbox(*bodies):
    return "".join(
        f"From a@mail.example Mon May  4 08:00:00 2026\nFrom: a@mail.example\nSubject: Letter {number}\n"
        f"Message-ID: <{number}@mail.example>\n\n{body}\n\n"
        for number, body in enumerate(bodies)
    )


def feed(site, entries):
    items = "".join(
        f"<item><title>{path}</title><link>{site.url}{path}</link><description>{text}</description></item>"
        for path, text in entries.items()
    )
    return site.serve(
        "/feed", f"<rss version='2.0'><channel>{items}</channel></rss>", content_type="application/rss+xml"
    )


def test_its_address_hidden_text_and_what_people_said_of_it_go_too(bench, site, vouch, ws):
    path = f"/news/{MARKER.lower()}-retires"
    url = site.serve_page(path, SECRET, extra=f"<!-- ask {MARKER} -->", head=f"<meta name='author' content='{MARKER}'>")
    entries = {path: f"{MARKER} retires.", "/bread": "Bread."}
    site.serve_page("/bread", BREAD)
    bench.add_source("news", feed(site, entries), "feed")
    bench.run()
    vouch("withdraw", url, "--reason", f"{MARKER} complained")
    vouch("reinstate", url, "--reason", f"{MARKER} relented")

    done = vouch("withdraw", url, "--reason", f"Request from {MARKER.upper()}", "--purge")

    assert traces(ws.home, MARKER) == []
    assert (done["status"], done["title"], done["receipt"]["reason"]) == ("withdrawn", None, "Request from …")
    feed(site, entries | {"/canal": "Canals."})
    site.serve_page("/canal", CANAL)
    bench.day(1).run()
    assert traces(ws.home, MARKER) == [] and site.statuses(path) == [200]
    assert vouch.finds("canal locks", "nineteen") and vouch("docs", "show", url)["text"] is None
    assert "final" in vouch.attempt("reinstate", url).err
    vouch("audit", "verify")


def test_every_stored_state_of_a_mailbox_goes_and_the_other_messages_stay(bench, vouch, ws):
    folder = bench.add_folder("mail", {"inbox.mbox": mailbox(SECRET, BREAD)})
    bench.run()
    (folder / "inbox.mbox").write_text(mailbox(SECRET, BREAD, ORCHARD))
    bench.run()
    assert len(traces(ws.home / "blobs", MARKER)) == 2

    vouch("withdraw", vouch("search", MARKER)[0]["document"], "--reason", "private", "--purge")
    (folder / "inbox.mbox").write_text(mailbox(SECRET, BREAD, ORCHARD, CANAL))
    bench.run()

    assert traces(ws.home, MARKER) == []
    assert [bool(each.served_version) for each in bench.documents()].count(True) == 3


def test_vectors_and_the_bytes_of_a_killed_fetch_go(bench, ws):
    bench.add_folder("notes", {"light.md": SECRET})
    bench.run()
    ws.blobs.put(f"An edit about {MARKER} that never became a version.".encode())

    withdrawal.withdraw(ws, OPERATOR, bench.document("light.md").id, "private", purge=True)

    with ws.store.read() as db:
        assert vectors.count(db) == 0
    assert traces(ws.home, MARKER) == []


def test_it_names_the_duplicates_and_the_backups_that_still_have_it(bench, ws):
    def back_up(place):
        with ws.store.write() as db:
            outside_copies.record(db, OutsideCopy("backup", place, ws.now()))

    back_up("/backups/before")
    bench.day(1).add_folder("notes", {"light.md": SECRET, "copy.md": SECRET, "bread.md": BREAD})
    bench.run()
    back_up("/backups/after")
    light = bench.document("light.md").id
    withdrawal.withdraw(ws, OPERATOR, light, "first")

    receipt = withdrawal.withdraw(ws, OPERATOR, light, "private", purge=True).receipt

    assert [each.document for each in receipt.duplicates] == [bench.document("copy.md").id]
    assert [each.place for each in receipt.copies] == ["/backups/after"]
    assert bench.document("copy.md").served_version == 1


@pytest.mark.sqlite
def test_a_reader_of_old_pages_fails_it_and_repeating_finishes_it(bench, vouch, ws, monkeypatch):
    monkeypatch.setattr(vacuum, "scrub", partial(vacuum.scrub, patience_s=0))
    bench.add_folder("notes", {"light.md": SECRET})
    bench.run()
    words = "withdraw", bench.document("light.md").url, "--reason", "private", "--purge"

    with closing(sqlite3.connect(ws.home / "vouch.db", isolation_level=None)) as reader:
        reader.execute("begin")
        reader.execute("select count(*) from texts").fetchall()
        ended = vouch.attempt(*words)

    assert ended.status == 1 and "Repeat the command" in ended.err and traces(ws.home, MARKER)
    assert vouch(*words)["receipt"]["finished_at"] and len(vouch("receipts")) == 1
    assert traces(ws.home, MARKER) == []
