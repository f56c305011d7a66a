"""FastAPI dependencies: the authenticated user and the service."""

from typing import Annotated

from fastapi import Depends, Request
from fastapi.security import HTTPBearer
from pydantic import BaseModel, ConfigDict

from vouch.api.service import Service
from vouch.records import User

# The middleware has checked the token already. This declares it, so that the OpenAPI page can send one.
_BEARER = HTTPBearer(auto_error=False, description="From `vouch users add NAME`.")


class Body(BaseModel):
    """A misspelt field is refused, or `{"shard": true}` would quietly do something else."""

    model_config = ConfigDict(extra="forbid")


async def _user(request: Request, _: Annotated[object, Depends(_BEARER)]) -> User:
    return request.state.user


async def _service(request: Request) -> Service:
    return request.app.state.service


Caller = Annotated[User, Depends(_user)]
TheService = Annotated[Service, Depends(_service)]
