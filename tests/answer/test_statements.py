from datetime import UTC, datetime

from vouch.answer.statements import completed, quote, statements_in, words_of
from vouch.records import ServedText, Span, Tier, sha256

TEXT = """# Locks

Open the paddles slowly. They stick in frost. Then wait.

To leave a lock:

1. Close the gates.
2. Drop the paddles.

Walk on.

| Lock | Rise in metres |
| --- | --- |
| Top | 3 |
| Middle | 2 |
| Bottom | 4 |

--wide

--no-wide

  Choose the chamber. The default is the narrow one."""


def served(*masks):
    at = datetime(2026, 1, 1, tzinfo=UTC)
    return ServedText("d", 1, 1, "s", "https://a.example/", "Locks", Tier.VERIFIED, sha256(TEXT), at, TEXT, masks)


def span_of(words):
    return Span(start := TEXT.index(words), start + len(words))


def quoted(*phrases):
    page = served()
    chosen = [statement for words in phrases for statement in statements_in(page, span_of(words))]
    sentences = quote(page, completed(page, chosen), 0.5)
    assert all(TEXT[each.start : each.end] == each.quote for sentence in sentences for each in sentence.citations)
    return [sentence.text for sentence in sentences]


def test_a_passage_cut_inside_a_sentence_gives_the_whole_sentence():
    assert quoted("paddles slowly") == ["Open the paddles slowly."]


def test_a_sentence_that_leans_back_brings_the_one_before_it():
    assert quoted("in frost") == ["Open the paddles slowly. They stick in frost."]


def test_a_sentence_brings_the_list_that_it_announces_and_no_more():
    assert quoted("To leave") == ["To leave a lock:", "1. Close the gates.", "2. Drop the paddles."]


def test_rows_come_with_their_header():
    assert quoted("Top", "Bottom") == ["| Lock | Rise in metres |\n| Top | 3 |\n| Bottom | 4 |"]
    (row,) = statements_in(served(), span_of("Middle"))
    assert words_of(served(), row) == "Lock: Middle; Rise in metres: 2."


def test_an_entry_comes_with_all_its_terms():
    assert quoted("Choose the") == ["--wide --no-wide Choose the chamber."]
    assert quoted("The default") == ["--wide --no-wide … The default is the narrow one."]


def test_nothing_masked_is_a_statement_or_a_label():
    page = served(span_of("frost"), span_of("--no-wide"))
    assert statements_in(page, span_of("They stick")) == []
    assert quote(page, statements_in(page, span_of("Choose the")), 0.5)[0].text == "Choose the chamber."
