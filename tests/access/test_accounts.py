import pytest

from support.bench import OPERATOR
from vouch.access.accounts import add_user, list_users, revoke_user
from vouch.access.roles import require
from vouch.access.tokens import authenticate, issue_local_token
from vouch.access.users import find_user, local_operator
from vouch.errors import ConflictError, ForbiddenError, NotFoundError, UsageError
from vouch.records import Role, User
from vouch.store import audit


def test_a_token_signs_its_user_in_until_it_is_revoked(ws):
    token, other = add_user(ws, OPERATOR, "ada", Role.REVIEWER), add_user(ws, OPERATOR, "bot", service=True)
    assert authenticate(ws, f" {token}\n") == find_user(ws, "ada") == User("ada", Role.REVIEWER)

    revoke_user(ws, OPERATOR, "ada")
    assert authenticate(ws, token) is None
    assert authenticate(ws, other) == User("bot", Role.READER, service=True)
    with pytest.raises(UsageError, match="revoked"):
        find_user(ws, "ada")


def test_letting_a_user_back_in_does_not_revive_their_old_token(ws):
    old = add_user(ws, OPERATOR, "ada", Role.ADMIN)
    revoke_user(ws, OPERATOR, "ada")
    new = add_user(ws, OPERATOR, "ada", Role.READER, reuse="same person")
    assert (authenticate(ws, old), authenticate(ws, new)) == (None, User("ada", Role.READER))


def test_a_new_sign_in_link_replaces_the_last(ws):
    first, second = issue_local_token(ws), issue_local_token(ws)
    assert (authenticate(ws, first), authenticate(ws, second)) == (None, local_operator())
    assert list_users(ws, OPERATOR) == []

    revoke_user(ws, OPERATOR, local_operator().name)
    assert authenticate(ws, second) is None


@pytest.mark.parametrize("token", ["", "vouch_", "vouch_" + "0" * 64, "\ud800", "x" * 100_000], ids=range(5))
def test_anything_else_signs_nobody_in(ws, token):
    issue_local_token(ws)
    assert authenticate(ws, token) is None


def test_tokens_are_audited_and_never_stored(ws):
    tokens = [add_user(ws, OPERATOR, "ada"), issue_local_token(ws)]
    revoke_user(ws, OPERATOR, "ada")
    with ws.store.read() as db:
        chain = audit.verify(db)
    assert (chain.entries, chain.problem) == (4, None)
    stored = b"".join(path.read_bytes() for path in ws.home.rglob("*") if path.is_file())
    assert not any(token.removeprefix("vouch_").encode() in stored for token in tokens)


def test_each_role_may_do_what_those_below_it_may():
    reviewer = User("ada", Role.REVIEWER)
    require(reviewer, Role.READER)
    require(reviewer, Role.REVIEWER)
    with pytest.raises(ForbiddenError, match="admin role"):
        require(reviewer, Role.ADMIN)


@pytest.mark.parametrize("act", [add_user, revoke_user, lambda ws, by, _: list_users(ws, by)])
def test_only_admins_manage_users(ws, act):
    with pytest.raises(ForbiddenError):
        act(ws, User("ada", Role.REVIEWER), "bea")


def test_an_admin_cannot_take_over_a_used_name(ws):
    add_user(ws, OPERATOR, "ada")
    admin = User("bea", Role.ADMIN)
    revoke_user(ws, admin, "ada")
    for name in ("ada", local_operator().name):
        with pytest.raises(ForbiddenError):
            add_user(ws, admin, name)


@pytest.mark.parametrize(
    ("name", "error"),
    [
        ("ada", ConflictError),
        ("ADA", ConflictError),
        ("System", UsageError),
        ("Everyone", UsageError),
        ("", UsageError),
        ("a\nb", UsageError),
    ],
)
def test_a_taken_or_malformed_name_is_refused(ws, name, error):
    add_user(ws, OPERATOR, "ada")
    with pytest.raises(error):
        add_user(ws, OPERATOR, name)


def test_an_unknown_name_says_where_to_look(ws):
    with pytest.raises(UsageError, match="vouch users list"):
        find_user(ws, "nobody-here")
    with pytest.raises(NotFoundError, match="vouch users list"):
        revoke_user(ws, OPERATOR, "nobody-here")
