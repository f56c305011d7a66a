import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vouch.records import Span
from vouch.text.blocks import split_blocks, unwrap
from vouch.text.diff import word_diff
from vouch.text.masks import mask
from vouch.text.passages import PASSAGE_CHARS, split_passages
from vouch.text.sentences import split_sentences

PIECES = ["word", "Word", ". ", "\n", "\n\n", "# ", "- ", "```", "| a |", " ", "1. ", "===", "。", "x" * 700, "\t", "é"]
texts = st.lists(st.sampled_from(PIECES), max_size=40).map("".join)
seeded = settings(derandomize=True, deadline=None, max_examples=300)


def sentences(text):
    return [unwrap(span.of(text)) for span in split_sentences(text)]


@pytest.mark.parametrize(
    "expected",
    [
        ["Dr. Okafor met J. R. Pell at 5 p.m. on Monday.", "They left."],
        ["Use a tool, e.g. Make, for this.", "See fig. 3 for more."],
        ["It costs 3.50 in the U.S.", "The rest is tax."],
        ["Call it once.", "os.fork() is not safe here."],
        ['She said "Stop."', "Nobody did."],
    ],
)
def test_sentences_end_where_a_reader_would_end_them(expected):
    assert sentences(" ".join(expected)) == expected


def test_a_wrapped_line_does_not_cut_a_sentence():
    text = "Notes\n\nThe harbour wall was rebuilt after the great storm that struck\nPortlow in 1902. It still stands."
    assert sentences(text)[0] == "The harbour wall was rebuilt after the great storm that struck Portlow in 1902."


def test_headings_tables_and_code_are_told_from_prose():
    text = (
        "Title\n=====\n\nProse here.\n\n## Part\n\n- one\n- two\n\n| a | b |\n|---|---|\n\n```\nx = 1. Y\n\n# no\n```"
    )
    assert [block.kind for block in split_blocks(text)] == [
        "heading",
        "paragraph",
        "heading",
        "item",
        "item",
        "row",
        "code",
    ]
    assert sentences(text) == ["Prose here.", "one", "two"]


def test_a_passage_carries_its_title_and_heading():
    filler = "The gate is made of oak and takes two people to move. " * 8
    passages = split_passages("Canal", f"# Canal\n\n{filler}\n\n## Gates\n\n{filler}\n\n{filler}\n\n{filler}")
    assert passages[-1].context == "Canal › Gates"


@pytest.mark.parametrize(
    ("text", "embedded"),
    [
        ("Gates\n\n## Use\n\n```\n>>> open_gate(depth=[2, 3])\n```", "Gates Use open gate depth 2, 3"),
        ("| gate | depth |\n| --- | --- |\n| upper | -2.5 |", "gate depth upper -2.5"),
        ('"Is C# well-known?" It\'s 5% of $20, or #1!', '"Is C# well-known?" It\'s 5% of $20, or #1!'),
        ("<=>", "<=>"),
    ],
)
def test_a_passage_is_embedded_without_the_symbols_of_code_and_layout(text, embedded):
    (passage,) = split_passages("", text)
    assert (passage.text, passage.embedded_text) == (text, embedded)


@seeded
@given(texts)
def test_spans_are_ordered_bounded_and_never_empty(text):
    for spans in (split_sentences(text), [passage.span for passage in split_passages("", text)]):
        edges = [0, *(edge for span in spans for edge in span), len(text)]
        assert edges == sorted(edges) and all(span.start < span.end for span in spans)
    assert all(len(passage.text) < 2 * PASSAGE_CHARS for passage in split_passages("", text))


def test_a_mask_keeps_every_offset():
    assert mask("one two\nthree", [Span(6, 10), Span(4, 7)]) == "one ███\n██ree"


@seeded
@given(texts, texts)
def test_a_diff_rebuilds_both_texts(before, after):
    runs = word_diff(before, after, context_chars=10**6)
    assert "".join(text for change, text in runs if change != "added") == before
    assert "".join(text for change, text in runs if change != "removed") == after


def test_text_added_after_a_word_does_not_mark_that_word():
    assert word_diff("It leaks.", "It leaks. Fix it.\n\nSoon.") == [
        ("same", "It leaks."),
        ("added", " Fix it.\n\nSoon."),
    ]
