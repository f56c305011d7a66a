"""The routes under `/api`. Each calls what its command calls, and returns that command's JSON."""

from vouch.api.rest import asking, memory, reading, review, withdrawal

ROUTERS = [asking.router, reading.router, memory.router, review.router, withdrawal.router]
