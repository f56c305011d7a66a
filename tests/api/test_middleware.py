import json
import re
import threading
import urllib.error
import urllib.request
from concurrent.futures import ThreadPoolExecutor, as_completed

import pytest

from support.bench import OPERATOR
from support.serving import serving
from vouch.access.accounts import revoke_user
from vouch.answer import asking
from vouch.api.limits import BusyError, RateLimit
from vouch.records import Role

CHAT = "/v1/chat/completions"
ODD_VALUES = [None, True, -1, 10**30, float("nan"), "", " ", "a\0b", "cut \ud83d", "x" * 5_000, [], ["\ud83d\0"], {}]


def routes(server):
    paths = server.get("/openapi.json", None).json()["paths"]
    return [(method.upper(), path) for path in paths for method in paths[path] if path != "/healthz"]


def message(reply):
    """Read a refusal as the client of that route does."""
    path, body = reply.url.path, reply.json()
    if path == "/mcp":
        assert body["jsonrpc"] == "2.0" and body["error"]["code"] < 0
    return body["error"]["message"] if path.startswith(("/v1/", "/mcp")) else body["detail"]


def test_every_route_refuses_a_missing_or_revoked_token(server, ws):
    assert server.get("/v1/models").status_code == 200
    revoke_user(ws, OPERATOR, "ada")
    everything = [*routes(server), ("POST", "/mcp"), ("GET", "/nowhere")]
    assert len(everything) > 20
    for method, path in everything:
        for user, cause in ((None, "Bearer TOKEN"), ("ada", "revoked")):
            reply = server.send(method, path, user)
            assert reply.status_code == 401 and cause in message(reply) and "WWW-Authenticate" in reply.headers


def test_health_and_the_docs_are_open_and_load_nothing_remote(server):
    assert server.get("/healthz", None).json() == {"status": "ok"}
    assert server.send("HEAD", "/healthz", None).status_code == 200
    page = server.get("/docs", None).text
    assets = re.findall(r'(?:src|href)="([^"]+)"', page)
    assert assets and "://" not in page
    assert all(server.get(asset, None).status_code == 200 for asset in assets)
    assert server.get("/docs/static/%00", None).status_code == 404


@pytest.mark.parametrize(
    "body", [b"", b"{", b"[]", b"null", b"\xff\xfe\xfd", b"[" * 100_000, b'{"n":' + b"9" * 9_000 + b"}"], ids=range(7)
)
def test_a_malformed_body_is_refused_in_the_clients_shape(server, body):
    for path in (CHAT, "/api/ask", "/mcp"):
        reply = server.send("POST", path, content=body)
        assert reply.status_code == 400 and 0 < len(message(reply)) < 1_000


def test_no_odd_value_breaks_a_route(server, bridge):
    server.token("ada", Role.ADMIN)
    bodies = {
        CHAT: {"model": "vouch", "messages": [{"role": "user", "content": "Why?"}], "stream": False, "n": 1},
        "/api/locate": {"question": "Why?", "kind": "fact"},
        "/api/flags": {"documents": [bridge], "reason": "Wrong."},
        "/api/questions": {"question": "Why?"},
        "/api/memory": {"text": "I like tea.", "shared": False},
        f"/api/review/{bridge}/reject": {"reason": "No.", "version": 7},
        f"/api/review/{bridge}/edit": {"text": "No.", "version": 7},
        f"/api/documents/{bridge}/withdraw": {"reason": "No.", "dry_run": True},
    }
    sent = [(path, body | {key: odd}) for path, body in bodies.items() for key in body for odd in ODD_VALUES]
    sent += [(CHAT, {"messages": [{"role": "user", "content": odd}], "save_to_graph": True}) for odd in ODD_VALUES]
    sent += [("/api/ask", {"question": "Why?", "\ud83d": 1})]
    replies = [server.send("POST", path, content=json.dumps(body)) for path, body in sent]
    for odd in ("%00", "%ed%a0%bd", "%ff", "9" * 30, "-1", "0001-01-01T00:00%2B23:00", "http:%2F%2F[", "%0d%0aX:1"):
        replies += [server.send(method, re.sub("{.*?}", odd, path)) for method, path in routes(server) if "{" in path]
        replies += [server.get(f"/api/search?q=why&{key}={odd}") for key in ("q", "offset", "tier", "tag", "since")]
        replies += [server.get(f"/api/{path}={odd}") for path in ("review?source", "documents?source", "wiki?limit")]
        replies.append(server.get(f"/api/review/{bridge}?version={odd}"))
    assert [(reply.url, reply.request.content[:200]) for reply in replies if reply.status_code >= 500] == []
    assert all(message(reply) for reply in replies if reply.is_error)


def test_a_cut_emoji_does_not_cost_the_answer(server, bridge):
    reply = server.send("POST", "/api/ask", content=rb'{"question": "When did the Marrow Bridge open?\u0000 \ud83d"}')
    assert "1931" in reply.json()["sentences"][0]["text"]


def test_an_oversized_body_is_refused_whether_or_not_its_length_is_declared(server):
    chunks = [b" " * 2**20] * 3
    for path in (CHAT, "/api/ask", "/mcp"):
        for content in (b"".join(chunks), iter(chunks)):
            reply = server.send("POST", path, content=content)
            assert reply.status_code == 413 and "2,097,152 bytes" in message(reply)
    # This client sends all of the body before it reads, and asks for the connection to be closed.
    request = urllib.request.Request(
        server.url + CHAT, b" " * 2**24, {"Authorization": f"Bearer {server.token('ada')}"}
    )
    with pytest.raises(urllib.error.HTTPError, match="413"):
        urllib.request.urlopen(request)


def test_one_users_rate_does_not_limit_another(bench):
    with serving(bench.set(api_requests_per_minute=1).ws) as server:
        first, second, other = (server.get("/v1/models", user) for user in ("ada", "ada", "ben"))
    assert (first.status_code, second.status_code, other.status_code) == (200, 429, 200)
    assert second.json()["error"]["code"] == "rate_limit_exceeded" and int(second.headers["Retry-After"]) > 0


def test_the_rate_recovers_as_told():
    now = [0.0]
    rate = RateLimit(2, lambda: now[0])
    rate.take("ada")
    rate.take("ada")
    with pytest.raises(BusyError) as busy:
        rate.take("ada")
    now[0] += busy.value.retry_after_s
    rate.take("ada")
    with pytest.raises(BusyError):
        rate.take("ada")


def test_a_full_queue_refuses_and_holds_up_nothing_else(bench, monkeypatch):
    release, ask = threading.Event(), asking.ask
    monkeypatch.setattr(asking, "ask", lambda *given, **more: release.wait() and ask(*given, **more))
    with serving(bench.set(api_parallel_requests=1, api_max_queued=1).ws) as server, ThreadPoolExecutor() as pool:
        server.token("ada")
        asked = [pool.submit(server.post, "/api/ask", question="Why?") for _ in range(3)]
        try:
            assert next(as_completed(asked)).result().status_code == 429
            assert server.get("/healthz").is_success and server.get("/api/search", q="why").is_success
        finally:
            release.set()
        assert sorted(each.result().status_code for each in asked) == [200, 200, 429]


def test_twenty_clients_are_answered_during_an_ingest(server, bench, bridge):
    bench.add_folder("locks", {f"{n}.txt": f"Lock {n}\nThe canal lock {n} lifts boats {n} metres." for n in range(5)})
    server.token("ada")
    with ThreadPoolExecutor(21) as pool:
        ingest = pool.submit(bench.run, source_id="locks")
        asked = [pool.submit(server.post, "/api/ask", question="When did the Marrow Bridge open?") for _ in range(20)]
        assert all("1931" in each.result().json()["sentences"][0]["text"] for each in asked)
        ingest.result()
    assert len(server.get("/api/documents").json()) == 6


def test_a_broken_index_is_an_error_and_not_an_unknown(server, bench, bridge):
    with bench.ws.store.write() as db:
        db.exec_driver_sql("ALTER TABLE passages RENAME TO mislaid")
    reply = server.post(CHAT, messages=[{"role": "user", "content": "When did the Marrow Bridge open?"}], stream=True)
    assert reply.status_code == 503 and reply.json()["error"]["type"] == "server_error"
