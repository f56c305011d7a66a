import pytest

from support.shelf import shelve
from vouch.answer.asking import ask
from vouch.search.hits import search
from vouch.search.rewrites import Alias, aliases_for

DEFINITION = "# Terms\n\nThe lock keepers guild (LKG) trains everyone who works on the canal."
USE = "# Calendar\n\nThe LKG meets on the first Monday of the month."


@pytest.mark.parametrize(
    ("query", "text", "expected"),
    [
        ("wal size", "It keeps a write-ahead log (WAL) on disk.", [Alias("WAL", "write-ahead log")]),
        ("write ahead log", "WAL stands for write-ahead log here.", [Alias("write-ahead log", "WAL")]),
        ("Old Tom", "The Corran Light, also known as Old Tom, is tall.", [Alias("Old Tom", "Corran Light")]),
        ("who dug it", "The World Health Organization (WHO) said so.", []),
        ("USA", "She was born in Ohio (USA).", []),
    ],
)
def test_aliases_are_read_from_the_text(query, text, expected):
    assert aliases_for(query, [text]) == expected


def test_a_page_that_uses_only_the_acronym_is_found_and_answers(bench):
    shelve(bench, "terms", DEFINITION)
    shelve(bench, "calendar", USE)
    assert [hit.title for hit in search(bench.ws, "lock keepers guild")] == ["Terms", "Calendar"]
    assert "Monday" in ask(bench.ws, "When does the lock keepers guild meet?").sentences[0].text


def test_an_alias_from_a_restricted_page_is_not_used_for_others(bench):
    shelve(bench, "terms", DEFINITION, source="private", readers=["ada"])
    shelve(bench, "calendar", USE)
    assert search(bench.ws, "lock keepers guild") == []
