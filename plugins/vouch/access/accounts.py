"""Adding, listing and revoking users."""

from dataclasses import replace
from datetime import datetime, timedelta
from typing import Literal

from vouch.access import tokens
from vouch.access.groups import NAME
from vouch.access.roles import require
from vouch.access.users import local_operator
from vouch.catalogue.entries import EVERYONE
from vouch.catalogue.sync import follow_groups, stored_sources, sync
from vouch.errors import ConflictError, ForbiddenError, NotFoundError, UsageError
from vouch.records import Role, User
from vouch.store import Connection, audit
from vouch.store.access import users
from vouch.store.access.users import Account
from vouch.store.health import problems
from vouch.store.withdrawal import vacuum
from vouch.workspace import Workspace

_JUST_ADDED = timedelta(days=1)


def add_user(
    ws: Workspace,
    by: User,
    name: str,
    role: Role | None = None,
    *,
    service: bool = False,
    reuse: Literal["same person", "new person"] | None = None,
) -> str:
    """Add a user, a reader by default, and return their token. It cannot be read again.

    A name that has been used needs `reuse`. The same person keeps their role and all that was theirs, and their old
    tokens end. For a new person, the last holder's private memory is erased and nothing else passes on.
    """
    require(by, Role.ADMIN)
    if not NAME.fullmatch(name) or name.casefold() in (audit.SYSTEM, EVERYONE):
        raise UsageError(
            f"{name!r} cannot be a user's name. Use up to 100 letters, digits and . _ @ + -, "
            f"and not `{audit.SYSTEM}` or `{EVERYONE}`."
        )
    sync(ws, strict=reuse == "new person")
    now = ws.now()
    with ws.store.write() as db:
        known = next((other for other in users.list_accounts(db) if other.name.casefold() == name.casefold()), None)
        _check_name(db, by, name, known, reuse, now)
        account = Account(name, role or Role.READER, service, now)
        if known and reuse == "same person":
            account = replace(known, role=role or known.role, service=service or known.service, revoked_at=None)
        if reuse == "new person":
            users.release_name(db, name, now)
        if known and (ended := users.revoke_tokens(db, name, now)):
            audit.append(db, now, by.name, "token.revoke", name, tokens=ended)
        users.put_account(db, account)
        follow_groups(db)
        audit.append(db, now, by.name, "user.add", name, role=account.role, service=account.service, reuse=reuse)
        token = tokens.issue(db, account.user, by, now)
    if reuse == "new person":
        vacuum.scrub(ws.store, keywords=False)
    return token


def _check_name(db: Connection, by: User, name: str, known: Account | None, reuse: str | None, now: datetime) -> None:
    if known and known.name != name:
        raise ConflictError(f"{known.name} is a user already. Choose a name that differs by more than letter case.")
    if name.casefold() in map(str.casefold, users.members_by_group(db)):
        raise ConflictError(f"{name} is a group's name, so `readers:` could not tell the two apart.")
    if known and not known.revoked_at and reuse != "same person":
        raise ConflictError(f"{name} is a user already. For a new token, run `vouch users add {name} --same-person`.")
    # A local operator has no account, but may have memory.
    is_used = known is not None or users.has_records(db, name)
    granted = sorted(source.id for source in stored_sources(db).values() if name in source.readers)
    # A token for such a name would open private data, or a source, that the admin may not read.
    opens_more = not problems.visible_source_ids(db, by).issuperset(granted)
    # An admin who lost the token that they were just shown takes nothing from anyone by making another.
    is_just_added = reuse == "same person" and known and not known.revoked_at and users.added_by(db, name) == by.name
    is_untouched = is_just_added and known and now - known.added_at < _JUST_ADDED and not users.has_records(db, name)
    if not by.local and ((is_used and not is_untouched) or opens_more or name == local_operator().name):
        raise ForbiddenError(
            f"The name {name} has been used. Only `vouch users add`, on the server, can give it a token."
        )
    if is_used and reuse is None:
        raise ConflictError(
            f"The name {name} has been used. With --same-person, its memory, history and restricted sources are theirs "
            "again. With --new-person, its private memory is erased and nothing passes on. Or choose another name."
        )
    if reuse == "new person" and granted:
        raise ConflictError(
            f"{name} is under `readers:` of {', '.join(granted)}, which would pass to the new person. "
            "Take the name out there first; a removed source must be listed again for that."
        )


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
