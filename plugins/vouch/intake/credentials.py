"""A source's credentials: where they come from, and where they may go."""

import os
from base64 import b64encode
from dataclasses import dataclass, field

from vouch.catalogue.entries import Auth, Source
from vouch.catalogue.scope import is_upgrade
from vouch.catalogue.urls import origin_of
from vouch.intake.attempts import Cause, FetchError

_SHORTEST_BLANKED = 8


@dataclass(frozen=True)
class Provided:
    connection: str
    password: str | None = field(repr=False)


# By a secret's name: what Airflow's Connections hold, for the task that is running.
PROVIDED: dict[str, Provided] = {}


@dataclass(frozen=True)
class Credential:
    header: str
    value: str = field(repr=False)
    secret: str = field(repr=False)

    def blanked(self, data: bytes) -> bytes:
        """A server may repeat what it was sent."""
        for each in (self.value.rpartition(" ")[2], self.secret):
            data = data.replace(each.encode(), b"*" * len(each)) if len(each) >= _SHORTEST_BLANKED else data
        return data


def credential_for(source: Source, url: str) -> Credential | None:
    """None for any origin but the source's own. Raises FetchError if its secret is not set."""
    own = origin_of(url) == origin_of(source.url) or is_upgrade(source.url, url)
    if source.auth is None or not own:
        return None
    auth = source.auth
    secret = (os.environ.get(auth.variable) or _provided(auth).password or "").strip()
    if not secret or not secret.isprintable() or not (secret.isascii() or auth.kind == "basic"):
        problem = "holds a character that no header can" if secret else "is not set"
        raise FetchError(Cause.LOGIN, f"Its secret {problem}. {where_to_set(auth)}")
    if auth.kind == "basic":
        return Credential("Authorization", f"Basic {b64encode(f'{auth.user}:{secret}'.encode()).decode()}", secret)
    return Credential(auth.name or "Authorization", f"Bearer {secret}" if auth.kind == "bearer" else secret, secret)


def refused(source: Source, what: str, status: int | None = None) -> FetchError:
    if source.auth is None:
        return FetchError(Cause.LOGIN, f"{what}: it wants a sign-in. Give the source `auth:` and `readers:`.", status)
    return FetchError(Cause.LOGIN, f"{what}: its secret was refused. {where_to_set(source.auth)}", status)


def where_to_set(auth: Auth) -> str:
    connection = _provided(auth).connection
    return f"Set `{auth.variable}` where Vouch fetches, or the password of the Airflow Connection `{connection}`."


def _provided(auth: Auth) -> Provided:
    return PROVIDED.get(auth.secret) or Provided(f"vouch_{auth.secret}", None)
