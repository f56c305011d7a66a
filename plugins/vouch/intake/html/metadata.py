"""A page's metadata: title, authors, date and descriptions."""

import json
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from vouch.intake.dates import parse_date
from vouch.intake.html.blocks import Block
from vouch.intake.html.tree import Element, text_of

_AUTHOR_NAMES = ("author", "citation_author", "dc.creator", "dcterms.creator", "article:author", "parsely-author")
_DATE_NAMES = ("article:published_time", "datepublished", "citation_publication_date", "citation_date", "dc.date")
_DATE_NAMES_LESS_SURE = ("dcterms.issued", "dcterms.created", "pubdate", "date")
_DESCRIBING = re.compile(r"(?:^|[:.])(?:description|keywords|abstract|summary|title|subject)$")
_BYLINE = "(//*[@rel='author' or @itemprop='author' or @class='author' or @class='byline'][not(self::link)])[1]"
_SITE_SEPARATOR = re.compile(r" [|–—·»-] ")


@dataclass(frozen=True)
class About:
    title: str
    authors: tuple[str, ...]
    published_at: datetime | None
    metadata: dict[str, str]


def read_about(root: Element) -> About:
    """Ask before scripts are removed, since some hold this as data."""
    metas: defaultdict[str, list[str]] = defaultdict(list)
    for meta in root.iter("meta"):
        name = meta.get("name") or meta.get("property") or meta.get("itemprop")
        if name and (content := meta.get("content", "").strip()):
            metas[name.lower()].append(content)
    work = _linked_data(root)
    named = ([author for author in metas.get(name, ()) if "://" not in author] for name in _AUTHOR_NAMES)
    authors = next(filter(None, named), None) or _names(work.get("author")) or _byline(root)
    dates = [*(metas[name][0] for name in _DATE_NAMES if name in metas), str(work.get("datePublished", ""))]
    dates += [metas[name][0] for name in _DATE_NAMES_LESS_SURE if name in metas]
    dates += root.xpath("(//article//time/@datetime)[1]")
    # Any other meta tag is kept too if it holds a sentence, since a sentence could be an instruction.
    metadata = {
        name[:60]: "\n".join(values)
        for name, values in metas.items()
        if _DESCRIBING.search(name) or (name != "viewport" and any(value.count(" ") >= 5 for value in values))
    }
    if canonical := root.xpath("string(head/link[@rel='canonical']/@href)"):
        metadata["canonical"] = str(canonical)
    title = next((text_of(title) for title in root.xpath("//title[not(ancestor::svg)]")), "")
    title = title or next(iter(metas.get("og:title", ())), "")
    published_at = next(filter(None, map(parse_date, dates)), None)
    return About(title, tuple(authors), published_at, metadata | labels_of(root))


def labels_of(root: Element) -> dict[str, str]:
    """The text of attributes that describe pictures and links."""
    labels = {name: dict.fromkeys(root.xpath(f"//body//@{name}")) for name in ("alt", "title", "aria-label")}
    return {name: "\n".join(filter(None, values)) for name, values in labels.items() if any(values)}


def choose_title(declared: str, headlines: Sequence[str], blocks: Sequence[Block]) -> str:
    """The headline if the declared title only adds the site's name to it; else the declared title."""
    opening = [block.text for block in blocks[:3] if block.kind == "heading"]
    parts = [part.casefold() for part in _SITE_SEPARATOR.split(declared)]
    for headline in (*opening[:1], *headlines):
        leads = declared.casefold().startswith(headline.casefold()) and _SITE_SEPARATOR.match(declared, len(headline))
        if headline and (leads or headline.casefold() == max(parts, key=len)):
            return headline
    return declared or next(iter(opening), "")


def _linked_data(root: Element) -> dict[str, Any]:
    for script in root.xpath("//script[@type='application/ld+json']"):
        try:
            data = json.loads(script.text or "", strict=False)
        except ValueError:
            continue
        things = data.get("@graph", data) if isinstance(data, dict) else data
        for thing in things if isinstance(things, list) else [things]:
            if isinstance(thing, dict) and ("headline" in thing or "datePublished" in thing):
                return thing
    return {}


def _names(authors: Any) -> list[str]:
    listed = authors if isinstance(authors, list) else [authors]
    names = (author.get("name") if isinstance(author, dict) else author for author in listed)
    return [name for name in names if isinstance(name, str) and "://" not in name]


def _byline(root: Element) -> list[str]:
    for element in root.xpath(_BYLINE):
        # A reader who signs a comment is not the page's author.
        if not element.xpath("ancestor::*[contains(@class, 'comment') or contains(@id, 'comment')][not(self::body)]"):
            name = re.sub(r"(?i)^by:? ", "", text_of(element))
            return [name] if 0 < len(name) <= 80 else []
    return []
