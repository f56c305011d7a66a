"""Write what a user may be served as Markdown and JSON Lines, with provenance."""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from vouch.catalogue.sync import stored_sources, sync
from vouch.errors import ConflictError, StoreError
from vouch.json_form import to_json
from vouch.memory.memories import list_memories
from vouch.records import ServedText, User
from vouch.store import Connection, audit, memories
from vouch.store.access import serving
from vouch.store.backup import outside_copies
from vouch.store.backup.outside_copies import OutsideCopy
from vouch.store.database import chunks
from vouch.store.documents import tags, versions
from vouch.store.vetting import assessments
from vouch.vetting.inspection import provenance_of
from vouch.wiki.reading import list_topics
from vouch.wiki.shelf import Shelf
from vouch.wiki.site import Site
from vouch.workspace import Workspace

_BATCH = 100
_SOURCE_FIELDS = ("id", "url", "kind", "tier", "name", "pillar", "category")


@dataclass(frozen=True)
class Export:
    folder: Path
    made_at: datetime
    document_count: int
    article_count: int
    memory_count: int


def export(ws: Workspace, by: User, folder: Path, reader: User | None = None) -> Export:
    """Into a new or empty folder. Restricted sources and private memory are included only for their `reader`."""
    folder = folder.expanduser().resolve()
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise ConflictError(f"{folder} is not an empty folder, so nothing was exported. Name a new or empty one.")
    sync(ws, strict=False)
    with _whole_or_nothing(ws, folder):
        with ws.store.read() as db:
            documents = _write_documents(db, reader, folder)
            articles = _write_wiki(db, folder)
            shared = memories.common(db)
        _write_lines(folder / "topics.jsonl", list_topics(ws))
        own = list_memories(ws, reader) if reader else []
        owned = {memory.id for memory in own}
        others = [memory for memory in shared if memory.id not in owned]
        made = Export(folder, ws.now(), documents, articles, _write_lines(folder / "memories.jsonl", [*own, *others]))
        with ws.store.write() as db:
            audit.append(db, made.made_at, by.name, "export", "workspace", reader=reader and reader.name)
        _write(folder / "export.json", to_json(made, indent=2) + "\n")
    return made


@contextmanager
def _whole_or_nothing(ws: Workspace, folder: Path) -> Iterator[None]:
    is_new = not folder.exists()
    # Recorded first, so that a purge in the meantime names it.
    with ws.store.write() as db:
        outside_copies.record(db, OutsideCopy("export", str(folder), ws.now()))
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        yield
    except BaseException as error:
        for name in ("documents", "wiki"):
            shutil.rmtree(folder / name, ignore_errors=True)
        if folder.is_dir():
            for name in ("documents", "sources", "articles", "topics", "memories"):
                (folder / f"{name}.jsonl").unlink(missing_ok=True)
            if is_new and not any(folder.iterdir()):
                folder.rmdir()
        with ws.store.write() as db:
            outside_copies.forget_last(db, str(folder))
        if isinstance(error, OSError):
            raise StoreError(f"{folder} cannot be written: {error.strerror}. Check its disk and permissions.") from None
        raise


def _write_documents(db: Connection, reader: User | None, folder: Path) -> int:
    used = set()

    def records() -> Iterator[dict[str, Any]]:
        for version_ids in chunks(serving.visible_version_ids(db, reader), _BATCH):
            for served in serving.served_texts(db, version_ids, reader).values():
                record = _record(db, served)
                _write(folder / "documents" / f"{served.document_id}.md", _markdown(record))
                used.add(served.source_id)
                yield record

    count = _write_lines(folder / "documents.jsonl", records())
    entries = [source.as_entry() for id, source in sorted(stored_sources(db).items()) if id in used]
    _write_lines(folder / "sources.jsonl", ({name: entry[name] for name in _SOURCE_FIELDS} for entry in entries))
    return count


def _record(db: Connection, served: ServedText) -> dict[str, Any]:
    version, content = versions.get(db, served.version_id), versions.content_of(db, served.version_id)
    provenance = provenance_of(db, version, content, assessments.load(db, version.id, content.text))
    return {
        "id": served.document_id,
        "source": served.source_id,
        "url": served.url,
        "title": served.title,
        "version": served.version,
        "content_hash": served.content_hash,
        "published_at": version.published_at,
        "tags": tags.of_document(db, served.document_id),
        "masked": served.masks,
        "provenance": asdict(provenance),
        "text": served.text,
        "links": served.links,
    }


def _markdown(record: dict[str, Any]) -> str:
    origin = record["provenance"]
    front = {name: value for name, value in record.items() if name not in ("text", "provenance", "masked", "links")}
    front |= {name: origin[name] for name in ("fetched_at", "tier", "pillar", "bias_score", "fact_check_confidence")}
    front["approval"] = origin["approval"]
    lines = [f"{name}: {_yaml(value)}" for name, value in front.items()]
    if record["links"]:
        lines += ["links:", *(f"  - {_yaml({'text': link.text, 'url': link.url})}" for link in record["links"])]
    return "\n".join(["---", *lines, "---", "", record["text"], ""])


def _yaml(value: object) -> str:
    """JSON on one line is YAML, once the characters that YAML forbids or takes for line breaks are escaped."""
    return "".join(c if c.isprintable() else f"\\U{ord(c):08x}" for c in to_json(value, ensure_ascii=False))


def _write_wiki(db: Connection, folder: Path) -> int:
    shelf = Shelf(db)
    for name, text in Site(shelf).files():
        _write(folder / "wiki" / name, text)
    return _write_lines(folder / "articles.jsonl", map(shelf.article, shelf.summaries))


def _write_lines(path: Path, records: Iterable[object]) -> int:
    count = 0
    path.touch(mode=0o600)
    with path.open("w", encoding="utf-8", newline="\n") as file:
        for record in records:
            file.write(to_json(record) + "\n")
            count += 1
    return count


def _write(path: Path, text: str) -> None:
    for folder in reversed([each for each in path.parents if not each.exists()]):
        folder.mkdir(mode=0o700)
    path.touch(mode=0o600)  # The folder may have been there before, and open to all.
    path.write_bytes(text.encode())
