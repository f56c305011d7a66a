"""Extract the visible text from a file's bytes."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from vouch.intake.attempts import Cause, ExtractError, Part, too_large
from vouch.intake.contents import concatenated
from vouch.intake.formats import FORMATS
from vouch.intake.formats.dispatch import format_of, read_any
from vouch.intake.formats.file import File
from vouch.intake.invisible import strip_invisible
from vouch.intake.workers import Workers
from vouch.records import Content
from vouch.text import links
from vouch.text.secrets import MASK, without_secrets

if TYPE_CHECKING:
    from vouch.settings import Settings

WORKERS = Workers(size=min(os.cpu_count() or 1, 4), memory_mb=2048)
_DEADLINE_S, _DEADLINE_S_PER_MB, _LONGEST_DEADLINE_S = 60, 30, 600
# Small files in these formats are read in less time than a worker takes to start.
_LIGHT_FORMATS, _LIGHT_BYTES = ("markdown", "plain", None), 32_768
_LONGEST_TITLE = 300
_LABEL_CHARS = 100
_LINE = re.compile(r"^ *(.+)", re.MULTILINE)
_BLANK_LINES = re.compile(r"\n{4,}")


def extract(
    data: bytes, *, name: str = "", url: str | None = None, content_type: str | None = None, ignore: Sequence[str] = ()
) -> Content:
    """The whole text of a file. Raises ExtractError if any document in it cannot be read."""
    parts = extract_parts(data, name=name, url=url, content_type=content_type, ignore=ignore)
    if problem := problems_of(parts):
        raise ExtractError(Cause.UNREADABLE, problem)
    return joined(parts)


def joined(parts: Sequence[Part]) -> Content:
    """The documents of a file that could be read, as one."""
    first, *others = contents = [part.content for part in parts if not part.problem]
    return replace(concatenated(contents), metadata=first.metadata) if others else first


def problems_of(parts: Sequence[Part]) -> str | None:
    """Why some of a file's documents could not be read."""
    problems = [part.problem for part in parts if part.problem]
    if len(problems) > 1:
        return f"{problems[0]} In all, {len(problems):,} could not be read."
    return problems[0] if problems else None


def extract_file(path: Path, settings: "Settings") -> Content:
    return extract(read_file(path, settings), name=path.name)


def extract_parts(
    data: bytes, *, name: str = "", url: str | None = None, content_type: str | None = None, ignore: Sequence[str] = ()
) -> tuple[Part, ...]:
    """The one or more documents in a file. Raises ExtractError."""
    file = File(data, name, url, content_type, tuple(ignore))
    if len(data) <= _LIGHT_BYTES and format_of(file) in _LIGHT_FORMATS:
        return _parts(file)
    deadline_s = min(_DEADLINE_S + _DEADLINE_S_PER_MB * len(data) / 2**20, _LONGEST_DEADLINE_S)
    return WORKERS.call(_parts, file, deadline_s)


def _parts(file: File) -> tuple[Part, ...]:
    name, found = read_any(file)
    parts = [replace(part, content=finish(part.content, f"{name}/{FORMATS[name]}", file.path.stem)) for part in found]
    unread = tuple(part for part in found if part.problem)
    if with_text := tuple(part for part in parts if part.content.text):
        return with_text + unread
    if unread:
        raise ExtractError(Cause.UNREADABLE, unread[0].problem)
    raise ExtractError(Cause.EMPTY, "It holds no visible text.")


def read_file(path: Path, settings: "Settings") -> bytes:
    """Raises ExtractError if the file cannot be read, or is past the size limit."""
    limit_bytes = int(settings.max_document_mb * 2**20)
    try:
        with path.open("rb") as file:
            size_bytes = path.stat().st_size
            # A pipe has no size, so the read is bounded too.
            data = b"" if size_bytes > limit_bytes else file.read(size_bytes + 1 if size_bytes else limit_bytes + 1)
    except OSError as error:
        raise ExtractError(Cause.UNREADABLE, f"The file cannot be read: {error.strerror}.") from None
    if max(size_bytes, len(data)) > limit_bytes:
        raise ExtractError(Cause.TOO_LARGE, str(too_large(settings.max_document_mb)))
    return data


def finish(content: Content, extractor: str, name: str = "") -> Content:
    """What every format needs: nothing invisible, no secrets, tidy line ends and a title."""
    hidden: list[str] = []

    def seen(text: str) -> str:
        visible, messages = strip_invisible(text)
        hidden.extend(messages)
        return visible

    def one_line(text: str) -> str:
        return " ".join(seen(text).split())

    def tidy(text: str) -> str:
        return _BLANK_LINES.sub("\n\n\n", "\n".join(line.rstrip() for line in seen(text).split("\n"))).strip("\n")

    # Each page is tidied alone, so that the offsets at which pages start stay true.
    starts = content.page_starts or (0,)
    text, joint, page_starts = "", "", []
    for start, end in zip(starts, (*starts[1:], None), strict=True):
        written = content.text[start:end]
        page = tidy(written)
        if page:
            # Pages keep the space or line ends between them, since a paragraph or table may go on over the page.
            text += joint
            joint = written[len(written.rstrip(" \n")) :][:2]
        page_starts.append(len(text))
        text += page
    metadata = {one_line(name): value for name, raw in content.metadata.items() if (value := seen(raw).strip())}
    authors = tuple(dict.fromkeys(filter(None, map(one_line, content.authors))))
    removed = [one_line(passage) for passage in content.hidden]
    tidied = replace(
        content,
        title=one_line(content.title) or one_line(name),
        text=text,
        hidden=tuple(dict.fromkeys(filter(None, removed + hidden))),
        metadata=metadata,
        authors=authors,
        page_starts=tuple(page_starts) if content.page_starts else (),
        links=links.relocated(content.text, content.links, text, lambda piece: strip_invisible(piece)[0]),
        extractor=extractor,
    )
    # A title is cut only afterwards, since the start of a secret would not be recognised.
    masked = without_secrets(tidied)
    anchors = _anchors_in(
        text, [(one_line(content.text[at : at + 200].partition("\n")[0]), id) for at, id in content.anchors]
    )
    # An id repeats its heading's words, so it must not outlive a secret among them.
    kept = tuple((at, id) for at, id in anchors if MASK not in masked.text[at : at + 200].partition("\n")[0])
    return replace(masked, anchors=kept, title=masked.title[:_LONGEST_TITLE] or one_line(masked.text[:200])[:80])


def _anchors_in(text: str, labelled: Sequence[tuple[str, str]]) -> Iterator[tuple[int, str]]:
    """Tidying moves offsets, so each anchor is found again as the next line that opens with its label."""
    lines = ((line.start(1), line[1]) for line in _LINE.finditer(text))
    for label, id in labelled:
        if (
            label
            and (at := next((at for at, words in lines if words.startswith(label[:_LABEL_CHARS])), None)) is not None
        ):
            yield at, id
