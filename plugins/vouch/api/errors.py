"""Error responses, in the shape that each kind of client expects."""

import logging
from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from vouch.api.limits import BusyError
from vouch.api.responses import Json
from vouch.errors import ConflictError, ForbiddenError, NotFoundError, UsageError, VouchError

_STATUS = {UsageError: 400, ForbiddenError: 403, NotFoundError: 404, ConflictError: 409}
_OPENAI_TYPES = {401: "authentication_error", 403: "permission_error", 429: "rate_limit_error"}
_OPENAI_CODES = {401: "invalid_api_key", 413: "request_too_large", 429: "rate_limit_exceeded"}
_JSON_RPC_SERVER_ERROR = -32000
_PROBLEMS_NAMED = 3
_FIELD_CHARS = 80

log = logging.getLogger(__name__)


def refusal(
    path: str,
    status: int,
    message: str,
    headers: Mapping[str, str] | None = None,
    *,
    param: str | None = None,
    code: str | None = None,
) -> Response:
    body: dict[str, Any] = {"detail": message}
    if path.startswith("/v1/"):
        kind = _OPENAI_TYPES.get(status, "invalid_request_error" if status < 500 else "server_error")
        body = {"error": {"message": message, "type": kind, "param": param, "code": code or _OPENAI_CODES.get(status)}}
    elif is_mcp(path):
        body = {"jsonrpc": "2.0", "id": None, "error": {"code": _JSON_RPC_SERVER_ERROR, "message": message}}
    return Json(body, status, headers)


def is_mcp(path: str) -> bool:
    return path.rstrip("/") == "/mcp"


async def refuse(request: Request, error: Exception) -> Response:
    path = request.scope["path"]
    match error:
        case BusyError():
            return refusal(path, 429, str(error), {"Retry-After": str(error.retry_after_s)})
        case VouchError():
            status = next((status for kind, status in _STATUS.items() if isinstance(error, kind)), 503)
            if status == 503:
                log.error("%s", error)
            return refusal(path, status, str(error))
        case RequestValidationError():
            problems = error.errors()[:_PROBLEMS_NAMED]
            return refusal(path, 400, " ".join(map(_explain, problems)), param=_field(problems[0]))
        case HTTPException():
            bare = error.detail == HTTPStatus(error.status_code).phrase
            message = f"{error.detail}. /docs lists the routes." if bare else error.detail
            return refusal(path, error.status_code, message, error.headers)
        case _:
            return refusal(path, 500, "This is a fault in Vouch. The server's log has the details.")


def _field(problem: Mapping[str, Any]) -> str | None:
    if problem["type"] == "json_invalid":
        return None
    # The first step of the path is only "body" or "query".
    return ".".join(map(str, problem["loc"][1:]))[:_FIELD_CHARS] or None


def _explain(problem: Mapping[str, Any]) -> str:
    """The value itself is left out: it may be huge, or private."""
    if (field := _field(problem)) is None:
        return "The body must be one JSON object, in UTF-8. /docs shows its fields."
    return f"`{field}`: {problem['msg'].removeprefix('Value error, ')}."
