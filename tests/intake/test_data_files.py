import json

import pytest

from vouch.intake.attempts import ExtractError
from vouch.intake.extraction import extract

LISTED = (
    "- yard.version: 1.10\n- yard.fibres: hemp, sisal\n- yard.walks[north].name: north\n- yard.walks[north].metres: 300"
)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.yaml", "yard:\n  version: 1.10\n  fibres: [hemp, sisal]\n  walks:\n  - name: north\n    metres: 300\n"),
        (
            "a.json",
            '{"yard": {"version": 1.10, "fibres": ["hemp", "sisal"], "walks": [{"name": "north", "metres": 300}]}}',
        ),
        (
            "a.toml",
            '[yard]\nversion = 1.10\nfibres = ["hemp", "sisal"]\n[[yard.walks]]\nname = "north"\nmetres = 300\n',
        ),
    ],
)
def test_each_value_stands_under_its_key_path_as_it_was_written(name, text):
    assert extract(text.encode(), name=name).text == LISTED


def test_yaml_keeps_its_comments_scripts_and_merged_keys():
    text = (
        "base: &b {tar: no}\n# The long walk.\nnorth:\n  <<: *b\n  note: 'a # b' # Quoted.\n  run: |\n    "
        "comb # twice\n    spin\n"
    )
    assert extract(text.encode(), name="a.yml").text == (
        "- base.tar: no\n\nThe long walk.\n\n- north.note: a # b (Quoted.)\n- north.run:\n\n```\ncomb # "
        "twice\nspin\n```\n\n"
        "- north.tar: no"
    )


@pytest.mark.parametrize(("name", "text"), [("a.yaml", "port: {{ .Values.port }}"), ("a.json", '{"a": 1, // why\n}')])
def test_a_template_is_read_as_it_was_written(name, text):
    assert extract(text.encode(), name=name).text == text


def test_aliases_that_multiply_are_refused():
    text = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 60))
    with pytest.raises(ExtractError, match="1,000,000 values"):
        extract(text.encode(), name="a.yaml")


def test_a_notebook_gives_its_cells_and_text_outputs():
    outputs = [
        {"output_type": "stream", "text": ["10%\r100%\n", "\x1b[1mdone\x1b[0m\n"]},
        {"output_type": "display_data", "data": {"image/png": "QUJD", "text/plain": "<Figure>"}},
        {"data": {"text/html": "<table><tr><th>a<th>b<tr><td>1<td>2</table>", "text/plain": "a b"}},
    ]
    cells = [
        {"cell_type": "markdown", "source": ["# Loads\n", "Hemp *holds*."]},
        {"cell_type": "code", "source": "plot()", "outputs": outputs},
    ]
    content = extract(json.dumps({"cells": cells, "nbformat": 4}).encode())
    assert (
        content.text
        == "# Loads\n\nHemp holds.\n\n```\nplot()\n```\n\n```\n100%\ndone\n```\n\n| a | b |\n| --- | --- |\n| 1 | 2 |"
    )
