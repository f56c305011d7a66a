"""Confluence's REST API: version 2 on Cloud, and version 1 on Data Center."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote, urlencode

from vouch.catalogue.entries import Source
from vouch.catalogue.places import Space
from vouch.catalogue.urls import origin_of
from vouch.intake.attempts import Cause, FetchError
from vouch.intake.web.client import Web

_PAGE_RESULTS, _MOST_RESULTS = 100, 200_000


@dataclass(frozen=True)
class Item:
    """A page, or an attachment with its `download` address. `parent` is the id of what it stands under."""

    id: str
    title: str
    version: str
    parent: str | None = None
    download: str = ""


class Confluence:
    def __init__(self, web: Web, source: Source, space: Space) -> None:
        self._web, self._source, self._space = web, source, space
        self._cloud_id: str | None = None

    def pages(self) -> list[Item]:
        """The current ones: no draft, and none that is archived or in the trash."""
        if self._space.base.endswith("/wiki") and (space_id := self._find_on_cloud()):
            self._cloud_id = space_id
            found = self._results(f"/api/v2/spaces/{space_id}/pages", status="current")
        else:
            query = {"spaceKey": self._space.key, "type": "page", "status": "current", "expand": "version,ancestors"}
            found = self._results("/rest/api/content", **query)
        return [self._item(each) for each in found if each.get("status", "current") == "current"]

    def ancestors(self, page: Item) -> list[str]:
        """On Cloud, a folder or a whiteboard may stand between pages."""
        if self._cloud_id:
            return [str(each["id"]) for each in self._results(f"/api/v2/pages/{page.id}/ancestors")]
        return [str(each["id"]) for each in self._get(f"/rest/api/content/{page.id}", expand="ancestors")["ancestors"]]

    def is_restricted(self, content_id: str) -> bool:
        path = f"/rest/api/content/{quote(content_id)}/restriction/byOperation/read"
        limits = self._get(path, expand="restrictions.user,restrictions.group")["restrictions"]
        return any(limits[who]["results"] for who in ("user", "group"))

    def body(self, page: Item) -> str:
        """As HTML, with its macros drawn."""
        if self._cloud_id:
            found = self._get(f"/api/v2/pages/{page.id}", **{"body-format": "export_view"})
        else:
            found = self._get(f"/rest/api/content/{page.id}", expand="body.export_view")
        return str(found["body"]["export_view"]["value"])

    def attachments(self, page: Item) -> list[Item]:
        if self._cloud_id:
            found = self._results(f"/api/v2/pages/{page.id}/attachments", status="current")
        else:
            found = self._results(f"/rest/api/content/{page.id}/child/attachment", expand="version")
        return list(map(self._item, found))

    def download(self, attachment: Item) -> bytes:
        return self._web.get(self._source, attachment.download).reply.body

    def _find_on_cloud(self) -> str | None:
        try:
            spaces = list(self._results("/api/v2/spaces", keys=self._space.key))
        except FetchError as error:
            if error.cause is Cause.NOT_FOUND:  # Data Center may be served under /wiki too.
                return None
            raise
        if not spaces:
            raise FetchError(Cause.NOT_FOUND, "There is no such space, or its sign-in may not see it.")
        return quote(str(spaces[0]["id"]))

    def _item(self, found: dict[str, Any]) -> Item:
        parent = found.get("parentId") or next((each["id"] for each in reversed(found.get("ancestors") or ())), None)
        link = found.get("downloadLink") or found.get("_links", {}).get("download")
        id, version = quote(str(found["id"])), str(found["version"]["number"])
        return Item(id, str(found["title"]), version, parent and str(parent), self._address(link) if link else "")

    def _results(self, path: str, **query: str) -> Iterator[dict[str, Any]]:
        found, seen = self._get(path, **query, limit=str(_PAGE_RESULTS)), set[str]()
        while True:
            yield from found["results"]
            if not (following := found.get("_links", {}).get("next")):
                return
            if following in seen or len(seen) * _PAGE_RESULTS > _MOST_RESULTS:
                raise FetchError(Cause.TOO_LARGE, f"It lists more than {_MOST_RESULTS:,} items, or goes round.")
            seen.add(following)
            found = self._get(following)

    def _get(self, path: str, **query: str) -> Any:
        page = self._web.get(self._source, self._address(path) + (f"?{urlencode(query)}" if query else ""))
        # Data Center answers a token that it does not know as it would a stranger, with whatever is public.
        if self._source.auth and page.reply.headers.get("x-ausername") == "anonymous":
            raise FetchError(Cause.LOGIN, f"Its secret was not recognised. Check `{self._source.auth.variable}`.")
        return json.loads(page.reply.body)

    def _address(self, link: str) -> str:
        """Cloud's links count from the host, and Data Center's from the base."""
        base, origin = self._space.base, origin_of(self._space.base)
        return origin + link if base != origin and (origin + link).startswith(f"{base}/") else base + link
