"""Presentations, OpenDocument files, books and web archives."""

import quopri

from pptx.chart.data import CategoryChartData
from pptx.dml.color import RGBColor
from pptx.enum.chart import XL_CHART_TYPE
from pptx.util import Cm

from support.offices import deck, epub, opendocument, saved
from vouch.intake.extraction import extract


def test_slides_keep_their_numbers_with_their_notes_and_hidden_ones_are_kept_apart():
    made = deck(("Ropework", "Comb it", "Spin it"), ("Draft", "Unseen"), ("Tarring", "Dip it twice."))
    made.slides[1].element.set("show", "0")
    made.slides[2].notes_slide.notes_text_frame.text = "Mind the fumes."
    content = extract(saved(made))
    assert content.text == (
        "## Slide 1: Ropework\n\n- Comb it\n- Spin it\n\n## Slide 3: Tarring\n\nDip it twice.\n\n### "
        "Notes\n\nMind the fumes."
    )
    assert (content.title, content.hidden) == ("Ropework", ("Draft", "Unseen"))
    assert content.page_starts[::2] == (0, content.text.index("## Slide 3"))


def test_a_slides_tables_and_charts_are_tables_and_unseen_text_is_hidden():
    made = deck(("Loads",))
    shapes, box, numbers = made.slides[0].shapes, (Cm(1), Cm(1), Cm(3), Cm(3)), CategoryChartData()
    table = shapes.add_table(2, 2, *box).table
    for cell, text in zip(table.iter_cells(), ("Fibre", "Load", "Hemp", "40"), strict=True):
        cell.text = text
    numbers.categories = ["May"]
    numbers.add_series("Coils", [12])
    shapes.add_chart(XL_CHART_TYPE.COLUMN_CLUSTERED, *box, numbers)
    shapes.add_textbox(Cm(-20), Cm(1), Cm(3), Cm(3)).text = "Off the slide"
    run = shapes.add_textbox(Cm(15), Cm(15), Cm(3), Cm(1)).text_frame.paragraphs[0].add_run()
    run.text, run.font.color.rgb = "White on white", RGBColor(255, 255, 255)
    content = extract(saved(made))
    assert content.text.endswith("| Hemp | 40 |\n\n|  | Coils |\n| --- | --- |\n| May | 12 |")
    assert set(content.hidden) == {"Off the slide", "White on white"}


def test_an_opendocument_text_keeps_its_shape():
    body = (
        '<text:h text:outline-level="1">Tarring</text:h><text:p>Dip<text:s/>it<text:note><text:note-citation>1'
        "</text:note-citation><text:note-body><text:p>Use pine tar.</text:p></text:note-body></text:note> twice."
        '<text:span text:style-name="off"> Unseen.</text:span></text:p>'
        "<text:list><text:list-item><text:p>Dry it</text:p></text:list-item></text:list>"
    )
    style = '<style:style style:name="off"><style:text-properties text:display="none"/></style:style>'
    content = extract(opendocument("text", body, style))
    assert (content.text, content.hidden) == ("# Tarring\n\nDip it twice.\n\nUse pine tar.\n\n- Dry it", ("Unseen.",))


def test_an_opendocument_presentation_reads_as_slides():
    frame = '<draw:frame presentation:class="{}"><draw:text-box><text:p>{}</text:p></draw:text-box></draw:frame>'
    notes = f"<presentation:notes>{frame.format('notes', 'Mind the fumes.')}</presentation:notes>"
    pages = (
        f'<draw:page draw:style-name="off">{frame.format("outline", "Unseen")}</draw:page>'
        f"<draw:page>{frame.format('outline', 'Dip it.')}{frame.format('title', 'Tarring')}{notes}</draw:page>"
    )
    style = '<style:style style:name="off"><style:page presentation:visibility="hidden"/></style:style>'
    content = extract(opendocument("presentation", pages, style))
    assert content.text == "## Slide 2: Tarring\n\nDip it.\n\n### Notes\n\nMind the fumes."
    assert content.hidden == ("Unseen",)


def test_a_book_is_read_in_its_order_with_its_own_stylesheet():
    content = extract(epub("<h1>Combing</h1><p class='x'>Unseen.</p>", "<p>Spin it.</p>", css=".x {display: none}"))
    assert (content.title, content.text, content.hidden) == ("Ropework", "# Combing\n\nSpin it.", ("Unseen.",))


def test_a_wikis_word_export_is_its_page():
    page = quopri.encodestring("<html><title>Tarring</title><body><p>Dip it at the café.</p></body></html>".encode())
    head = b'Subject: Exported\nMIME-Version: 1.0\nContent-Type: multipart/related;\n\tboundary="b"\n\n--b\n'
    data = head + b"Content-Type: text/html; charset=UTF-8\nContent-Transfer-Encoding: quoted-printable\n\n" + page
    content = extract(data + b"\n--b--\n", name="Tarring.doc")
    assert (content.title, content.text) == ("Tarring", "Dip it at the café.")
