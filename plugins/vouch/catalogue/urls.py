"""URL and host normalisation."""

import ipaddress
import os
import re
import socket
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote, unquote, unquote_to_bytes, urljoin, urlsplit

_DEFAULT_PORTS = {"http": 80, "https": 443}
TRACKING = re.compile(
    r"utm_\w+|(?:fb|g|d|ms|y|tw|tt)clid|[gw]braid|mc_[ce]id|igshid|mkt_tok|_hsenc|_hsmi|_ga|_gl|srsltid"
    r"|oly_(?:anon|enc)_id|vero_id|ref_src|at_(?:medium|campaign)|(?:pk|mtm)_(?:campaign|source|medium|kwd)",
    re.IGNORECASE,
)
_ESCAPE = re.compile(r"%([0-9A-Fa-f]{2})?")
_UNRESERVED = re.compile(r"[A-Za-z0-9._~-]")
_HOST = re.compile(r"[a-z0-9_-]+(?:\.[a-z0-9_-]+)*")
_NUMERIC_HOST = re.compile(r"(?:0x[0-9a-f]+|\d+)(?:\.(?:0x[0-9a-f]+|\d+)){0,3}")


def canonical(url: str) -> str:
    """A document's identity: `normal` without tracking parameters. An invalid URL is returned unchanged."""
    address = normal(url)
    if address is None:
        return url
    base, _, query = address.partition("?")
    kept = [pair for pair in query.split("&") if pair and not TRACKING.fullmatch(pair.partition("=")[0])]
    return f"{base}?{'&'.join(kept)}" if kept else base


def normal(url: str) -> str | None:
    """The normalised URL, which is both checked and requested, or None if it is not http, https or file.

    It has no fragment, credentials, default port or dot segments, and its percent-encoding is canonical.
    """
    try:
        parts = urlsplit(url.strip())
        if parts.scheme == "file":
            local = parts.netloc in ("", "localhost") and parts.path.startswith("/")
            return Path(os.path.normpath(path_of(url.strip()))).as_uri() if local else None
        # Browsers read a backslash as a slash, so the two would disagree about the host.
        if parts.scheme not in _DEFAULT_PORTS or "\\" in parts.netloc:
            return None
        host = normal_host(parts.hostname or "")
        port = "" if parts.port in (None, _DEFAULT_PORTS[parts.scheme]) else f":{parts.port}"
        path = _without_dots(_escaped(parts.path.replace("\\", "/")))
        query = f"?{_escaped(parts.query)}" if parts.query else ""
    except ValueError:
        return None
    return host and f"{parts.scheme}://{host}{port}{path}{query}"


def web_link(base: str, link: str) -> str | None:
    """`link` resolved against `base` and normalised, or None if it is not http or https."""
    try:
        address = normal(urljoin(base, link.strip())) if link.strip() else None
    except ValueError:
        return None
    return address if address and address.startswith("http") else None


def normal_host(host: str) -> str | None:
    """Lower case ASCII, with IP addresses in their usual form."""
    host = unquote(host).lower().rstrip(".")
    try:
        if ":" in host:
            address = ipaddress.IPv6Address(host.strip("[]"))
            # A zone names an interface of this machine, and may hold any character.
            return None if address.scope_id else f"[{address.compressed}]"
        if not host.isascii():
            import idna

            host = idna.encode(host, uts46=True).decode().rstrip(".")
    except ValueError:
        return None
    if _NUMERIC_HOST.fullmatch(host):
        with suppress(OSError):
            return socket.inet_ntoa(socket.inet_aton(host))
    return host if _HOST.fullmatch(host) else None


def host_of(url: str) -> str:
    """The host of a normalised URL; empty for a file."""
    host = urlsplit(url).hostname or ""
    return f"[{host}]" if ":" in host else host


def origin_of(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc}"


def path_of(file_url: str) -> Path:
    return Path(os.fsdecode(unquote_to_bytes(urlsplit(file_url).path)))


def folder_url(text: str, home: Path) -> str:
    """The absolute file: URL of a path, which may be relative to `home`. Raises ValueError."""
    if text.lower().startswith("file:") and (url := normal(text)) and "%00" not in url:
        return url
    if not text or "://" in text or "\0" in text or text.lower().startswith("file:/"):
        raise ValueError(f"a folder needs a path or a file:/// URL, not {text!r}")
    return Path(os.path.normpath(home / os.path.expanduser(text))).as_uri()  # noqa: PTH111 (it never raises)


def _escaped(part: str) -> str:
    def normalise(escape: re.Match[str]) -> str:
        if not escape[1]:
            return "%25"
        letter = chr(int(escape[1], 16))
        return letter if _UNRESERVED.match(letter) else escape[0].upper()

    return _ESCAPE.sub(normalise, quote(part, safe="%/:?@!$&'()*+,;=[]"))


def _without_dots(path: str) -> str:
    kept: list[str] = []
    segments = path.split("/")[1:]
    for segment in segments:
        if segment == "..":
            del kept[-1:]
        elif segment != ".":
            kept.append(segment)
    if segments and segments[-1] in (".", ".."):
        kept.append("")
    return "/" + "/".join(kept)
