from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

import pytest

from support.site import Reply
from vouch.intake.kinds import arxiv
from vouch.intake.web.throttle import Throttle


class Api:
    """`papers` are versioned ids, newest first."""

    def __init__(self, site):
        self.site, self.papers, self.starts, self.empty_pages = site, [], [], 0
        self.comments = {}
        self.url = f"{site.url}/api/query?search_query=cat:cs.CL"
        site.serve("/robots.txt", "User-agent: *\nDisallow: /api")
        site.routes["/api/query"] = self.answer

    def answer(self, request):
        asked = dict(parse_qsl(urlsplit(request.path).query))
        self.starts.append(start := int(asked["start"]))
        named = [paper for paper in self.papers if paper.partition("v")[0] in asked.get("id_list", paper)]
        papers = named[start : start + int(asked["max_results"])]
        if start and self.empty_pages:
            papers, self.empty_pages = [], self.empty_pages - 1
        entries = "".join(
            f"<entry><id>http://arxiv.org/abs/{paper}</id><title>On\n  knots</title><summary>  Paper {paper}\n"
            f"shows a &lt; b.</summary><link href='{self.site.url}/abs/{paper}'/>"
            f"<arxiv:comment>{self.comments.get(paper, '9 pages')}</arxiv:comment></entry>"
            for paper in papers
        )
        total = f"<o:totalResults xmlns:o='urn:o'>{len(named)}</o:totalResults>"
        names = "xmlns='http://www.w3.org/2005/Atom' xmlns:arxiv='http://arxiv.org/schemas/atom'"
        return Reply(f"<feed {names}>{total}{entries}</feed>")


@pytest.fixture
def pauses(monkeypatch):
    asked, turn = [], Throttle.turn
    monkeypatch.setattr(Throttle, "turn", lambda self, url, pause_s, *_: asked.append(pause_s) or turn(self, url))
    return asked


@pytest.fixture
def api(site, pauses, monkeypatch):
    monkeypatch.setattr(arxiv, "_PAGE_RESULTS", 2)
    return Api(site)


def test_ids_are_known_however_they_are_written():
    written = [
        "2401.00001",
        " arXiv:2401.00001v3",
        "https://arxiv.org/pdf/2401.00001v2.pdf",
        "10.48550/arXiv.2401.00001",
    ]
    assert set(map(arxiv.parse_id, written)) == {"2401.00001"}
    assert arxiv.parse_id("math.GT/0309136v1") == "math/0309136"
    assert not any(map(arxiv.parse_id, ["2413.00001", "1.5", "https://example.org/abs/2401.00001"]))
    assert arxiv.url_for_ids(["2401.00001", "math/0309136"]).endswith("/api/query?id_list=2401.00001,math/0309136")


def test_a_new_version_of_a_paper_is_a_version_of_one_document(bench, api, pauses, fetch, text_of):
    api.papers = ["2401.00001v1"]
    bench.add_source("s", api.url, "arxiv")
    assert (fetch().new, fetch().unchanged) == (1, 1)
    api.papers = ["2401.00001v2"]
    assert fetch().changed == 1 and pauses == [3, 3, 3]
    assert text_of("https://arxiv.org/abs/2401.00001") == "# On knots\n\nPaper 2401.00001v2 shows a < b."


def test_the_backlog_resumes_where_it_stopped_while_new_papers_arrive(bench, api, fetch):
    api.papers = [f"2401.0000{number}v1" for number in range(9, 0, -1)]
    bench.add_source("s", api.url, "arxiv", max_documents=6)
    assert fetch().new == 6
    api.papers.insert(0, "2402.00001v1")
    api.starts.clear()
    report = fetch()
    assert (report.new, report.unchanged, api.starts) == (4, 6, [0, 7, 9])


@pytest.mark.parametrize(("empty_pages", "counts"), [(2, (3, 0)), (3, (2, 1))])
def test_an_empty_page_is_asked_for_again_and_is_never_the_end(bench, api, fetch, empty_pages, counts):
    api.papers, api.empty_pages = [f"2401.0000{number}v1" for number in range(3)], empty_pages
    bench.add_source("s", api.url, "arxiv")
    report = fetch()
    assert (report.new, report.failed) == counts


def test_errors_and_unknown_ids_are_failures_and_not_papers(bench, site, api, fetch):
    api.papers = ["2401.00001v1"]
    error = "<feed xmlns='http://www.w3.org/2005/Atom'><entry><id>http://arxiv.org/api/errors#a</id></entry></feed>"
    bench.add_source("ids", f"{site.url}/api/query?id_list=2401.00001,2401.00002", "arxiv")
    bench.add_source("wrong", site.serve("/wrong", error) + "?id_list=x", "arxiv")
    report = fetch()
    said = {source: message for source, _, message in report.failures}
    assert report.new == 1 and "no paper" in said["ids"] and "rejected" in said["wrong"]


def test_the_whole_paper_is_read_where_allow_takes_it_in(bench, site, api, fetch, text_of):
    api.papers = ["2401.00001v1"]
    bench.add_source("s", api.url, "arxiv", allow=[f"{site.url}/pdf/"])
    assert fetch().new == 1
    site.serve_page("/pdf/2401.00001v1", "# Knots\n\nThe whole proof.")
    assert (fetch().changed, fetch().unchanged) == (1, 1)
    api.papers = ["2401.00001v2"]
    assert fetch().failed == 1 and "whole proof" in text_of("2401.00001")


@pytest.mark.parametrize(
    ("comment", "status"),
    [
        ("This paper has been withdrawn by the author due to a sign error", "gone"),
        ("Withdrawn: Lemma 2 is false", "gone"),
        ("We are withdrawing this manuscript", "gone"),
        ("arXiv admin note: submission withdrawn by arXiv administrators", "gone"),
        ("12 pages; replaces the withdrawn arXiv:2301.00001", "undecided"),
        ("This paper was withdrawn from ICLR and extended", "undecided"),
        ("The claim of Section 4 is withdrawn", "undecided"),
    ],
)
def test_a_withdrawn_paper_leaves(bench, api, fetch, comment, status):
    api.papers = ["2401.00001v1"]
    bench.add_source("s", api.url, "arxiv")
    fetch()
    api.papers, api.comments = ["2401.00001v2"], {"2401.00001v2": comment}
    assert (fetch().failed, fetch().failed, bench.document("2401.00001").status) == (0, 0, status)


def test_a_withdrawal_is_noticed_after_the_paper_has_scrolled_off(bench, api, fetch):
    api.papers = ["2401.00001v1"]
    bench.add_source("s", f"{api.url}&max_results=1", "arxiv")
    fetch()
    api.papers, api.comments = ["2402.00001v1", "2401.00001v2"], {"2401.00001v2": "Withdrawn"}
    report = fetch()
    assert (report.new, report.gone) == (1, 1)


def test_the_pause_holds_between_runs_that_share_only_the_store(ws, monkeypatch):
    clock, waits = SimpleNamespace(time=lambda: 1000.0, monotonic=lambda: 0.0), []
    monkeypatch.setattr("vouch.intake.web.throttle.time", clock)

    def request(url):
        with Throttle(ws, SimpleNamespace(wait=waits.append)).turn(url, arxiv.PAUSE_S):
            return waits.pop(-2) + waits.pop()

    assert request("http://127.0.0.1/api/query") == 0
    clock.time = lambda: 1001.0
    assert request("http://127.0.0.1/api/query") == 2
    assert request("http://127.0.0.2/api/query") == 0
    clock.time = lambda: 5.0  # Another machine's clock ran ahead.
    assert request("http://127.0.0.1/api/query") == arxiv.PAUSE_S


def test_a_paper_is_served_though_its_page_is_not_on_the_api_s_host(bench, site):
    entry = "<entry><id>http://arxiv.org/abs/2401.00002v1</id><title>Knots</title><summary>They hold.</summary></entry>"
    url = site.serve("/api/query", f"<feed xmlns='http://www.w3.org/2005/Atom'>{entry}</feed>")
    bench.add_source("s", f"{url}?id_list=2401.00002", "arxiv")
    bench.run()
    assert bench.document("2401.00002").served_version == 1
