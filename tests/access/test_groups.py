import pytest

from support.bench import OPERATOR
from support.texts import BREAD
from vouch.access.accounts import add_user
from vouch.access.groups import change_group
from vouch.access.oidc import user_for_claims
from vouch.errors import ConflictError, ForbiddenError
from vouch.records import Role
from vouch.search.hits import search

TENANT = "11111111-2222-3333-4444-555555555555"
ENTRA = {
    "iss": f"https://login.microsoftonline.com/{TENANT}/v2.0",
    "tid": TENANT,
    "preferred_username": "cy@example.org",
}


@pytest.fixture
def reads(bench):
    bench.add_folder("kitchen", {"bread.md": BREAD}, readers=["bakers"])
    bench.run()
    return lambda user: bool(search(bench.ws, "sourdough", user))


def test_a_group_opens_a_source_to_its_members_for_as_long_as_they_are(ws, reads, ada, ben, person):
    change_group(ws, OPERATOR, "bakers", [ada.name], joining=True)
    assert (reads(ada), reads(ben)) == (True, False)
    with pytest.raises(ForbiddenError):
        change_group(ws, person("boss", Role.ADMIN), "bakers", ["boss"], joining=True)
    with pytest.raises(ConflictError):
        add_user(ws, OPERATOR, "Bakers")
    change_group(ws, OPERATOR, "bakers", [ada.name], joining=False)
    assert not reads(ada)


def test_entra_id_signs_in_and_the_latest_sign_in_gives_the_groups(ws, reads, person):
    person("cy@example.org")
    for issued, groups, expected in ((10, ["bakers"], True), (20, [], False), (10, ["bakers"], False)):
        assert reads(user_for_claims(ws, ENTRA | {"iat": issued, "groups": groups})) is expected


@pytest.mark.parametrize(
    "other",
    [
        {"idp": "live.com"},
        {"iss": "https://id.example"},
        {"preferred_username": "x@b.example", "email": "cy@example.org"},
    ],
)
def test_a_guest_or_an_unconfirmed_address_does_not_sign_in(ws, person, other):
    person("cy@example.org")
    assert user_for_claims(ws, ENTRA | other) is None
