import pytest

from support.texts import BREAD, CANAL
from support.traces import traces

SECRET = "madeupsecretword"


@pytest.fixture(autouse=True)
def secret(monkeypatch):
    monkeypatch.setenv("VOUCH_SECRET_TEAM", SECRET)


def add(bench, url, **auth):
    bench.add_source("team", url, auth={"kind": "bearer", "secret": "team"} | auth, readers="everyone")


@pytest.mark.parametrize(
    ("auth", "header", "value"),
    [
        ({}, "Authorization", f"Bearer {SECRET}"),
        ({"kind": "basic", "user": "me"}, "Authorization", "Basic bWU6bWFkZXVwc2VjcmV0d29yZA=="),
        ({"kind": "header", "name": "X-Key"}, "X-Key", SECRET),
    ],
)
def test_a_secret_is_sent_and_never_kept_though_the_page_repeats_it(bench, site, auth, header, value):
    add(bench, site.serve_page("/bread", f"{BREAD} You sent {SECRET} today."), **auth)
    bench.run("review")
    assert site.requests[-1].headers[header] == value
    assert bench.document("/bread").status == "admitted"
    assert traces(bench.ws.home, SECRET) == []


def test_a_secret_does_not_follow_a_redirect_to_another_origin(bench, site, other_site):
    add(bench, site.serve("/moved", status=302, location=other_site.serve_page("/canal", CANAL)))
    bench.run("review")
    assert site.requests[-1].headers["Authorization"]
    assert not any(each.headers["Authorization"] for each in other_site.requests)


def test_a_refused_login_names_the_secret_and_keeps_the_documents(bench, site):
    add(bench, site.serve_page("/bread", BREAD))
    bench.run("review")
    site.serve("/bread", status=401)
    (failure,) = bench.day(1).run("review").failures
    assert "VOUCH_SECRET_TEAM" in failure.error and SECRET not in failure.error
    assert bench.document("/bread").served_version == 1
