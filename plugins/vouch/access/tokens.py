"""Tokens: shown once, stored as hashes, and looked up on every request."""

import re
import secrets
from datetime import datetime

from vouch.access.users import local_operator
from vouch.records import User, sha256
from vouch.store import Connection, audit
from vouch.store.access import users
from vouch.workspace import Workspace

# The prefix lets secret scanners recognise a token. With 256 random bits behind it, a fast hash is enough.
_SHAPE = re.compile(r"vouch_[0-9a-f]{64}")


def issue(db: Connection, holder: User, by: User, at: datetime) -> str:
    token = f"vouch_{secrets.token_hex(32)}"
    token_id = users.add_token(db, sha256(token), holder, at)
    audit.append(db, at, by.name, "token.issue", holder.name, token=token_id, local=holder.local)
    return token


def issue_local_token(ws: Workspace) -> str:
    """A token that signs the local operator in. The one issued before it stops working."""
    operator, now = local_operator(), ws.now()
    with ws.store.write() as db:
        if replaced := users.revoke_local_tokens(db, now):
            audit.append(db, now, operator.name, "token.revoke", operator.name, tokens=replaced)
        return issue(db, operator, operator, now)


def authenticate(ws: Workspace, token: str) -> User | None:
    """Who the token signs in; nobody if it is unknown or revoked."""
    if not _SHAPE.fullmatch(token := token.strip()):
        return None
    with ws.store.read() as db:
        return users.holder_of(db, sha256(token))
