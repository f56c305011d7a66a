import json

import pytest

from vouch.errors import UsageError
from vouch.quality.question_files import read_questions

ROWS = [("Where is the café; and why, today?", "docs/cafe.md", "1,200"), ("Who won?", None, None)]
COMMAS = 'question,page,answer\n"Where is the café; and why, today?",docs/cafe.md,"1,200"\nWho won?,,\n'
SEMICOLONS = 'Question;Page;Answer;Notes\r\n"Where is the café; and why, today?";/docs/cafe.md#map;1,200;x\r\n'
SEMICOLONS += ";;;\r\nWho won?\r\n"
TABS = "Answer\t Question \tPage\n1,200\tWhere is the café; and why, today?\tdocs/cafe.md\n\tWho won?\t\n"
LINES = "\n\n".join(json.dumps(dict(zip(("question", "page", "answer"), row, strict=True))) for row in ROWS)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", [COMMAS, SEMICOLONS, f"sep=;\r\n{SEMICOLONS}", TABS, LINES])
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, text, encoding):
    (path := tmp_path / "questions").write_bytes(text.encode(encoding))
    found = read_questions(path)
    assert [(each.text, each.page, each.answer) for each in found] == ROWS
    assert [each.answerable for each in found] == [True, False]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no column named question"),
        ("Why?,a.md,yes", "no column named question"),
        ("question,page,answer", "has 0 questions"),
        ("question,page,answer\n,a.md,yes", "line 2: There is no question"),
        ("question,page,answer\nWhy, then?,a.md,yes", "line 2 has more cells"),
        ('{"question": "Why?"}\n[1]', "line 2 is not a JSON object"),
        (f"question\n{'why ' * 600}", "at most 2,000 characters"),
    ],
    ids=lambda each: each[:20],
)
def test_a_wrong_file_is_refused_with_its_line(tmp_path, text, cause):
    (path := tmp_path / "questions.csv").write_text(text)
    with pytest.raises(UsageError, match=cause):
        read_questions(path)
