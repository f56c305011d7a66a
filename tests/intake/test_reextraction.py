"""What an earlier release read wrongly is read again after an upgrade, and operators' decisions stand."""

import json
from contextlib import contextmanager
from unittest import mock

import pytest

from support.bench import OPERATOR
from support.texts import BREAD, CANAL, LIGHTHOUSE, ORCHARD
from vouch.intake.formats import FORMATS
from vouch.pipeline import review, steps
from vouch.records import Content, Span
from vouch.store.access.serving import served_texts, visible_version_ids
from vouch.store.documents import versions
from vouch.store.vetting import decisions, outdated

ASIDE = " %%Take 700.%%"


@pytest.fixture
def earlier_release():
    """Its Markdown extractor knew no comments."""

    @contextmanager
    def running():
        unaware = mock.patch("vouch.intake.formats.markdown.without_comments", lambda text, _: (text, []))
        with mock.patch.dict(FORMATS, markdown=1), unaware, mock.patch.object(steps, "reread"):
            yield

    return running


def served(ws):
    with ws.store.read() as db:
        return sorted(each.text for each in served_texts(db, visible_version_ids(db, OPERATOR), OPERATOR).values())


def states(bench):
    return {each.url.rpartition("/")[2]: (each.status, each.version, each.served_version) for each in bench.documents()}


def test_only_what_reads_differently_gets_a_version_and_nothing_is_fetched(bench, ws, site, earlier_release):
    files = {"bread.md": BREAD + ASIDE, "canal.md": CANAL, "aside.md": ASIDE, "lost.md": ORCHARD + ASIDE}
    with earlier_release():
        bench.add_folder("notes", files)
        bench.add_source(
            "web", site.serve("/light.md", LIGHTHOUSE + ASIDE, content_type="text/markdown"), frequency="once"
        )
        bench.run()
    with ws.store.read() as db:
        ws.blobs.remove(versions.of_document(db, bench.document("lost.md").id)[0].raw_hash)
    for day in (1, 2):
        bench.day(day).run(force=False)
        assert served(ws) == sorted([BREAD, CANAL, LIGHTHOUSE, ORCHARD]) and site.statuses("/light.md") == [200]
        assert [states(bench)[name][1] for name in files] == [2, 1, 1, 2]


def test_operators_decisions_stand(bench, ws, site, earlier_release):
    texts = {"approved.md": BREAD, "rejected.md": CANAL, "edited.md": ORCHARD, "changed.md": LIGHTHOUSE}
    with earlier_release():
        files = {name: text + ASIDE for name, text in texts.items()}
        folder = bench.add_folder("forum", files, tier="untrusted", enabled=True)
        bench.run()
        ids = {name: bench.document(name).id for name in texts}
        review.approve(ws, OPERATOR, ids["approved.md"])
        review.approve(ws, OPERATOR, ids["changed.md"])
        review.reject(ws, OPERATOR, ids["rejected.md"], "False.")
        review.edit(ws, OPERATOR, ids["edited.md"], Content("", "Apples ripen in autumn."))
        (folder / "changed.md").write_text(f"{LIGHTHOUSE}{ASIDE} It is for sale.")
        bench.day(1).run()
    (folder / "edited.md").write_text(f"{ORCHARD}{ASIDE}\n\n")  # Other bytes, the same text.
    bench.day(2).run()

    assert served(ws) == sorted([BREAD, LIGHTHOUSE, "Apples ripen in autumn."])
    assert states(bench) == {
        "approved.md": ("admitted", 2, 2),
        "rejected.md": ("rejected", 2, None),
        "edited.md": ("admitted", 2, 2),
        "changed.md": ("held", 4, 3),
    }
    review.reject(ws, OPERATOR, ids["approved.md"], "False after all.")
    assert bench.document("approved.md").served_version is None, "the wrong reading does not return"


def test_a_sentence_that_was_called_outdated_stays_so(bench, ws, earlier_release):
    with earlier_release():
        bench.add_folder("notes", {"fee.md": f"# Fees\n\nBoats are welcome.{ASIDE} The fee{ASIDE} is 20 euros."})
        bench.run()
    document_id = bench.document("fee.md").id
    with ws.store.write() as db:
        (old,) = versions.of_document(db, document_id)
        text = versions.content_of(db, old.id).text
        outdated.mark_outdated(db, old.id, Span(text.index("The fee"), len(text)), decisions.in_force(db, old.id)[0].id)
    bench.day(1).run()
    with ws.store.read() as db:
        new = versions.of_document(db, document_id)[1]
        (span,) = outdated.outdated_spans(db, [new.id])[new.id]
        assert span.of(versions.content_of(db, new.id).text) == "The fee is 20 euros."


def test_a_file_that_has_got_a_format_of_its_own_keeps_its_decisions_and_joins_no_queue(bench, ws):
    rows = "Fibre,Load\n" + "".join(f"{name} rope,{len(name)}\n" for name in BREAD.split())
    files = {"kept.csv": rows, "rejected.csv": rows.upper(), "kept.json": json.dumps({"notes": CANAL.split(". ")})}
    earlier = {name: number for name, number in FORMATS.items() if name not in ("csv", "json")} | {"plain": 1}
    with mock.patch.dict(FORMATS, earlier, clear=True), mock.patch.object(steps, "reread"):
        bench.add_folder("data", files, tier="standard")
        bench.run()
        review.reject(ws, OPERATOR, bench.document("rejected.csv").id, "False.")
    bench.day(1).run()
    assert states(bench) == {
        "kept.csv": ("admitted", 2, 2),
        "kept.json": ("admitted", 2, 2),
        "rejected.csv": ("rejected", 2, None),
    }
    assert [text[:9] for text in served(ws)] == ["- notes[0", "| Fibre |"]
