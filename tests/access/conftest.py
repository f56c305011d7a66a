import pytest

from support.bench import OPERATOR
from vouch.access.accounts import add_user
from vouch.access.users import find_user
from vouch.records import Role


@pytest.fixture
def person(ws):
    def add(name, role=Role.READER, service=False):
        add_user(ws, OPERATOR, name, role, service=service)
        return find_user(ws, name)

    return add


@pytest.fixture
def ada(person):
    return person("ada")


@pytest.fixture
def ben(person):
    return person("ben")
