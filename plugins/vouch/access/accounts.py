"""Adding, listing and revoking users."""

import re
from dataclasses import replace

from vouch.access import tokens
from vouch.access.roles import require
from vouch.access.users import local_operator
from vouch.errors import ConflictError, ForbiddenError, NotFoundError, UsageError
from vouch.records import Role, User
from vouch.store import audit, users
from vouch.store.users import Account
from vouch.workspace import Workspace

_NAME = re.compile(r"\w[\w.@+-]{0,99}")


def add_user(ws: Workspace, by: User, name: str, role: Role = Role.READER, *, service: bool = False) -> str:
    """Add a user, or let a revoked one back in, and return their token. It cannot be read again."""
    require(by, Role.ADMIN)
    if not _NAME.fullmatch(name) or name.casefold() == audit.SYSTEM:
        raise UsageError(
            f"{name!r} cannot be a user's name. Use up to 100 letters, digits and . _ @ + -, not `system`."
        )
    account = Account(name, role, service, ws.now())
    with ws.store.write() as db:
        known = next((other for other in users.list_accounts(db) if other.name.casefold() == name.casefold()), None)
        if known and known.name != name:
            raise ConflictError(f"{known.name} is a user already. Choose a name that differs by more than letter case.")
        if known and not known.revoked_at:
            raise ConflictError(f"{name} is a user already. For a new token, run `vouch users revoke {name}` first.")
        # A token for someone else's name would open their private data, which an admin may not read.
        if (known or name == local_operator().name) and not by.local:
            raise ForbiddenError(f"The name {name} has been used. Only `vouch users add` can give it a new token.")
        users.put_account(db, account)
        audit.append(db, account.added_at, by.name, "user.add", name, role=role, service=service)
        return tokens.issue(db, account.user, by, account.added_at)


def list_users(ws: Workspace, by: User) -> list[Account]:
    require(by, Role.ADMIN)
    with ws.store.read() as db:
        return users.list_accounts(db)


def revoke_user(ws: Workspace, by: User, name: str) -> None:
    """Their next request is refused. Under the local operator's name, this ends the sign-in link too."""
    require(by, Role.ADMIN)
    now = ws.now()
    with ws.store.write() as db:
        account = next((account for account in users.list_accounts(db) if account.name == name), None)
        revoked = users.revoke_tokens(db, name, now)
        if not account and not revoked:
            raise NotFoundError(f"There is no user {name!r}. See `vouch users list`.")
        if account and not account.revoked_at:
            users.put_account(db, replace(account, revoked_at=now))
        if revoked:
            audit.append(db, now, by.name, "user.revoke", name, tokens=revoked)
