"""Stage 3: score a text's bias, and point at the phrases behind the scores."""

from collections.abc import Sequence
from dataclasses import asdict
from functools import cache

import numpy as np

from vouch.records import Bias, Finding, Stage, StageResult, sha256
from vouch.search.embeddings import embed_passages, passages_of
from vouch.text.blocks import unwrap
from vouch.text.language import ENGLISH, language_of
from vouch.text.masks import mask
from vouch.vetting.bias.annotations import annotate
from vouch.vetting.bias.features import Wording, read_wording
from vouch.vetting.bias.scores import judge_arguments, judge_sentences, score_text
from vouch.vetting.bias.weights import PATH, Weights, load_weights
from vouch.vetting.subject import Subject
from vouch.workspace import Workspace

# Raise this with any change to the code that can move a score or a finding.
_RULES = 1
# Up to here each sentence is embedded. In a longer text it takes its passage's vector, which the index needs anyway.
_SHORT_TEXT_SENTENCES = 4
_WORDLESS = Bias(0.0, 0.0, 0.0, 0.0, 0.5, "neutral", 1.0, ENGLISH)


def rules(ws: Workspace) -> str:
    """The version of the rules and weights. No setting changes it, since the stage always uses the same model."""
    return f"bias/{_RULES}+{_weights_hash()}"


def assess(ws: Workspace, subject: Subject) -> StageResult:
    """The five scores, the leaning and the annotations; or no scores, for a language other than English."""
    text = mask(subject.content.text, subject.earlier.masks)
    if (language := language_of(text)) != ENGLISH:
        message = f"The text is in a language ({language}) that the bias models do not know, so it has no scores."
        return StageResult((Finding(Stage.BIAS, "unassessed", 0, 0, message),), asdict(Bias(language=language)))
    weights = load_weights()
    wordings = read_wording(text, weights.lexicon)
    if not wordings:
        return StageResult(scores=asdict(_WORDLESS))
    chances = _judge(ws, subject, text, wordings, weights)
    bias = score_text(text, wordings, chances, weights)
    return StageResult(annotate(wordings, chances, bias), asdict(bias))


def _judge(ws: Workspace, subject: Subject, text: str, wordings: Sequence[Wording], weights: Weights) -> np.ndarray:
    passages, embedder = passages_of(subject.content, subject.earlier.masks), ws.models.vetting_embedder
    if embedder is ws.models.embedder:
        passage_vectors = embed_passages(ws, passages, subject.version.document_id if subject.version else None)
    else:
        passage_vectors = embedder.embed([passage.embedded_text for passage in passages])
    later_starts = [passage.span.start for passage in passages[1:]]
    rows = np.searchsorted(later_starts, [wording.span.start for wording in wordings], side="right")
    if 1 < len(wordings) <= _SHORT_TEXT_SENTENCES:
        vectors = embedder.embed([unwrap(wording.span.of(text)) for wording in wordings])
    else:
        vectors = passage_vectors[rows]
    return np.c_[judge_sentences(wordings, vectors, weights), judge_arguments(wordings, rows, passage_vectors, weights)]


@cache
def _weights_hash() -> str:
    return sha256(PATH.read_bytes())[:12]
