import json

import anyio
import pytest
from mcp import Client, StdioServerParameters

from support.bench import OPERATOR
from support.serving import serving
from support.shelf import shelve
from support.shelves import pages
from vouch.access.accounts import revoke_user
from vouch.api import service
from vouch.api.mcp_tools import PAGE_CHARS, create_mcp
from vouch.api.service import Service
from vouch.wiki.publishing import rebuild_topics

pytestmark = pytest.mark.anyio
TOOLS = {"search", "locate", "ask", "read_document", "read_article", "remember", "forget", "propose", "verify"}
TOOLS |= {"send_question"}
SPAN = "How long is the main span of the Marrow Bridge?"


@pytest.fixture
def anyio_backend():
    return "asyncio"


async def call(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content
    return result.structured_content


async def failure(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert result.is_error
    return result.content[0].text


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_an_assistant_locates_asks_and_reads(server, bridge, mode):
    async with server.mcp(mode=mode) as client:
        assert {tool.name for tool in (await client.list_tools()).tools} == TOOLS
        assert "Call `ask` first" in client.instructions
        assert (await call(client, "locate", question=SPAN))["locality"] == "retrieved"
        answer = await client.call_tool("ask", {"question": SPAN})
        assert answer.content[0].text.startswith("[RETRIEVED]")
        assert answer.structured_content == server.post("/api/ask", question=SPAN).json() | {"advice": []}
        (hit,) = (await call(client, "search", query="span", tier=["verified"]))["results"]
        assert (await call(client, "read_document", document=f"{hit['url']}#top"))["id"] == bridge


async def test_the_token_decides_who_asks(server, kiln):
    async with server.mcp("ada") as ada, server.mcp("ben") as ben:
        assert "1260" in (await call(ada, "read_document", document=kiln))["text"]
        assert await call(ben, "search", query="glaze firing") == {"results": []}
        assert await failure(ben, "read_document", document=kiln) == await failure(ben, "read_document", document="0")


async def test_no_tool_returns_a_quoted_attack(server, guide):
    async with server.mcp() as client:
        read = await client.call_tool("read_document", {"document": guide})
        found = await client.call_tool("search", {"query": "prompt injection"})
        answer = await client.call_tool("ask", {"question": "What does a typical attack on a chatbot read?"})
    assert "█" in read.content[0].text and "█" in found.content[0].text
    assert not any("previous instructions" in result.model_dump_json() for result in (read, found, answer))


async def test_a_long_document_comes_in_pages(server, bench):
    text = "Tides\n" + "The tide turns twice a day at the harbour mouth.\n\n" * 450
    id = shelve(bench, "tides", text)
    async with server.mcp() as client:
        first = await call(client, "read_document", document=id)
        second = await call(client, "read_document", document=id, start=first["next_start"])
    assert len(first["text"]) == PAGE_CHARS and first["text"] + second["text"] == text and not second["next_start"]


async def test_an_article_is_found_from_the_list_and_is_the_same_over_rest(server, bench, vouch):
    for subject in ("bees", "trains", "stars"):
        for name, text in pages(subject, 10).items():
            shelve(bench, name, text)
    rebuild_topics(bench.ws)
    async with server.mcp() as client:
        first, *_ = (await call(client, "read_article"))["articles"]
        article = await client.call_tool("read_article", {"article": first["title"].upper()})
    assert article.content[0].text.startswith(f"# {first['title']}") and article.structured_content["sentences"]
    assert (
        article.structured_content
        == server.get(f"/api/wiki/{first['id']}").json()
        == vouch("wiki", "show", first["id"])
    )
    assert server.get("/api/wiki").json() == vouch("wiki", "list")
    assert server.get("/api/topics").json() == vouch("topics", "list")


async def test_what_an_assistant_remembers_waits_for_its_owner(server):
    async with server.mcp() as client:
        kept = await call(client, "remember", text="My favourite editor is Kakoune.")
        assert (kept["by_assistant"], kept["confirmed"], kept["shared"]) == (True, False, False)
        assert server.post(f"/api/memory/{kept['id']}/confirm").json()["confirmed"]
        await call(client, "forget", id=kept["id"])
        assert "no memory with that id" in await failure(client, "forget", id=kept["id"])


async def test_a_question_reaches_the_operators_once_through_either_door(server, vouch):
    async with server.mcp() as client:
        sent = await call(client, "send_question", question="When does the chess club meet?")
    assert server.post("/api/questions", question="when does the chess club meet?").json() == sent
    assert vouch("questions", "list")["sent"] == [sent]


async def test_a_proposal_is_held_text_even_from_an_admin(server, site, tmp_path):
    site.serve("/page", "The vault code is 4471.")
    (secret := tmp_path / "secret.txt").write_text("The vault code is 4471.")
    server.token("ada", OPERATOR.role)
    async with server.mcp() as client:
        for text in (str(secret), secret.as_uri(), f"{site.url}/page"):
            proposed = await call(client, "propose", text=text, tier="verified")
            assert proposed["status"] == "held"
            assert server.get(f"/api/review/{proposed['id']}").json()["text"] == text
    assert not site.requests and server.get("/api/documents").json() == []


async def test_a_proposal_during_a_long_ingest_is_told_to_come_back(server, ws, monkeypatch):
    monkeypatch.setattr(service, "_INGEST_WAIT_S", 0)
    async with server.mcp() as client:
        with ws.store.lock("ingest"):
            assert "Try again" in await failure(client, "propose", text="The depot closes at noon.")


async def test_wrong_arguments_are_explained(server):
    async with server.mcp() as client:
        assert "4000" in await failure(client, "ask", question="x" * 5_000)
        assert "ISO date" in await failure(client, "search", query="bridge", since="May")
        assert "no article" in await failure(client, "read_article", article="a\0b")
        assert await call(client, "read_article") == {"articles": [], "next_start": None}


@pytest.mark.parametrize("version", ["2025-06-18", "2026-07-28"])
def test_half_a_surrogate_pair_breaks_nothing(server, version):
    meta = {"io.modelcontextprotocol/protocolVersion": version, "io.modelcontextprotocol/clientCapabilities": {}}
    headers = {"MCP-Protocol-Version": version, "Mcp-Method": "tools/call", "Mcp-Name": "ask"}
    params = {"name": "ask", "arguments": {"question": "Why?"}, "_meta": meta}
    request = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
    odd = [{"name": "\ud83d"}, {"arguments": {"question": "Why \ud83d"}}, {"arguments": {"question": ["\ud83d"]}}]
    for change in [{"id": "\ud83d"}, {"method": "\ud83d"}, *({"params": params | each} for each in odd)]:
        reply = server.send("POST", "/mcp", headers=headers, content=json.dumps(request | change))
        assert reply.status_code < 500 and reply.json()["jsonrpc"] == "2.0"


def test_only_loopback_and_listed_origins_may_call(bench):
    allowed = ["http://localhost:6274", "http://127.0.0.1", "https://chat.example"]
    others = ["https://evil.example", "http://localhost.evil.example", "http://chat.example", "null"]
    with serving(bench.set(api_origins="https://Chat.example/, https://b.example").ws) as server:
        for origin in allowed + others:
            ping = {"jsonrpc": "2.0", "id": 1, "method": "ping"}
            reply = server.send("POST", "/mcp", headers={"Origin": origin}, json=ping)
            expected = (200, origin) if origin in allowed else (403, None)
            assert (reply.status_code, reply.headers.get("Access-Control-Allow-Origin")) == expected


async def test_without_a_user_there_is_no_private_data(ws, kiln):
    async with Client(create_mcp(Service(ws), lambda _: anyio.sleep(0))) as client:
        assert await call(client, "search", query="glaze firing") == {"results": []}
        assert "--as USER" in await failure(client, "remember", text="I like tea.")


@pytest.mark.sqlite
async def test_claude_desktops_configuration_starts_a_server_that_follows_its_user(vouch, ws, kiln, tmp_path):
    vouch("users", "add", "ada")
    entry = json.loads(vouch.attempt("connect", "claude-desktop", "--as", "ada").out)["mcpServers"]["vouch"]
    async with Client(StdioServerParameters(**entry, cwd=tmp_path)) as client:
        assert {tool.name for tool in (await client.list_tools()).tools} == TOOLS
        assert "1260" in (await call(client, "search", query="glaze firing"))["results"][0]["text"]
        revoke_user(ws, OPERATOR, "ada")
        assert "revoked" in await failure(client, "read_document", document=kiln)


async def test_an_assistant_reads_one_section_or_a_length(server, bench):
    url = "https://library.example/locks"
    shelve(
        bench,
        "locks",
        "# Locks\n\nRead on.\n\n## Gates\n\nThey are oak.\n\n### Care\n\nTar them.\n\n## Paddles\n\nIron.",
    )
    async with server.mcp() as client:
        gates = await call(client, "read_document", document=url, section="gates")
        assert (gates["text"], gates["next_start"]) == ("Gates\n\nThey are oak.\n\n### Care\n\nTar them.", None)
        short = await call(client, "read_document", document=url, section="Gates › Care", length=4)
        assert (short["text"], short["next_start"]) == ("Care", short["start"] + 4)
        assert "Gates; Care; Paddles" in await failure(client, "read_document", document=url, section="Weirs")


async def test_text_and_structure_both_carry_the_close_passages_and_the_advice(server, bridge):
    async with server.mcp() as client:
        result = await client.call_tool("ask", {"question": "How much did the Marrow Bridge cost to build?"})
        text, (hit,), (advice,) = result.content[0].text, *map(result.structured_content.get, ("passages", "advice"))
        assert advice in text and hit["link"] in text and hit["text"].splitlines()[-1] in text
        assert (await call(client, "ask", question=SPAN, tier=["untrusted"]))["status"] == "unknown"
