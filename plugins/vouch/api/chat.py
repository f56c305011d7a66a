"""The OpenAI-compatible chat routes, and escaping of their replies' Markdown.

They keep no state, and read only the last message of the user.
"""

import re
import secrets
from collections.abc import AsyncIterator
from typing import Annotated, Any, Literal

from fastapi import APIRouter
from pydantic import BaseModel, BeforeValidator, Field
from starlette.responses import Response, StreamingResponse

from vouch import memory
from vouch.answer.answers import Answer
from vouch.answer.plain_text import plain_text
from vouch.api.dependencies import Caller, TheService
from vouch.api.errors import refusal
from vouch.api.responses import Json
from vouch.api.schemas import Text
from vouch.errors import UsageError
from vouch.json_form import to_json

# The bracket of a Markdown image, or the start of a tag that loads something, with any backslashes before it.
_LOADS = re.compile(
    r"(\\*)((?<=!)\[(?=.*\]\()|<(?=(?:img|image|iframe|video|audio|embed|object|link|script|style|svg|source)\b))", re.I
)
_INDENT = "    "


MODEL = "vouch"
_MODEL_CARD = {"id": MODEL, "object": "model", "created": 0, "owned_by": "vouch"}
_TOKEN = re.compile(r"\w+|[^\w\s]")

router = APIRouter(prefix="/v1", tags=["chat"])


class ContentPart(BaseModel):
    type: Text
    text: Text | None = None


def _as_parts(content: Any) -> Any:
    if not isinstance(content, str | list | None):
        raise ValueError("it must be text, or a list of parts")
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


class Message(BaseModel):
    role: Literal["system", "developer", "user", "assistant", "tool", "function"]
    content: Annotated[
        list[ContentPart] | None, BeforeValidator(_as_parts, json_schema_input_type=str | list[ContentPart] | None)
    ] = Field(default=None, max_length=100)


class StreamOptions(BaseModel):
    include_usage: bool | None = None


class ChatRequest(BaseModel):
    """Other fields of OpenAI's, such as `temperature` and `tools`, are accepted and have no effect."""

    model: Text = MODEL
    messages: list[Message] = Field(min_length=1, max_length=10_000)
    n: Literal[1] | None = None
    stream: bool | None = None
    stream_options: StreamOptions | None = None
    save_to_graph: bool | None = Field(default=None, description="Save this turn to the asker's private memory.")

    def question(self) -> str:
        last = next((message.content for message in reversed(self.messages) if message.role == "user"), None)
        if text := "\n".join(part.text for part in last or () if part.text).strip():
            return text
        raise UsageError("The last message with the role `user` must hold text. Vouch reads no images, audio or files.")


@router.get("/models")
async def list_models(_: Caller) -> Response:
    return Json({"object": "list", "data": [_MODEL_CARD]})


@router.get("/models/{model}")
async def show_model(model: str, _: Caller) -> Response:
    return Json(_MODEL_CARD) if model == MODEL else _no_such_model()


@router.post("/chat/completions")
async def chat(body: ChatRequest, user: Caller, service: TheService) -> Response:
    """The message is the plain-text answer. The reply, or the chunk that finishes it, has the Answer under `vouch`."""
    if body.model != MODEL:
        return _no_such_model()
    question = body.question()
    answer = await service.ask(user, question, "chat")
    if body.save_to_graph:
        await service.writes.run(lambda: memory.save_turn(service.ws, user, question, answer.sentences, door="chat"))
        service.metrics.saves.inc()
    text = inert(plain_text(answer))
    head = {"id": f"chatcmpl-{secrets.token_hex(12)}", "created": int(service.ws.now().timestamp()), "model": MODEL}
    usage = _usage(question, text)
    if body.stream:
        wanted = body.stream_options and body.stream_options.include_usage
        return StreamingResponse(_events(head, text, answer, usage if wanted else None), media_type="text/event-stream")
    choice = _choice("stop", message={"role": "assistant", "content": text, "refusal": None})
    return Json(head | {"object": "chat.completion", "choices": [choice], "usage": usage, "vouch": answer})


async def _events(head: dict[str, Any], text: str, answer: Answer, usage: dict[str, int] | None) -> AsyncIterator[str]:
    """The answer is whole and checked before the first event, so a failure is an HTTP status, never half a reply."""

    def event(*choices: dict[str, Any], **more: object) -> str:
        chunk = head | {"object": "chat.completion.chunk", "choices": choices} | ({"usage": None} if usage else {})
        return f"data: {to_json(chunk | more)}\n\n"

    yield event(_choice(None, delta={"role": "assistant", "content": ""}))
    for line in text.splitlines(keepends=True):
        yield event(_choice(None, delta={"content": line}))
    yield event(_choice("stop", delta={}), vouch=answer)
    if usage:
        yield event(usage=usage)
    yield "data: [DONE]\n\n"


def _choice(finish_reason: str | None, **content: object) -> dict[str, Any]:
    return {"index": 0, **content, "logprobs": None, "finish_reason": finish_reason}


def _usage(question: str, text: str) -> dict[str, int]:
    """Words and marks stand in for tokens, since an answer needs no language model."""
    read, written = len(_TOKEN.findall(question)), len(_TOKEN.findall(text))
    return {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written}


def _no_such_model() -> Response:
    return refusal("/v1/", 404, f"The only model here is `{MODEL}`.", param="model", code="model_not_found")


def inert(text: str) -> str:
    """An indented block becomes code by the empty line before it, and is otherwise left as it is."""
    lines: list[str] = []
    for line in text.split("\n"):
        if not line.startswith(_INDENT):
            # The source's own backslashes are doubled, or one of them would cancel ours.
            lines.append(_LOADS.sub(r"\1\1\\\2", line))
        elif lines and lines[-1].startswith(_INDENT):
            lines.append(line)
        else:
            lines += ["", line]
    return "\n".join(lines)
