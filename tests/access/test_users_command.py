import json

from vouch.access.tokens import authenticate
from vouch.cli.main import main
from vouch.records import Role, User


def test_users_are_added_listed_and_revoked(ws, capsys):
    def users(*arguments, status=0):
        assert main(["users", *arguments, "--json", "--home", str(ws.home)]) == status
        return json.loads(capsys.readouterr().out or "null")

    token = users("add", "ada", "--role", "Reviewer")["token"]
    assert authenticate(ws, token) == User("ada", Role.REVIEWER)
    users("add", "bea", "--as", "ada", status=1)
    users("add", "bea", "--role", "owner", status=2)

    users("revoke", "ada")
    (listed,) = users("list")
    assert (listed["name"], listed["role"], bool(listed["revoked_at"])) == ("ada", "reviewer", True)
    assert authenticate(ws, token) is None
