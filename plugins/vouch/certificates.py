"""Trust a private certificate authority as well as the public ones."""

import logging
import os
import re
from pathlib import Path

from vouch.records import sha256
from vouch.store.files.atomic import replace_file

_CERTIFICATE = re.compile(rb"-----BEGIN [A-Z0-9 ]*CERTIFICATE-----.*?-----END [A-Z0-9 ]*CERTIFICATE-----", re.DOTALL)

log = logging.getLogger(__name__)


def add_public_authorities() -> None:
    """Point SSL_CERT_FILE at a bundle of the user's certificates and the public ones.

    Libraries trust only the file that it names. Changing the variable reaches them all, and child processes too.
    """
    if not (given := os.environ.get("SSL_CERT_FILE")):
        return
    import certifi
    from platformdirs import user_cache_path

    try:
        own, public = (_CERTIFICATE.findall(Path(path).read_bytes()) for path in (given, certifi.where()))
        data = b"\n".join(sorted({*own, *public})) + b"\n"
        bundle = user_cache_path("vouch") / f"certificates-{sha256(data)[:16]}.pem"
        if bundle.exists() and bundle.read_bytes() != data:
            bundle.unlink(missing_ok=True)
        if not bundle.exists():
            bundle.parent.mkdir(parents=True, exist_ok=True)
            replace_file(bundle, data, mode=0o666, overwrite=False)
    except OSError as error:
        log.warning("SSL_CERT_FILE could not be joined with the public authorities: %s.", error)
        return
    os.environ["SSL_CERT_FILE"] = str(bundle)
    os.environ.setdefault("REQUESTS_CA_BUNDLE", str(bundle))  # requests reads only this one.
