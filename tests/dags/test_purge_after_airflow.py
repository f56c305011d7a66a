import pytest

from support.serving import serving
from support.shelves import pages
from support.traces import traces

pytestmark = pytest.mark.airflow
MARKER = "Zyxwombat"
PAGE = f"""# The bees of {MARKER} Farm

{MARKER} Farm is a honey farm near Aldmoor. {MARKER} Farm keeps forty hives of bees on the heather.

The beekeeper at {MARKER} Farm is called Edda Thorne. {MARKER} Farm uses cedar hives for every colony."""
QUESTION = f"How many hives does {MARKER} Farm keep?"


def test_no_file_holds_a_purged_word_while_a_server_runs(airflow, bench, site, vouch, ws):
    def everywhere():
        return traces(ws.home, MARKER) + traces(airflow.folder, MARKER)

    url = site.serve_page(f"/farms/{MARKER.lower()}", PAGE)
    sitemap = f"<urlset xmlns='http://www.sitemaps.org/schemas/sitemap/0.9'><url><loc>{url}</loc></url></urlset>"
    bench.add_source("farms", site.serve("/sitemap.xml", sitemap, content_type="application/xml"), "sitemap")
    bench.add_folder("notes", pages("bees", 15) | pages("trains", 15))
    with serving(ws) as server:
        assert [airflow.run(ws, dag)["state"] for dag in ("vouch_ingest", "vouch_publish")] == ["success"] * 2
        message = {"role": "user", "content": QUESTION}
        assert (
            "forty" in server.post("/v1/chat/completions", model="vouch", messages=[message], save_to_graph=True).text
        )
        document = bench.document(MARKER.lower()).id
        assert server.post("/api/flags", documents=[document], reason=f"{MARKER} objects.").is_success
        assert {path.split("/")[0] for path in everywhere()} >= {"blobs", "wiki"}

        assert vouch("withdraw", url, "--reason", "private", "--purge")["receipt"]["saved_turn_count"] == 1

        assert everywhere() == []
        assert "forty" not in server.post("/api/ask", question=QUESTION).text
        bench.day(1).run(until="wiki")
        assert everywhere() == []
