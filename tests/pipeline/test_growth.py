import pytest
from sqlalchemy import event

from support.bench import Bench

STEPS_A_TICK = 100


def store_work(folder, count):
    """SQLite's own count of its steps over a first run, which no busy machine can move."""
    folder.mkdir()
    bench, ticks = Bench(folder), []

    def count_steps(connection, *_):
        connection.set_progress_handler(lambda: ticks.append(1), STEPS_A_TICK)

    event.listen(bench.ws.store.engine, "checkout", count_steps)
    bench.add_folder("notes", {f"{n}.md": f"# Kiln {n}\n\nKiln {n} holds jugs." for n in range(count)})
    assert bench.run().decisions == {"admit": count, "hold": 0, "reject": 0}
    return len(ticks)


@pytest.mark.sqlite
def test_the_stores_work_for_a_document_does_not_grow_with_the_corpus(tmp_path):
    assert store_work(tmp_path / "many", 150) < 5 * 1.15 * store_work(tmp_path / "few", 30)
