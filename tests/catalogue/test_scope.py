from dataclasses import replace
from urllib.parse import unquote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vouch.catalogue.entries import Kind, Source
from vouch.catalogue.scope import is_blocked, refusal, tier_for
from vouch.catalogue.urls import canonical
from vouch.records import Tier

SITE = Source("docs", "https://example.org/docs/start.html", Kind.SITE, Tier.VERIFIED)
PIECES = ["/", "..", ".", "%2e", "%2F", "%", "\\", "?", "&", "#", "docs", "é", " ", "utm_id=1", "a=b", "%7e"]
tails = st.lists(st.sampled_from(PIECES), max_size=10).map("".join)


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("HTTPS://Example.ORG.:443", "https://example.org/"),
        ("https://example.org/a/./b/../c?utm_source=x&page=2&fbclid=y#top", "https://example.org/a/c?page=2"),
        ("https://bücher.example/%7ecafé%2f", "https://xn--bcher-kva.example/~caf%C3%A9%2F"),
        ("http://0x7f.1:8000/", "http://127.0.0.1:8000/"),
        ("file:///data/a b/../c d.txt", "file:///data/c%20d.txt"),
        ("3f9a", "3f9a"),
    ],
)
def test_an_address_has_one_spelling(url, expected):
    assert canonical(url) == expected


@settings(derandomize=True, max_examples=300, deadline=None)
@given(tails)
def test_the_canonical_form_is_stable_and_nothing_allowed_leaves_the_folder(tail):
    url = canonical(f"https://example.org/docs/{tail}")
    assert canonical(url) == url
    if refusal(SITE, url, ()) is None:
        assert url.startswith("https://example.org/docs/") and "/../" not in unquote(url.partition("?")[0])


@pytest.mark.parametrize(
    "url",
    [
        "https://example.org/docs-old/a",
        "https://example.org/docs/%2e%2e/private",
        "https://example.org.example.net/docs/a",
        "https://example.org@example.net/docs/a",
        "https://example.org:8443/docs/a",
        "http://example.org/docs/a",
        "file:///docs/a",
        "javascript:void(0)",
    ],
)
def test_look_alike_addresses_are_out_of_scope(url):
    assert refusal(SITE, url, ())


def test_allow_replaces_the_default_scope_but_the_source_itself_stays():
    source = replace(SITE, allow=("https://example.net/blog",))
    allowed = [SITE.url, "https://example.net/blog/a", "https://example.net/blogs", "https://example.org/docs/a"]
    assert [refusal(source, url, ()) is None for url in allowed] == [True, True, False, False]


def test_a_blocked_host_takes_in_its_subdomains_and_no_other_name():
    hosts = ["farm.example", "WWW.Farm.example.:81", "windfarm.example"]
    assert [is_blocked(f"https://{host}/a", ["farm.example"]) for host in hosts] == [True, True, False]


def test_only_listed_authors_get_the_tier():
    source = replace(SITE, authors=("Test Author",))
    tiers = [tier_for(source, names) for names in (["TEST  author"], ["Not Test Author"], [])]
    assert tiers == [Tier.VERIFIED, Tier.UNTRUSTED, Tier.UNTRUSTED]
