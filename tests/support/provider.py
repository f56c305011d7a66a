"""An OIDC provider on loopback, which signs everyone in with the claims that a test sets."""

import json
import time
from urllib.parse import parse_qsl, urlencode, urlsplit

from joserfc import jwt
from joserfc.jwk import RSAKey

from support.site import Reply


def _json(value):
    return Reply(json.dumps(value), headers={"Content-Type": "application/json"})


class Provider:
    def __init__(self, site):
        self.url, self.claims, self.nonce = site.url, {}, None
        self.key = RSAKey.generate_key(2048, {"kid": "1"})
        endpoints = {name: f"{site.url}/{name}" for name in ("authorization_endpoint", "token_endpoint", "jwks_uri")}
        site.routes |= {
            "/metadata": _json({"issuer": site.url, **endpoints}),
            "/jwks_uri": _json({"keys": [self.key.as_dict(private=False)]}),
            "/authorization_endpoint": self._authorise,
            "/token_endpoint": self._issue,
        }

    def sign_in_file(self, dashboard_url):
        return (
            f'[auth]\nredirect_uri = "{dashboard_url}/oauth2callback"\ncookie_secret = "{"c" * 64}"\n'
            f'client_id = "vouch"\nclient_secret = "shh"\nserver_metadata_url = "{self.url}/metadata"\n'
        )

    def _authorise(self, request):
        asked = dict(parse_qsl(urlsplit(request.path).query))
        self.nonce = asked["nonce"]
        back = f"{asked['redirect_uri']}?{urlencode({'code': '1', 'state': asked['state']})}"
        return Reply(status=302, headers={"Location": back})

    def _issue(self, _):
        now = int(time.time())
        claims = {"iss": self.url, "aud": "vouch", "sub": "1", "iat": now, "exp": now + 600, "nonce": self.nonce}
        id_token = jwt.encode({"alg": "RS256", "kid": "1"}, claims | self.claims, self.key)
        return _json({"access_token": "a", "token_type": "Bearer", "id_token": id_token})
