from io import BytesIO

import docx
import pytest

from support.word import run, word
from vouch.intake.attempts import ExtractError
from vouch.intake.extraction import extract


def test_headings_lists_and_tables_keep_their_shape():
    document = docx.Document()
    document.core_properties.author = "Rope Guild"
    document.add_heading("Rope", 1)
    for text in ("Comb", "Spin"):
        document.add_paragraph(text, "List Number")
    document.add_paragraph("Tar & <twine>", "List Bullet")
    table = document.add_table(2, 2)
    table.cell(0, 0).merge(table.cell(1, 0)).text = "Hemp"
    table.cell(0, 1).text, table.cell(1, 1).text = "dry", "wet"
    document.save(saved := BytesIO())
    content = extract(saved.getvalue(), name="rope.txt")
    assert content.text == "# Rope\n\n1. Comb\n2. Spin\n\n- Tar & <twine>\n\n| Hemp | dry |\n| Hemp | wet |"
    assert (content.title, content.authors) == ("Rope", ("Rope Guild",))


def test_inner_lists_are_indented_and_count_afresh():
    item = '<w:p><w:pPr><w:numPr><w:ilvl w:val="{}"/><w:numId w:val="1"/></w:numPr></w:pPr>{}</w:p>'
    levels = "".join(f'<w:lvl w:ilvl="{n}"><w:numFmt w:val="decimal"/></w:lvl>' for n in (0, 1))
    numbering = f'<w:abstractNum w:abstractNumId="0">{levels}</w:abstractNum>'
    numbering += '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
    body = "".join(item.format(level, run(text)) for level, text in zip((0, 1, 1, 0, 1), "abcde", strict=True))
    assert extract(word(body, numbering=numbering)).text == "1. a\n  1. b\n  2. c\n2. d\n  1. e"


def test_notes_and_text_boxes_follow_their_paragraph_once():
    box = f"<w:txbxContent><w:p>{run('Boxed.')}</w:p></w:txbxContent>"
    marks = '<w:r><w:footnoteReference w:id="2"/><w:endnoteReference w:id="2"/></w:r>'
    drawing = f"<w:r><mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback></w:r>"
    notes = {f"{k}s": f'<w:{k} w:id="2"><w:p>{run(f"A {k}.")}</w:p></w:{k}>' for k in ("footnote", "endnote")}
    text = extract(word(f"<w:p>{run('Hemp.')}{marks}{drawing}</w:p><w:p>{run('Sisal.')}</w:p>", **notes)).text
    assert text.split("\n\n") == ["Hemp.", "Note: A footnote.", "Note: A endnote.", "Boxed.", "Sisal."]


def test_changes_are_accepted_and_unseen_text_is_kept_apart():
    white, dark = '<w:color w:val="FFFFFF"/>', '<w:shd w:fill="000080"/>'
    body = f"{run('It holds ')}<w:del>{run('30')}</w:del><w:ins>{run('40')}</w:ins>{run('Hidden.', '<w:vanish/>')}"
    body += run(" kg", white + dark) + run("White.", white) + run(".", '<w:vanish w:val="0"/>')
    content = extract(word(f"<w:p>{body}</w:p>", comments=f"<w:comment><w:p>{run('Sure?')}</w:p></w:comment>"))
    assert (content.text, content.hidden) == ("It holds 40 kg.", ("Sure?", "Hidden.", "White."))


def test_entities_are_neither_fetched_nor_expanded(tmp_path):
    (tmp_path / "private").write_text("private words")
    doctype = f'<!DOCTYPE d [<!ENTITY file SYSTEM "{(tmp_path / "private").as_uri()}"><!ENTITY own "more">]>'
    assert extract(word(f"<w:p>{run('Hemp&file;')}{run('&own;')}</w:p>", doctype)).text == "Hemp"
    levels = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
    with pytest.raises(ExtractError, match="XML"):
        extract(word(f"<w:p>{run('&e10;')}</w:p>", f'<!DOCTYPE d [<!ENTITY e0 "ha">{levels}]>'))


@pytest.mark.parametrize(
    ("make", "said"),
    [
        (lambda: word(" " * 101 * 2**20), "100 MiB of XML"),
        (lambda: word("<w:sdt>" * 300 + "</w:sdt>" * 300), "256 deep"),
        (lambda: word("")[:-40], "not a whole Word document"),
        (lambda: bytes.fromhex("d0cf11e0a1b11ae1") + "EncryptedPackage".encode("utf-16-le"), "password"),
        (lambda: bytes.fromhex("d0cf11e0a1b11ae1") + bytes(500), "old Office format"),
    ],
)
def test_what_cannot_be_read_says_why(make, said):
    with pytest.raises(ExtractError, match=said):
        extract(make())


@pytest.mark.parametrize(("counting", "labels"), [("lowerLetter", "ab"), ("upperRoman", ("I", "II"))])
def test_a_clause_keeps_its_letter(counting, labels):
    level = f'<w:lvl w:ilvl="0"><w:numFmt w:val="{counting}"/></w:lvl>'
    numbering = f'<w:abstractNum w:abstractNumId="1">{level}</w:abstractNum>'
    numbering += '<w:num w:numId="1"><w:abstractNumId w:val="1"/></w:num>'
    item = f'<w:p><w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr>{run("Pay")}</w:p>'
    assert extract(word(item * 2, numbering=numbering)).text == "\n".join(f"- ({label}) Pay" for label in labels)
