"""Find the remembered statements that answer a question."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from vouch.catalogue.sync import sync
from vouch.memory.relevance import MIN_CONFIDENCE, chances
from vouch.memory.third_person import speaks_of_self_alone
from vouch.records import Origin, Sentence, User
from vouch.search.query import clean_query
from vouch.store import memories
from vouch.store.memories import Embedding, Memory
from vouch.store.search import vectors
from vouch.text.sentences import split_sentences
from vouch.text.words import terms
from vouch.workspace import Workspace

TURN_TAGS = ("chat", "conversation")
SHARED_LEAD = "From shared memory: "
_MEMORIES_READ = 6
_MIN_NEARNESS, _WORDS_WEIGHT = 0.2, 0.3
_MAX_TURN_STATEMENTS = 12
_MAX_SENTENCES = 3
_AS_SURE = 0.15
_ADVICE = re.compile(
    r"\b(?:should|can|could|must) i\b|\bhow do i\b|\bi (?:need|have) to\b|\b(?:tell|show|give) me\b(?!.* my )",
    re.IGNORECASE,
)
_OF_SOMEONE = re.compile(r"\b(?:someone|some people|that person)\b(?! \w+ (?:out )?that\b| says\b)", re.IGNORECASE)
_REQUEST = re.compile(
    r"\W*(?:wh(?:at|ich|o|om|ose|en|ere|y)|how|is|are|was|were|am|do|does|did|can|could|should|would|will|has|have|if"
    r"|please|tell|show|give|list|explain|describe|summari[sz]e|compare|find|write|define|translate|check|verify"
    r"|suppose|assume|imagine|pretend|i (?:wonder|want to know|need to know|would like to know))\b",
    re.IGNORECASE,
)


class _Recalled(NamedTuple):
    memory: Memory
    statement: str
    chance: float


def recall(ws: Workspace, question: str, user: User | None) -> list[Sentence]:
    """The user's own word first, then shared memory, then what an assistant noted; the newest first in each."""
    question = clean_query(question)
    sync(ws, strict=False)
    with ws.store.read() as db:
        known = memories.recallable(db, user) if question else []
    if not known:
        return []
    said = [(memory, statement) for memory in _nearest(ws, question, known) for statement in statements_of(memory)]
    rated = zip(said, chances(ws.models, question, [statement for _, statement in said]), strict=True)
    answers = [_Recalled(*each, chance) for each, chance in rated if chance >= MIN_CONFIDENCE]
    best = max((each.chance for each in answers), default=0.0)
    # What was said later overrides what was said before, but only among answers that are about as sure.
    answers.sort(key=lambda each: (each.chance >= best - _AS_SURE, each.memory.created_at, each.chance), reverse=True)
    answers.sort(key=lambda each: (not each.memory.confirmed, each.memory.shared))
    sentences: dict[str, Sentence] = {}
    for memory, statement, chance in answers:
        sentences.setdefault(statement, _sentence(memory, statement, round(chance, 3)))
    return list(sentences.values())[:_MAX_SENTENCES]


def statements_of(memory: Memory) -> list[str]:
    """A memory is one statement. Of a saved turn, only what the user stated counts, and not what they asked."""
    if memory.tags != TURN_TAGS:
        return [memory.text]
    sentences = (span.of(memory.text) for span in split_sentences(memory.text))
    return [each for each in sentences if "?" not in each and not _REQUEST.match(each)][:_MAX_TURN_STATEMENTS]


def embeddings_of(ws: Workspace, kept: Sequence[Memory]) -> list[Embedding]:
    embedded = ws.models.embedder.embed([" ".join(statements_of(memory)) for memory in kept])
    return [Embedding(ws.settings.embedding_model, vector.astype(vectors.DTYPE).tobytes()) for vector in embedded]


def _nearest(ws: Workspace, question: str, known: Sequence[tuple[Memory, Embedding]]) -> list[Memory]:
    """The few that are worth the dearer models' time."""
    nearness = _vectors(ws, known) @ ws.models.embedder.embed_query(question)
    # A question as bare as "What am I working on?" means little to the embedder, so its words count too.
    if wanted := set(terms(question)):
        nearness += [_WORDS_WEIGHT * len(wanted.intersection(terms(each.text))) / len(wanted) for each, _ in known]
    near = [known[index][0] for index in np.argsort(-nearness, kind="stable") if nearness[index] >= _MIN_NEARNESS]
    # Each kind has its own places, so that a crowd of shared memories cannot push the user's own out.
    own = [memory for memory in near if not memory.shared][:_MEMORIES_READ]
    shared = [memory for memory in near if memory.shared][:_MEMORIES_READ]
    if speaks_of_self_alone(question) and not _ADVICE.search(question):
        # What someone else likes or owns says nothing of the asker.
        shared = [memory for memory in shared if not _OF_SOMEONE.search(memory.text)]
    return own + shared


def _vectors(ws: Workspace, known: Sequence[tuple[Memory, Embedding]]) -> np.ndarray:
    embeddings = {memory.id: embedding for memory, embedding in known}
    if stale := [memory for memory, embedding in known if embedding.model != ws.settings.embedding_model]:
        renewed = list(zip((memory.id for memory in stale), embeddings_of(ws, stale), strict=True))
        with ws.store.write() as db:
            memories.set_embeddings(db, renewed)
        embeddings.update(renewed)
    return np.array([np.frombuffer(embedding.vector, vectors.DTYPE) for embedding in embeddings.values()], np.float32)


def _sentence(memory: Memory, statement: str, confidence: float) -> Sentence:
    if not memory.confirmed:
        return Sentence(statement, Origin.SUGGESTION, None)
    if memory.shared:
        return Sentence(SHARED_LEAD + statement, Origin.RETRIEVED, confidence)
    return Sentence(statement, Origin.USER_PROVIDED, confidence)
