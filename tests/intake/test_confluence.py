"""Against a server that is written from Atlassian's published API. No live site was tried."""

import json
import re
from urllib.parse import parse_qs, urlsplit

import pytest

from support.site import Reply
from support.texts import BREAD, CANAL, LIGHTHOUSE, ORCHARD


class Wiki(dict):
    """The routes of a site. It sends two results at a time, and asks for one pause."""

    def __init__(self, cloud):
        self.cloud, self.base, self.paused = cloud, "/wiki" if cloud else "/confluence", False
        texts = {"1": BREAD, "2": CANAL, "3": LIGHTHOUSE, "4": ORCHARD}
        self.pages = {
            id: {"title": f"Page {id}", "text": text, "version": 1, "parent": None} for id, text in texts.items()
        }
        self.restricted, self.files = set(), {"1": "loads.csv"}

    def get(self, *_):
        return self.answer

    def answer(self, request):
        if request.headers["Authorization"] != "Bearer made-up-token":
            return Reply("{}", 401)
        if not self.paused:
            self.paused = True
            return Reply("{}", 429, {"Retry-After": "0"})
        path, query = urlsplit(request.path).path.removeprefix(self.base), parse_qs(urlsplit(request.path).query)
        if path.startswith("/download/"):
            return Reply("Flour,Grams\nRye,500\n", headers={"Content-Type": "text/csv"})
        found = self.resource(path, int(query.get("start", ["0"])[0]))
        return Reply(json.dumps(found), 200 if found else 404, {"Content-Type": "application/json"})

    def resource(self, path, start):
        if found := re.fullmatch(r"/rest/api/content/(\d+)/restriction/byOperation/read", path):
            groups = [{"name": "board"}] * (found[1] in self.restricted)
            return {"restrictions": {"user": {"results": []}, "group": {"results": groups}}}
        if path.startswith("/api/v2") != self.cloud:
            return None
        if path == "/api/v2/spaces":
            return {"results": [{"id": "77", "key": "ENG"}]}
        if path in ("/api/v2/spaces/77/pages", "/rest/api/content"):
            following = (
                {"next": f"{self.base * self.cloud}{path}?start={start + 2}"} if start + 2 < len(self.pages) else {}
            )
            return {"results": [self.listed(id) for id in list(self.pages)[start : start + 2]], "_links": following}
        id, rest = re.fullmatch(r".*?/(?:pages|content)/(\d+)(.*)", path).groups()
        if "attachment" in rest:
            links = {"download": f"/download/attachments/{id}/file?version=1"}
            return {
                "results": [{"id": "att9", "title": self.files.get(id), "version": {"number": 1}, "_links": links}]
                * (id in self.files)
            }
        return {"body": {"export_view": {"value": f"<p>{self.pages[id]['text']}</p>"}}}

    def listed(self, id):
        page = self.pages[id]
        above = (
            {"parentId": page["parent"]}
            if self.cloud
            else {"ancestors": [{"id": page["parent"]}] * bool(page["parent"])}
        )
        return {"id": id, "status": "current", "title": page["title"], "version": {"number": page["version"]}, **above}


@pytest.mark.parametrize("cloud", [True, False], ids=["Cloud", "Data Center"])
def test_a_space_is_followed_without_its_restricted_pages(bench, site, monkeypatch, cloud):
    def states():
        return {re.split("[=/]", each.url)[-1]: (each.status, each.version) for each in bench.documents()}

    monkeypatch.setenv("VOUCH_SECRET_WIKI", "made-up-token")
    wiki = site.routes = Wiki(cloud)
    wiki.restricted, wiki.pages["4"]["parent"] = {"3"}, "3"
    login = {"auth": {"kind": "bearer", "secret": "wiki"}, "readers": "everyone"}
    bench.add_source("wiki", f"{site.url}{wiki.base}/spaces/ENG/overview", "confluence", "standard", **login)
    assert not bench.run("review").failures
    assert states() == dict.fromkeys(["1", "2", "loads.csv"], ("admitted", 1))

    wiki.pages["4"]["parent"], wiki.restricted = None, {"1", "3"}
    wiki.pages["2"] |= {"text": f"{CANAL} It is dredged yearly.", "version": 2, "title": "Moved"}
    bench.day(1).run("review")
    assert states() == {"1": ("gone", 1), "loads.csv": ("gone", 1), "2": ("admitted", 2), "4": ("admitted", 1)}

    del wiki.pages["4"]
    monkeypatch.setenv("VOUCH_SECRET_WIKI", "expired")
    assert "VOUCH_SECRET_WIKI" in bench.day(2).run("review").failures[0].error and states()["4"][0] == "admitted"
    monkeypatch.setenv("VOUCH_SECRET_WIKI", "made-up-token")
    bench.day(3).run("review")
    assert states()["4"][0] == "gone"
