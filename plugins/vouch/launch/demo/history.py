"""The program that gives the demo a quarter of history, by running the real pipeline on earlier days."""

import sys
from datetime import UTC, datetime, timedelta

from vouch.errors import VouchError
from vouch.launch.addresses import LOOPBACK, Address
from vouch.launch.demo import CONTENT
from vouch.launch.demo.calendar import FIRST_DAY, read_calendar
from vouch.launch.demo.site import serving
from vouch.records import Reason, Role, User
from vouch.store import marks
from vouch.workspace import Workspace, open_workspace

# Weekly at first, and daily over the month that the charts show.
_DAYS = (*range(FIRST_DAY, 30, -7), *range(30, 0, -1))
# Before the first question, so that its gaps have topics.
_WIKI_DAY = 14
_MEASURED_ON = _WIKI_DAY, 7, 1
_OPERATOR = User("demo", Role.ADMIN, local=True)
_MARK = "demo_history"


def days_left(ws: Workspace) -> list[int]:
    with ws.store.read() as db:
        done = int(marks.get(db, _MARK) or FIRST_DAY + 1)
    return [day for day in _DAYS if day < done]


def replay(ws: Workspace, address: Address, today: datetime) -> None:
    """Ends with yesterday's quarterly review and Data Docs. An interrupted replay goes on from where it was."""
    from vouch.answer.asking import ask
    from vouch.pipeline.maintenance import build_data_docs
    from vouch.pipeline.run import measure_answers, new_run_id, run
    from vouch.quality.question_files import read_questions
    from vouch.quality.question_set import add_questions
    from vouch.quality.sent import send
    from vouch.sources import quarterly

    calendar = read_calendar()
    with serving(address, today) as site:
        for day in days_left(ws):
            site.days_ago = day
            ws.settings = ws.settings.model_copy(update={"now": today - timedelta(days=day)})
            _clear_queue(ws)
            run(ws, until="wiki" if day == _WIKI_DAY else "index")
            for question in calendar.asked.get(day, ()):
                ask(ws, question, door="dashboard")
            if day == _WIKI_DAY:
                add_questions(ws, _OPERATOR, read_questions(CONTENT / "question-set.csv"))
            for question in calendar.sent.get(day, ()):
                send(ws, None, question)
            if day in _MEASURED_ON:
                measure_answers(ws, new_run_id())
            if day == _DAYS[-1]:
                quarterly.review(ws)
                build_data_docs(ws, new_run_id())
            with ws.store.write() as db:
                marks.put(db, _MARK, str(day))


def _clear_queue(ws: Workspace) -> None:
    from vouch.pipeline import review
    from vouch.vetting.queue import queue

    for document in queue(ws, _OPERATOR):
        if document.reason is Reason.UNTRUSTED:
            review.approve(ws, _OPERATOR, document.id, remark="A harmless first-hand report.")
        else:
            review.reject(ws, _OPERATOR, document.id, "Abuse, with no reporting in it.")


def main(port: str) -> None:
    try:
        # The past is not put to a language model, which may be slow or paid for.
        replay(open_workspace(llm_url=None), Address(LOOPBACK, int(port)), datetime.now(UTC))
    except VouchError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main(*sys.argv[1:])
