"""After a publish: ask the question set and keep the results, and close the sent questions that are answered now."""

from collections import Counter
from typing import TYPE_CHECKING

from vouch.access.users import find_user
from vouch.errors import GateError, UsageError
from vouch.gates.checkpoints import judge
from vouch.gates.suites import ANSWERS, suite_files
from vouch.records import User, sha256
from vouch.store import Connection, marks, questions
from vouch.store.gates import batches
from vouch.store.questions import Question, Result
from vouch.workspace import Workspace

if TYPE_CHECKING:
    from vouch.quality.scoring import Scored

_MEASURED = "answers_measured"


def measure(ws: Workspace, run_id: str) -> dict[str, int]:
    """Counts nothing, and loads no model, if neither the questions nor what is served has changed today."""
    with ws.store.lock("quality"):
        with ws.store.read() as db:
            if marks.get(db, _MEASURED) == _state(ws, db):
                return {}
            asked, generation = _asked(db), marks.generation(db)
        if not asked:
            return {}
        from vouch.quality.scoring import score

        scores = {each.id: score(ws, _asker(ws, each.user_name), each) for each in asked}
        now, counts = ws.now(), Counter[str]()
        with ws.store.write() as db:
            current = _asked(db)
            for question in (each for each in current if each in asked):  # Not those changed or purged meanwhile.
                scored = scores[question.id]
                questions.tie(db, question.id, filter(None, [scored.document]))
                if question.in_set:
                    about = (scored.quoted, scored.quoted_version) if scored.quoted else (scored.document, None)
                    questions.record(db, Result(question.id, run_id, now, scored.outcome, scored.cause, *about))
                    counts.update(["questions", scored.outcome])
                if question.sent_at and not question.closed_at and _is_newly_answered(question, scored):
                    questions.change(db, question.id, closed_at=now)
                    counts["closed"] += 1
            if current == asked and marks.generation(db) == generation:
                marks.put(db, _MEASURED, _state(ws, db))
    return dict(counts)


def check_answers(ws: Workspace, run_id: str) -> dict[str, int]:
    """Validate this run's results against the suite `answers`. Only a team's own `critical` expectation fails it."""
    with ws.store.read() as db:
        results, was_right = questions.last_results(db), questions.last_results(db, "right")
    rows = [
        {"question_id": key, "outcome": each.outcome, "cause": each.cause}
        | {"is_lost": each.outcome != "right" and key in was_right}
        for key, each in results.items()
        if each.run_id == run_id
    ]
    if not rows:
        return {"rows": 0, "warnings": 0}
    judged = judge(rows, suite_files(ws.home, ws.settings, ANSWERS), key="question_id")
    with ws.store.write() as db:
        batches.record(db, run_id, ANSWERS, ws.now(), [each.check for each in judged])
    if failures := " ".join(f"Expected: {each.check.description}" for each in judged if each.blocks):
        raise GateError(f"The {ANSWERS} gate failed. {failures} Serving goes on. The Quality page has the questions.")
    return {"rows": len(rows), "warnings": sum(not each.check.success for each in judged)}


def _asked(db: Connection) -> list[Question]:
    return list(dict.fromkeys([*questions.in_set(db), *questions.still_open(db)]))


def _state(ws: Workspace, db: Connection) -> str:
    return sha256(repr((ws.today(), marks.generation(db), _asked(db))))


def _asker(ws: Workspace, name: str | None) -> User | None:
    try:
        return find_user(ws, name) if name else None
    except UsageError:  # They have been revoked.
        return None


def _is_newly_answered(question: Question, scored: "Scored") -> bool:
    """One that was sent for its wrong answer stays open while that text answers it."""
    return scored.outcome == "right" and f"{scored.quoted}:{scored.quoted_version}" != question.answered_when_sent
