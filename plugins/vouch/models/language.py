"""The optional language model, behind any OpenAI-compatible endpoint.

Errors name a cause and never quote the endpoint, whose reply may repeat the key or the passages.
"""

import asyncio
import json
import re
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from vouch.errors import ModelError
from vouch.proxies import bypasses_proxy
from vouch.settings import Settings

if TYPE_CHECKING:
    import httpx2

MAX_REPLY_BYTES = 1_000_000
MAX_REPLY_CHARS = 8_000
# Shorter keys are placeholders, such as "ollama", which an honest reply may contain.
_MIN_SECRET_CHARS = 16
_THINKING = re.compile(r"\A.*</think>|<think>.*", re.DOTALL)
_UNPRINTABLE = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2066-\u2069\ud800-\udfff\U000e0000-\U000e007f]"
)
_NEXT_STEPS = {
    400: "Check `llm_model`, and that its context holds 12,000 tokens.",
    401: "Check `llm_key`.",
    403: "Check `llm_key`.",
    404: "Check `llm_model`, and that `llm_url` ends in /v1.",
    429: "Its rate limit or quota is used up.",
}


@dataclass(frozen=True)
class Completion:
    """`cut_short` says that the text stops at a limit, perhaps in the middle of a sentence."""

    text: str
    cut_short: bool


@dataclass(frozen=True)
class Probe:
    works: bool
    message: str
    duration_s: float


class _StatusError(ModelError):
    def __init__(self, status: int) -> None:
        step = _NEXT_STEPS.get(status, "Check `llm_url` and the endpoint's own log.")
        super().__init__(f"The language model's endpoint answered with HTTP {status}. {step}")
        self.status = status


def complete(settings: Settings, instructions: str, data: str) -> Completion:
    """One reply within `llm_deadline_s`, or a ModelError."""
    if not (settings.llm_url and settings.llm_model):
        raise ModelError("No language model is set. Set both `llm_url` and `llm_model`.")
    data = data.encode("utf-8", "replace").decode()
    messages = [{"role": "system", "content": instructions}, {"role": "user", "content": data}]
    # Only cancelling bounds a reply that trickles in. The thread is for callers that run an event loop already.
    with ThreadPoolExecutor(1) as thread:
        body = thread.submit(asyncio.run, _exchange(settings, messages)).result()
    reply = _parse(body)
    # Some gateways report a wrong key as an ordinary reply, and quote it.
    key = settings.llm_key.get_secret_value() if settings.llm_key else ""
    if len(key) >= _MIN_SECRET_CHARS and key in reply.text:
        raise ModelError("The language model's reply repeats its key, so it was discarded. Check `llm_key`.")
    return reply


def probe_endpoint(settings: Settings) -> Probe:
    """Ask for a few words in the way that answers do, sending nothing from the store."""
    started = time.monotonic()
    try:
        complete(settings, "Reply in one short sentence.", "Say that you are ready.")
    except ModelError as error:
        return Probe(False, str(error), time.monotonic() - started)
    return Probe(True, f"{settings.llm_model} answered.", time.monotonic() - started)


async def _exchange(settings: Settings, messages: list[dict[str, str]]) -> bytes:
    base, mark, query = (settings.llm_url or "").partition("?")
    url = f"{base.rstrip('/')}/chat/completions{mark}{query}"
    request = {"model": settings.llm_model, "messages": messages}
    try:
        async with asyncio.timeout(settings.llm_deadline_s), await asyncio.to_thread(_client, settings) as client:
            try:
                return await _post(client, url, **request, temperature=0, max_tokens=settings.llm_max_tokens)
            except _StatusError as error:
                if error.status != 400:
                    raise
                # Reasoning models refuse both parameters, and many local servers ignore the newer one.
                return await _post(client, url, **request, max_completion_tokens=settings.llm_max_tokens)
    except TimeoutError:
        deadline = f"{settings.llm_deadline_s:g} s (`llm_deadline_s`)"
        raise ModelError(f"The language model did not answer within {deadline}. Try again, or raise that.") from None


def _client(settings: Settings) -> "httpx2.AsyncClient":
    """Not the openai package's, which sends what the OPENAI_* variables hold for another endpoint."""
    import httpx2

    url, key = settings.llm_url or "", settings.llm_key.get_secret_value() if settings.llm_key else "none"
    try:
        # A transport of its own ignores the proxy variables, and still reads SSL_CERT_FILE.
        transport = httpx2.AsyncHTTPTransport() if bypasses_proxy(url) else None
        headers = {"Authorization": f"Bearer {key}", "Accept": "application/json"}
        return httpx2.AsyncClient(headers=headers, timeout=None, transport=transport)
    except (httpx2.InvalidURL, ValueError, ImportError, OSError):
        raise ModelError(
            "The language model cannot be asked. Check `llm_url`, the proxy variables and SSL_CERT_FILE."
        ) from None


async def _post(client: "httpx2.AsyncClient", url: str, **request: Any) -> bytes:
    import httpx2

    body = bytearray()
    try:
        async with client.stream("POST", url, json=request) as response:
            if not response.is_success:
                raise _StatusError(response.status_code)
            async for piece in response.aiter_bytes():
                body += piece
                if len(body) > MAX_REPLY_BYTES:
                    raise ModelError(
                        f"The language model's reply is longer than {MAX_REPLY_BYTES:,} bytes. Check `llm_url`."
                    )
    except (httpx2.HTTPError, httpx2.InvalidURL, OSError, UnicodeError):
        raise ModelError("The connection to the language model failed. Check `llm_url`, and that it is up.") from None
    return bytes(body)


def _parse(body: bytes) -> Completion:
    try:
        choice = json.loads(body)["choices"][0]
        content, stopped = choice["message"]["content"] or "", choice.get("finish_reason") == "length"
        if isinstance(content, list):
            content = "".join(part["text"] for part in content if part["type"] == "text")
        text = _UNPRINTABLE.sub("", _THINKING.sub("", content)).strip()
    except (ValueError, LookupError, TypeError, RecursionError):
        raise ModelError("The language model's reply is not a chat completion. Check `llm_url`.") from None
    if not text:
        step = " Raise `llm_max_tokens`." if stopped else " Try again, or check `llm_model`."
        raise ModelError(f"The language model's reply is empty.{step}")
    return Completion(text[:MAX_REPLY_CHARS], stopped or len(text) > MAX_REPLY_CHARS)
