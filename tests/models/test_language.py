import asyncio
import itertools
import json
import socket
import threading

import pytest

from support.language_model import KEY, PATH, completion, language_model
from support.site import Reply, Site
from vouch.errors import ModelError, UsageError
from vouch.models.language import complete, probe_endpoint
from vouch.proxies import bypasses_proxy
from vouch.settings import Settings, load_settings

__all__ = ["language_model"]


def trickle():
    while not threading.Event().wait(0.05):
        yield b" "


def test_the_reply_loses_its_reasoning_and_control_characters(ws, language_model):
    language_model.says("<think>Perhaps 9.</think>\nIt is\x1b\u202e ready.")
    assert complete(ws.settings, "Be brief.", "Ready? \ud800").text == "It is ready."
    assert language_model.site.requests[0].headers["Authorization"] == f"Bearer {KEY}"


def test_it_can_be_called_from_an_event_loop(ws, language_model):
    async def probing():
        return probe_endpoint(ws.settings)

    language_model.says([{"type": "text", "text": "Ready."}])
    assert asyncio.run(probing()).works


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Reply(f"Wrong key {KEY}", 401), "HTTP 401. Check `llm_key`"),
        (Reply("Slow down", 429, {"Retry-After": "1"}), "HTTP 429"),
        (Reply(itertools.repeat(b"x" * 65_536), 500), "HTTP 500"),
        (Reply("", 307, {"Location": "/elsewhere"}), "HTTP 307"),
        (Reply(itertools.repeat(b"x" * 65_536)), "longer than"),
        (Reply("{", headers={"Content-Encoding": "gzip"}), "connection"),
        (Reply("<html>Welcome</html>"), "not a chat completion"),
        (Reply('{"choices": []}'), "not a chat completion"),
        (Reply("[" * 100_000), "not a chat completion"),
        (completion(7), "not a chat completion"),
        (completion(None), "empty"),
        (completion(f"The key {KEY} has expired."), "repeats its key"),
        (completion("<think>Let me see", "length"), "Raise `llm_max_tokens`"),
    ],
)
def test_a_failure_names_its_cause_without_a_retry_or_the_key(ws, language_model, reply, cause):
    language_model.replies(reply)
    probe = probe_endpoint(ws.settings)
    assert not probe.works and cause in probe.message and KEY not in probe.message
    assert len(language_model.site.requests) == 1


def test_the_deadline_covers_a_reply_that_trickles_in(ws, language_model):
    language_model.configure(llm_deadline_s=0.3)
    language_model.replies(Reply(trickle()))
    with pytest.raises(ModelError, match=r"within 0\.3 s"):
        complete(ws.settings, "", "")


def test_a_model_that_refuses_the_older_parameters_gets_the_newer(ws, language_model):
    language_model.replies(lambda sent: Reply("", 400) if "max_tokens" in json.loads(sent.body) else completion("Yes."))
    assert probe_endpoint(ws.settings).works
    assert json.loads(language_model.site.requests[-1].body)["max_completion_tokens"] == ws.settings.llm_max_tokens


def test_another_endpoint_s_credentials_are_not_sent(ws, language_model, monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, "meant-for-another")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Gateway-Key: meant-for-another")
    language_model.configure(llm_key=None)
    language_model.says("Ready.")
    assert probe_endpoint(ws.settings).works
    assert "meant-for-another" not in str(language_model.site.requests[0].headers)


@pytest.fixture
def proxy(monkeypatch):
    """Also stands in for DNS, so that no name is looked up outside."""
    names, resolve = {"gpu.corp.example": "10.1.2.3", "api.example": "93.184.215.14"}, socket.getaddrinfo

    def scripted(host, port, *_, **__):
        host = host.decode() if isinstance(host, bytes) else host
        return resolve(names.get(host, host), port, type=socket.SOCK_STREAM, flags=socket.AI_NUMERICHOST)

    monkeypatch.setattr(socket, "getaddrinfo", scripted)
    with Site() as site:
        for name, value in {"http_proxy": site.url, "all_proxy": site.url, "no_proxy": ""}.items():
            monkeypatch.setenv(name, value)
        yield site


def test_only_a_public_endpoint_is_reached_through_the_proxy(ws, language_model, proxy):
    language_model.says("Directly.")
    assert complete(ws.settings, "", "").text == "Directly." and proxy.requests == []
    language_model.configure(llm_url="http://only-the-proxy-knows.example/v1")
    proxy.routes[f"http://only-the-proxy-knows.example{PATH}"] = completion("By proxy.")
    assert complete(ws.settings, "", "").text == "By proxy."


def test_local_hosts_are_told_by_address_or_by_name(proxy):
    local = "localhost [::1] 0.0.0.0 192.168.1.9 100.64.0.7 ollama host.docker.internal mac.local. gpu.corp.example"
    hosts = [*local.split(), "api.example", "unknown.example", "93.184.215.14", "localhost.example"]
    assert [host for host in hosts if bypasses_proxy(f"http://{host}:11434/v1")] == local.split()


def test_a_proxy_that_cannot_be_used_is_named(ws, language_model, proxy, monkeypatch):
    monkeypatch.setenv("http_proxy", "gopher://127.0.0.1")
    language_model.configure(llm_url="http://api.example/v1")
    assert "proxy variables" in probe_endpoint(ws.settings).message


@pytest.mark.parametrize(("ending", "query"), [("/", ""), ("?api-version=2", "?api-version=2")])
def test_the_base_url_may_end_in_a_slash_or_a_query(ws, language_model, ending, query):
    language_model.configure(llm_url=ws.settings.llm_url + ending)
    language_model.says("Ready.")
    assert probe_endpoint(ws.settings).works and language_model.site.requests[0].path == PATH + query


def test_half_a_configuration_says_what_is_missing():
    assert "Set both" in probe_endpoint(Settings(llm_model="scripted")).message


def test_the_key_is_never_shown(tmp_path):
    settings = load_settings(tmp_path, llm_key=f"{KEY}\n")
    assert settings.llm_key.get_secret_value() == KEY
    assert KEY not in f"{settings.shown()} {settings!r}"
    for wrong in ({"llm_key": f"{KEY}é"}, {"llm_key": [KEY]}, {"llm_url": f"ftp://me:{KEY}@localhost/v1"}):
        with pytest.raises(UsageError, match="llm_") as raised:
            load_settings(tmp_path, **wrong)
        assert KEY not in str(raised.value)


def test_the_doctor_asks_the_model_unless_it_is_offline(vouch, language_model):
    def check(*flags):
        checks = json.loads(vouch.attempt("doctor", "--json", *flags).out)["checks"]
        return next(each for each in checks if each["name"] == "llm")

    language_model.says("Ready.")
    assert check("--offline")["status"] == "skipped" and not language_model.site.requests
    assert check()["status"] == "ok"
    language_model.replies(Reply(f"Wrong key {KEY}", 401))
    failed = check()
    assert failed["status"] == "failed" and "`llm_key`" in failed["detail"] and KEY not in str(failed)
