"""Map an OIDC identity to a user. Signing in there never creates a user or gives a role."""

from collections.abc import Mapping

from vouch.records import User
from vouch.store.access import users
from vouch.workspace import Workspace


def user_for_claims(ws: Workspace, claims: Mapping[str, object]) -> User | None:
    """The person whose name is the identity's email address, if the provider has confirmed that address."""
    email, verified = claims.get("email"), claims.get("email_verified")
    # Beyond ASCII, different addresses can have the same lower case.
    if not (isinstance(email, str) and email.isascii() and "@" in email and (verified is True or verified == "true")):
        return None
    with ws.store.read() as db:
        named = [each for each in users.list_accounts(db) if each.name.isascii() and each.name.lower() == email.lower()]
        user = next((each.user for each in named if not each.revoked_at and not each.service), None)
        released_at = user and users.released_at(db, user.name)
    # The last holder of the address may still have a sign-in's cookie.
    issued = claims.get("iat")
    is_current = not released_at or (isinstance(issued, int | float) and issued >= released_at.timestamp())
    return user if is_current else None
