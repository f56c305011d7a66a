import pytest
from sqlalchemy import text

from support.bench import OPERATOR
from support.shelf import shelve
from support.texts import CANAL
from vouch import backup
from vouch.access import admin
from vouch.access.accounts import add_user, revoke_user
from vouch.access.oidc import user_for_claims
from vouch.errors import ForbiddenError
from vouch.records import Role, User

TAMPERING = {
    "entry 2 was changed": ["UPDATE audit SET who = 'eve' WHERE sequence = 2"],
    "was changed": ["UPDATE audit SET at = 'never' WHERE sequence = 2"],
    "entry 2 was removed": ["DELETE FROM audit WHERE sequence = 2"],
    "entries after 3 were removed": ["DELETE FROM audit WHERE sequence = 4"],
    "entries after 0 were removed": ["DELETE FROM audit"],
    "its end was rewritten": ["DELETE FROM audit WHERE sequence = 4", "DELETE FROM marks"],
    "broken: entry 2 was changed": [
        "UPDATE audit SET sequence = sequence + 10 WHERE sequence IN (2, 3)",
        "UPDATE audit SET sequence = 15 - sequence WHERE sequence > 10",
    ],
}


# Only SQLite takes a word for a time.
@pytest.mark.parametrize(
    "problem", [pytest.param(each, marks=[pytest.mark.sqlite] * (each == "was changed")) for each in TAMPERING]
)
def test_verifying_finds_a_changed_removed_or_moved_entry(ws, vouch, problem):
    for name in ("ada", "bob"):
        add_user(ws, OPERATOR, name)
    assert vouch("audit", "verify")["entries"] == 4
    with ws.store.write() as db:
        for statement in TAMPERING[problem]:
            db.execute(text(statement))
    ended = vouch.attempt("audit", "verify")
    assert ended.status == 1 and problem in ended.out


@pytest.mark.parametrize(
    "call",
    [
        admin.list_settings,
        admin.probe_language_model,
        admin.list_audit,
        admin.verify_audit,
        backup.list_backups,
        backup.back_up_now,
        lambda ws, user: backup.back_up(ws, user, str(ws.home / "backup")),
    ],
)
def test_only_an_admin_may(ws, call):
    with pytest.raises(ForbiddenError):
        call(ws, User("rex", Role.REVIEWER))


def test_the_log_hides_a_restricted_source_from_an_admin_whom_it_does_not_list(bench, ws):
    document = shelve(bench, "canal", CANAL, source="boardroom", readers=["ada"])

    def subjects(name, words=""):
        return {entry.subject for entry in admin.list_audit(ws, User(name, Role.ADMIN), words)}

    assert subjects("ada") == {"boardroom", document} and subjects("bob") == set()
    assert subjects("ada", "SOURCE.added") == {"boardroom"} and subjects("ada", "%") == set()


def test_an_identity_is_only_ever_the_person_with_its_confirmed_address(ws):
    for name in ("ada", "kim@example.org", "old@example.org"):
        add_user(ws, OPERATOR, name, Role.REVIEWER)
    add_user(ws, OPERATOR, "bot@example.org", service=True)
    revoke_user(ws, OPERATOR, "old@example.org")

    def user(email, verified=True):
        return user_for_claims(ws, {"email": email, "email_verified": verified})

    assert user("Kim@example.org") == User("kim@example.org", Role.REVIEWER)
    assert not any(user("kim@example.org", verified) for verified in (False, None, "false"))
    assert not any(map(user, ["ada", "old@example.org", "bot@example.org", "\u212aim@example.org", None]))
