"""HTTP requests, each with an SSRF guard, a total deadline and a size limit."""

import ipaddress
import queue
import re
import socket
import ssl
import threading
import time
import weakref
import zlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from typing import Any
from urllib.parse import SplitResult, unquote, urlsplit
from urllib.request import getproxies, proxy_bypass

import httpcore
import httpx

from vouch.catalogue.urls import normal, origin_of
from vouch.intake.attempts import Cause, FetchError, too_large
from vouch.settings import Settings

_CONNECT_S = 15  # For one of a host's addresses, so that a dead one leaves time for the next.
_LOOPBACK = re.compile(r"localhost|::1|127(?:\.\d+){3}")
_NAT64 = ipaddress.ip_network("64:ff9b::/96")
_MOST_KEPT, _KEPT_S = 20, 20
_GZIP_START = 0x1F
_GZIP_OR_ZLIB, _BARE_DEFLATE = zlib.MAX_WBITS | 32, -zlib.MAX_WBITS  # As zlib's `wbits`.


@dataclass(frozen=True)
class Reply:
    """Header names are in lower case. Only a success has its body read."""

    status: int
    headers: Mapping[str, str]
    body: bytes = b""
    cookies: tuple[str, ...] = ()

    @property
    def content_type(self) -> str | None:
        return self.headers.get("content-type")


def is_public(address: str) -> bool:
    ip = ipaddress.ip_address(address.partition("%")[0])
    if isinstance(ip, ipaddress.IPv6Address):
        if ip.is_site_local:
            return False
        # These forms carry an IPv4 address, which is where the packets end up.
        carried = ipaddress.IPv4Address(int(ip) & 0xFFFFFFFF) if ip in _NAT64 or int(ip) < 2**32 else None
        ip = ip.ipv4_mapped or ip.sixtofour or carried or ip
    return ip.is_global and not ip.is_multicast


def user_agent(settings: Settings) -> str:
    return f"Vouch/{version('vouch-kb')} (knowledge base fetcher{f'; +{settings.contact}' if settings.contact else ''})"


def route_to(url: str, settings: Settings, *, private_only: bool) -> tuple[str | None, str]:
    """For another program's connection: the checked address to connect to, or else the proxy. Raises FetchError."""
    parts, guard = urlsplit(url), _Guard(settings, private_only)
    if parts.scheme != "ssh" and not private_only and _proxy_for(parts):
        guard.check_before_proxy(parts.hostname or "")
        return None, getproxies().get(parts.scheme) or getproxies()["all"]
    return guard.address_of(parts.hostname or ""), ""


class Connections:
    """Keeps connections open between requests. Any thread may use it."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._pools: dict[tuple[str, bool, bool], tuple[httpcore.ConnectionPool, _Guard]] = {}
        weakref.finalize(self, _close, self._pools)

    def request(
        self,
        url: str,
        headers: Mapping[str, str],
        *,
        guarded: bool = False,
        direct: bool = False,
        first_bytes: int | None = None,
    ) -> Reply:
        """GET a normal URL without following redirects. With `first_bytes`, a longer body is cut instead of refused.

        A `guarded` request goes in the clear only to a private address, and a `direct` one never through a proxy.
        """
        parts = urlsplit(url)
        private_only, proxy = guarded and parts.scheme == "http", None if direct else _proxy_for(parts)
        if (key := (parts.scheme, private_only, proxy is not None)) not in self._pools:
            guard, tls = _Guard(self._settings, private_only), _tls() if parts.scheme == "https" else None
            limits = {"max_connections": None, "max_keepalive_connections": _MOST_KEPT, "keepalive_expiry": _KEPT_S}
            self._pools.setdefault(key, (httpcore.ConnectionPool(tls, proxy, network_backend=guard, **limits), guard))  # type: ignore[arg-type]
        pool, guard = self._pools[key]
        guard.begin()
        try:
            if proxy:
                guard.check_before_proxy(parts.hostname or "")
            try:
                return self._exchange(pool, parts, headers, first_bytes)
            except (httpcore.NetworkError, httpcore.RemoteProtocolError):
                if guard.has_connected:
                    raise
                return self._exchange(pool, parts, headers, first_bytes)  # The server had closed the one that was kept.
        except httpcore.TimeoutException:
            raise guard.late() from None
        except (
            httpcore.NetworkError,
            httpcore.ProtocolError,
            httpcore.ProxyError,
            httpcore.UnsupportedProtocol,
        ) as error:
            raise _explained(error) from None

    def _exchange(
        self, pool: httpcore.ConnectionPool, parts: SplitResult, headers: Mapping[str, str], first_bytes: int | None
    ) -> Reply:
        sent = [(name.encode(), value.encode("latin-1")) for name, value in {"Host": parts.netloc, **headers}.items()]
        path = parts.path + (f"?{parts.query}" if parts.query else "")
        target = httpcore.URL(scheme=parts.scheme, host=parts.hostname or "", port=parts.port, target=path)
        with pool.stream("GET", target, headers=sent) as response:
            pairs = [(name.decode("latin-1").lower(), value.decode("latin-1")) for name, value in response.headers]
            received, cookies = dict(pairs), tuple(value for name, value in pairs if name == "set-cookie")
            if response.status == 304:
                response.read()  # It has no body, and this lets the connection be kept.
            is_success = 200 <= response.status < 300
            body = _body(response.iter_stream(), received, self._settings, first_bytes) if is_success else b""
            return Reply(response.status, received, body, cookies)


def _close(pools: Mapping[Any, tuple[httpcore.ConnectionPool, "_Guard"]]) -> None:
    for pool, _ in pools.values():
        pool.close()


class _Guard(httpcore.NetworkBackend, threading.local):
    """Resolves a name once and connects to the very address that it checked, so that DNS cannot change its answer.

    Each thread has its own deadline.
    """

    def __init__(self, settings: Settings, private_only: bool) -> None:
        self._settings, self._private_only = settings, private_only
        self.begin()

    def begin(self) -> None:
        self._ends_s = time.monotonic() + self._settings.fetch_deadline_s
        self._through_proxy = self.has_connected = False

    def address_of(self, host: str) -> str:
        return min(self._permitted(self._resolve(host)), key=lambda address: ":" in address)

    def late(self) -> FetchError:
        limit_s = self._settings.fetch_deadline_s
        return FetchError(
            Cause.DEADLINE, f"It did not answer in full in time; `fetch_deadline_s` allows {limit_s:g} s."
        )

    def left_s(self) -> float:
        if (left_s := self._ends_s - time.monotonic()) <= 0:
            raise self.late()
        return left_s

    def check_before_proxy(self, host: str) -> None:
        """The proxy makes the connection, so the name is judged by what it resolves to here, if it does."""
        self._through_proxy = True
        try:
            self._permitted(self._resolve(host))
        except FetchError as error:
            if error.cause is not Cause.DNS or self._private_only:
                raise

    def connect_tcp(self, host: str, port: int, *_: Any, **__: Any) -> httpcore.NetworkStream:
        self.has_connected = True
        addresses = self._resolve(host)
        *others, last = addresses if self._through_proxy else self._permitted(addresses)
        for address in others:
            try:
                return _Timed(httpcore.SyncBackend().connect_tcp(address, port, min(self.left_s(), _CONNECT_S)), self)
            except (httpcore.ConnectError, httpcore.ConnectTimeout):
                continue
        try:
            return _Timed(httpcore.SyncBackend().connect_tcp(last, port, self.left_s()), self)
        except httpcore.ConnectTimeout:
            raise FetchError(Cause.CONNECTION, "No connection could be made within `fetch_deadline_s`.") from None

    def _permitted(self, addresses: list[str]) -> list[str]:
        if not self._settings.allow_private_hosts and not all(map(is_public, addresses)):
            message = "Its address is private or loopback. Set `allow_private_hosts` if that is meant."
            raise FetchError(Cause.PRIVATE_ADDRESS, message)
        if self._private_only and any(map(is_public, addresses)):
            raise FetchError(
                Cause.NOT_HTTPS, "A verified source must use HTTPS, as must one with `auth:`. Change its URL."
            )
        return addresses

    def _resolve(self, host: str) -> list[str]:
        answers: queue.SimpleQueue[list[str]] = queue.SimpleQueue()

        def look_up() -> None:
            try:
                answers.put([str(found[4][0]) for found in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)])
            except (OSError, UnicodeError):
                answers.put([])

        # The resolver has no timeout of its own.
        threading.Thread(target=look_up, daemon=True).start()
        try:
            addresses = answers.get(timeout=self.left_s())
        except queue.Empty:
            addresses = []
        if not addresses:
            raise FetchError(
                Cause.DNS, f"The name {host} was not found. Check its spelling, and this machine's network."
            )
        return list(dict.fromkeys(addresses))


class _Timed(httpcore.NetworkStream):
    """Each wait gets only what is left of the deadline, so that a trickle of bytes cannot stretch it."""

    def __init__(self, stream: httpcore.NetworkStream, guard: _Guard) -> None:
        self._stream, self._guard = stream, guard

    def read(self, max_bytes: int, timeout: float | None = None) -> bytes:
        return self._stream.read(max_bytes, self._guard.left_s())

    def write(self, buffer: bytes, timeout: float | None = None) -> None:
        self._stream.write(buffer, self._guard.left_s())

    def close(self) -> None:
        self._stream.close()

    def start_tls(
        self, ssl_context: ssl.SSLContext, server_hostname: str | None = None, timeout: float | None = None
    ) -> httpcore.NetworkStream:
        return _Timed(self._stream.start_tls(ssl_context, server_hostname, self._guard.left_s()), self._guard)

    def get_extra_info(self, info: str) -> Any:
        return self._stream.get_extra_info(info)


@cache
def _tls() -> ssl.SSLContext:
    return httpx.create_ssl_context()


def _proxy_for(target: SplitResult) -> httpcore.Proxy | None:
    proxies = {} if _LOOPBACK.fullmatch(target.hostname or "") else getproxies()
    address = proxies.get(target.scheme) or proxies.get("all")
    if not address or proxy_bypass(target.netloc):
        return None
    address = address if "://" in address else f"http://{address}"
    if not (checked := normal(address)) or not checked.startswith("http"):
        raise FetchError(Cause.CONNECTION, "The proxy in the environment is not an http:// or https:// address.")
    proxy = urlsplit(address)
    auth = (unquote(proxy.username).encode(), unquote(proxy.password or "").encode()) if proxy.username else None
    return httpcore.Proxy(origin_of(checked), auth=auth, ssl_context=_tls() if proxy.scheme == "https" else None)


def _body(chunks: Iterable[bytes], headers: Mapping[str, str], settings: Settings, first_bytes: int | None) -> bytes:
    limit_bytes = first_bytes or int(settings.max_document_mb * 2**20)
    coding = headers.get("content-encoding", "").strip().lower()
    if coding in ("br", "zstd", "compress"):
        raise FetchError(Cause.UNSUPPORTED, f"The server compressed it with {coding}, which was not asked for.")
    declared = headers.get("content-length", "")
    if not first_bytes and declared.isdecimal() and int(declared) > limit_bytes:
        raise too_large(settings.max_document_mb)
    body = bytearray()
    for piece in inflate(chunks) if coding in ("gzip", "x-gzip", "deflate") else chunks:
        body += piece
        if len(body) > limit_bytes:
            if first_bytes:
                return bytes(body[:first_bytes])
            raise too_large(settings.max_document_mb)
    return bytes(body)


def inflate(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Gzip, zlib or bare deflate, in pieces small enough for the reader to stop at its limit."""
    stream = None
    try:
        for data in chunks:
            while data:
                if stream is None or (stream.eof and data[0] == _GZIP_START):  # Gzip may have several members.
                    stream = zlib.decompressobj(_GZIP_OR_ZLIB if _has_header(data[0]) else _BARE_DEFLATE)
                elif stream.eof:
                    return
                yield stream.decompress(data, 1 << 20)
                data = stream.unused_data if stream.eof else stream.unconsumed_tail
        if stream:
            yield stream.flush()
    except zlib.error:
        raise FetchError(Cause.UNREADABLE, "Its compressed reply is damaged.") from None
    if stream and not stream.eof:
        raise FetchError(Cause.CONNECTION, "Its reply was cut short.")


def _has_header(first_byte: int) -> bool:
    """Zlib's names its method in the low four bits, and never sets the highest."""
    return first_byte == _GZIP_START or first_byte & 0x8F == zlib.DEFLATED


def _explained(error: Exception) -> FetchError:
    """In our own words, since a protocol error quotes what the server sent."""
    cause = error.args[0] if error.args else None
    if isinstance(cause, ssl.SSLError):
        problem = getattr(cause, "verify_message", None) or cause.reason
        return FetchError(Cause.TLS, f"The secure connection failed: {str(problem).rstrip('.')}.")
    if isinstance(cause, OSError):
        return FetchError(Cause.CONNECTION, f"The connection failed: {cause.strerror}.")
    if isinstance(error, httpcore.ProxyError):
        return FetchError(Cause.CONNECTION, "The proxy refused the connection.")
    return FetchError(Cause.CONNECTION, "Its reply was cut short, or was not HTTP.")
