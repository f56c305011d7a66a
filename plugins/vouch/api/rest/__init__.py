"""The routes under `/api`. Each calls what its command calls, and returns that command's JSON."""

from vouch.api.rest import ask, documents, memory, review, withdrawal

ROUTERS = [ask.router, documents.router, memory.router, review.router, withdrawal.router]
