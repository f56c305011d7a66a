"""The starter's addresses are real, so nothing here may fetch them."""

from collections import Counter
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from vouch.catalogue.entries import Kind
from vouch.catalogue.parser import parse_catalogue
from vouch.catalogue.starter import starter_text
from vouch.catalogue.sync import sync
from vouch.records import Tier


@pytest.fixture(scope="module")
def sources():
    return parse_catalogue(starter_text(), Path("sources.yml")).sources


def test_it_is_balanced_across_tiers_and_pillars(sources):
    tiers, pillars = Counter(s.tier for s in sources), Counter(s.pillar for s in sources)
    assert 80 <= len(sources) <= 100
    assert 0.45 <= tiers[Tier.VERIFIED] / len(sources) <= 0.55
    assert 0.30 <= tiers[Tier.STANDARD] / len(sources) <= 0.37
    assert set(pillars) == {"logos", "ethos", "pathos", "technical"}
    assert min(pillars.values()) >= 15


def test_every_entry_states_its_fields_and_limits_its_listing():
    for entry in YAML(typ="safe").load(starter_text())["sources"]:
        assert entry.keys() >= {"name", "kind", "tier", "pillar", "category", "frequency"}, entry["id"]
        assert entry["kind"] == "page" or entry["max_documents"] <= 10, entry["id"]


def test_addresses_are_distinct_and_secure(sources):
    assert len({source.url for source in sources}) == len(sources)
    assert all(url.startswith("https://") for source in sources for url in (source.url, *source.allow))


def test_what_anyone_can_write_is_untrusted_and_off(sources):
    for source in sources:
        open_to_all = source.category in ("forum", "blog", "marketing") or "wikipedia.org" in source.url
        assert open_to_all == (source.tier is Tier.UNTRUSTED) == (not source.enabled), source.id


def test_day_one_is_modest(sources):
    assert sum(1 if s.kind is Kind.PAGE else s.max_documents for s in sources if s.enabled) <= 350


def test_init_installs_it_in_a_new_home_with_its_comments(vouch, tmp_path):
    assert vouch("init", "--starter", "--home", tmp_path / "new") == {"home": str(tmp_path / "new")}
    assert (tmp_path / "new" / "sources.yml").read_text() == starter_text()


def test_it_fills_an_empty_catalogue_and_keeps_blocked_hosts(bench, vouch, sources):
    bench.blocked = ["spam.example"]
    bench.write_catalogue()
    vouch("init", "--starter")
    assert (sync(bench.ws).sources, sync(bench.ws).blocked) == (sources, ("spam.example",))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("sources:\n  - {id: mine, url: notes, kind: folder, tier: standard}\n", "already lists sources"),
        ("sources:\n  - id: half-written\n", "half-written"),
    ],
)
def test_it_never_overwrites_sources(ws, vouch, text, cause):
    ws.catalogue_path.write_text(text)
    ended = vouch.attempt("init", "--starter")
    assert (ended.status, ws.catalogue_path.read_text()) == (2, text)
    assert cause in ended.err
