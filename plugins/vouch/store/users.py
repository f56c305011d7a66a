"""Users and their tokens."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import ColumnElement, Connection, insert, select, update

from vouch.records import Role, User
from vouch.store.database import upsert
from vouch.store.tables.users import tokens, users


@dataclass(frozen=True)
class Account:
    name: str
    role: Role
    service: bool
    added_at: datetime
    revoked_at: datetime | None = None

    @property
    def user(self) -> User:
        return User(self.name, self.role, service=self.service)


def list_accounts(db: Connection) -> list[Account]:
    rows = db.execute(select(users).order_by(users.c.name))
    return [Account(row.name, Role(row.role), row.service, row.added_at, row.revoked_at) for row in rows]


def put_account(db: Connection, account: Account) -> None:
    upsert(db, users, [vars(account)])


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
