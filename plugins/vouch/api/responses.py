"""JSON responses, the same as the command line's. A list is a bare array there, so its paging goes in headers."""

from collections.abc import Sequence
from typing import Annotated

from fastapi import Depends, Query, Request
from starlette.responses import JSONResponse

from vouch.json_form import to_json


class Json(JSONResponse):
    def render(self, content: object) -> bytes:
        return to_json(content).encode()


class Paging:
    def __init__(
        self,
        request: Request,
        limit: Annotated[int, Query(ge=1, le=1_000)] = 100,
        offset: Annotated[int, Query(ge=0, le=10**9)] = 0,
    ) -> None:
        self._request, self._limit, self._offset = request, limit, offset

    def of(self, everything: Sequence[object], *, complete: bool = True) -> Json:
        """Without `complete`, `everything` need only reach one past this page, and no total is given."""
        end = self._offset + self._limit
        headers = {"X-Total-Count": str(len(everything))} if complete else {}
        if end < len(everything):
            # Relative, since behind a proxy this server does not know its own address.
            following = self._request.url.include_query_params(offset=end)
            headers["Link"] = f'<{following.path}?{following.query}>; rel="next"'
        return Json(everything[self._offset : end], headers=headers)


Page = Annotated[Paging, Depends()]
