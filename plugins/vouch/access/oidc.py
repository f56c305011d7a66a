"""Map an OIDC identity to a user. Signing in there never creates a user or gives a role."""

import re
from collections.abc import Mapping
from dataclasses import replace

from vouch.access.users import local_operator
from vouch.catalogue.sync import follow_groups
from vouch.records import User
from vouch.store import audit, marks
from vouch.store.access import users
from vouch.store.access.users import Account
from vouch.workspace import Workspace

_ENTRA = re.compile(r"https://login\.microsoftonline\.(?:com|us)/([0-9a-f-]{36})/v2\.0")
_PERSONAL_ACCOUNTS = "9188040d-6c67-4c5b-b112-36a304b66dad"  # Microsoft's tenant for them.
_CLAIMED_AT = "groups_claimed_at:"


def user_for_claims(ws: Workspace, claims: Mapping[str, object]) -> User | None:
    """The person whose name is the identity's address, if the provider has confirmed that address."""
    email = _confirmed_address(claims)
    # Beyond ASCII, different addresses can have the same lower case.
    if not (isinstance(email, str) and email.isascii() and "@" in email):
        return None
    with ws.store.read() as db:
        named = [each for each in users.list_accounts(db) if each.name.isascii() and each.name.lower() == email.lower()]
        account = next((each for each in named if not each.revoked_at and not each.service), None)
        released_at = account and users.released_at(db, account.name)
    # The last holder of the address may still have a sign-in's cookie.
    issued = at if isinstance(at := claims.get("iat"), int | float) else 0
    if account is None or (released_at and issued < released_at.timestamp()):
        return None
    _take_groups(ws, account, claims.get(ws.settings.groups_claim), issued)
    return account.user


def _confirmed_address(claims: Mapping[str, object]) -> object:
    if any(claims.get(name) is True or claims.get(name) == "true" for name in ("email_verified", "xms_edov")):
        return claims.get("email")
    # Entra ID lets anyone's `email` be anything. A member's sign-in name is in a domain that the tenant has proved.
    tenant = _ENTRA.fullmatch(str(claims.get("iss")))
    is_member = tenant and tenant[1] == claims.get("tid") != _PERSONAL_ACCOUNTS and "idp" not in claims
    return claims.get("preferred_username") if is_member else None


def _take_groups(ws: Workspace, account: Account, claimed: object, issued: float) -> None:
    """Once for each sign-in, so that an older cookie cannot bring a group back."""
    names = claimed if isinstance(claimed, list | tuple) else [claimed]
    groups = tuple(sorted({name for name in names if isinstance(name, str)} - {local_operator().name}))
    with ws.store.read() as db:
        is_later = issued > float(marks.get(db, _CLAIMED_AT + account.name) or 0)
    if is_later:
        with ws.store.write() as db:
            current = next(each for each in users.list_accounts(db) if each.name == account.name)
            marks.put(db, _CLAIMED_AT + account.name, str(issued))
            if groups != current.claimed_groups:
                users.put_account(db, replace(current, claimed_groups=groups))
                audit.append(db, ws.now(), account.name, "group.claim", account.name, groups=groups)
                follow_groups(db)
