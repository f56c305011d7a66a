"""What a name owned never passes to a newcomer."""

from datetime import timedelta

import pytest

from support.bench import OPERATOR
from vouch import memory
from vouch.access.accounts import add_user, revoke_user
from vouch.access.oidc import user_for_claims
from vouch.access.tokens import authenticate
from vouch.answer.gaps import count_gaps
from vouch.errors import ConflictError, ForbiddenError
from vouch.records import Role, User
from vouch.store.access import users

SALARY = "My salary is 91000 crowns."


def test_the_same_person_gets_a_new_token_and_keeps_role_and_memory(ws, vouch):
    first = vouch("users", "add", "ada", "--role", "reviewer")["token"]
    vouch("memory", "add", SALARY, "--as", "ada")
    second = vouch("users", "add", "ada", "--same-person")["token"]
    assert (authenticate(ws, first), authenticate(ws, second)) == (None, User("ada", Role.REVIEWER))

    vouch("users", "revoke", "ada")
    assert "--same-person" in vouch.attempt("users", "add", "ada").err
    assert vouch("users", "add", "ada", "--same-person")["role"] == "reviewer"
    assert [each["text"] for each in vouch("memory", "list", "--as", "ada")] == [SALARY]


def test_a_new_person_inherits_nothing(bench, ws, vouch, ada):
    folder = bench.add_folder("board", {}, readers=["ada", "ben"])
    vouch("memory", "add", SALARY, "--as", "ada")
    vouch("ask", "How deep is the harbour?", "--as", "ada")
    assert count_gaps(ws, ada)
    vouch("users", "revoke", "ada")
    assert "`readers:` of board" in vouch.attempt("users", "add", "ada", "--new-person").err

    bench.add_source("board", folder, "folder", readers=["ben"])
    vouch("users", "add", "ada", "--new-person")
    with ws.store.read() as db:
        assert not users.has_records(db, "ada")
    assert vouch("memory", "list", "--as", "ada") == [] and not count_gaps(ws, ada)
    assert not any(b"91000" in path.read_bytes() for path in ws.home.glob("vouch.db*"))


def test_a_local_operators_memory_does_not_pass_to_a_user_of_that_name(ws):
    memory.remember(ws, User("kim", Role.ADMIN, local=True), SALARY)
    with pytest.raises(ConflictError, match="has been used"):
        add_user(ws, OPERATOR, "kim")


def test_an_admin_cannot_take_a_name_that_opens_a_source_closed_to_them(bench, ws):
    bench.add_folder("board", {}, readers=["ada", "ben"])
    with pytest.raises(ForbiddenError):
        add_user(ws, User("eve", Role.ADMIN), "ben")
    assert authenticate(ws, add_user(ws, User("ada", Role.ADMIN), "ben")).name == "ben"


def test_the_last_holders_single_sign_on_does_not_open_the_new_persons_account(ws):
    add_user(ws, OPERATOR, "ada@example.org")
    revoke_user(ws, OPERATOR, "ada@example.org")
    add_user(ws, OPERATOR, "ada@example.org", reuse="new person")
    claims = {"email": "ada@example.org", "email_verified": True}
    before, after = (claims | {"iat": (ws.now() + timedelta(hours=hours)).timestamp()} for hours in (-1, 1))
    assert user_for_claims(ws, before) is None and user_for_claims(ws, after)
