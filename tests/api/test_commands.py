import json
import socket

import openai
import pytest

from support.launching import Launched, free_ports


def test_open_webuis_variables_open_a_server_on_loopback(vouch, bench, tmp_path):
    (port,) = free_ports(1)
    bench.set(api_port=port)
    first = dict(line.split("=") for line in vouch.attempt("connect", "open-webui").out.splitlines())
    second = vouch("connect", "open-webui")
    with Launched(tmp_path / "log", "serve") as server:
        assert server.listening() == {("127.0.0.1", port)}
        for variables in (first, second):
            client = openai.OpenAI(base_url=variables["OPENAI_API_BASE_URL"], api_key=variables["OPENAI_API_KEY"])
            reply = client.chat.completions.create(model="vouch", messages=[{"role": "user", "content": "Walrus?"}])
            assert reply.vouch["status"] == "unknown"
    assert "Walrus" not in server.said() and "Traceback" not in server.said()
    assert [(user["name"], user["service"]) for user in vouch("users", "list")] == [("open-webui", True)]


def test_a_configuration_holds_no_secret_setting(vouch, monkeypatch):
    monkeypatch.setenv("VOUCH_LLM_KEY", "sk-private")
    monkeypatch.setenv("VOUCH_TIME_ZONE", "Europe/Paris")
    ended = vouch.attempt("connect", "claude-desktop")
    assert json.loads(ended.out)["mcpServers"]["vouch"]["env"]["VOUCH_TIME_ZONE"] == "Europe/Paris"
    assert "sk-private" not in ended.out + ended.err and "VOUCH_LLM_KEY" in ended.err


def test_wrong_usage_is_refused_before_anything_starts(vouch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        for words, cause in [
            (["serve", "--port", taken.getsockname()[1]], "in use"),
            (["mcp", "--as", "nobody-here"], "no user"),
            (["connect", "claude-desktop", "--as", "nobody-here"], "no user"),
            (["connect", "open-webui", "--url", "localhost:8000"], "base URL"),
        ]:
            ended = vouch.attempt(*words)
            assert (ended.status, ended.out) == (2, "") and cause in ended.err
    assert vouch("users", "list") == []


@pytest.mark.parametrize(
    ("client", "key"), [("claude-code", "mcpServers"), ("cursor", "mcpServers"), ("vscode", "servers")]
)
def test_an_editor_gets_the_same_server_in_its_own_form(vouch, client, key):
    desktop = vouch("connect", "claude-desktop")["mcpServers"]["vouch"]
    assert vouch("connect", client) == {key: {"vouch": {"type": "stdio", **desktop}}}
