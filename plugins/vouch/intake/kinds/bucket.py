"""A folder in an object store, read through fsspec with the machine's own credentials."""

from collections.abc import Iterator
from functools import partial
from typing import Any
from urllib.parse import quote, unquote

from vouch.intake.attempts import Attempt, Cause, FetchError, too_large
from vouch.intake.kinds import files
from vouch.intake.visit import Visit


def attempts(visit: Visit) -> Iterator[Attempt]:
    listed, everything = listing(visit)
    yield from files.follow(visit, listed, still_there=everything.__contains__)


def listing(visit: Visit) -> tuple[dict[str, files.Listed], set[str]]:
    """Its documents by address, and the addresses of all its files."""
    import fsspec

    try:
        store, root = fsspec.url_to_fs(unquote(visit.source.url), skip_instance_cache=True)
        found = {name.removeprefix(f"{root}/"): facts for name, facts in store.find(root, detail=True).items()}
    except ImportError as error:
        raise FetchError(Cause.UNSUPPORTED, f"Its store needs another package: {error}.") from None
    except Exception as error:  # noqa: BLE001 - Each store's library has errors of its own.
        raise _unreadable(error) from None
    # Reading its own files would bring back what was purged or is restricted.
    ours = tuple(f"{url.rstrip('/')}/" for url in (visit.ws.settings.blob_url, visit.ws.settings.backup_url) if url)
    urls = {path: f"{visit.source.url}/{quote(path)}" for path in found if not path.endswith("/")}
    listed = {
        urls[path]: files.Listed(path, partial(_stamp, found[path]), partial(_read, visit, store, found[path]))
        for path in files.documents_among(visit, filter(None, urls))
        if visit.may_request(urls[path]) and not urls[path].startswith(ours)
    }
    return listed, set(urls.values())


def _stamp(facts: dict[str, Any]) -> str | None:
    tag = facts.get("ETag") or facts.get("etag")
    return f"{facts['size']}:{tag}" if tag else None


def _read(visit: Visit, store: Any, facts: dict[str, Any]) -> bytes:
    if facts["size"] > visit.ws.settings.max_document_mb * 2**20:
        raise too_large(visit.ws.settings.max_document_mb)
    try:
        return bytes(store.cat_file(facts["name"]))
    except Exception as error:  # noqa: BLE001
        raise _unreadable(error) from None


def _unreadable(error: Exception) -> FetchError:
    """By its type alone, since a message may hold a signed address."""
    return FetchError(Cause.UNREADABLE, f"The store cannot be read ({type(error).__name__}). Check its credentials.")
