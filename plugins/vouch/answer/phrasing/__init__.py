"""Let a language model word an answer, if one is set. Its words replace a source's only where they are checked."""

from collections.abc import Sequence
from dataclasses import dataclass

from vouch.errors import ModelError
from vouch.records import Origin, Sentence, ServedText, Span
from vouch.text.plurals import counted
from vouch.workspace import Workspace

_MAX_SENTENCES_CHECKED = 8


@dataclass(frozen=True)
class Reworded:
    sentences: tuple[Sentence, ...]
    notes: tuple[str, ...] = ()


def reword(
    ws: Workspace, question: str, sentences: Sequence[Sentence], passages: Sequence[tuple[ServedText, Span]]
) -> Reworded:
    """`sentences` is the answer in the sources' words, empty if it is unknown. `passages` come best first."""
    if not (ws.settings.llm_url or ws.settings.llm_model):
        return Reworded(tuple(sentences))
    from vouch.answer.phrasing.checking import check_statements, grounds_of
    from vouch.answer.phrasing.merging import merge
    from vouch.answer.phrasing.prompting import INSTRUCTIONS, gather, statements_in_reply
    from vouch.models.language import complete

    context = gather(sentences, passages)
    try:
        reply = complete(ws.settings, INSTRUCTIONS, context.message(question))
    except ModelError as error:
        return Reworded(tuple(sentences), (f"{error} Vouch answered without it.",))
    statements = statements_in_reply(reply.text, reply.cut_short)[:_MAX_SENTENCES_CHECKED]
    checked = check_statements(ws.models.nli, statements, grounds_of(context.passages, context.memories))
    merged = merge(ws.models, question, sentences, checked)
    notes = []
    if dropped := len(statements) - len(checked):
        notes.append(f"Left out {counted(dropped, 'sentence')} by the language model that went against the sources.")
    answered = any(sentence.origin is not Origin.SUGGESTION for sentence in sentences)
    if answered and not any(each.grounds for each in checked):
        notes.append("The language model wrote nothing that the sources support, so the answer is in their own words.")
    return Reworded(merged, tuple(notes))


def check_prose(ws: Workspace, text: str, passages: Sequence[tuple[ServedText, Span]]) -> list[Sentence]:
    """A model's text, sentence by sentence, checked against the passages that it received.

    A supported sentence cites its spans, an unsupported one is a suggestion, and a contradicted one is left out.
    """
    from vouch.answer.phrasing.checking import check_statements, grounds_of
    from vouch.answer.phrasing.prompting import statements_in_reply

    return [each.sentence for each in check_statements(ws.models.nli, statements_in_reply(text), grounds_of(passages))]
