"""What a route is given: who asks, and the desk."""

from typing import Annotated

from fastapi import Depends, Request
from fastapi.security import HTTPBearer
from pydantic import BaseModel, ConfigDict

from vouch.api.desk import Desk
from vouch.records import User

# The gate has checked the token already. This declares it, so that the OpenAPI page can send one.
_BEARER = HTTPBearer(auto_error=False, description="From `vouch users add NAME`.")


class Body(BaseModel):
    """A misspelt field is refused, or `{"shard": true}` would quietly do something else."""

    model_config = ConfigDict(extra="forbid")


async def _user(request: Request, _: Annotated[object, Depends(_BEARER)]) -> User:
    return request.state.user


async def _desk(request: Request) -> Desk:
    return request.app.state.desk


Caller = Annotated[User, Depends(_user)]
TheDesk = Annotated[Desk, Depends(_desk)]
