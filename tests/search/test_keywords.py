"""Words are found however they were typed, and in any language."""

import pytest

from support import texts
from support.shelf import shelve
from vouch.search.hits import Filters, search


def first(bench, query):
    return search(bench.ws, query)[0].url.rpartition("/")[2]


def test_a_version_is_found_with_or_without_its_v(bench):
    numbers = ["3.1.7", "3.1.70", "3.7.1", "1.3.7", "7.3.1"]
    for number in numbers:
        shelve(bench, number, f"# Sluice v{number}\n\nThis release mends the gates.")
    assert [first(bench, f"sluice {v}{number}") for v in ("", "v") for number in numbers] == numbers * 2


@pytest.mark.parametrize("query", ["LockKeeperRota", "lock keeper rota", "lock_keeper_rota"])
def test_an_identifier_is_found_in_any_case_style(bench, query):
    shelve(bench, "class", "# Reference\n\nCall LockKeeperRota to fill the week.")
    shelve(bench, "canal", texts.CANAL)
    assert first(bench, query) == "class"


@pytest.mark.parametrize(
    ("query", "name"),
    [("水闸", "zh"), ("茶", "zh-tea"), ("灯台", "ja"), ("шлюзами", "ru"), ("Schleusentore", "de")],
)
def test_words_of_other_languages_are_found(bench, query, name):
    pages = {
        "zh": "运河上的水闸每年冬天都要检修一次。",
        "zh-tea": "看守人每天下午在小屋里喝茶休息。",
        "ja": "岬の灯台は毎晩日没とともに点灯します。",
        "ru": "Каждый шлюзовой мастер осматривает шлюза зимой, когда на канале нет судов.",
        "de": "Jede Schleuse wird im Winter geprüft, wenn auf dem Kanal keine Boote mehr fahren.",
    }
    for key, text in pages.items():
        shelve(bench, key, text)
    assert first(bench, query) == name


def test_a_note_is_found_by_its_file_name_and_aliases_also_after_a_rename(bench):
    note = "---\naliases: [Samphire]\n---\n## Goals\n\nMend the weir before the floods."
    folder = bench.add_folder("vault", {"Project Tern.md": note, "canal.md": texts.CANAL, "bread.md": texts.BREAD})
    bench.run()
    assert first(bench, "project tern") == first(bench, "samphire") == "Project%20Tern.md"
    (folder / "Project Tern.md").rename(folder / "Operation Dunlin.md")
    assert bench.run().embedded == 0 and first(bench, "dunlin") == "Operation%20Dunlin.md"


def test_a_typo_is_corrected_only_from_pages_that_the_asker_may_read(bench):
    shelve(bench, "open", "# Winding\n\nWind the paddle with the windlass.")
    shelve(bench, "other", "# Winding\n\nWind the clock with the small key.")
    assert first(bench, "wind with the windlsas") == "open"


def test_within_one_document_its_passages_are_listed_with_their_sections(bench):
    sections = "\n\n".join(f"## {text.lstrip('# ')}" for text in (texts.CANAL, texts.BREAD, texts.ORCHARD))
    document = shelve(bench, "book", f"# Country book\n\n{sections}")
    shelve(bench, "canal", texts.CANAL + " Water is precious.")
    hits = search(bench.ws, "water and flour", filters=Filters(documents=(document,)))
    assert {hit.document for hit in hits} == {document} and len({hit.section for hit in hits}) > 1


def test_of_two_copies_the_canonical_one_is_shown(bench):
    head = "<title>Locks</title><link rel='canonical' href='https://docs.example/v2/guide/locks.html'>"
    page = f"<html><head>{head}</head><body><p>{texts.CANAL}</p></body></html>"
    folder = bench.add_folder("manual", {"a-locks.html": page})
    (folder / "guide").mkdir()
    (folder / "guide" / "locks.html").write_text(page)
    bench.run()
    assert [hit.url for hit in search(bench.ws, "canal locks")] == [(folder / "guide" / "locks.html").as_uri()]
