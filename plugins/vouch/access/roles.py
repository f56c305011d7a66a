"""Role checks. The work itself calls `require`, so that no door can forget to."""

from vouch.errors import ForbiddenError
from vouch.records import Role, User

_RANK = {role: rank for rank, role in enumerate(Role)}


def allows(user: User, role: Role) -> bool:
    return _RANK[user.role] >= _RANK[role]


def require(user: User, role: Role) -> None:
    if not allows(user, role):
        raise ForbiddenError(f"This needs the {role} role, and {user.name} is a {user.role}. Ask an admin.")
