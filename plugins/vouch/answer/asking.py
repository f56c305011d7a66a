"""The one path from a question to an answer, for every door."""

from vouch.answer.answers import Answer
from vouch.answer.candidates import PASSAGES_RERANKED, Candidate, find_candidates
from vouch.answer.confidence import choose
from vouch.answer.memory import recall
from vouch.answer.phrasing import reword
from vouch.answer.questions import as_question, wants_explanation
from vouch.answer.statements import Statement, sequel
from vouch.records import Origin, Sentence, ServedText, User
from vouch.search.query import clean_query
from vouch.search.retrieval import retrieve
from vouch.text.blocks import unwrap
from vouch.workspace import Workspace

__all__ = ["Answer", "ask"]


def ask(ws: Workspace, question: str, user: User | None = None, *, door: str = "cli") -> Answer:
    matches = retrieve(ws, question, user, PASSAGES_RERANKED, by_document=False)
    question = as_question(clean_query(question))
    sentences = recall(ws, question, user)
    if choice := choose(ws.models.nli, question, find_candidates(ws.models, question, matches)):
        sentences += _quote(choice.candidate, choice.confidence, wants_explanation(question))
    sentences.sort(key=lambda sentence: sentence.origin is Origin.SUGGESTION)
    worded = reword(ws, question, sentences, [(match.served, match.span) for match in matches])
    answered = any(sentence.origin is not Origin.SUGGESTION for sentence in worded.sentences)
    return Answer("answered" if answered else "unknown", worded.sentences, notes=worded.notes)


def _quote(candidate: Candidate, confidence: float, explaining: bool) -> tuple[Sentence, ...]:
    served, first = candidate.match.served, candidate.statement
    statements = first, *sequel(first, candidate.neighbours, served.text, explaining=explaining)
    return tuple(_sentence(served, statement, confidence) for statement in statements)


def _sentence(served: ServedText, statement: Statement, confidence: float) -> Sentence:
    citation = served.cite(statement.span)
    text = citation.quote if statement.block.kind == "code" else unwrap(citation.quote)
    return Sentence(text, Origin.RETRIEVED, round(confidence, 3), (citation,))
