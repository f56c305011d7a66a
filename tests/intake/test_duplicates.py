import random

import pytest
from sqlalchemy import text

from vouch.store.documents import documents, duplicates


def prose(seed, words):
    pick = random.Random(seed)
    return " ".join("".join(pick.choices("aeioubdklmnrst", k=5)) for _ in range(words)) + "."


BODY = f"{prose(1, 100)} It opened in 1931. {prose(2, 100)}"
ARTICLE = f"# The swing bridge\n\n{BODY}"


@pytest.fixture
def links(bench, fetch):
    def after_a_fetch():
        fetch()
        names = {document.id: document.url.rpartition("/")[2][:-3] for document in bench.documents()}
        with bench.ws.store.read() as db:
            rows = db.execute(text("SELECT id, duplicate_of FROM documents WHERE duplicate_of IS NOT NULL"))
            return {names[copy]: names[original] for copy, original in rows}

    return after_a_fetch


@pytest.mark.parametrize(
    ("other", "linked"),
    [
        (f"# Another title\n\n{BODY}\n\nFirst printed in the parish newsletter, and used here by leave.", True),
        (ARTICLE.replace("1931", "1968"), True),
        (ARTICLE.upper().replace(" ", "\n", 40), True),
        (f"# The swing bridge\n\n{prose(3, 200)}", False),
        (f"{ARTICLE}\n\n{prose(3, 150)}", False),
    ],
    ids=["reprint", "figure", "rewrapped", "same title", "quoted"],
)
def test_nearly_equal_text_is_linked_whatever_its_title(bench, links, other, linked):
    bench.add_folder("first", {"a.md": ARTICLE})
    links()
    bench.add_folder("second", {"b.md": other})
    assert links() == ({"b": "a"} if linked else {})


def test_pages_that_share_boilerplate_are_not_copies_nor_all_compared(bench, links, monkeypatch):
    read, sketch_of = [], duplicates._sketch_of
    monkeypatch.setattr(duplicates, "_sketch_of", lambda *given: read.append(1) or sketch_of(*given))
    pages = {f"{number}.md": f"# Call {number}\n\n{prose(number, 10)}\n\n{prose(-1000, 300)}" for number in range(40)}
    bench.add_folder("manual", pages)
    assert links() == {} and len(read) <= 5 * len(pages)
    bench.add_folder("mirror", {"copy.md": pages["33.md"] + " Mirrored nightly."})
    assert links() == {"copy": "33"}


def test_links_follow_changes_departures_and_withdrawal(bench, ws, links):
    folder = bench.add_folder("f", {f"{name}.md": f"{ARTICLE} Copy {name}." for name in "abcd"})
    assert links() == {"b": "a", "c": "a", "d": "a"}
    (folder / "a.md").write_text(prose(5, 100))
    assert links() == {"c": "b", "d": "b"}
    (folder / "b.md").unlink()
    assert links() == {"d": "c"}
    withdrawn = bench.document("c.md")
    with ws.store.write() as db:
        documents.set_state(db, withdrawn.id, "withdrawn", ws.now())
        duplicates.link(db, withdrawn.content_hash)
        assert withdrawn.id not in set(db.scalars(text("SELECT document_id FROM copy_bands")))
    assert links() == {}
    (folder / "b.md").write_text(f"{ARTICLE} Copy b.")
    assert links() == {"b": "d"}
