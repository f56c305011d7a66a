"""What Airflow's tasks call. Requests and replies are JSON, since Vouch may be installed apart from Airflow.

Run as a program, it reads a request from standard input and writes the reply to the file that it is given.
"""

import json
import logging
import os
import sys
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from vouch.catalogue.sync import sync
from vouch.errors import GateError, UsageError, VouchError
from vouch.intake.credentials import PROVIDED, Provided
from vouch.pipeline import changes, first_pages, maintenance, steps
from vouch.pipeline.priority import give_way
from vouch.pipeline.run import build_warehouse
from vouch.records import Stage
from vouch.store.catalogue import sources
from vouch.vetting.shares import Share
from vouch.workspace import Workspace, open_workspace

PROTOCOL = 1
# An empty file, whose date is that of the workspace's first task.
_FIRST_TASK = "scheduled-since"
_VERSIONS, _SERVED, _RECORDS, _WIKI = "store/versions", "store/served", "store/records", "wiki/articles"


@dataclass(frozen=True)
class Done:
    """With no `value`, there was nothing to do. `events` has the counts of each asset that changed.

    `read` and `written` name datasets for lineage, the latter with their rows where those are known.
    """

    value: Any
    events: Mapping[str, steps.Counts] = field(default_factory=dict)
    read: Sequence[str] = ()
    written: Mapping[str, int | None] = field(default_factory=dict)


def perform(request: Mapping[str, Any]) -> dict[str, Any]:
    if request["protocol"] != PROTOCOL:
        return {"error": "These DAG files are of another release. Run `vouch dags DIR` again.", "may_retry": False}
    give_way()
    home = Path(request["home"]) if request["home"] else None
    PROVIDED.clear()
    PROVIDED.update({name: Provided(*found) for name, found in request["secrets"].items()})
    try:
        if request["step"] == "alert":
            from vouch.health.notifications.outbox import report_failed_task

            report_failed_task(**request["arguments"], run_id=request["run_id"], home=home, **request["settings"])
            return {}
        ws = open_workspace(home, **request["settings"])
        with closing(ws.store):
            if not (ws.home / _FIRST_TASK).exists():
                (ws.home / _FIRST_TASK).touch()
            done = _STEPS[request["step"]](ws, request["run_id"], **request["arguments"])
            return asdict(done if isinstance(done, Done) else Done(done))
    except VouchError as error:
        # A gate has set its broken rows aside, so a retry would pass and hide them. Wrong configuration stays wrong.
        return {"error": str(error), "may_retry": not isinstance(error, GateError | UsageError)}


def _plan(ws: Workspace, run_id: str, force: bool, source: str | None) -> list[dict[str, Any]]:
    """The arguments of each fetch task. They share `parallel_fetches`, and that many of them run at a time."""
    groups, catalogue = steps.plan(ws, run_id, force, source or None), {each.id: each for each in sync(ws).sources}
    with ws.store.read() as db:
        states = sources.fetch_states(db)
    return [
        {
            "sources": ids,
            "secrets": sorted({auth.secret for each in ids if (auth := catalogue[each].auth)}),
            "parallel": max(1, ws.settings.parallel_fetches // len(groups)),
            "is_new": any(states[each].last_succeeded_at is None for each in ids),
        }
        for ids in groups
    ]


def _fetch(ws: Workspace, run_id: str, sources: list[str], parallel: int, **_: Any) -> Done:
    ws.settings = ws.settings.model_copy(update={"parallel_fetches": parallel})
    counts = steps.fetch(ws, run_id, sources)
    written = {_VERSIONS: counts["new"] + counts["changed"], _RECORDS: None}
    return Done(counts, read=[f"sources/{each}" for each in sources], written=written)


def _serve_first_pages(ws: Workspace, run_id: str, hosts: list[dict[str, Any]]) -> steps.Counts:
    due = [each for host in hosts for each in host["sources"]]
    return first_pages.serve(ws, run_id, due if any(host["is_new"] for host in hosts) else [])


def _vet(ws: Workspace, run_id: str, stage: str, share: list[int] | None = None) -> Done:
    counts = steps.vet_share(ws, run_id, Stage(stage), Share(*share)) if share else steps.vet(ws, run_id, Stage(stage))
    return Done(counts, read=[_VERSIONS], written={_RECORDS: sum(counts.values())})


def _index(ws: Workspace, run_id: str) -> Done:
    counts = steps.index(ws, run_id)
    return Done(counts, changes.since_last_run(ws, run_id), [_VERSIONS], {_SERVED: counts["indexed"]})


def _compile_wiki(ws: Workspace, run_id: str) -> Done:
    counts = steps.compile_wiki(ws, run_id)
    has_changed = counts["articles_compiled"] or counts["topics_retired"] or counts["files_written"]
    return Done(counts, {"wiki": counts} if has_changed else {}, [_SERVED], {_WIKI: counts["articles_compiled"]})


def _export_tables(ws: Workspace, run_id: str) -> Done:
    rows = steps.export_tables(ws, run_id)
    written = {f"parquet/{name}": count for name, count in rows.items()}
    return Done(rows, {"parquet": rows}, [_VERSIONS, _SERVED, _RECORDS, _WIKI], written)


def _swap_warehouse(ws: Workspace, run_id: str) -> Done:
    from vouch.warehouse import builds, parquet

    steps.swap_warehouse(ws, run_id)
    rows, read = builds.row_counts(ws), [f"parquet/{name}" for name in sorted(parquet.TABLES)]
    return Done(rows, {"warehouse": rows}, read, {f"marts/{name}": count for name, count in rows.items()})


def _ask_questions(ws: Workspace, run_id: str) -> Done:
    return Done(maintenance.measure_answers(ws, run_id) or None, read=[_SERVED], written={_RECORDS: None})


def _refresh_marts(ws: Workspace, run_id: str) -> steps.Counts:
    build_warehouse(ws, run_id)
    return {}


_STEPS: dict[str, Callable[..., Any]] = {
    "plan": _plan,
    "fetch": _fetch,
    "serve_first_pages": _serve_first_pages,
    "vet": _vet,
    "gate": lambda ws, run_id, stage: steps.gate(ws, run_id, Stage(stage)),
    "index_share": lambda ws, run_id, share: steps.index_share(ws, run_id, Share(*share)),
    "index": _index,
    "compile_wiki": _compile_wiki,
    "export_tables": _export_tables,
    "build_marts": steps.build_marts,
    "swap_warehouse": _swap_warehouse,
    "ask_questions": _ask_questions,
    "gate_answers": maintenance.check_answers,
    "refresh_marts": _refresh_marts,
    "send_digest": lambda ws, run_id: maintenance.send_digest(ws),
    "build_data_docs": maintenance.build_data_docs,
    "back_up": maintenance.back_up,
    "archive": maintenance.archive,
    "trim_history": maintenance.trim_history,
    "rebuild_topics": maintenance.rebuild_topics,
    "review_bias": maintenance.review_bias,
    "propose": maintenance.review_quarter,
}


def _end_with_the_task() -> None:
    """Standard input closes however the task dies. Steps resume by state, so nothing is waited for."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


if __name__ == "__main__":
    logging.basicConfig()
    asked = json.loads(sys.stdin.readline())
    threading.Thread(target=_end_with_the_task, daemon=True).start()
    Path(sys.argv[1]).write_text(json.dumps(perform(asked)))
