"""Chat services' webhooks. Every request is turned to a server on loopback before it connects."""

import json
import logging
from urllib.parse import urlsplit

import httpx
import pytest
from pydantic import SecretStr
from requests.adapters import HTTPAdapter

from support.site import Reply
from vouch.health.notifications.outbox import announce
from vouch.store.health import deliveries

FLOW = "workflows/ab12/triggers/manual/paths/invoke?api-version=1&sp=%2Ftriggers%2Fmanual%2Frun&sv=1.0&sig=s3cret"


def card(body):
    (attachment,) = body["attachments"]
    assert (body["type"], attachment["content"]["type"]) == ("message", "AdaptiveCard")
    return "".join(block["text"] for block in attachment["content"]["body"])


# Each address, and where that service looks for the text.
SERVICES = {
    "Teams": (f"https://a.b.environment.api.powerplatform.com:443/powerautomate/automations/direct/{FLOW}", card),
    "Teams on Azure": (f"https://prod-1.westus.logic.azure.com/{FLOW}", card),
    "Discord": ("https://discord.com/api/webhooks/123/s3cret", lambda body: body["content"]),
    "Discord thread": ("https://ptb.discord.com/api/v10/webhooks/1/s3cret?thread_id=7", lambda body: body["content"]),
    "Slack": ("https://hooks.slack.com/services/T1/B2/s3cret", lambda body: body["attachments"][0]["text"]),
    "Google Chat": ("https://chat.googleapis.com/v1/spaces/A/messages?key=k&token=s3cret", lambda body: body["text"]),
    "plain": ("https://chat.example.org/hooks/s3cret", lambda body: body["text"]),
}


@pytest.fixture
def hook(bench, site, monkeypatch):
    send, handle = HTTPAdapter.send, httpx.HTTPTransport.handle_request

    def by_requests(adapter, request, **options):
        request.url = f"{site.url}/hook?{urlsplit(request.url).query}"
        return send(adapter, request, **options | {"proxies": {}})

    def by_httpx(_, request):
        request.url = httpx.URL(f"{site.url}/hook")
        return handle(httpx.HTTPTransport(), request)

    monkeypatch.setattr(HTTPAdapter, "send", by_requests)
    monkeypatch.setattr(httpx.HTTPTransport, "handle_request", by_httpx)

    def set_up(url, reply="ok", **more):
        site.serve("/hook", reply, **more)
        bench.set(webhook_url=SecretStr(url))

    return set_up


def errors(ws):
    with ws.store.read() as db:
        return [each.error for each in deliveries.unsent(db)]


@pytest.mark.parametrize("name", SERVICES)
def test_a_pasted_address_gets_the_message_in_its_own_form_and_as_plain_text(ws, site, hook, caplog, name):
    url, text_of = SERVICES[name]
    caplog.set_level(logging.DEBUG)
    hook(url)
    lures = ["@everyone", "<!channel>", "<at>Ada</at>", "<users/all>", "](", "https://lure.example"]
    assert announce(ws, "task", "one", f"The task of vouch_ingest failed.\n{' '.join(lures)}")["sent"] == 1

    (request,) = site.requests
    text = text_of(json.loads(request.body))
    assert text.startswith("Vouch: The task of vouch_ingest failed\n") and text.endswith("http://127.0.0.1:8501/")
    assert [lure for lure in lures if lure in text] == [] and "everyone" in text
    assert b"github" not in request.body and "s3cret" not in caplog.text
    assert ("thread_id=7" in request.path) == ("thread" in name)


def test_a_message_past_the_services_limit_arrives_in_parts(ws, site, hook):
    hook(SERVICES["Discord"][0])
    site.routes["/hook"] = lambda request: Reply("", 400 if len(json.loads(request.body)["content"]) > 2000 else 204)
    lines = [f"Source number {number} cannot be fetched." for number in range(150)]
    assert announce(ws, "task", "one", "\n".join(["Many failed.", *lines]))["sent"] == 1
    arrived = "\n".join(json.loads(request.body)["content"] for request in site.requests)
    assert [line for line in lines if line not in arrived] == []


@pytest.mark.parametrize("status", [404, 307])
def test_a_refusal_or_a_redirect_is_a_failure_that_keeps_the_secret(ws, site, other_site, hook, caplog, status):
    caplog.set_level(logging.DEBUG)
    hook(SERVICES["Teams"][0], "s3cret is unknown", status=status, location=other_site.serve("/elsewhere"))
    assert announce(ws, "task", "one", "It failed.")["failed"] == 1
    (error,) = errors(ws)
    assert f"answered {status}" in error and "s3cret" not in error + caplog.text and len(site.requests) == 1


@pytest.mark.parametrize(("reply", "sent"), [("1", 1), ("Delivery failed", 0)])
def test_an_old_teams_connector_is_believed_only_when_it_says_so(ws, hook, reply, sent):
    hook("https://acme.webhook.office.com/webhookb2/s3cret", reply)
    assert announce(ws, "task", "one", "It failed.")["sent"] == sent
    assert all("Workflows" in error for error in errors(ws))
