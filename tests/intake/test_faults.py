"""Secure connections, proxies, outages, files of several documents, and limits."""

import gzip
import socket
import ssl
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from support.site import Site
from vouch.intake.attempts import ExtractError, Part
from vouch.intake.feeds import read_feed
from vouch.intake.fetcher import fetch_sources
from vouch.intake.web import connection, pages
from vouch.records import Content, Status
from vouch.store.intake import fetches

ROPE = "# Rope\n\nHemp rope shrinks when it is wet."


def history(bench, source_id):
    with bench.ws.store.read() as db:
        return fetches.history_of(db, source_id)


@pytest.fixture
def certificate(tmp_path):
    """Self-signed for 127.0.0.1, in one file with its key."""
    key, name, now = (
        ec.generate_private_key(ec.SECP256R1()),
        x509.Name.from_rfc4514_string("CN=test"),
        datetime.now(UTC),
    )
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1))
    names = x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))])
    signed, pem = builder.add_extension(names, False).sign(key, hashes.SHA256()), serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    (path := tmp_path / "test.pem").write_bytes(signed.public_bytes(pem) + secret)
    connection._tls.cache_clear()
    yield path
    connection._tls.cache_clear()


@pytest.mark.parametrize(
    ("host", "trusted", "cause"), [("127.0.0.1", True, None), ("127.0.0.1", False, "tls"), ("127.0.0.2", True, "tls")]
)
def test_https_needs_a_trusted_certificate_for_that_host(bench, fetch, certificate, monkeypatch, host, trusted, cause):
    if trusted:
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    context, server = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), Site(host)
    context.load_cert_chain(certificate)
    server.socket = context.wrap_socket(server.socket, server_side=True)
    with server:
        bench.add_source("a", server.serve_page("/a", ROPE).replace("http:", "https:"))
        assert (fetch().new, history(bench, "a")[0].cause) == (cause is None, cause)


@pytest.fixture
def names(monkeypatch):
    """Only the names in this set resolve, and all of them to loopback."""
    known, look_up = {"127.0.0.1"}, socket.getaddrinfo

    def resolve(host, *rest, **how):
        if host not in known:
            raise socket.gaierror
        return look_up("127.0.0.1", *rest, **how)

    monkeypatch.setattr(socket, "getaddrinfo", resolve)
    monkeypatch.setattr(connection, "getproxies", dict)
    return known


def test_a_proxy_gets_its_password_and_a_wrong_address_is_named(bench, site, names, fetch, monkeypatch):
    proxies = {"http": site.url.replace("//", "//me:p%40ss@")}
    monkeypatch.setattr(connection, "getproxies", lambda: proxies)
    site.serve_page("http://rope.example/a", ROPE)
    bench.add_source("a", "http://rope.example/a", tier="standard")
    assert fetch().new == 1 and site.requests[-1].headers["Proxy-Authorization"] == "Basic bWU6cEBzcw=="
    proxies["http"] = "127.0.0.1:port"
    assert "proxy" in fetch().failures[0][2]


def test_an_outage_of_our_own_counts_against_no_source(bench, ws, site, names, fetch):
    site.serve_page("/", ROPE)
    for name in "abc":
        bench.add_source(name, f"http://{name}.example:{site.server_port}/")
    bench.add_folder("f", {"a.md": ROPE})
    fetch()  # Nothing resolves.
    names.add("c.example")
    for task in ("ab", "c"):  # The last task of a run reaches its host.
        fetch_sources(ws, task, "in-tasks")
    fetch_sources(ws, "ab", "only-the-dead-are-due")
    assert [row.outage for row in history(bench, "a")] == [True, False, False]
    assert not history(bench, "f")[0].outage


def test_each_part_of_a_file_is_a_document_with_its_own_life(bench, site, fetch, monkeypatch):
    def lines(data, **_):
        return tuple(Part(Content(line, line), line.split()[0]) for line in data.decode().splitlines())

    monkeypatch.setattr(pages, "extract_parts", lines)
    bench.add_source("s", site.serve("/box", "a ties\nb slips\nc holds"))
    assert (fetch().new, fetch().unchanged) == (3, 3)
    site.serve("/box", "d frays\nc holds\na binds")
    report = fetch()
    assert (report.new, report.changed, report.unchanged, report.gone) == (1, 1, 1, 1)
    assert bench.document("/box#b").status is Status.GONE
    site.serve("/box", status=410)
    assert fetch().gone == 3


def test_feeds_keep_the_afternoon_and_refuse_endless_entries():
    rss = "<rss version='2.0'><channel>{}</channel></rss>"
    times = ("Sat, Dec 16 2023 02:30:00 PM", "Sat, 16 Dec 2023 12:30:00 AM", "Sat, 16 Dec 2023 14:30:00 GMT")
    items = "".join(f"<item><pubDate>{time}</pubDate></item>" for time in times)
    assert [entry.published_at.hour for entry in read_feed(rss.format(items).encode(), "")] == [14, 0, 14]
    with pytest.raises(ExtractError, match="20,000"):
        read_feed(rss.format("<item/>" * 20_001).encode(), "")


UNDER_A_CAP = """
import resource, sys, psutil
from vouch.intake.attempts import FetchError
from vouch.intake.sitemaps import read_sitemap
from vouch.intake.web.connection import Connections
from vouch.settings import Settings
resource.setrlimit(resource.RLIMIT_DATA, (psutil.Process().memory_info().data + 200 * 2**20,) * 2)
for url in sys.argv[1:]:
    try:
        read_sitemap(Connections(Settings(allow_private_hosts=True)).request(url, {}).body, url, 50)
    except FetchError as error:
        print(error)
"""


def test_endless_and_inflating_replies_are_refused_under_a_memory_cap(site):
    mebibyte = b" " * 2**20
    two_gibibytes = gzip.compress(mebibyte * 8) * 256
    urls = [
        site.serve("/endless", iter(lambda: mebibyte, None)),
        site.serve("/declared", b"", content_length=str(2**40)),
        site.serve("/encoded", two_gibibytes, content_encoding="gzip"),
        site.serve("/map.xml.gz", two_gibibytes),
    ]
    said = subprocess.run([sys.executable, "-c", UNDER_A_CAP, *urls], capture_output=True, text=True, check=True)
    assert said.stdout.count("larger than 50 MiB; `max_document_mb`") == 4
