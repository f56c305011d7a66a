"""Decide, for each question of a message, what the asker, their memory and the documents say."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from vouch.answer.answers import Disagreement, Status
from vouch.answer.candidates import Candidate
from vouch.answer.confidence import MIN_CONFIDENCE_OF_A_FACT, apportion, confidence_of
from vouch.answer.disagreeing import differ, dissenters
from vouch.answer.inquiry import Inquiry
from vouch.answer.lookup import Lookup, rate_alone, sentences_of
from vouch.answer.messages import (
    MAX_TERMS_OF_A_FOLLOW_UP,
    Pronoun,
    is_fragment,
    loose_pronoun,
    one_for_each_name,
    read_message,
)
from vouch.answer.pieces import statement_piece
from vouch.answer.polling import Poll, poll
from vouch.answer.questions import wants_fact
from vouch.answer.referents import Referent, antecedents, namesakes, owners
from vouch.memory.relevance import MIN_CONFIDENCE, chances
from vouch.models import Nli
from vouch.records import Origin, Sentence, Tier
from vouch.search.query import clean_query, is_task
from vouch.text.names import mentions, names_in, subjects_in, with_article
from vouch.text.words import terms

MAX_PARTS = 6
_MAX_STATEMENTS = 12
_MOST_BY_POLL = 0.7
_STAND_ALONE = "Earlier messages are not used, so ask again with the subject named in full."
_NOUN_PHRASE = re.compile(r"\b(?:the|an?|my|our) [\w -]+?(?= (?:of|in|on|at|for|to|is|was|has|have)\b| \w+\?|[,.?])")
_WISH = re.compile(r"\b(?:I|we)(?:['’]\w+| am| are| would)? (?:want|need|wonder|like to|tr(?:y|ied)|look|forg)", re.I)


@dataclass(frozen=True)
class Resolution:
    """What is known of one question. The sentences are in order of priority, and suggestions are last."""

    question: str
    sentences: tuple[Sentence, ...] = ()
    options: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    disagreements: tuple[Disagreement, ...] = ()
    lookups: tuple[Lookup, ...] = ()
    asks_back: bool = False

    @property
    def status(self) -> Status:
        if self.asks_back:
            return "ambiguous"
        return "answered" if any(each.origin is not Origin.SUGGESTION for each in self.sentences) else "unknown"


def resolve(inquiry: Inquiry, text: str) -> list[Resolution]:
    message = read_message(clean_query(text))
    told = message.statements[-_MAX_STATEMENTS:]
    resolved: list[Resolution] = []
    for question in message.questions[:MAX_PARTS]:
        whole = _resolve_part(inquiry, question, told, resolved[-1] if resolved else None)
        resolved += _for_each_subject(inquiry, whole, told) or [whole]
    if len(message.questions) > 1 and (rows := _from_one_table(inquiry, resolved, clean_query(text))):
        return [rows]
    too_many = (f"Only the first {MAX_PARTS} questions of a message are looked up.",)
    return resolved + [Resolution(question, notes=too_many) for question in message.questions[MAX_PARTS:]]


def _from_one_table(inquiry: Inquiry, parts: Sequence[Resolution], text: str) -> Resolution | None:
    """Questions about one table ask for columns of the same rows, so the rows are chosen for all of them together."""
    best = next((lookup.candidates[0] for lookup in parts[0].lookups if lookup.candidates), None)
    if best is None or not best.statement.node.header:
        return None
    said = [sentence for part in parts for sentence in part.sentences]
    if not all(each.citations and each.citations[0].document == best.served.document_id for each in said):
        return None
    whole = inquiry.look_up(text)
    if not whole.piece or whole.piece.kind != "rows":
        return None
    return Resolution(text, tuple(sentences_of(whole.piece, whole.confidence)), lookups=(whole,))


def _for_each_subject(inquiry: Inquiry, whole: Resolution, told: Sequence[str]) -> list[Resolution]:
    """A question such as "When did A and B open?" is two, unless one statement speaks of both."""
    questions = one_for_each_name(whole.question)
    said = " ".join(each.text for each in whole.sentences)
    if not questions or whole.asks_back or all(mentions(said, name) for name in names_in(whole.question)):
        return []
    parts = [_answer(inquiry, question, told) for question in questions]
    firsts = {part.sentences[0].text for part in parts if part.status == "answered"}
    return parts if len(firsts) == len(parts) else []


def _resolve_part(inquiry: Inquiry, question: str, told: Sequence[str], previous: Resolution | None) -> Resolution:
    follows = bool(told or previous)
    if pronoun := loose_pronoun(question, follows=follows):
        referents = _named_in_message(pronoun, told, previous)
        if len(referents) == 1:
            return _answer(inquiry, referents[0].question, told)
        if follows and not referents:
            return _answer_in_context(inquiry, question, told, previous)
        referents = referents or antecedents(inquiry, inquiry.look_up(question), pronoun)
        # "It" may be anything from an earlier turn, so one match in the store settles only a he or a she.
        if len(referents) == 1 and pronoun.is_personal:
            return _taking(pronoun.word, referents[0], _answer(inquiry, referents[0].question, told))
        # A long question may name its subject after the pronoun.
        if not referents and len(terms(question)) > MAX_TERMS_OF_A_FOLLOW_UP:
            return _answer(inquiry, question, told)
        asked = f"{'Who' if pronoun.is_personal else 'What'} do you mean by “{pronoun.word}”? {_STAND_ALONE}"
        return _ask_back(question, asked, referents)
    if is_fragment(question):
        if follows:
            return _answer_in_context(inquiry, question, told, previous)
        return _ask_back(question, f"What would you like to know? {_STAND_ALONE}", [])
    referents = namesakes(inquiry, inquiry.look_up(question)) or owners(inquiry, inquiry.look_up(question))
    said = " ".join([*told, previous.question if previous else ""])
    referents = [each for each in referents if mentions(said, each.name)] or referents
    if len(referents) > 1 and not _from_message(inquiry, question, told):
        return _ask_back(question, f"Do you mean {' or '.join(each.name for each in referents)}?", referents)
    if len(referents) == 1:
        return _answer(inquiry, referents[0].question, told)
    resolution = _answer(inquiry, question, told)
    if told and resolution.status == "unknown":
        return _answer_in_context(inquiry, question, told, None)
    return resolution


def _named_in_message(pronoun: Pronoun, told: Sequence[str], previous: Resolution | None) -> list[Referent]:
    """What the sentence before the pronoun names. After "who", a he or a she is the answer to that."""
    before = _said_before(told, previous)
    names = [with_article(name, before) for name in subjects_in(before)]
    if pronoun.is_personal:
        chosen = previous.lookups[0].chosen if previous and previous.lookups else None
        if chosen and before.startswith("Who ") and not re.match(r"Who (?:is|was) [A-Z]", before):
            names = names_in(chosen.phrase)
        names = [name for name in names if not name.startswith("the ")]
    if len(names) > 1 and not re.search(rf"{re.escape(names[0])},? (?:and|or) {re.escape(names[1])}", before):
        names = names[:1]
    return [Referent(name, pronoun.replaced_by(name)) for name in names]


def _answer_in_context(inquiry: Inquiry, question: str, told: Sequence[str], previous: Resolution | None) -> Resolution:
    """For a question that leans on the sentence before it, where that has no name to put in."""
    before = _said_before(told, previous)
    pronoun = loose_pronoun(question, follows=True)
    subject = _NOUN_PHRASE.search(before)
    if pronoun and subject and wants_fact(question):
        return replace(_answer(inquiry, pronoun.replaced_by(subject[0]), told), question=question)
    return replace(_answer(inquiry, " ".join([*(told or [before]), question]), ()), question=question)


def _said_before(told: Sequence[str], previous: Resolution | None) -> str:
    if previous:
        return previous.question
    return told[-1] if told else ""


def _ask_back(question: str, asked: str, referents: Sequence[Referent]) -> Resolution:
    return Resolution(question, options=tuple(each.question for each in referents), notes=(asked,), asks_back=True)


def _taking(word: str, referent: Referent, resolution: Resolution) -> Resolution:
    return replace(resolution, notes=(f"Taking “{word}” to be {referent.name}.", *resolution.notes))


def _answer(inquiry: Inquiry, question: str, told: Sequence[str]) -> Resolution:
    """The message, then the asker's memory, then documents and shared memory. What differs from the first is shown."""
    documents = _from_documents(inquiry, question, told)
    stated, recalled = _from_message(inquiry, question, told), inquiry.recall(question)
    own = [each for each in recalled if each.origin is Origin.USER_PROVIDED]
    documents = _against_shared_memory(inquiry, documents, recalled)
    shared = [_discounted(each, documents) for each in recalled if each.origin is Origin.RETRIEVED]
    suggested = [each for each in recalled if each.origin is Origin.SUGGESTION]
    voices = [
        *(("your message", (each,)) for each in stated),
        *(("your memory", (each,)) for each in own if each.text not in told),
        *([("the documents", documents.sentences)] if documents.sentences else []),
        *(("shared memory", (each,)) for each in shared),
    ]
    notes, disagreements = list(documents.notes), list(documents.disagreements)
    for speaker, (first, *_) in voices[1:]:
        leader, (direct, *_) = voices[0]
        if speaker != leader and differ(inquiry.ws.models.nli, direct.text, first.text):
            disagreements.append(Disagreement(direct, first))
            notes.append(f"{leader.capitalize()} and {speaker} differ.")
    sentences = (*(sentence for _, said in voices for sentence in said), *suggested)
    return replace(documents, sentences=sentences, notes=tuple(notes), disagreements=tuple(disagreements))


def _against_shared_memory(inquiry: Inquiry, documents: Resolution, recalled: Sequence[Sentence]) -> Resolution:
    """Nobody vetted a shared memory, so a document that contradicts one is quoted even where it was not sure."""
    shared = next((each for each in recalled if each.origin is Origin.RETRIEVED), None)
    lookup, nli = documents.lookups[0], inquiry.ws.models.nli
    if documents.sentences or not shared or not lookup.candidates:
        return documents
    if not differ(nli, lookup.candidates[0].said, shared.text):
        return documents
    piece = statement_piece(lookup.candidates[0])
    sentences = sentences_of(piece, confidence_of(nli, lookup.question, piece, lookup.candidates))
    return replace(documents, sentences=tuple(sentences))


def _discounted(shared: Sentence, documents: Resolution) -> Sentence:
    """Nobody vetted a shared memory, so it weighs as an untrusted source and stays below each document's sentence."""
    ceiling = min((each.confidence for each in documents.sentences if each.confidence), default=1.0)
    return replace(shared, confidence=round((shared.confidence or 0) * Tier.UNTRUSTED.weight * ceiling, 3))


def _from_message(inquiry: Inquiry, question: str, told: Sequence[str]) -> list[Sentence]:
    """A statement that only sets the scene, or says what the asker is after, answers nothing."""
    statements = [each for each in told if not _WISH.search(each)]
    if not statements or (is_task(question) and question.startswith("How")):
        return []
    chance, statement = max(zip(chances(inquiry.ws.models, question, statements), statements, strict=True))
    if chance < MIN_CONFIDENCE:
        return []
    return [Sentence(statement, Origin.USER_PROVIDED, round(chance, 3))]


def _from_documents(inquiry: Inquiry, question: str, told: Sequence[str]) -> Resolution:
    lookups = []
    for lookup in _lookups(inquiry, question, told):
        lookups.append(lookup)
        if lookup.piece:
            break
    models = inquiry.ws.models
    rivals = dissenters(models.nli, lookup)
    polled = None if rivals else poll(models, lookup if lookup.piece else lookups[0])
    # Pages that each answer share the chance between them, so that none is sure, whether or not they agree.
    if not lookup.piece and polled and (confidence := _by_poll(models.nli, lookups[0], polled)):
        lookup = replace(lookups[0], piece=statement_piece(polled.lead), confidence=confidence)
    if not lookup.piece:
        return Resolution(question, lookups=tuple(lookups))
    rivals = rivals or [(each, lookup.confidence) for each in (polled.dissenters if polled else ())]
    if not (lookup.chosen and rivals):
        pages = [each.passage.match.served for each in lookup.piece.excerpts]
        notes = tuple(f"“{page.title}” says that it is superseded." for page in pages if page.superseded)
        return Resolution(
            question, tuple(sentences_of(lookup.piece, lookup.confidence)), notes=notes, lookups=(lookup,)
        )
    sides = [(lookup.chosen, lookup.confidence), *rivals]
    ours, *others = (
        sentences_of(statement_piece(side), share) for (side, _), share in zip(sides, apportion(sides), strict=True)
    )
    against = [each[0] for each in others]
    disagreements = tuple(Disagreement(ours[0], each) for each in against)
    described = " against ".join(_described(side) for side, _ in sides)
    return Resolution(
        question, (*ours, *against), (), ("The sources disagree.", f"{described}."), disagreements, (lookup,)
    )


def _by_poll(nli: Nli, lookup: Lookup, polled: Poll) -> float | None:
    """The confidence in its lead. Sides that disagree are worth showing though neither is sure."""
    alone = rate_alone(nli, lookup, polled.lead) if polled.seconds or polled.rivals else None
    return min(alone, _MOST_BY_POLL) if alone else MIN_CONFIDENCE_OF_A_FACT if polled.dissenters else None


def _described(side: Candidate) -> str:
    page = side.served
    return f"“{page.title}” ({page.tier}, {side.match.published_at or page.updated_at:%Y-%m-%d})"


def _lookups(inquiry: Inquiry, question: str, told: Sequence[str]) -> Iterator[Lookup]:
    """The question in each of its wordings, the likeliest first."""
    # What the asker said before it is part of a problem, but would only distract from a question of fact.
    for wording in dict.fromkeys([question, " ".join([*told, question])][:: 1 if wants_fact(question) else -1]):
        yield inquiry.look_up(wording)
    # The passage that answers may know the thing by its other name only.
    for alias in inquiry.look_up(question).aliases[:1]:
        yield inquiry.look_up(alias.put_into(question))
