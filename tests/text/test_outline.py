from vouch.intake.extraction import extract
from vouch.text.outline import outline
from vouch.text.passages import path_of, split_passages

ENTRIES = """<h1>Sluice</h1><section id="api"><h2>Classes</h2><p>These are all.</p><dl>
<dt id="sluice.Gate">class sluice.Gate(width)</dt><dd><p>A gate.</p>
<dl><dt>open()</dt><dt>lift()</dt><dd><p>Raise it.</p></dd></dl>
<p>Gates rust.</p></dd></dl><p>That is the end.</p></section>"""


def paths(text):
    return {node.span.of(text): path_of("Sluice", text, node) for node in outline(text) if not node.is_label}


def test_a_block_knows_its_headings_and_the_entries_that_it_is_in():
    assert paths(extract(ENTRIES.encode(), name="a.html").text) == {
        "These are all.": "Sluice › Classes",
        "A gate.": "Sluice › Classes › class sluice.Gate(width)",
        "Raise it.": "Sluice › Classes › class sluice.Gate(width) › open() lift()",
        "Gates rust.": "Sluice › Classes › class sluice.Gate(width)",
        "That is the end.": "Sluice › Classes",
    }


def test_a_heading_ends_those_of_its_level_and_below():
    text = "# Sluice\n\n## Gates\n\n### Oak\n\nThey last.\n\n## Paddles\n\nmax_lift\n\nIt is set in turns."
    assert list(paths(text).values()) == ["Sluice › Gates › Oak", "Sluice › Paddles › max_lift"]


def test_anchors_stand_at_their_headings_and_terms():
    page = extract(ENTRIES.encode(), name="a.html")
    assert {id: page.text[at:].partition("\n")[0] for at, id in page.anchors} == {
        "api": "## Classes",
        "sluice.Gate": "class sluice.Gate(width)",
    }
    notes = extract(b"# Notes\n\nOne.\n\n## Set-up & `care`\n\nTwo.\n\n## Notes\n\nThree.", name="a.md")
    assert [id for _, id in notes.anchors] == ["notes", "set-up--care", "notes-1"]


def test_an_anchor_does_not_outlive_a_secret_in_its_heading():
    assert extract(b"Read on.\n\n## password: Zq4quillwort8\n\nUse it well.", name="a.md").anchors == ()


def test_every_passage_of_a_long_table_has_its_header():
    text = "# Locks\n\n| Lock | Rise |\n| --- | --- |\n" + "\n".join(f"| Number {n} | {n % 7} |" for n in range(200))
    passages = split_passages("Locks", text)
    assert len(passages) > 3 and all("| Lock | Rise |" in each.context + each.text for each in passages)


def test_a_passage_never_ends_on_a_label_or_an_announcement():
    text = "\n\n".join(
        f"--option-{n}\n\n  It does thing {n}, {'at length, ' * 20}like this:\n\n```\nrun {n}\n```" for n in range(9)
    )
    assert all(each.text.endswith("```") for each in split_passages("Options", text))
