"""Users and their tokens."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import ColumnElement, Connection, delete, insert, select, update

from vouch.records import Role, User
from vouch.store import marks
from vouch.store.database import upsert
from vouch.store.tables.memory import memories
from vouch.store.tables.operations import audit
from vouch.store.tables.quality import questions
from vouch.store.tables.use import flags, gaps, reads
from vouch.store.tables.users import tokens, users

_KEPT_BY_NAME = (memories.c.owner, gaps.c.user_name, reads.c.user_name, flags.c.user_name, questions.c.user_name)
_RELEASED = "name_released:"


@dataclass(frozen=True)
class Account:
    name: str
    role: Role
    service: bool
    added_at: datetime
    revoked_at: datetime | None = None
    groups: tuple[str, ...] = ()
    claimed_groups: tuple[str, ...] = ()  # Those that their last single sign-on named.

    @property
    def user(self) -> User:
        return User(self.name, self.role, service=self.service)


def list_accounts(db: Connection) -> list[Account]:
    rows = db.execute(select(users).order_by(users.c.name))
    return [
        Account(
            row.name,
            Role(row.role),
            row.service,
            row.added_at,
            row.revoked_at,
            tuple(row.groups or ()),
            tuple(row.claimed_groups or ()),
        )
        for row in rows
    ]


def members_by_group(db: Connection) -> dict[str, list[str]]:
    """A name that is a user's means that user, whatever a sign-in claims."""
    accounts, found = list_accounts(db), dict[str, list[str]]()
    for account in accounts:
        for group in {*account.groups, *account.claimed_groups} - {each.name for each in accounts}:
            found.setdefault(group, []).append(account.name)
    return dict(sorted(found.items()))


def put_account(db: Connection, account: Account) -> None:
    upsert(db, users, [vars(account)])


def has_records(db: Connection, name: str) -> bool:
    return any(db.scalar(select(column).where(column == name).limit(1)) for column in _KEPT_BY_NAME)


def added_by(db: Connection, name: str) -> str | None:
    """Who last gave the user a token."""
    query = select(audit.c.who).where(audit.c.action == "user.add", audit.c.subject == name)
    return db.scalar(query.order_by(audit.c.sequence.desc()).limit(1))


def release_name(db: Connection, name: str, at: datetime) -> None:
    """Delete the name's private memory. Its other rows go to a name that no user can have, so receipts stay true."""
    db.execute(delete(memories).where(memories.c.owner == name, ~(memories.c.shared & memories.c.confirmed)))
    for column in _KEPT_BY_NAME:
        db.execute(
            update(column.table).where(column == name).values({column: f"{name} (until {at:%Y-%m-%d %H:%M:%S})"})
        )
    marks.put(db, _RELEASED + name, at.isoformat())


def released_at(db: Connection, name: str) -> datetime | None:
    """When the name last passed to a new person."""
    at = marks.get(db, _RELEASED + name)
    return datetime.fromisoformat(at) if at else None


def add_token(db: Connection, token_hash: str, holder: User, at: datetime) -> int:
    row = {"token_hash": token_hash, "local_name" if holder.local else "user_name": holder.name, "issued_at": at}
    token_id: int = db.execute(insert(tokens).returning(tokens.c.id), row).scalar_one()
    return token_id


def holder_of(db: Connection, token_hash: str) -> User | None:
    """Who a token signs in, with the role that they have now."""
    query = select(tokens.c.local_name, users).select_from(tokens).outerjoin(users)
    in_force = tokens.c.revoked_at.is_(None) & users.c.revoked_at.is_(None)
    row = db.execute(query.where(tokens.c.token_hash == token_hash, in_force)).one_or_none()
    if row is None:
        return None
    if row.local_name is not None:
        return User(row.local_name, Role.ADMIN, local=True)
    return User(row.name, Role(row.role), service=row.service)


def revoke_tokens(db: Connection, name: str, at: datetime) -> list[int]:
    return _revoke(db, (tokens.c.user_name == name) | (tokens.c.local_name == name), at)


def revoke_local_tokens(db: Connection, at: datetime) -> list[int]:
    return _revoke(db, tokens.c.local_name.is_not(None), at)


def _revoke(db: Connection, which: ColumnElement[bool], at: datetime) -> list[int]:
    change = update(tokens).where(which, tokens.c.revoked_at.is_(None)).values(revoked_at=at)
    return sorted(db.scalars(change.returning(tokens.c.id)))
