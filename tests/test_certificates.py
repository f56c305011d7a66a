import os
from pathlib import Path

import certifi
import httpx

from support.mail import _key_and_certificate
from vouch.workspace import create_workspace


def test_a_private_authority_is_trusted_as_well_as_the_public_ones(tmp_path, monkeypatch):
    (own := tmp_path / "own.pem").write_bytes(_key_and_certificate())
    monkeypatch.setattr(os, "environ", {"SSL_CERT_FILE": str(own), "HOME": str(tmp_path)})

    create_workspace(tmp_path / "home").store.close()

    public = httpx.create_ssl_context(trust_env=False).cert_store_stats()["x509"]
    assert httpx.create_ssl_context().cert_store_stats()["x509"] == public + 1 > 100
    bundle = Path(os.environ["REQUESTS_CA_BUNDLE"]).read_text()
    assert "PRIVATE KEY" not in bundle and bundle.count("BEGIN") == Path(certifi.where()).read_text().count("BEGIN") + 1
