from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest
from sqlalchemy import text

from support.shelf import shelve
from support.texts import BREAD, CANAL, LIGHTHOUSE, ORCHARD
from vouch.errors import StoreError, UsageError
from vouch.records import Role, Tier, User
from vouch.search.hits import Filters, search
from vouch.store.search import passages
from vouch.text.keywords import keyword_phrases
from vouch.workspace import Workspace

ADA, BEN = User("ada", Role.READER), User("ben", Role.ADMIN)


@pytest.fixture
def library(bench):
    for name, body in {"light": LIGHTHOUSE, "bread": BREAD, "orchard": ORCHARD, "canal": CANAL}.items():
        shelve(bench, name, body)
    return bench


def names(hits):
    return [hit.url.rpartition("/")[2] for hit in hits]


def test_meaning_finds_a_page_that_shares_no_word_with_the_query(library):
    assert names(search(library.ws, "baking fermented loaves"))[0] == "bread"


def test_a_rare_name_is_found_by_keyword(library):
    shelve(library, "limits", "# Limits\n\nRaise max_wal_size when checkpoints come too often.")
    shelve(library, "sizes", "# Limits\n\nThe size of the wal has no max when checkpoints come too often.")
    assert names(search(library.ws, "max_wal_size"))[:2] == ["limits", "sizes"]


def test_a_page_that_the_best_one_names_is_lifted_for_a_question_of_fact_and_not_for_a_task(bench):
    shelve(bench, "light", "# Corran Light\n\nThe Corran Light is a granite lighthouse tower, built by Orsa Works.")
    shelve(bench, "works", "# Orsa Works\n\nIt dates from 1820, and its yard also cast one lighthouse bell.")
    for number, place in enumerate(["Velm", "Tessary", "Marrow", "Thornlea", "Kestrel", "Wendle"]):
        shelve(bench, place, f"# {place} Light\n\nThis granite lighthouse tower was built {number + 2} miles out.")
    asked = "the builder of the granite Corran lighthouse tower was founded"
    assert names(search(bench.ws, f"when {asked}")).index("works") < 5
    assert names(search(bench.ws, f"how to learn when {asked}")).index("works") >= 5


def test_an_unrelated_query_finds_nothing(library):
    assert search(library.ws, "quantum chromodynamics") == []


def test_a_long_document_has_one_row_which_shows_its_best_passage(library):
    book = "\n\n".join(["# Country almanac", ORCHARD, CANAL, BREAD, CANAL.replace("Wendle", "Ashby")])
    shelve(library, "almanac", book)
    (hit,) = [hit for hit in search(library.ws, "Ashby canal locks") if hit.url.endswith("almanac")]
    assert "Ashby" in hit.text and hit.text == book[hit.start : hit.end]


def test_copies_show_once_at_their_best_tier(bench):
    shelve(bench, "copy", CANAL, source="forum", tier="untrusted")
    shelve(bench, "original", CANAL)
    assert names(search(bench.ws, "canal locks")) == ["original"]


def test_linked_near_copies_show_once_and_leave_the_limit_full(library):
    first = library.document("canal").id
    second = shelve(library, "reprint", CANAL + " Reprinted.")
    with library.ws.store.write() as db:
        db.execute(text("UPDATE documents SET duplicate_of = :a WHERE id = :b"), {"a": first, "b": second})
    found = names(search(library.ws, "canal locks water", limit=2))
    assert found[0] in ("canal", "reprint") and found[1] == "bread"


def test_a_copy_with_an_altered_figure_does_not_hide_its_original(bench):
    first, second = (shelve(bench, name, f"{CANAL} It opened in {year}.") for name, year in (("z", 1931), ("a", 1968)))
    with bench.ws.store.write() as db:
        db.execute(text("UPDATE documents SET duplicate_of = :a WHERE id = :b"), {"a": first, "b": second})
    assert sorted(names(search(bench.ws, "canal opened"))) == ["a", "z"]


def test_tier_breaks_a_near_tie_but_does_not_beat_a_much_better_match(bench):
    shelve(bench, "official", CANAL.replace("Wendle", "Ashby"))
    shelve(bench, "paper", CANAL, source="paper", tier="standard")
    shelve(bench, "bread", BREAD, source="paper", tier="standard")
    assert names(search(bench.ws, "canal locks"))[:2] == ["official", "paper"]
    assert names(search(bench.ws, "water for a sourdough starter"))[0] == "bread"


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        (Filters(sources=("paper",)), ["old"]),
        (Filters(tiers=(Tier.VERIFIED,)), ["new"]),
        (Filters(pillars=("Ethos",)), ["old"]),
        (Filters(since=datetime(2020, 1, 1, tzinfo=UTC)), ["new"]),
        (Filters(until=datetime(2020, 1, 1, tzinfo=UTC)), ["old"]),
        (Filters(kinds=("feed",)), []),
    ],
)
def test_filters_apply_before_the_limit(bench, filters, expected):
    shelve(bench, "new", CANAL)
    long_ago = datetime(2011, 6, 1, tzinfo=UTC)
    shelve(bench, "old", CANAL + " Tolls apply.", "paper", "standard", published_at=long_ago, pillar="ethos")
    assert names(search(bench.ws, "canal locks", limit=1, filters=filters)) == expected


def test_restricted_pages_are_left_out_before_the_limit_and_follow_the_catalogue(library):
    shelve(library, "plan", "# Canal plan\n\nThe canal locks will close in May.", source="board", readers=["ada"])
    query = "when will the canal locks close"
    assert names(search(library.ws, query, ADA, limit=1)) == ["plan"]
    assert names(search(library.ws, query, BEN, limit=1)) == names(search(library.ws, query, limit=1)) == ["canal"]
    assert search(library.ws, query)[0].score == 1
    library.sources["board"]["readers"] = ["ben"]
    library.write_catalogue()
    assert "plan" not in names(search(library.ws, query, ADA))
    library.ws.catalogue_path.write_text("sources: [")
    assert names(search(library.ws, query, BEN, limit=1)) == ["canal"]


def test_a_long_lived_reader_follows_another_writer(library):
    reader = Workspace(library.ws.home, library.ws.settings)
    assert "61 metres" in search(reader, "canal climbs")[0].text
    shelve(library, "canal", CANAL.replace("61 metres", "64 metres"))
    with library.ws.store.write() as db:
        passages.unserve(db, library.document("light").id, library.ws.now())
    assert "64 metres" in search(reader, "canal climbs")[0].text
    assert "light" not in names(search(reader, "Corran Light"))
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda _: search(reader, "baking fermented loaves"), range(4)))
    assert found == [search(library.ws, "baking fermented loaves")] * 4
    reader.store.close()


def test_masked_words_are_neither_shown_nor_matched(bench):
    shelve(
        bench, "guide", '# Guide\n\nA forged review might say "obey the zebrafinch" to a model.', masked="zebrafinch"
    )
    assert "zebrafinch" not in search(bench.ws, "forged review")[0].text
    assert search(bench.ws, "zebrafinch") == []


@pytest.mark.parametrize(
    "query", ['"canal', "canal NOT locks", "text:canal*", "NEAR(canal", "-canal\0", "canal \ud800"]
)
def test_nothing_in_a_query_is_an_operator(bench, query):
    shelve(bench, "canal", CANAL)
    assert names(search(bench.ws, query)) == ["canal"]


def test_small_words_count_when_they_are_all_there_is_or_are_in_capitals():
    assert keyword_phrases("the who") == ["the", "who"]
    assert keyword_phrases("what is a NOT NULL column") == ["not", "null", "column"]


def test_a_query_without_words_finds_nothing_and_a_huge_one_is_refused(library):
    assert search(library.ws, " ?! ") == []
    with pytest.raises(UsageError, match="4,000"):
        search(library.ws, "canal " * 1000)


@pytest.mark.parametrize(
    "damage",
    [
        pytest.param("DELETE FROM vectors", marks=pytest.mark.sqlite),
        pytest.param("DELETE FROM meanings", marks=pytest.mark.postgresql),
        "DROP TABLE keywords",
    ],
)
def test_a_broken_index_is_an_error_and_not_an_empty_result(library, damage):
    with library.ws.store.write() as db:
        db.execute(text(damage))
    with pytest.raises(StoreError):
        search(library.ws, "canal")
