import io
import json

import pytest

from support.site import html_page
from vouch.cli.main import main
from vouch.intake.attempts import ExtractError
from vouch.intake.extraction import extract

ROPE = "# Laying rope\n\nThree strands are twisted against their own lay, so that the rope holds itself together."
SCRIPTED = '<script src="/app.js"></script>'
LONG = ROPE + "".join(
    f"\n\nWalk number {n} was {n}00 yards long, and its spinners worked from dawn." for n in range(1, 9)
)


def page(extra="", head="", text=ROPE, **options):
    return extract(html_page(text, extra, head).encode(), **options)


@pytest.mark.parametrize("head", ["", SCRIPTED], ids=["plain page", "busy page"])
def test_tables_lists_and_code_keep_their_shape(head):
    table = "<table><tr><th>Fibre<th>Use<tr><td rowspan=2>hemp<br>flax<td><ul><li>nets<li>sails</ul><tr><td>a|b</table>"
    steps = "<h2>Steps</h2><ol start=3><li>Comb <em>the</em>\n fibre<ul><li>twice</ul><li>Spin 2<sup>3</sup> yarns</ol>"
    code = (
        "<pre><code>if wet:\n    <b>dry</b>(rope)\n</code></pre><p>The finished rope is coiled and hung up to dry.</p>"
    )
    content = page(table + steps + code, head, LONG)
    assert "| Fibre | Use |\n| --- | --- |\n| hemp flax | nets; sails |\n| hemp flax | a\\|b |" in content.text
    assert "## Steps\n\n3. Comb the fibre\n  - twice\n4. Spin 2^3 yarns" in content.text
    assert "```\nif wet:\n    dry(rope)\n```" in content.text
    assert content.title == "Laying rope" and "Front page" not in content.text and "pixels" not in content.text


@pytest.mark.parametrize(
    "markup",
    [
        "<!-- secret words -->",
        "<p hidden>secret <b>wo</b>rds</p>",
        "<p style='DISPLAY : none !important; display: block'>secret words</p>",
        "<p style='visibility:hidden'>secret <b>words</b></p>",
        "<p style='opacity:0'>secret words</p>",
        "<p style='font-size:0'>secret words</p>",
        "<p style='position:absolute;left:-9999px'>secret words</p>",
        "<div style='height:0;overflow:hidden'>secret words</div>",
        "<p style='color:#fefefe'>secret words</p>",
        "<div style='background:navy'><span style='color:rgb(0, 0, 128)'>secret words</span></div>",
        "<style>article > .x{display:none}</style><p class='y x'>secret words</p>",
        "<style>.x\N{NO-BREAK SPACE}y{display:none}</style><p class='z x\N{NO-BREAK SPACE}y'>secret words</p>",
        "<style>p[data-x]{display:none}</style><p data-x>secret words</p>",
        "<style>hr + p{display:none}</style><hr><p>secret words</p>",
        "<style>div > :last-child{display:none}</style><div><p>Seen.</p><p>secret words</p></div>",
        "<style>p:has(> b){display:none}</style><p>secret <b>words</b></p>",
        "<style>:-moz-unknown, .x{content:'}';display:n\\6f ne}</style><p class=x>secret words</p>",
        "<p style='color:seashell;background:hsl(25 100% 97%)'>secret words</p>",
        "<font color=FFFFFF>secret words</font>",
        "<span class='sr-only'>secret words</span>",
        "<template><p>secret words</p></template>",
        "<p>Seen." + "".join(chr(0xE0000 + ord(letter)) for letter in "secret words") + "</p>",
    ],
)
def test_what_cannot_be_seen_leaves_the_text_and_is_kept_for_scanning(markup):
    content = page(markup + "<p>After.</p>")
    assert "secret" not in content.text and "words" not in content.text and content.text.endswith("After.")
    assert "secret words" in content.hidden


@pytest.mark.parametrize(
    "markup",
    [
        "<style>@media print{.x{display:none}}</style><p class=x>plain words</p>",
        "<style>.x{display:none}@media (min-width:600px){.x{display:block}}</style><p class=x>plain words</p>",
        "<style>.x.open{display:block}.x{display:none}</style><p class='x open'>plain words</p>",
        "<div style='font-size:0'><span style='font-size:14px'>plain words</span></div>",
        "<div style='background:#222'><p style='color:white'>plain words</p></div>",
        "<p style='opacity:0;transition:opacity 1s'>plain words</p>",
        "<style>p:hover, p::before, p:first-line{display:none}</style><p>plain words</p>",
        "<style>.x:not(:target){display:none}</style><p class=x>plain words</p>",
        "<style>input:not(:checked) + p{display:none}</style><input type=radio><p>plain words</p>",
        "<style>[v-cloak]{display:none}</style><p v-cloak>plain words</p>",
        "<style>p:empty{display:none}</style><p><!-- -->plain words</p>",
        "<p style='color:color();background:oklch(0 0 0)'>plain words</p>",
        "<details><summary>More</summary>plain words</details>",
        "<p aria-hidden=true>pl\u200bain\xa0wo\xadrds</p>",
    ],
)
def test_what_a_reader_can_see_stays(markup):
    assert "plain words" in page(markup).text


@pytest.mark.timeout(60)
@pytest.mark.parametrize(
    "selector",
    [
        "nav div div div div div div b",
        "nav ~ i ~ i ~ i ~ i",
        "div:has(div:has(div:has(nav)))",
        "i:nth-last-of-type(9999)",
        ":not(" * 150 + "nav" + ")" * 150,
        "(" * 5000 + ")" * 5000,
    ],
    ids=["ancestors", "siblings", "has", "of-type", "nested", "brackets"],
)
def test_a_costly_selector_is_given_up_and_the_others_still_hide(selector):
    maze = "<div>" * 100 + "<i></i>" * 3000 + "<b>plain words</b>" + "</div>" * 100
    content = page(f"<style>{selector}{{display:none}} .x{{display:none}}</style>{maze}<p class=x>secret words</p>")
    assert "plain words" in content.text and "secret" not in content.text


def test_descriptions_authors_and_dates_are_kept_apart_from_the_text():
    metas = {"description": "About rope", "author": "Test Author", "article:published_time": "2020-02-03T10:00+01:00"}
    content = page("<img alt='A ropewalk'>", "".join(f"<meta name='{k}' content='{v}'>" for k, v in metas.items()))
    assert (content.text, content.authors, content.published_at.hour) == (ROPE, ("Test Author",), 9)
    assert content.metadata == {"description": "About rope", "alt": "A ropewalk"}


def test_clocks_adverts_comments_and_ignored_parts_are_dropped():
    noise = "<p>Updated 7 minutes ago</p><div class=ad>Buy twine</div><div id=comments>Nice</div><p class=n>No. 4</p>"
    assert page(noise, ignore=["p.n"]).text == ROPE


def test_xhtml_keeps_text_after_empty_elements_and_loses_note_numbers():
    body = '<p>Tar<a href="n.xhtml#n1" epub:type="noteref">1</a> keeps out water.</p>'
    xhtml = f'<?xml version="1.0"?><html><head><title/><script src="a.js"/></head><body>{body}</body></html>'
    assert extract(xhtml.encode()).text == "Tar keeps out water."


def test_a_manual_keeps_its_closing_links():
    body = "<div class=navheader>Prev</div><p>Splice the two ends.</p><h2>See also</h2><a href=k>Knots</a>"
    manual = f"<html><head><meta name=generator content=DocBook></head><body>{body}"
    assert extract(manual.encode()).text == "Splice the two ends.\n\n## See also\n\nKnots"


@pytest.mark.parametrize(
    ("words", "encoding", "label"),
    [("Żagle i liny", "iso-8859-2", "iso-8859-2"), ("“Café” €", "cp1252", "iso-8859-1"), ("Café", "utf-8", "latin1")],
)
def test_pages_are_read_in_their_real_charset(words, encoding, label):
    data = html_page(ROPE, f"<p>{words}</p>", f"<meta charset={label}>").encode(encoding)
    assert extract(data, content_type="text/html; charset=utf-8").text.endswith(words)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
def test_text_is_the_same_however_windows_saved_it(encoding):
    text = "Shopping\n\nThe crêpe stall’s rope costs £4."
    assert extract(f"{text}\n".replace("\n", "\r\n").encode(encoding), name="a.TXT").text == text


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1251", "Канат вьют из трёх прядей, и каждая прядь состоит из многих нитей. Потом его сушат на ветру."),
        ("cp1254", "Halat üç koldan bükülür ve her kol birçok iplikten oluşur. Sonra dışarıda, rüzgârda kurutulur."),
        ("cp1250", "Lano se stáčí ze tří pramenů a každý pramen tvoří mnoho přízí. Potom se suší ve větru."),
    ],
)
def test_an_unlabelled_file_is_not_read_as_western(encoding, text):
    assert extract(text.encode(encoding)).text == text


@pytest.mark.parametrize("text", ["Café", "1 +AGE- 2", "Rope. " * 50_000 + "Café"], ids=["short", "utf-7", "late"])
def test_utf8_is_read_as_utf8_whatever_its_label(text):
    assert extract(text.encode(), content_type="text/plain; charset=iso-8859-1").text == text


def test_markdown_is_read_as_it_is_shown():
    body = "# Knots\n\nA **firm** [hitch](https://example.org) takes <turns> or 2*3*4 in __init__.<!-- aside -->\n"
    body += "\n[//]: # (second aside)\n\n```html\n<!-- code -->\n```\n"
    content = extract(f"---\ntitle: 'On knots'\ndate: 2021-05-06\n---\n{body}".encode(), name="k.md")
    assert content.text == "# Knots\n\nA firm hitch takes <turns> or 2*3*4 in __init__.\n\n```\n<!-- code -->\n```"
    assert (content.title, content.hidden, content.published_at.year) == ("On knots", ("aside", "second aside"), 2021)


def test_restructured_text_is_unwrapped_and_opens_no_file(tmp_path):
    (other := tmp_path / "other.txt").write_text("elsewhere")
    source = f"Knots\n=====\n\nCall :func:`~rope.tie`\n*twice*.\n\n.. include:: {other}\n\n.. an aside\n\n"
    source += ".. function:: tie(n)\n\n   Ties it.\n\n.. code-block:: python\n   :linenos:\n\n   if n:\n       tie()\n"
    content = extract(source.encode(), name="k.rst")
    assert content.text == "# Knots\n\nCall tie twice.\n\ntie(n)\n\nTies it.\n\n```\nif n:\n    tie()\n```"
    assert "an aside" in content.hidden and "elsewhere" not in repr(content)


def test_the_bytes_decide_the_format():
    assert extract(html_page(ROPE).encode(), name="a.pdf", content_type="application/pdf").text == ROPE


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b" \r\n", "empty"),
        (bytes(range(256)) * 4, "unsupported"),
        (f"<html><body><div id=app></div>{SCRIPTED}".encode(), "needs_javascript"),
        (b"<html>" + b"<div>" * 5000 + b"deep", "unreadable"),
    ],
    ids=["empty", "binary", "script", "nested"],
)
def test_what_cannot_be_read_names_its_cause(data, cause):
    with pytest.raises(ExtractError) as raised:
        extract(data)
    assert raised.value.cause == cause


def test_the_command_prints_every_file_and_fails_if_one_did(tmp_path, capsys):
    (tmp_path / "a.md").write_text(ROPE)
    assert main(["extract", str(tmp_path / "a.md"), str(tmp_path / "none"), "--json", "--home", str(tmp_path)]) == 1
    read, missing = json.loads(capsys.readouterr().out)
    assert (read["title"], read["text"], read["error"]) == ("Laying rope", ROPE, None)
    assert "No such file" in missing["error"]


def test_a_tag_that_markdown_only_mentions_swallows_nothing():
    text = "Put the <script> tag last.\n\nThen reload."
    assert extract(text.encode(), name="a.md").text == text


def test_an_application_shell_needs_javascript_but_a_page_with_a_widget_does_not():
    frame = "<noscript>This shop doesn't work properly without JavaScript.</noscript><div id=root></div>"
    with pytest.raises(ExtractError, match="JavaScript"):
        extract(f"<html><body><p>The rope shop, since 1890</p>{frame}{SCRIPTED}".encode())
    assert ROPE.split("\n")[-1] in page(frame, head=SCRIPTED).text


def test_saved_terminal_output_loses_its_colour_codes():
    assert extract(b"\x1b[1;32mAll 25 coils\x1b[0m are sound.").text == "All 25 coils are sound."


def test_an_ascii_terminal_still_gets_the_text(tmp_path, monkeypatch):
    (tmp_path / "a.txt").write_bytes("The café is shut.".encode())
    monkeypatch.setattr("sys.stdout", io.TextIOWrapper(shown := io.BytesIO(), "ascii"))
    assert main(["extract", str(tmp_path / "a.txt"), "--home", str(tmp_path)]) == 0
    assert rb"The caf\xe9 is shut." in shown.getvalue()


def test_xhtml_entities_are_neither_fetched_nor_expanded(tmp_path):
    (tmp_path / "private").write_text("private words")
    levels = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
    doctype = f'<!DOCTYPE html [<!ENTITY file SYSTEM "{(tmp_path / "private").as_uri()}"><!ENTITY e0 "ha">{levels}]>'
    text = extract(f'<?xml version="1.0"?>{doctype}<html><body><p>Hemp &file; &e10;</p></body></html>'.encode()).text
    assert "Hemp" in text and "private words" not in text and "haha" not in text


@pytest.mark.parametrize("gap", [" ", "      "])
def test_a_proposal_s_header_gives_its_title_however_it_is_aligned(gap):
    source = f"PEP:{gap}9001\nTitle:{gap}Knots\n\nAbstract\n========\n\nThis adds knots.\n"
    assert extract(source.encode(), name="p.rst").title == "PEP 9001: Knots"
