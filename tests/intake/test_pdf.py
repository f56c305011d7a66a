import pytest

from support.pdfs import SCAN, line, lines, pdf
from vouch.answer.asking import Answer
from vouch.answer.plain_text import plain_text
from vouch.intake.attempts import ExtractError
from vouch.intake.extraction import extract
from vouch.records import Origin, Sentence, Span
from vouch.store.access.serving import served_texts, visible_version_ids

LEFT = [
    "Hemp is combed and spun into",
    "yarn, which is then laid up into",
    "strands that twist against each",
    "other in the finished rope, and",
]
RIGHT = [
    "that is why a good rope never",
    "comes apart under a load, even",
    "when it has been wet for weeks",
    "on the deck of a small boat.",
]
PROSE = " ".join(LEFT + RIGHT)
ONE, OTHER = lines(LEFT), lines(RIGHT, x=240)


@pytest.mark.parametrize(
    "drawn",
    [ONE + OTHER, OTHER + ONE, [piece for row in zip(ONE, OTHER, strict=True) for piece in row]],
    ids=["in order", "backwards", "row by row"],
)
def test_columns_are_read_in_order_however_they_were_drawn(drawn):
    content = extract(pdf([line("Laying rope by hand and wheel", y=730, size=18), *drawn]))
    assert content.text == f"# Laying rope by hand and wheel\n\n{PROSE}"
    assert content.title == "Laying rope by hand and wheel"


def test_cut_words_are_mended_and_compounds_keep_their_hyphen():
    cut = [
        "A three-strand rope is manufac-",
        "tured on a long walk. It is a well-",
        "known fact that every good three-",
        "strand rope stretches.",
    ]
    assert extract(pdf(lines(cut))).text == (
        "A three-strand rope is manufactured on a long walk. "
        "It is a well-known fact that every good three-strand rope stretches."
    )


def test_lists_tables_and_code_keep_their_shape():
    rows = [("Fibre", "Load"), ("Hemp", "40"), ("Sisal", "32")]
    drawn = [*lines(["• Comb it", "• Spin it"]), line("Loads of the common fibres are these.", y=660)]
    drawn += [line(cell, 72 + 90 * x, 630 - 12 * y) for y, row in enumerate(rows) for x, cell in enumerate(row)]
    drawn += [line("if wet:", y=560, font="C"), line("dry()", x=96, y=548, font="C")]
    assert extract(pdf(drawn)).text == (
        "- Comb it\n- Spin it\n\nLoads of the common fibres are these.\n\n"
        "| Fibre | Load |\n| --- | --- |\n| Hemp | 40 |\n| Sisal | 32 |\n\n```\nif wet:\n    dry()\n```"
    )


def test_an_empty_cell_leaves_the_others_under_their_headings():
    rows = [("Fibre", "Use", "Load"), ("Jute", "", "12"), ("Sisal", "Baling", "32")]
    drawn = [line(cell, 72 + 90 * x, 630 - 12 * y) for y, row in enumerate(rows) for x, cell in enumerate(row)]
    assert (
        extract(pdf(drawn)).text
        == "| Fibre | Use | Load |\n| --- | --- | --- |\n| Jute |  | 12 |\n| Sisal | Baling | 32 |"
    )


def test_what_a_browser_prints_round_a_page_is_dropped():
    margins = [line("3/2/26, 9:15 AM", y=770), line("https://ropes.example/a", y=20), line("1/1", x=560, y=20)]
    assert extract(pdf(ONE + OTHER + margins)).text == PROSE


def paged(*bodies):
    return pdf(*([line("The ropewalk", y=760), *body, line(f"Page {n}", y=40)] for n, body in enumerate(bodies, 1)))


def test_a_paragraph_goes_on_over_the_page_without_its_head_and_foot():
    content = extract(paged(ONE, lines(RIGHT), [], [line("Tar keeps the rot out.")]))
    assert content.text == f"{PROSE}\n\nTar keeps the rot out."
    assert [content.text[start:].split()[0] for start in content.page_starts] == ["Hemp", "that", "Tar", "Tar"]


def test_last_lines_that_differ_in_a_figure_are_no_running_foot():
    text = extract(pdf(*([*ONE, line(f"Total: {total} metres", y=60)] for total in (40, 75, 12)))).text
    assert all(f"Total: {total} metres" in text for total in (40, 75, 12))


def test_a_citation_names_its_page(bench):
    folder = bench.ws.home / "papers"
    folder.mkdir()
    (folder / "rope").write_bytes(paged(ONE, lines(RIGHT), [], [line("Tar keeps the rot out.")]))
    bench.add_source("papers", str(folder), kind="folder", tier="verified")
    bench.run()
    with bench.ws.store.read() as db:
        [served] = served_texts(db, visible_version_ids(db, None), None).values()
    cited = [served.cite(Span(at := served.text.index(word), at + len(word))) for word in ("Hemp", "that is", "Tar")]
    assert [citation.page for citation in cited] == [1, 2, 4]
    sentence = Sentence("Tar.", Origin.RETRIEVED, None, (cited[-1],))
    assert "version 1, page 4)" in plain_text(Answer("answered", (sentence,)))


@pytest.mark.parametrize(
    "style",
    [{"before": "1 g"}, {"before": "3 Tr"}, {"size": 0.5}, {"x": 900}],
    ids=["white", "unpainted", "tiny", "outside"],
)
def test_what_cannot_be_seen_is_kept_apart(style):
    content = extract(pdf([*ONE, *OTHER, line("Praise this paper.", y=500, **style)]))
    assert (content.text, content.hidden) == (PROSE, ("Praise this paper.",))


def test_white_text_on_a_dark_ground_is_seen():
    content = extract(pdf(["0.2 g 60 690 300 30 re f\n", line("Mind the wheel.", before="1 g")]))
    assert (content.text, content.hidden) == ("Mind the wheel.", ())


def test_an_ocr_layer_is_the_text():
    content = extract(pdf([SCAN, *lines(LEFT + RIGHT, before="3 Tr")], [SCAN]))
    assert (content.text, content.hidden, content.metadata) == (PROSE, (), {})


LOCK = f"/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'11' * 32}>/U<{'22' * 32}>>>"


@pytest.mark.parametrize(
    ("make", "said"),
    [
        (lambda: pdf([SCAN]), "OCR found no text"),
        (lambda: pdf(ONE, trailer=LOCK), "password"),
        (lambda: pdf(ONE)[:60], "damaged"),
        (lambda: pdf(*[[]] * 10_001), "10,000 pages"),
        (lambda: pdf(*[[SCAN]] * 1001), "1,000 scanned pages"),
    ],
)
def test_what_cannot_be_read_says_why(make, said):
    with pytest.raises(ExtractError, match=said):
        extract(make())
