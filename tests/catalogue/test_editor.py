import json
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vouch.catalogue.editor import editing
from vouch.catalogue.parser import parse_catalogue
from vouch.catalogue.roundtrip import Document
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
        allow: [https://a.example/x]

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
    "flow list": f"sources: [{A}, {B}]\n",
    "json": json.dumps({"sources": OLD, "blocked": []}) + "\n",
    "indented json": json.dumps({"sources": OLD}, indent=2) + "\n",
    "document start": f"# mine\n---\nsources:\n  - {A}\n",
}
# These keep their meaning and comments, but not their layout.
NORMALISED = {
    "mixed indents": BLOCK.replace(" [https://a.example/x]", "\n        - https://a.example/x"),
    "flow lines": f"sources: [\n  {A},  # one\n  {B},\n]\n",
    "commented flow list": f"sources: [{A}, {B}]  # all\n",
    "deeply indented text": BLOCK.replace("  Folded\n", "    Folded\n  "),
    "document end": f"---\nsources:\n  - {A}\n...\n",
}
ALL_LAYOUTS = LAYOUTS | NORMALISED
LAST_FIELDS = ["name: x", "name: 'x'  # why", "readers: [ann]", "readers:\n      - ann", "name: >\n      x", "name:"]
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
def test_adding_and_removing_leaves_an_ordinary_layout_as_it_was(ws, text):
    ws.catalogue_path.write_text(text)
    add(ws)
    assert sync(ws).sources[-1].name == NEW["name"]
    remove(ws, -1)
    assert ws.catalogue_path.read_text() == text


@pytest.mark.parametrize("text", NORMALISED.values(), ids=NORMALISED)
def test_an_unusual_layout_keeps_its_meaning_and_comments(ws, text):
    ws.catalogue_path.write_text(text)
    before = sync(ws)
    add(ws)
    remove(ws, -1)
    assert sync(ws) == before
    assert re.findall("#.*", ws.catalogue_path.read_text()) == re.findall("#.*", text)


@pytest.mark.parametrize("gap", ["", "\n"])
@pytest.mark.parametrize("last_field", LAST_FIELDS)
def test_comments_stay_with_the_entry_that_they_head(last_field, gap):
    a, b, c = (f"  - id: {id}\n    {last_field}\n" for id in "abc")
    text = f"sources:\n  # A\n{a}{gap}  # B\n{b}{gap}  # C\n{c}{gap}# The end\n"

    def after(edit, *arguments):
        edit(document := Document(text), *arguments)
        return document.dump()

    assert after(Document.set, 1, "enabled", False) == text.replace(b, f"{b}    enabled: false\n")
    assert after(Document.set, 1, last_field.partition(":")[0], None) == text.replace(b, "  - id: b\n")
    assert after(Document.append, "sources", [{"id": "d"}]) == text.replace(c, f"{c}{gap}  - id: d\n")
    for index, entry in enumerate((a, b, c)):
        assert after(Document.remove, index).split() == text.replace(entry, "").split()


def test_values_stay_as_typed_when_another_entry_changes(ws):
    typed = "  - id: 007\n    Kind: Page\n    url: https://c.example/\n    tier: standard\n    name: 1.10\n"
    typed += "    languages: [no]\n    enabled: Yes\n    pillar: ~\n    max_documents: 010\n"
    ws.catalogue_path.write_text(text := f"sources:\n{typed}  - {A}\n")
    change(ws, 1, tier="verified")
    change(ws, 0, kind="feed")
    assert ws.catalogue_path.read_text() == text.replace("standard}", "verified}").replace("Page", "feed")


@pytest.mark.parametrize("text", ALL_LAYOUTS.values(), ids=ALL_LAYOUTS)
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


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_one_field_changes_one_line_and_the_file_is_saved_as_utf_8(ws, encoding, end):
    text = BLOCK.replace("\n", end)
    ws.catalogue_path.write_bytes(text.encode(encoding))
    add(ws)
    change(ws, tier="verified")
    remove(ws, -1)
    assert ws.catalogue_path.read_bytes() == text.replace('"standard"', '"verified"').encode()


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.text(min_size=1).map(str.strip).filter(bool), st.sampled_from(list(ALL_LAYOUTS.values())))
def test_any_name_reads_back_as_it_was_given(tmp_path_factory, name, text):
    document = Document(text)
    document.set(0, "name", name)
    document.append("sources", [NEW | {"name": name}])
    first, *_, last = parse_catalogue(document.dump(), tmp_path_factory.getbasetemp() / "sources.yml").sources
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


def test_a_change_that_would_lose_a_comment_is_refused(ws):
    ws.catalogue_path.write_text(text := f"sources: [\n  {A},\n  {B},  # last\n]\n")
    with pytest.raises(UsageError, match="comment stands inside brackets"):
        change(ws, tier="verified")
    assert ws.catalogue_path.read_text() == text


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
