"""Which addresses a link may have, and the form in which they are stored."""

import re
from urllib.parse import quote, urlsplit, urlunsplit

from vouch.catalogue.urls import TRACKING

_LONGEST_CHARS = 2000
_SIGNATURE = re.compile(r"(?:x-\w+-|oauth_)?(?:sig|signature|hmac)", re.IGNORECASE)
# As S3, CloudFront, Google Cloud and Azure name the terms of a signature.
_SIGNED_TERMS = re.compile(
    r"x-(?:amz|goog)-[\w-]+|\w*access(?:key)?id|key-pair-id|policy|exp|s[eprtv]|spr|sk\w{1,3}", re.IGNORECASE
)
_OF_ONE_VISIT = re.compile(
    r"(?:[\w.-]*(?:sess|session)[_-]?(?:id|key)?|cfid|cftoken|[\w-]*(?:[cx]srf|nonce)[\w-]*|expires|timestamp"
    r"|cache[_-]?bust\w*|cb|_|referr?er|trk|(?:click|tracking|request|visitor)[_-]?id)=.*"
    r"|sid=(?!\d{1,7}$).*|(?:t|ts|v|time)=1\d{9}(?:\d{3})?",
    re.IGNORECASE,
)
_SESSION_IN_PATH = re.compile(r";\w*sess\w*id=[^/;]*", re.IGNORECASE)
# Cloudflare puts this in place of a mail address, with a new key on each request.
_SCRAMBLED_MAIL = "/cdn-cgi/l/email-protection"


def stored_address(href: str) -> str | None:
    """Without what changes from one visit to the next. None unless it is http(s), mailto or a relative path."""
    if len(href) > 2 * _LONGEST_CHARS:
        return None
    written = quote(re.sub(r"[\t\r\n]", "", href.strip()).replace("\\", "/"), "%/:?#@!$&'()*+,;=[]", errors="ignore")
    try:
        parts = urlsplit(f"https:{written}" if written.startswith("//") else written)
    except ValueError:
        return None
    is_whole = parts.netloc if parts.scheme in ("http", "https") else parts.scheme in ("", "mailto") and parts.path
    if not is_whole or parts.path.endswith(_SCRAMBLED_MAIL):
        return None
    pairs = [(pair.partition("=")[0], pair) for pair in parts.query.split("&") if pair]
    if any(_SIGNATURE.fullmatch(name) for name, _ in pairs):
        pairs = [
            (name, pair) for name, pair in pairs if not (_SIGNATURE.fullmatch(name) or _SIGNED_TERMS.fullmatch(name))
        ]
    kept = [pair for name, pair in pairs if not (TRACKING.fullmatch(name) or _OF_ONE_VISIT.fullmatch(pair))]
    address = urlunsplit(parts._replace(path=_SESSION_IN_PATH.sub("", parts.path), query="&".join(kept)))
    return address if 0 < len(address) <= _LONGEST_CHARS else None
