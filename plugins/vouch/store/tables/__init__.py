"""The tables as they are today, a module for each area. A test holds the migrations to them."""

from importlib import import_module

from sqlalchemy import MetaData

from vouch.store.tables.base import metadata

AREAS = [
    "catalogue",
    "claims",
    "documents",
    "fetches",
    "graph",
    "index",
    "memory",
    "operations",
    "quality",
    "quarterly",
    "use",
    "users",
    "vetting",
    "wiki",
    "withdrawals",
]


def whole_schema() -> MetaData:
    for area in AREAS:
        import_module(f"{__name__}.{area}")
    return metadata
