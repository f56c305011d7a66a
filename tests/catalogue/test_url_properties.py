"""Seeded properties of URL identity and scope."""

import posixpath
from urllib.parse import quote, unquote, urlsplit

from hypothesis import given, settings
from hypothesis import strategies as st

from vouch.catalogue.entries import Kind, Source
from vouch.catalogue.scope import is_blocked, refusal
from vouch.catalogue.urls import canonical, normal
from vouch.records import Tier

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=150)
SITE = Source("s", "https://example.org/docs/", Kind.SITE, Tier.VERIFIED)

labels = st.text("abcxyz", min_size=1, max_size=4)
hosts = st.lists(labels, min_size=2, max_size=3).map(".".join)
segments = st.lists(st.text("abAB1~_é ", min_size=1, max_size=4).map(quote), max_size=3)
PIECES = "/ // \\ . .. %2e %2E %2f %5c %25 % %00 ; ? # & = @ : [ ] docs docs-old example.org :443 :8 é ß 。 utm_a=1 a"
noise = st.lists(st.sampled_from([*PIECES.split(), " ", "\t"]), max_size=8).map("".join)
beginnings = st.sampled_from(["https://", "https://example.org", SITE.url, "http://example.org/docs/", "file:///"])
odd_urls = st.builds(str.__add__, beginnings, noise)


@seeded
@given(hosts, segments, st.data())
def test_every_spelling_of_an_address_is_one_document(host, path, data):
    def either(*options):
        return data.draw(st.sampled_from(options))

    def respelt(segment):
        return either(segment, unquote(segment), "".join(f"%{byte:02x}" for byte in unquote(segment).encode()))

    start = either("https://", "HTTPS://", " https://me:pw@") + either(host, host.upper(), f"{host}.")
    middle = "".join(either("/", "/./", "/up/../") + respelt(segment) for segment in path)
    end = either("?q=1", "?utm_source=a&q=1", "?q=1&fbclid=2") + either("", "#", "#top")
    assert canonical(start + either("", ":443") + middle + end) == f"https://{host}/{'/'.join(path)}?q=1"


@seeded
@given(segments, segments, labels, labels)
def test_different_paths_or_queries_are_different_documents(path, other_path, value, other_value):
    one, other = (f"https://example.org/{'/'.join(p)}?id={v}" for p, v in ((path, value), (other_path, other_value)))
    assert (canonical(one) == canonical(other)) == (one == other)


@seeded
@given(odd_urls | st.text(max_size=20))
def test_identity_is_stable_and_what_is_checked_is_what_is_requested(url):
    assert canonical(canonical(url)) == canonical(url)
    if address := normal(url):
        assert normal(address) == address and address.isascii() and not set(address) & set(" \t\r\n#\\")
        assert refusal(SITE, address, ()) == refusal(SITE, url, ())


@seeded
@given(odd_urls)
def test_whatever_is_allowed_is_in_the_folder_even_for_a_server_that_decodes_first(url):
    if refusal(SITE, url, ()) is None:
        parts = urlsplit(normal(url))
        assert (parts.scheme, parts.netloc) == ("https", "example.org")
        assert f"{posixpath.normpath(unquote(parts.path).replace(chr(92), '/'))}/".startswith("/docs/")


@seeded
@given(segments, labels)
def test_the_folder_is_allowed_and_its_namesakes_are_not(path, label):
    assert refusal(SITE, SITE.url + "/".join(path), ()) is None
    for start in (f"example.org/docs{label}/", f"example.org.{label}/docs/", f"example.org@{label}.test/docs/"):
        assert refusal(SITE, f"https://{start}{'/'.join(path)}", ())


@seeded
@given(hosts, labels, noise)
def test_a_block_takes_in_subdomains_and_beats_any_scope(host, label, tail):
    url = f"https://{label}.{host.upper()}./{tail}"
    assert refusal(Source("s", url, Kind.PAGE, Tier.VERIFIED, allow=(url,)), url, [host])
    assert not is_blocked(f"https://{label}{host}/{tail}", [host])
