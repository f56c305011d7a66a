import pytest

from vouch.catalogue.entries import Kind, Source
from vouch.errors import UsageError
from vouch.intake.fetcher import fetch_sources
from vouch.intake.schedule import due_sources, host_groups
from vouch.records import Tier


def test_sources_fall_due_by_calendar_day_and_a_failed_one_the_next_day(bench, ws):
    for frequency in ("daily", "weekly", "monthly", "once"):
        bench.add_folder(frequency, {"a.txt": "Rope."}, frequency=frequency)
    bench.add_source("broken", bench.folder / "none", "folder", frequency="once")
    bench.add_folder("off", {}, enabled=False)
    fetch_sources(ws, list(bench.sources), "run")
    due = [[source.id for source in due_sources(bench.day(day).ws)] for day in (0.5, 0.99, 7, 31)]
    assert due == [[], ["daily", "broken"], ["daily", "weekly", "broken"], ["daily", "weekly", "monthly", "broken"]]
    assert len(due_sources(ws, force=True)) == 5
    for name in ("off", "unknown"):
        with pytest.raises(UsageError, match=name):
            due_sources(ws, source_id=name)


def test_no_host_is_in_two_groups():
    sources = [
        Source(str(n), f"https://{host}.example/{n}", Kind.PAGE, Tier.STANDARD) for n, host in enumerate("abacd")
    ]
    sources.append(Source("5", "https://c.example/", Kind.FEED, Tier.STANDARD, allow=("https://d.example/",)))
    assert sorted(map(sorted, host_groups(sources))) == [["0", "2"], ["1"], ["3", "4", "5"]]
