"""Look up a user by name, or the local operator."""

import getpass

from vouch.errors import UsageError
from vouch.records import Role, User
from vouch.store import audit
from vouch.store.access import users
from vouch.workspace import Workspace


def local_operator() -> User:
    """Whoever runs this process. They can read the workspace's files, so no role could hold them back."""
    try:
        name = getpass.getuser()
    except (KeyError, OSError):  # Containers often run under a user id that has no name.
        name = "operator"
    return User("operator" if name == audit.SYSTEM else name, Role.ADMIN, local=True)


def find_user(ws: Workspace, name: str) -> User:
    """The user to act as, for a caller who is trusted to name one."""
    with ws.store.read() as db:
        account = next((account for account in users.list_accounts(db) if account.name == name), None)
    if account is None and name == local_operator().name:
        return local_operator()
    if account is None:
        raise UsageError(f"There is no user {name!r}. See `vouch users list`, or add one with `vouch users add`.")
    if account.revoked_at:
        raise UsageError(f"{name} was revoked. `vouch users add {name} --same-person` lets them back in.")
    return account.user
