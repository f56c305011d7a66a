"""Groups of users, which `readers:` may name."""

import re
from collections.abc import Collection
from dataclasses import replace

from vouch.access.roles import require
from vouch.access.users import local_operator
from vouch.catalogue.entries import EVERYONE
from vouch.catalogue.sync import follow_groups, stored_sources, sync
from vouch.errors import ConflictError, ForbiddenError, NotFoundError, UsageError
from vouch.records import Role, User
from vouch.store import audit
from vouch.store.access import users
from vouch.store.health import problems
from vouch.workspace import Workspace

NAME = re.compile(r"\w[\w.@+-]{0,99}")


def list_groups(ws: Workspace, by: User) -> dict[str, list[str]]:
    """The members of each, those whom a sign-in put there included."""
    require(by, Role.ADMIN)
    with ws.store.read() as db:
        return users.members_by_group(db)


def change_group(ws: Workspace, by: User, group: str, names: Collection[str], *, joining: bool) -> None:
    """It is in force from their next request. A group exists for as long as it has members."""
    require(by, Role.ADMIN)
    if joining and (not NAME.fullmatch(group) or group.casefold() == EVERYONE):
        raise UsageError(f"{group!r} cannot be a group's name. Use up to 100 letters, digits and . _ @ + -.")
    sync(ws, strict=False)
    with ws.store.write() as db:
        accounts = {account.name: account for account in users.list_accounts(db)}
        if joining and group.casefold() in map(str.casefold, [*accounts, local_operator().name]):
            raise ConflictError(f"{group} is a user's name, so `readers:` could not tell the two apart.")
        opened = {source.id for source in stored_sources(db).values() if group in source.readers}
        if joining and not by.local and not opened <= problems.visible_source_ids(db, by):
            raise ForbiddenError(f"{group} reads a source that you may not. Only `vouch groups add` can add to it.")
        for name in names:
            if (account := accounts.get(name)) is None:
                raise NotFoundError(f"There is no user {name!r}. See `vouch users list`.")
            if not joining and group not in (*account.groups, *account.claimed_groups):
                raise NotFoundError(f"{name} is not in {group}. See `vouch groups list`.")
            own, claimed = ({*each} - {group} for each in (account.groups, account.claimed_groups))
            own |= {group} if joining else set()
            users.put_account(db, replace(account, groups=tuple(sorted(own)), claimed_groups=tuple(sorted(claimed))))
            audit.append(db, ws.now(), by.name, "group.add" if joining else "group.remove", name, group=group)
        follow_groups(db)
