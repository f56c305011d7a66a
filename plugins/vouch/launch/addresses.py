"""The hosts and ports on which the servers listen."""

import errno
import socket
from collections.abc import Mapping
from dataclasses import dataclass

from vouch.errors import UsageError

LOOPBACK = "127.0.0.1"


@dataclass(frozen=True)
class Address:
    host: str
    port: int

    @property
    def url(self) -> str:
        """How this machine reaches the server."""
        return f"http://{LOOPBACK if self.host == '0.0.0.0' else self.host}:{self.port}"


def require_free(addresses: Mapping[str, Address]) -> None:
    """Refuse addresses that cannot be listened on. Each is keyed by the flag that changes its port."""
    if len({address.port for address in addresses.values()}) < len(addresses):
        raise UsageError(f"Two servers cannot share a port. Give {' and '.join(addresses)} different numbers.")
    if problems := [problem for flag, address in addresses.items() if (problem := _problem(flag, address))]:
        raise UsageError("\n".join(problems))


def is_free(address: Address) -> bool:
    return _problem("", address) is None


def _problem(flag: str, address: Address) -> str | None:
    try:
        socket.create_server((address.host, address.port)).close()
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            return f"Port {address.port} is in use. Stop what listens there, or choose another with {flag}."
        if error.errno == errno.EACCES:
            return f"This user may not listen on port {address.port}. Choose one above 1023 with {flag}."
        return f"{address.host}:{address.port} cannot be listened on. Give --host an IPv4 address of this machine."
    return None
