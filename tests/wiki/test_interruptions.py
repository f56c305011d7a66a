"""Publishing is stopped before each of its writes in turn."""

from itertools import count
from pathlib import Path

import pytest
from fsspec.implementations.local import LocalFileSystem
from sqlalchemy import event

from support.shelf import shelve
from support.shelves import pages
from vouch.wiki.publishing import publish, rebuild_topics
from vouch.wiki.reading import list_topics, read_article
from vouch.wiki.topics import placing


class CrashError(BaseException):
    """Nothing catches it, as nothing catches a kill."""


def crashes(ws, work):
    """Runs `work` until it gets through, letting one more write pass each time, and yields after each crash."""
    for allowed in count():
        writes = count()

        def stop(_connection, _cursor, statement, *_, writes=writes, allowed=allowed):
            ours = "topic" in statement or "article" in statement
            if ours and statement.startswith(("INSERT", "UPDATE", "DELETE")) and next(writes) == allowed:
                raise CrashError

        event.listen(ws.store.engine, "before_cursor_execute", stop)
        try:
            work(ws)
            return
        except CrashError:
            pass
        finally:
            event.remove(ws.store.engine, "before_cursor_execute", stop)
        yield allowed


@pytest.fixture
def published(bench, ws):
    for name, text in (pages("bees", 3) | pages("trains", 3)).items():
        shelve(bench, name, text)
    publish(ws)


def test_a_crash_leaves_the_old_article_or_the_new_one(bench, ws, published):
    def shown():
        return read_article(ws, topic.id), (ws.home / f"wiki/{topic.id}.md").read_text()

    arrival = shelve(bench, "smoke", "# Smoke for bees\n\nCool smoke calms the honey bees while a hive is open.")
    placing.update_topics(ws)
    (topic,) = [each for each in list_topics(ws) if arrival in each.documents]
    old = shown()
    seen = [shown() for _ in crashes(ws, publish)]
    new = shown()
    assert arrival in new[0].documents and new[0].revision == 2 and new[1] != old[1]
    assert len(seen) >= 5 and all(article in (old[0], new[0]) and file in (old[1], new[1]) for article, file in seen)


def test_a_crash_while_writing_a_file_leaves_the_old_one_and_the_next_publish_mends_it(
    bench, ws, published, monkeypatch
):
    def files():
        return {path.name: path.read_text() for path in (ws.home / "wiki").glob("*.md")}

    def write_half(_, path, data):
        Path(path).write_bytes(data[: len(data) // 2])
        raise CrashError

    old = files()
    shelve(bench, "smoke", "# Smoke for bees\n\nCool smoke calms the honey bees while a hive is open.")
    with monkeypatch.context() as patch, pytest.raises(CrashError):
        patch.setattr(LocalFileSystem, "pipe_file", write_half)
        publish(ws)
    assert files() == old
    publish(ws)
    assert "Cool smoke" in str(files()) and not (ws.home / "wiki/.partial").exists()


def test_a_rebuild_that_stops_while_saving_leaves_the_old_topics(ws, published, monkeypatch):
    old = list_topics(ws)
    monkeypatch.setattr(placing, "inherit_ids", lambda *_: {})
    seen = [list_topics(ws) for _ in crashes(ws, placing.rebuild)]
    assert len(seen) >= 4 and all(topics == old for topics in seen)
    monkeypatch.undo()
    rebuild_topics(ws)
    assert {topic.id for topic in list_topics(ws)}.isdisjoint(topic.id for topic in old)
