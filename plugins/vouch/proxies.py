"""Decide which requests bypass the proxy that the environment names."""

import ipaddress
import os
import socket
from typing import Any
from urllib.parse import urlsplit
from urllib.request import getproxies

# Reserved for local networks by RFC 6761, RFC 6762, RFC 8375 and ICANN.
_LOCAL_DOMAINS = (".localhost", ".local", ".home.arpa", ".internal")


def bypasses_proxy(url: str) -> bool:
    """Whether a proxy is set and `url` is on this machine or a private network, which the proxy must not see."""
    return bool(getproxies().keys() & {"http", "https", "all"}) and _is_local(urlsplit(url).hostname or "")


def fsspec_options(url: str) -> dict[str, Any]:
    """Keeps what is stored on a local S3 server away from the proxy."""
    endpoint = os.environ.get("AWS_ENDPOINT_URL_S3") or os.environ.get("AWS_ENDPOINT_URL")
    is_direct = url.startswith(("s3://", "s3a://")) and endpoint and bypasses_proxy(endpoint)
    return {"config_kwargs": {"proxies": {}}} if is_direct else {}


def _is_local(host: str) -> bool:
    host = host.removesuffix(".")
    # Judged by name, since a container's name stops resolving while it is down.
    if host.endswith(_LOCAL_DOMAINS) or not {".", ":"} & set(host):
        return True
    try:
        addresses = socket.getaddrinfo(host, None)
    except (OSError, UnicodeError):
        # Behind a proxy, public names often resolve only there.
        return False
    return not all(ipaddress.ip_address(address[4][0]).is_global for address in addresses)
