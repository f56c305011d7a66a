"""Sources that hold different versions of one product's manual."""

import re
from collections import defaultdict
from typing import NamedTuple

from sqlalchemy import Connection, exists, select

from vouch.records import Tier, User
from vouch.store.access.serving import source_readable_by
from vouch.store.tables.catalogue import sources
from vouch.store.tables.documents import documents

_PRODUCT, _VERSION = (sources.c.entry[name].as_string() for name in ("product", "version"))
_EDITIONS = select(sources.c.id, _PRODUCT, _VERSION).where(_PRODUCT.is_not(None), _VERSION.is_not(None))


class Choice(NamedTuple):
    """The sources of the versions that a text does not mean, and that text without the versions that it names."""

    other_sources: tuple[str, ...]
    text: str


def other_versions(db: Connection, source_id: str) -> set[str]:
    """The sources with this one's product and another version."""
    rows = db.execute(_EDITIONS).all()
    own = [(product.casefold(), version) for id, product, version in rows if id == source_id]
    return {id for id, product, version in rows for ours in own if product.casefold() == ours[0] and version != ours[1]}


def choose(db: Connection, text: str, user: User | None, source_id: str | None = None) -> Choice:
    """Of each product, a text means its own source's version, else those that it names, else the newest."""
    filled = exists().where(documents.c.source_id == sources.c.id, documents.c.state == "active")
    open_to_user = (source_readable_by(user) & (sources.c.tier != Tier.BLOCKED) & filled) | (sources.c.id == source_id)
    products: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for id, product, version in db.execute(_EDITIONS.where(open_to_user)):
        products[product.casefold()][id] = version
    others = []
    for product, by_source in products.items():
        patterns = {version: _naming(product, version) for version in by_source.values()}
        named = {version for version, pattern in patterns.items() if pattern.search(text)}
        meant = {by_source[source_id]} if source_id in by_source else named or {max(patterns, key=_order)}
        others += [id for id, version in by_source.items() if version not in meant]
        if len(named) == 1:
            text = patterns[named.pop()].sub(lambda found: found["product"] or "", text)
    return Choice(tuple(sorted(others)), text)


def _naming(product: str, version: str) -> re.Pattern[str]:
    """A bare number names a version only after the product's name. One with a dot does so anywhere."""
    lead = rf"(?P<product>{re.escape(product)})[ -]?(?:version |v)?|(?:in |for |on )?(?:version |release |v)"
    bare = "" if version.isdigit() else "|(?:in |for |on )?"
    return re.compile(
        rf"(?<![\w.])(?:{lead}{bare}){re.escape(version.removeprefix('v'))}(?:\.[\dx]+)*(?![\w%])", re.IGNORECASE
    )


def _order(version: str) -> list[float]:
    """By its numbers, so that 10 follows 9. One with none, such as `latest`, is the newest."""
    return [float(number) for number in re.findall(r"\d+", version)] or [float("inf")]
