"""Superscripts, subscripts and formulas, in every format that sets them."""

import pytest

from support.pdfs import line, pdf
from support.site import html_page
from support.word import run, word
from vouch.intake.extraction import extract
from vouch.intake.html.fragments import read_fragment

MILLION = "<math><msup><mn>10</mn><mn>6</mn></msup></math>"
RAISED = '<w:vertAlign w:val="superscript"/>'


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("3 × 10<sup>8</sup> m s<sup>−1</sup>", "3 × 10^8 m s^−1"),
        ("10<sup>-</sup><sup>6</sup>g", "10^-6 g"),
        ("2<sup>n+1</sup> and 2<sup>2<sup>k</sup></sup>", "2^(n+1) and 2^(2^k)"),
        ("1024<sup>3</sup> bytes, or 1.05<sup>10</sup>", "1024^3 bytes, or 1.05^10"),
        ("E = mc<sup>2</sup>, (a+b)<sup>2</sup> and <i>x</i><sup>7</sup>", "E = mc^2, (a+b)^2 and x^7"),
        ("365<sup>2</sup> = 133225", "365^2 = 133225"),
        ("40 km<sup>2</sup>", "40 km²"),
        ("10<span style='vertical-align: super'>6</span>", "10^6"),
        ("the 21<sup>st</sup>, the n<sup>th</sup>, le 1<sup>er</sup>", "the 21st, the nth, le 1er"),
        ("M<sup>me</sup> Roux<sup>®</sup>", "Mme Roux®"),
        ("in 1931<sup>2</sup> and 1932.<sup>3,4</sup>", "in 1931[2] and 1932.[3][4]"),
        ("the mill<sup>2</sup> (since sold)<sup>3</sup>", "the mill[2] (since sold)[3]"),
        ("€35<sup>2</sup>, 2,400<sup>3</sup>, 412 m<sup>5</sup>", "€35[2], 2,400[3], 412 m[5]"),
        ("10<sup><a href='notes.html'>2</a></sup> and 10<sup>[3]</sup>", "10[2] and 10[3]"),
        ("<sup>1</sup>2019 figures, by <sup>14</sup>C", "1 2019 figures, by 14C"),
        ("2<sup>1</sup>/<sub>2</sub> cups", "2 1/2 cups"),
        ("H<sub>2</sub>O and SO<sub>4</sub><sup>2−</sup>", "H2O and SO4^2−"),
        ("101<sub>2</sub>, log<sub>2</sub>8 and x<sub>i+1</sub>", "101_2, log_2 8 and x_(i+1)"),
        ("Sold<sub>while stocks last</sub>", "Sold while stocks last"),
        ("<pre>2<sup>31</sup></pre>", "```\n2^31\n```"),
    ],
)
def test_raised_and_lowered_text_keeps_its_meaning(markup, text):
    assert read_fragment(markup).text == text


@pytest.mark.parametrize(
    ("mathml", "text"),
    [
        ("<msup>\n <mn>10</mn>\n <mrow><mo>−</mo><mn>6</mn></mrow>\n</msup><mi>m</mi>", "10^−6 m"),
        ("<mn>2</mn><mfrac><mn>1</mn><mn>2</mn></mfrac>", "2 1/2"),
        ("<mfrac><mrow><mi>a</mi><mo>+</mo><mn>1</mn></mrow><mrow><mn>2</mn><mi>b</mi></mrow></mfrac>", "(a+1)/(2b)"),
        (
            "<msqrt><mi>x</mi><mo>+</mo><mn>1</mn></msqrt><mo>=</mo><mroot><mn>8</mn><mn>3</mn></mroot>",
            "√(x+1) = 8^(1/3)",
        ),
        ("<msubsup><mi>x</mi><mn>1</mn><mn>2</mn></msubsup><mphantom><mn>9</mn></mphantom>", "x_1^2"),
        ("<msup><mfrac><mn>1</mn><mn>2</mn></mfrac><mn>3</mn></msup>", "(1/2)^3"),
        ("<mtable><mtr><mtd>1</mtd><mtd>2</mtd></mtr><mtr><mtd>3</mtd><mtd>4</mtd></mtr></mtable>", "1 2; 3 4"),
        ("<mn>5</mn><mtext style='display:none'>0</mtext>", "5"),
    ],
)
def test_mathml_is_written_on_one_line(mathml, text):
    assert read_fragment(f"<math>{mathml}</math>").text == text


@pytest.mark.parametrize(
    "formula",
    [
        f"<span class=katex><span class=katex-mathml>{MILLION}</span><span class=katex-html>106</span></span>",
        "<span class=katex><span class=katex-html><span>1</span><span><span>0</span><span class=msupsub>"
        "<span class=vlist-t><span class=vlist-r><span class=vlist><span>6</span></span></span></span></span></span>"
        "</span></span>",
        f"<mjx-container><mjx-math>106</mjx-math><mjx-assistive-mml>{MILLION}</mjx-assistive-mml></mjx-container>",
        f"<span class=MathJax_Preview>106</span><span class=MathJax><nobr>106</nobr><span>{MILLION}</span></span>"
        "<script type='math/tex'>10^6</script>",
        "<span class=MathJax_Preview>106</span><script type='math/tex'>10^6</script>",
        f"<span class=mwe-math-element><span style='display: none'>{MILLION}</span><img alt='10^6'></span>",
    ],
    ids=["KaTeX", "KaTeX without MathML", "MathJax 3", "MathJax 2", "MathJax 2 before it runs", "MediaWiki"],
)
def test_a_rendered_formula_is_read_once(formula):
    page = html_page("# Ponds\n\nA pond is alive.", f"<p>It holds {formula} cells.</p>")
    assert extract(page.encode()).text.endswith("It holds 10^6 cells.")


def test_markdown_and_restructuredtext():
    assert extract(f"Up to {MILLION} or 2<sup>8</sup>.".encode(), name="a.md").text == "Up to 10^6 or 2^8."
    assert extract(rb"Up to 10\ :sup:`6` or 11\ :sub:`2`.", name="a.rst").text == "Up to 10^6 or 11_2."


def test_words_raised_runs_symbols_and_equations():
    def math(name, **parts):
        inner = "".join(f"<m:{part}><m:r><m:t>{text}</m:t></m:r></m:{part}>" for part, text in parts.items())
        return f"<m:oMath><m:{name}>{inner}</m:{name}></m:oMath>"

    paragraphs = [
        run("10") + run("-", RAISED) + run("6", RAISED) + run(" on the 2") + run("nd", RAISED),
        run("10") + run("6", '<w:rStyle w:val="Up"/>') + run(" or 10") + run("3", '<w:position w:val="8"/>'),
        run("10") + run("4", '<w:rStyle w:val="Ref"/>'),
        run("5 ") + '<w:r><w:sym w:font="Symbol" w:char="F06D"/></w:r>' + run("g"),
        math("sSup", e="10", sup="6") + run(", ") + math("f", num="a+1", den="2") + run(", ") + math("rad", e="2"),
    ]
    styles = f'<w:style w:styleId="Up"><w:rPr>{RAISED}</w:rPr></w:style>'
    styles += f'<w:style w:styleId="Ref"><w:name w:val="footnote reference"/><w:rPr>{RAISED}</w:rPr></w:style>'
    text = extract(word("".join(f"<w:p>{each}</w:p>" for each in paragraphs), styles=styles)).text
    assert text.split("\n\n") == ["10^-6 on the 2nd", "10^6 or 10^3", "10[4]", "5 μg", "10^6, (a+1)/2, √2"]


def test_a_pdfs_raised_and_lowered_type():
    def set_after(y, base, script, rise):
        return f"BT /F 10 Tf 72 {y} Td ({base}) Tj /F 7 Tf {rise} Ts ({script}) Tj /F 10 Tf 0 Ts ( in all.) Tj ET\n"

    cases = [("Take 10", "-6", 4), ("Built 1931", "2", 4), ("The 21", "st", 4), ("Take 101", "2", -2)]
    text = extract(pdf([line("Notes"), *(set_after(600 - 40 * at, *case) for at, case in enumerate(cases))])).text
    assert text.split("\n\n")[1:] == [
        f"{said} in all." for said in ("Take 10^-6", "Built 1931[2]", "The 21st", "Take 101_2")
    ]
