"""Jupyter notebooks: their cells, and the outputs that are text."""

import json
from collections.abc import Iterator
from dataclasses import replace
from html import escape
from typing import Any

from vouch.intake.attempts import Cause, ExtractError, Part
from vouch.intake.contents import concatenated
from vouch.intake.formats.file import File
from vouch.records import Content


def recognises(file: File) -> bool:
    if not file.text.lstrip().startswith("{"):
        return False
    return file.suffix == ".ipynb" or all(f'"{key}":' in file.text for key in ("nbformat", "cells", "cell_type"))


def read(file: File) -> list[Part]:
    try:
        notebook = json.loads(file.text)
    except json.JSONDecodeError as error:
        raise ExtractError(Cause.UNREADABLE, f"The notebook's JSON is damaged at line {error.lineno}.") from None
    # Before version 4, cells were kept in worksheets.
    cells = [cell for sheet in notebook.get("worksheets", [notebook]) for cell in sheet.get("cells", ())]
    contents = [content for cell in cells for content in _cell(cell)]
    title = next((content.title for content in contents if content.title), "")
    return [Part(replace(concatenated(contents), title=title, anchors=(), media_type="application/x-ipynb+json"))]


def _cell(cell: dict[str, Any]) -> Iterator[Content]:
    from vouch.intake.formats.markdown import read_markdown
    from vouch.intake.html.fragments import read_fragment

    def verbatim(text: str) -> Content:
        # A progress bar writes its line again and again.
        return read_fragment("<pre>{}</pre>".format(escape("\n".join(_last(line) for line in text.split("\n")))))

    source = _joined(cell.get("source", cell.get("input", "")))
    yield read_markdown(source) if cell.get("cell_type") in ("markdown", "heading") else verbatim(source)
    for output in cell.get("outputs", ()):
        data = {kind: _joined(value) for kind, value in output.get("data", {}).items() if kind.startswith("text/")}
        if "text/markdown" in data:
            yield read_markdown(data["text/markdown"])
        elif "text/html" in data:
            yield replace(read_fragment(data["text/html"]), title="")
        elif "ename" in output:
            yield verbatim(f"{output['ename']}: {output.get('evalue', '')}")
        elif len(data) == len(output.get("data", ())):  # Beside a picture or a widget, the text only names it.
            yield verbatim(data.get("text/plain") or _joined(output.get("text", "")))


def _last(line: str) -> str:
    from rich.text import Text

    line = line.rstrip("\r").rpartition("\r")[2]
    return Text.from_ansi(line).plain if "\x1b" in line else line


def _joined(lines: str | list[str]) -> str:
    return "".join(lines)
