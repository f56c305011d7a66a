"""`vouch eval`, and `vouch questions add`, `list`, `remove` and `send`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from vouch.cli.common import As, asker, emit, operator, progress, say, table, workspace
from vouch.text.plurals import counted

if TYPE_CHECKING:
    from vouch.quality.scoring import Evaluation
    from vouch.store.questions import Question

File = Annotated[Path, typer.Argument(help="CSV or JSON Lines of question, page and answer.")]


def register(app: typer.Typer) -> None:
    app.command("eval")(evaluate)
    questions = typer.Typer(help="The question set that each publish is measured by.", no_args_is_help=True)
    questions.command()(add)
    questions.command("list")(list_questions)
    questions.command()(remove)
    questions.command()(send)
    app.add_typer(questions, name="questions")


def evaluate(
    file: File,
    min_right: Annotated[
        float, typer.Option(min=0, max=1, metavar="SHARE", help="Exit with status 1 under this share of right answers.")
    ] = 0,
    as_user: As = None,
) -> None:
    """Score the answers to your own questions, and say why each miss was one."""
    from vouch.quality import scoring
    from vouch.quality.question_files import read_questions

    asked, ws = read_questions(file), workspace()
    with progress() as report:
        scored = scoring.evaluate(ws, operator(ws, as_user), asked, lambda done: report("asking", done, len(asked)))
    emit(scored, _show_evaluation)
    if scored.right_share < min_right:
        say(f"That is under the {min_right:.0%} asked for.", "red", stderr=True)
        raise typer.Exit(1)


def add(file: File, as_user: As = None) -> None:
    """Add a file's questions to the set."""
    from vouch.quality.question_files import read_questions
    from vouch.quality.question_set import add_questions

    ws = workspace()
    whole = add_questions(ws, operator(ws, as_user), read_questions(file))
    emit([_fields(each) for each in whole], lambda _: say(f"The set has {counted(len(whole), 'question')}."))


def list_questions(as_user: As = None) -> None:
    """Show the set with its last results, and the questions that askers have sent."""
    from vouch.quality.sent import open_groups
    from vouch.quality.standing import standings

    ws = workspace()
    user = operator(ws, as_user)
    stood, sent = standings(ws, user), [each for group in open_groups(ws, user) for each in group]
    found = {
        "set": [_fields(x.question) | {"outcome": x.outcome, "why": x.why, "change": x.change} for x in stood],
        "sent": [{"id": each.id, "question": each.text, "sent_at": each.sent_at} for each in sent],
    }
    rows: list[tuple[object, ...]] = [
        (x.question.id, x.question.text, x.outcome or "not asked yet", x.change or x.why or "") for x in stood
    ]
    rows += [(each.id, each.text, "sent by an asker", "") for each in sent if not each.in_set]
    empty = "There are no questions. `vouch questions add FILE` adds some."
    emit(found, lambda _: table(("id", "question", "outcome", "why"), rows, empty))


def remove(id: int, as_user: As = None) -> None:
    """Remove a question, with its results."""
    from vouch.quality.question_set import remove_question

    ws = workspace()
    emit(_fields(remove_question(ws, operator(ws, as_user), id)), lambda _: say("Removed."))


def send(question: str, as_user: As = None) -> None:
    """Send the operators a question that Vouch should be able to answer."""
    from vouch.quality import sent

    ws = workspace()
    emit(sent.send(ws, asker(ws, as_user), question), lambda _: say("Sent. Operators see it on the Quality page."))


def _fields(question: "Question") -> dict[str, object]:
    return {"id": question.id, "question": question.text, "page": question.page, "answer": question.answer}


def _show_evaluation(scored: "Evaluation") -> None:
    if rows := [(x.question, x.outcome, x.why, x.document or x.quoted or "") for x in scored.results if x.cause]:
        table(("question", "outcome", "why", "document"), rows)
    totals = f"{scored.missed:,} missed, {scored.wrong:,} wrong"
    say(f"{scored.right:,} of {len(scored.results):,} right ({scored.right_share:.0%}); {totals}.")
