"""The addresses of repositories, wiki spaces and object stores, and of the documents in them."""

import re
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote, urlsplit

from vouch.catalogue.urls import folder_url, normal, normal_host

_SCP_LIKE = re.compile(r"([\w.-]+)@([\w.-]+):(?!//)/?(.+)")
_SSH = re.compile(r"ssh://(?:\w[\w.-]*@)?(\w[\w.-]*)(?::\d{1,5})?(/[\w~][\w./~+-]*)")
_BUCKET = re.compile(r"(s3|gs|gcs|az|abfs|abfss)://([\w@.-]+)(/[^?#*]*)?")
_SPACE = re.compile(r"(https?://[^?#]+?)/(?:spaces|display)/([\w~%:.@-]+)(?:[/?].*)?")
_FORGE = re.compile(r"(https://(?:github\.com/[^/]+/[^/]+?|gitlab\.com/(?:[^/]+/)+?[^/]+?))(?:(?:/-)?/tree/([^/]+))?/?")


class Space(NamedTuple):
    base: str
    key: str


def repository_url(text: str, home: Path) -> str:
    """An https, ssh or file URL. Raises ValueError."""
    if scp := _SCP_LIKE.fullmatch(text):
        text = f"ssh://{scp[1]}@{scp[2]}/{scp[3]}"
    if _SSH.fullmatch(text):
        return text
    if "://" not in text or text.lower().startswith("file:"):
        return folder_url(text, home)
    if (url := normal(text)) is None or "?" in url:
        raise ValueError("a repository needs a path, or an https:// or ssh:// address")
    if "@" in urlsplit(text).netloc:
        raise ValueError("it holds a user name or password; give those under `auth:`")
    return url


def repository_home(url: str) -> str:
    """The folder or web address under which its files are known."""
    if ssh := _SSH.fullmatch(url):
        url = f"https://{normal_host(ssh[1])}{ssh[2]}"
    return url.rstrip("/") if url.startswith("file:") else url.rstrip("/").removesuffix(".git")


def file_url(repository: str, path: str, commit: str = "HEAD") -> str:
    """As GitHub and GitLab show a file. In a repository on this machine, it is where a checkout has it."""
    home = repository_home(repository)
    if home.startswith("file:"):
        return f"{home}/{quote(path, errors='surrogateescape')}"
    blob = "-/blob" if "gitlab" in urlsplit(home).netloc else "blob"
    return f"{home}/{blob}/{commit}/{quote(path, errors='surrogateescape')}"


def as_repository(text: str) -> tuple[str, str | None] | None:
    """The repository and branch that a pasted address plainly names."""
    if _SCP_LIKE.fullmatch(text) or text.startswith("ssh://") or ("://" in text and text.rstrip("/").endswith(".git")):
        return text, None
    found = _FORGE.fullmatch(text)
    return (found[1], found[2]) if found and "/-/" not in found[1] else None


def bucket_url(text: str) -> str | None:
    """An object store's folder, as fsspec names it."""
    found = _BUCKET.fullmatch(text)
    return found and f"{found[1]}://{found[2]}{quote(unquote(found[3] or '')).rstrip('/')}"


def space_of(url: str) -> Space | None:
    found = _SPACE.fullmatch(url)
    return Space(found[1], unquote(found[2])) if found else None
