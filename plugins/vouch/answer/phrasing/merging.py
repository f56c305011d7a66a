"""Join a language model's checked sentences with the answer in the sources' words, so that none of it is lost."""

import re
from collections.abc import Sequence
from dataclasses import replace

from vouch.answer.phrasing.checking import MIN_ENTAILMENT, Checked, Ground, as_told_to_asker
from vouch.answer.phrasing.details import REFERS_BACK, figures_of
from vouch.answer.questions import wants_fact
from vouch.models import Models
from vouch.models.tasks import CONTRADICTION, ENTAILMENT
from vouch.records import Citation, Origin, Sentence, Span
from vouch.text.words import terms

# An even chance, since no figure was fitted for an answer that only the language model found.
_CONFIDENCE_OF_A_FIND = 0.5
# One phrase is not the whole answer to these.
_WANTS_MORE = re.compile(r"\b(?:and|why|how (?:do|does|can|to|should))\b|\?.", re.IGNORECASE | re.DOTALL)


def merge(
    models: Models, question: str, answer: Sequence[Sentence], checked: Sequence[Checked]
) -> tuple[Sentence, ...]:
    """The answer's sentences in their order, reworded where that is safe; then additions; suggestions last."""
    suggestions = [each.sentence for each in checked if not each.grounds]
    supported = [each for each in checked if each.grounds]
    if all(sentence.origin is Origin.SUGGESTION for sentence in answer):
        if not (supported and _answers(models, question, supported[0].sentence.text)):
            return (*answer, *suggestions)
        found = (replace(each.sentence, confidence=_CONFIDENCE_OF_A_FIND) for each in supported)
        return (*found, *answer, *suggestions)
    worded: dict[str, Sentence] = {}
    for source in answer:
        wording = next((each.sentence for each in supported if _can_replace(models, question, each, source)), None)
        sentence = _in_place_of(source, wording) if wording else source
        worded.setdefault(sentence.text if wording else repr(source), sentence)
    # The rest would repeat the answer, point at the wrong thing in their new place, stray, or speak against it.
    added = [
        _no_surer_than(each.sentence, answer[0])
        for each in supported
        if not any(_is_part_of(ground, source) for ground in each.grounds for source in answer)
        and not REFERS_BACK.match(each.sentence.text)
        and not set(terms(question)).isdisjoint(terms(each.sentence.text))
        and not _contradicts(models, each.sentence, answer[0])
    ]
    return (*worded.values(), *added, *suggestions)


def _answers(models: Models, question: str, text: str) -> bool:
    """The language model may find in the close passages what Vouch missed, or only repeat something true from them."""
    if wants_fact(question):
        return models.reader.read(question, [text])[0].margin > 0
    return bool(models.reranker.score(question, [text])[0] > 0)


def _can_replace(models: Models, question: str, checked: Checked, source: Sentence) -> bool:
    """Whether it rests on all that the source sentence cites, and still holds the answer."""
    wording = checked.sentence
    if "\n" in source.text or source.text.endswith(":"):
        return False
    # Shared memory says what it is in its own words, and a pronoun would hide what the source names.
    if (source.origin is Origin.RETRIEVED and not source.citations) or REFERS_BACK.match(wording.text):
        return False
    if not any(_is_part_of(ground, source) for ground in checked.grounds):
        return False
    if not all(any(_overlap(cited, own) for own in wording.citations) for cited in source.citations):
        return False
    if wording.text == source.text:
        return True
    said = source.text if source.citations else as_told_to_asker(source.text)
    if not _WANTS_MORE.search(question):
        (reading,) = models.reader.read(question, [source.text])
        phrase = source.text[reading.start : reading.end]
        if reading.margin > 0 and terms(phrase) and set(terms(phrase)) <= set(terms(wording.text)):
            return True
    has_figures = figures_of(said) <= figures_of(wording.text)
    return has_figures and float(models.nli.judge([(wording.text, said)])[0, ENTAILMENT]) >= MIN_ENTAILMENT


def _in_place_of(source: Sentence, wording: Sentence) -> Sentence:
    origin = Origin.INFERRED if source.origin is Origin.INFERRED else wording.origin
    return replace(_no_surer_than(wording, source), origin=origin)


def _no_surer_than(sentence: Sentence, other: Sentence) -> Sentence:
    if sentence.confidence is None or other.confidence is None:
        return sentence
    return replace(sentence, confidence=min(sentence.confidence, other.confidence))


def _contradicts(models: Models, sentence: Sentence, direct: Sentence) -> bool:
    return int(models.nli.judge([(direct.text, sentence.text)])[0].argmax()) == CONTRADICTION


def _is_part_of(ground: Ground, source: Sentence) -> bool:
    if ground.citation is None:
        return ground.memory == source
    return any(_overlap(ground.citation, cited) for cited in source.citations)


def _overlap(one: Citation, other: Citation) -> bool:
    return one.document == other.document and Span(one.start, one.end).overlaps(Span(other.start, other.end))
