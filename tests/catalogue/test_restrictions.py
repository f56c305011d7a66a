"""Access fails closed: empty lists, overlapping scopes and wrong files."""

import pytest

from support.bench import OPERATOR
from vouch.access.accounts import add_user
from vouch.catalogue.sync import sync
from vouch.errors import UsageError
from vouch.intake.fetcher import fetch_sources
from vouch.records import Role, User
from vouch.sources.changes import change_source
from vouch.store.documents import documents


def fetch(bench, *source_ids):
    fetch_sources(bench.ws, source_ids or list(bench.sources), "run")


def seen(ws, name):
    sync(ws, strict=False)
    with ws.store.read() as db:
        found = documents.list_documents(db, User(name, Role.REVIEWER))
    return sorted({document.url.rpartition("/")[2] for document in found})


@pytest.fixture
def share(bench):
    folder = bench.add_folder("share", {"menu.txt": "Soup is served at noon."})
    (folder / "board").mkdir()
    (folder / "board" / "pay.txt").write_text("The director earns a great deal.")
    return folder


@pytest.mark.parametrize("readers", [[], None, "", [" "], [None], ["ada", "everyone"]])
def test_readers_that_name_nobody_are_a_mistake_and_close_the_source(bench, ws, share, readers):
    fetch(bench)
    bench.add_source("share", share, "folder", readers=readers)
    with pytest.raises(UsageError, match=r"source 'share': `readers`.*`everyone`"):
        sync(ws)
    assert seen(ws, "ada") == []
    bench.add_source("share", share, "folder", readers="Everyone")
    assert seen(ws, "ben") == ["menu.txt", "pay.txt"]


def test_only_the_word_everyone_opens_a_source_by_command(bench, ws, share, vouch):
    change_source(ws, OPERATOR, "share", {"readers": ["ada"]})
    for words in (("set", "share"), ("add", share / "board", "--yes")):
        assert vouch.attempt("sources", *words, "--reader", " ").status == 2
    assert [source.readers for source in sync(ws).sources] == [("ada",)]
    assert vouch("sources", "set", "share", "--reader", "everyone")["readers"] == []
    assert '"readers": "everyone"' in ws.catalogue_path.read_text()


@pytest.mark.parametrize("stored_first", [True, False])
def test_a_restricted_folder_inside_an_open_one_holds_through_links(bench, ws, share, stored_first):
    (share / "shortcut.txt").symlink_to(share / "board" / "pay.txt")
    (share / "board-games.txt").write_text("Chess is played on Fridays.")
    (bench.folder / "link").symlink_to(share / "board")
    if stored_first:
        fetch(bench)
    bench.add_source("board", bench.folder / "link", "folder", readers=["ada"], enabled=False)
    if not stored_first:
        fetch(bench)
    assert seen(ws, "ben") == seen(ws, "Ada") == ["board-games.txt", "menu.txt"]
    assert seen(ws, "ada") == ["board-games.txt", "menu.txt", "pay.txt", "shortcut.txt"]
    (share / "shortcut.txt").unlink()
    bench.sources["board"]["readers"] = ["cy"]
    bench.write_catalogue()
    assert len(seen(ws, "ada")) == 2 and len(seen(ws, "cy")) == 4


def test_each_of_two_restrictions_must_admit_a_reader(bench, ws, share):
    bench.add_source("share", share, "folder", readers=["ada", "ben"])
    bench.add_source("board", share / "board", "folder", readers=["ada", "cy"])
    fetch(bench)
    assert [seen(ws, name) for name in ("ada", "ben", "cy")] == [["menu.txt", "pay.txt"], ["menu.txt"], []]


def test_a_removed_restriction_holds_until_an_entry_takes_its_place(bench, ws, share):
    bench.add_source("board", share / "board", "folder", readers=["ada"])
    fetch(bench)
    del bench.sources["board"]
    bench.write_catalogue()
    assert seen(ws, "ben") == ["menu.txt"]
    bench.add_source("minutes", share / "board", "folder", readers="everyone")
    assert seen(ws, "ben") == ["menu.txt", "pay.txt"]


def test_a_file_leaves_a_narrowed_scope_at_its_next_fetch(bench, ws, share):
    bench.add_source("board", share, "folder", readers=["ada"], enabled=False)
    fetch(bench)
    bench.add_source("board", share / "board", "folder", readers=["ada"], enabled=False)
    assert seen(ws, "ben") == []
    fetch(bench)
    assert seen(ws, "ben") == ["menu.txt"]


@pytest.mark.parametrize(
    ("path", "kind", "allow"),
    [("/board/", "site", ""), ("/board/pay", "page", ""), ("/feed", "feed", "/board"), ("/board/map", "sitemap", "")],
)
def test_a_restriction_on_the_web_covers_pages_of_other_sources(bench, ws, site, path, kind, allow):
    bench.add_source("menu", site.serve_page("/menu", "# Menu\n\nSoup is served at noon."))
    bench.add_source("pay", site.serve_page("/board/pay", "# Pay\n\nThe director earns a great deal."))
    fetch(bench)
    bench.add_source("board", site.url + path, kind, readers=["ada"], allow=[site.url + allow] if allow else [])
    assert (seen(ws, "ben"), seen(ws, "ada")) == (["menu"], ["menu", "pay"])


def test_a_page_that_a_restricted_source_reaches_later_is_restricted_then(bench, ws, site):
    bench.add_source("pay", target := site.serve_page("/pay", "# Pay\n\nThe director earns a great deal."))
    bench.add_source("board", site.serve("/latest", status=302, Location=target), readers=["ada"])
    fetch(bench, "pay")
    assert seen(ws, "ben") == ["pay"]
    fetch(bench, "board")
    assert seen(ws, "ben") == []


GOOD = """\
sources:
  - id: notes  # readers: anyone
    url: ../notes
    kind: folder
    tier: standard
  - id: share
    url: ../share
    kind: folder
    tier: standard
"""
ALL, NOTES = ["menu.txt", "note.txt", "pay.txt"], ["note.txt"]
BOARD = "  - readers: [ada]\n    id: board\n    url: ../share/board\n    kind: folder\n    tier: standard\n"
WRONG = [
    (GOOD + "    frequency: dayly\n", ALL),
    (GOOD + "    colour: blue\n", ALL),
    (GOOD + "    readers: everyone\n   name: [\n", ALL),
    (GOOD + "    readers: [ada]\n    frequency: dayly\n", NOTES),
    (GOOD + "    reader: [kim]\n", NOTES),
    (GOOD + "    access: ada\n", NOTES),
    (GOOD + "    readers: [ada\n", NOTES),
    (GOOD + "    readers [ada]\n", NOTES),
    (GOOD + "\treaders:\n      - ada\n", NOTES),
    (GOOD.removesuffix("standard\n") + "blokced\n", NOTES),
    (GOOD.replace("- id: share", "- <<: &staff {readers: [ada]}\n    id: share\n    colour: blue"), []),
    (GOOD.replace("sources", "source") + BOARD, ["menu.txt", "note.txt"]),
    (GOOD.replace("kind: folder", "kind: [folder", 1) + BOARD, ["menu.txt", "note.txt"]),
    (GOOD + "readers: [ada]\n", []),
    ('{"sources": [{"id": "notes", "url": "../notes"}, {"readers": ["ada"], "id": "share"}', NOTES),
]


def test_a_wrong_file_closes_what_it_restricts_until_it_is_put_right(bench, ws, share):
    add_user(ws, OPERATOR, "ada")
    bench.add_folder("notes", {"note.txt": "The hall is cleaned on Mondays."})
    fetch(bench)
    for text, still_open in WRONG:
        ws.catalogue_path.write_text(text)
        assert seen(ws, "ada") == seen(ws, "ben") == still_open, text
        ws.catalogue_path.write_text(GOOD)
        assert seen(ws, "ben") == ALL


@pytest.mark.parametrize("ending", ["blocked: [127.0.0.1, 'not a host']", "block:\n- 127.0.0.1", "blocked: [127.0.0.1"])
def test_a_wrong_file_closes_what_it_blocks(bench, ws, site, share, ending):
    bench.add_source("scam", site.serve_page("/offer", "# Offer\n\nSend us your savings."))
    fetch(bench)
    ws.catalogue_path.write_text(GOOD + ending)
    assert seen(ws, "ben") == ["menu.txt", "pay.txt"]


def test_an_overlap_stays_closed_to_its_readers_while_the_file_is_wrong(bench, ws, share):
    bench.add_source("board", share / "board", "folder", readers=["ada"])
    fetch(bench)
    ws.catalogue_path.write_text("sources: [")
    assert seen(ws, "ada") == ["menu.txt"]
