"""Read questions from JSON Lines, or from CSV as a spreadsheet saves it."""

import csv
import json
from collections.abc import Iterator, Mapping
from io import StringIO
from pathlib import Path

from vouch.errors import UsageError
from vouch.search.query import clean_query
from vouch.settings import read_config_text
from vouch.store.questions import Question

MOST_QUESTIONS, MOST_FILE_MB, LONGEST_CHARS = 5_000, 20, 2_000
_COLUMNS = "question", "page", "answer"


def read_questions(path: Path) -> list[Question]:
    try:
        if path.stat().st_size > MOST_FILE_MB * 2**20:
            raise UsageError(f"{path} is larger than {MOST_FILE_MB} MB. Split it.")
        text = read_config_text(path).strip()
    except OSError as error:
        raise UsageError(f"{path} cannot be read: {error.strerror}. Check its path.") from None
    found = []
    try:
        for number, row in _json_rows(text) if text.startswith("{") else _csv_rows(text):
            given = {str(name).strip().casefold(): value for name, value in row.items() if value is not None}
            if any(values := [str(given.get(name, "")).strip() for name in _COLUMNS]):
                found.append(_checked(number, *values))
    except (UsageError, csv.Error) as error:
        raise UsageError(f"{path}: {error}") from None
    if not 0 < len(found) <= MOST_QUESTIONS:
        raise UsageError(f"{path} has {len(found):,} questions. It needs from 1 to {MOST_QUESTIONS:,}.")
    return found


def question_of(text: str, page: str = "", answer: str = "") -> Question:
    if max(map(len, (text, page, answer))) > LONGEST_CHARS:
        raise UsageError(f"A question, page or answer may have at most {LONGEST_CHARS:,} characters. Shorten it.")
    text, page, answer = (
        " ".join(each.encode(errors="replace").decode().replace("\0", " ").split()) for each in (text, page, answer)
    )
    if not clean_query(text).strip():
        raise UsageError("There is no question. Write one.")
    return Question(text, page.partition("#")[0].strip("/") or None, answer or None, answerable=bool(page or answer))


def _checked(line: int, *values: str) -> Question:
    try:
        return question_of(*values)
    except UsageError as error:
        raise UsageError(f"line {line}: {error}") from None


def _json_rows(text: str) -> Iterator[tuple[int, Mapping[str, object]]]:
    for number, line in enumerate(text.split("\n"), 1):
        try:
            row = json.loads(line) if line.strip() else {}
        except (ValueError, RecursionError):
            row = None
        if not isinstance(row, dict):
            raise UsageError(f'line {number} is not a JSON object. Each line is one {{"question": ...}}.')
        yield number, row


def _csv_rows(text: str) -> Iterator[tuple[int, Mapping[str, object]]]:
    """The delimiter is the one that gives the header its names, since a question may hold any of them."""
    body = text.partition("\n")[2] if text.casefold().lstrip('"').startswith("sep=") else text
    readers = [csv.DictReader(StringIO(body), delimiter=each, skipinitialspace=True) for each in "\t;,"]
    names = [{name.strip().casefold() for name in reader.fieldnames or ()}.intersection(_COLUMNS) for reader in readers]
    reader, named = max(zip(readers, names, strict=True), key=lambda each: len(each[1]))
    if "question" not in named:
        raise UsageError("its first line has no column named question. Name the columns question, page and answer.")
    for row in reader:
        if any(row.get(None, ())):
            raise UsageError(f"line {reader.line_num} has more cells than the header. Put its text in quotes.")
        yield reader.line_num, row
