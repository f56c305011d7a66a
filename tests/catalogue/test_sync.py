import pytest

from vouch.catalogue.sync import stored_sources, sync
from vouch.errors import UsageError
from vouch.intake.fetcher import fetch_sources
from vouch.records import Reason, Role, Tier, User
from vouch.store import audit, marks
from vouch.store.documents import documents

ENTRY = "sources:\n  - id: notes\n    url: https://example.org/notes\n    kind: page\n    tier: standard\n"


def write(ws, text):
    ws.catalogue_path.write_text(text)


def test_values_are_read_as_typed_and_fixed_words_in_any_case(ws):
    write(ws, "sources:\n- {id: 007, url: 'HTTPS://Example.org', kind: Feed, tier: UNTRUSTED, languages: [no, en-GB]}")
    (source,) = sync(ws).sources
    assert (source.id, source.url, source.kind, source.tier) == ("007", "https://example.org/", "feed", Tier.UNTRUSTED)
    assert (source.enabled, source.languages, source.max_documents) == (False, ("no", "en"), 200)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_on_windows_is_read(ws, encoding):
    ws.catalogue_path.write_bytes(f"{ENTRY}    name: Café\n".replace("\n", "\r\n").encode(encoding))
    assert sync(ws).sources[0].name == "Café"


def test_entries_can_share_fields_and_folders_start_from_the_workspace(ws):
    write(ws, "sources:\n- &first {id: a, url: papers, kind: folder, tier: standard}\n- {<<: *first, id: b}")
    assert [source.url for source in sync(ws).sources] == [(ws.home / "papers").as_uri()] * 2


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (ENTRY.replace("standard", "standrd"), "line 5, source 'notes'.*'standrd'.*`standard`"),
        (ENTRY.replace("page", "pgae"), "line 4, source 'notes': `kind`"),
        (ENTRY + "    reader: [kim]\n", "line 6.*'reader'.*`readers`"),
        (ENTRY + "    tier: verified\n", "line 6.*given twice"),
        (ENTRY + ENTRY.removeprefix("sources:\n"), "line 6.*earlier source"),
        (ENTRY.replace("    kind: page\n", ""), "line 2.*no `kind`"),
        (ENTRY.replace("https://", ""), "line 3.*https://"),
        (ENTRY.replace("https", "http").replace("standard", "verified"), "must use HTTPS"),
        (ENTRY + "    max_documents: 0\n", "above zero"),
        (ENTRY + "    enabled: maybe\n", "line 6.*true or false"),
        (ENTRY + "    probation_until: 31/01/2030\n", "line 6.*such as 2030-01-31"),
        (ENTRY + "    authors: [{a: b}]\n", "line 6.*single value"),
        (ENTRY + "    frequency: [daily]\n", "line 6.*single value"),
        (ENTRY + "    ignore:\n    - #advert\n", "`ignore`: an item is empty"),
        (ENTRY + "    ignore: ['div >']\n", "CSS selector"),
        (ENTRY + "blocked: [example.net/ads]\n", "line 6.*takes hosts"),
        (ENTRY + "   enabled: true\n", "line 6: not YAML"),
        ("- id: notes\n", "line 1.*`sources:`"),
    ],
)
def test_a_wrong_file_is_refused_with_its_line_and_cause(bench, text, cause):
    write(bench.set(allow_private_hosts=False).ws, text)
    with pytest.raises(UsageError, match=cause):
        sync(bench.ws)


def test_changes_are_audited_and_an_unchanged_file_writes_nothing(ws):
    def written():
        with ws.store.read() as db:
            return audit.verify(db).entries, marks.generation(db)

    write(ws, ENTRY)
    first, after_first = sync(ws), written()
    assert sync(ws) == first and written() == after_first
    write(ws, ENTRY.replace("standard", "verified"))
    sync(ws)
    assert written() == (2, after_first[1] + 1)


def test_a_deleted_source_stays_in_the_store_disabled(ws):
    write(ws, ENTRY)
    sync(ws)
    write(ws, "")
    assert sync(ws).sources == ()
    with ws.store.read() as db:
        assert not stored_sources(db)["notes"].enabled
    write(ws, ENTRY)
    assert sync(ws).sources[0].enabled


def test_a_wrong_file_closes_restricted_sources_until_it_is_put_right(bench, ws):
    def seen_by_kim():
        with ws.store.read() as db:
            return [document.source for document in documents.list_documents(db, User("kim", Role.READER))]

    bench.add_folder("open", {"a.txt": "Anyone may read this."})
    bench.add_folder("staff", {"b.txt": "Only staff may read this."}, readers=["kim"])
    fetch_sources(ws, ["open", "staff"], "run")
    write(ws, "sources: [")
    assert [source.id for source in sync(ws, strict=False).sources] == ["open", "staff"]
    assert seen_by_kim() == ["open"]
    with pytest.raises(UsageError):
        sync(ws)
    bench.write_catalogue()
    sync(ws, strict=False)
    assert seen_by_kim() == ["open", "staff"]


def test_blocking_a_host_marks_its_documents_and_can_be_undone(bench, ws, site):
    bench.add_source("page", site.serve_page("/a", "# Rope\n\nHemp rope shrinks when it is wet."))
    fetch_sources(ws, ["page"], "run")
    for bench.blocked, reason in ((["127.0.0.1"], Reason.BLOCKED), ([], None)):
        bench.write_catalogue()
        sync(ws)
        assert bench.document("/a").reason is reason
