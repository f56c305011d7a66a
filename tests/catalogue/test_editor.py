import codecs
import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vouch.catalogue import splicing
from vouch.catalogue.editor import editing
from vouch.catalogue.parser import parse_catalogue
from vouch.catalogue.sync import Author, sync
from vouch.errors import ConflictError, UsageError
from vouch.store import audit
from vouch.store.catalogue import sources

NEW = {
    "id": "new",
    "url": "https://new.example/feed?a=1&b=2",
    "kind": "feed",
    "tier": "standard",
    "name": "Ñu: 日本 #1",
}
OLD = [{"id": id, "url": f"https://{id}.example/", "kind": "page", "tier": "standard"} for id in "ab"]
BLOCK = """\
# Café sources
sources:
    # First group
    -   id: a   # keep me
        url: 'https://a.example/'
        kind: page
        tier: "standard"  # agreed in May
        allow:
        - https://a.example/x

    -   id: b
        url: https://b.example/
        kind: page
        tier: standard
        name: >
            Folded
            name
        # about b

# Never these
blocked: [bad.example]
"""
FLOW = "{id: %s, url: 'https://%s.example/', kind: page, tier: standard}"
A, B = FLOW % ("a", "a"), FLOW % ("b", "b")
LAYOUTS = {
    "block": BLOCK,
    "no indent": "sources:\n- id: a\n  url: https://a.example/\n  kind: page\n  tier: standard\n  enabled:\n",
    "flow entries": f"sources:\n  - {A}  # one\n  - {B}\n",
    "flow list": f"sources: [{A}, {B}]  # all\n",
    "flow lines": f"sources: [\n  {A},  # one\n  {B},  # two\n]\n",
    "json": json.dumps({"sources": OLD, "blocked": []}),
    "indented json": json.dumps({"sources": OLD}, indent=2) + "\n",
    "document marks": f"---\nsources:\n  - {A}\n...\n",
}
EMPTY = ["", "# mine", "sources: []  # none\nblocked: []\n", "sources:\n", "sources: ~\n", "blocked: []", "{}", "---\n"]
ANN = Author("ann", "because")


def add(ws, entry=NEW):
    with editing(ws, ANN) as editor:
        editor.add([entry])


def change(ws, index=0, **changes):
    with editing(ws, ANN) as editor:
        return editor.change(editor.catalogue.sources[index], changes)


def remove(ws, index):
    with editing(ws, ANN) as editor:
        editor.remove(editor.catalogue.sources[index])


@pytest.mark.parametrize("text", LAYOUTS.values(), ids=LAYOUTS)
def test_adding_and_removing_leaves_any_layout_as_it_was(ws, text):
    ws.catalogue_path.write_text(text)
    add(ws)
    assert sync(ws).sources[-1].name == NEW["name"]
    remove(ws, -1)
    assert ws.catalogue_path.read_text() == text


@pytest.mark.parametrize("text", LAYOUTS.values(), ids=LAYOUTS)
def test_any_layout_can_be_changed_and_emptied(ws, text):
    ws.catalogue_path.write_text(text)
    for index in (0, -1):
        change(ws, index, enabled=False, name="A, b", allow=["https://a.example/y?z"], tier="verified")
        assert change(ws, index, name=None, allow=None).name is None
    while sync(ws).sources:
        if text.startswith("{"):
            json.loads(ws.catalogue_path.read_text())
        remove(ws, 0)
    add(ws)
    assert [source.id for source in sync(ws).sources] == ["new"]


@pytest.mark.parametrize("text", EMPTY)
def test_the_first_source_goes_into_any_empty_file(ws, text):
    ws.catalogue_path.write_text(text)
    add(ws)
    assert [source.id for source in sync(ws).sources] == ["new"]
    assert ws.catalogue_path.read_text().count("# ") == text.count("# ")


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [(b"", "utf-8"), (codecs.BOM_UTF8, "utf-8"), (codecs.BOM_UTF16_BE, "utf-16-be"), (b"", "cp1252")],
)
def test_only_the_changed_bytes_change(ws, mark, encoding, end):
    def saved(text):
        return mark + text.replace("\n", end).encode(encoding)

    ws.catalogue_path.write_bytes(saved(BLOCK))
    add(ws)
    change(ws, tier="verified")
    remove(ws, -1)
    assert ws.catalogue_path.read_bytes() == saved(BLOCK.replace('"standard"', '"verified"'))


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.text(min_size=1).map(str.strip).filter(bool), st.sampled_from(list(LAYOUTS.values())))
def test_any_name_reads_back_as_it_was_given(tmp_path_factory, name, text):
    text = splicing.with_entries(splicing.with_field(text, 0, "name", name), [NEW | {"name": name}])
    first, *_, last = parse_catalogue(text, tmp_path_factory.getbasetemp() / "sources.yml").sources
    assert first.name == last.name == name


def test_one_change_makes_one_audit_row_and_hand_edits_stay_the_files(ws):
    ws.catalogue_path.write_text(BLOCK)
    change(ws, frequency="weekly", enabled=False)
    change(ws, enabled=False)
    sync(ws)
    with ws.store.read() as db:
        rows = [(event.who, event.action, event.reason) for event in sources.events(db, "a")]
        assert audit.verify(db).problem is None
    assert rows == [("ann", "source.changed", "because"), ("sources.yml", "source.added", None)]


def test_a_change_of_tier_never_turns_a_source_on(ws):
    ws.catalogue_path.write_text(BLOCK.replace('"standard"', "untrusted"))
    assert not change(ws, tier="standard").enabled
    assert not change(ws, 1, tier="untrusted").enabled


def test_a_change_that_would_reach_other_entries_is_refused(ws):
    text = f"sources:\n  - &base {A}\n  - {{<<: *base, id: b}}\n"
    ws.catalogue_path.write_text(text)
    with pytest.raises(UsageError, match="anchor"):
        change(ws, tier="verified")
    with pytest.raises(UsageError, match="perhaps you meant `weekly`"):
        change(ws, frequency="weakly")
    assert ws.catalogue_path.read_text() == text
    assert change(ws, 1, tier="verified").tier == "verified"


def test_a_file_saved_meanwhile_is_not_overwritten(ws):
    def add_while_someone_saves():
        with editing(ws, ANN) as editor:
            editor.add([NEW])
            ws.catalogue_path.write_text(BLOCK)

    with pytest.raises(ConflictError):
        add_while_someone_saves()
    assert ws.catalogue_path.read_text() == BLOCK


def test_edits_at_once_all_land_in_a_linked_file(ws, tmp_path):
    kept = ws.catalogue_path.rename(tmp_path / "in-git.yml")
    ws.catalogue_path.symlink_to(kept)
    kept.chmod(0o640)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda id: add(ws, NEW | {"id": id}), "cdef"))
    assert sorted(source.id for source in sync(ws).sources) == list("cdef")
    assert ws.catalogue_path.is_symlink()
    assert kept.stat().st_mode & 0o777 == 0o640


@pytest.mark.parametrize("field", ["id", "kind"])
def test_the_built_in_source_cannot_be_listed(ws, field):
    ws.catalogue_path.write_text(json.dumps({"sources": [NEW | {field: "Added"}]}))
    with pytest.raises(UsageError, match=f"`{field}`"):
        sync(ws)
