"""Step 5, decide: the chance that a piece answers its question, from one logistic model for every kind of piece."""

from collections.abc import Sequence

from vouch.answer.candidates import Candidate
from vouch.answer.pieces import Piece
from vouch.answer.questions import Question, as_claim
from vouch.answer.rerank import key_coverage
from vouch.answer.statements import nodes_of
from vouch.models import Nli, linear
from vouch.models.tasks import ENTAILMENT
from vouch.records import ServedText
from vouch.text.keywords import ngram_share
from vouch.text.probability import chance, log_ratio
from vouch.text.words import words

# A wrong fact is believed, while a section or a table that does not fit is seen not to. So a fact must be surer.
MIN_CONFIDENCE_OF_A_FACT, MIN_CONFIDENCE = 0.45, 0.3
_MOST_MISSING = 0.4
# No model checks the step from one page to the other, so an inference is never as sure as a plain statement can be.
_MOST_OF_AN_INFERENCE = 0.8
# The models' logits say nothing more beyond these.
_MOST_SUPPORT, _MOST_MARGIN = 6.0, 12.0


def confidence_of(
    nli: Nli, question: Question, piece: Piece, rivals: Sequence[Candidate] = (), least: float = 0.0
) -> float:
    """Below `least` it is only a bound, since the inference model is not asked where it cannot make up the rest."""
    features = piece_features(question, piece, rivals)
    confidence = chance(linear.logit("confidence", features | {"fact_support": features["fact"] * _MOST_SUPPORT}))
    if confidence >= least:
        confidence = chance(linear.logit("confidence", features | support_feature(nli, question, piece)))
    return min(confidence, _MOST_OF_AN_INFERENCE) if piece.kind == "two_pages" else confidence


def piece_features(question: Question, piece: Piece, rivals: Sequence[Candidate]) -> dict[str, float]:
    """Those named after a kind of piece are 0 for the others. `rivals` are all the statements that the reader saw."""
    passages = [each.passage for each in piece.excerpts][: 2 if piece.kind == "two_pages" else 1]
    best, candidate = passages[0], piece.candidate
    # A page need not name the product or site that it belongs to.
    placed = question.held_by(f"{best.match.served.source_id} {best.match.served.url}")
    in_passage = placed.union(*(each.held for each in passages))
    in_page = in_passage.union(*(question.rarity.keys() - each.match.lacks for each in passages))
    is_statement, is_pair, is_foreign = piece.kind == "statement", piece.kind == "two_pages", piece.kind == "foreign"
    fact = candidate if _is_fact(piece) else None
    agreeing = {each.passage for each in rivals if fact and words(each.phrase) == words(fact.phrase)}
    is_open = not (fact or is_foreign)
    margin = max(-_MOST_MARGIN, min(candidate.margin, _MOST_MARGIN)) if candidate else 0
    relevance = max(each.relevance for each in passages)
    return {
        "bias": 1,
        "passage_chance": sum(each.chance for each in {each.passage for each in piece.excerpts} | agreeing),
        "defines": question.is_defined_in(f"{best.match.context}\n{best.match.text}"),
        "names_missing_in_passage": (not is_foreign) * question.names_missing(in_passage),
        "open_relevance": is_open * relevance,
        "open_key": is_open * key_coverage(question, best.match),
        "open_cosine": is_open * best.match.cosine,
        "open_page_coverage": is_open * question.share(in_page),
        "names_missing_in_page": (not is_foreign) * question.names_missing(in_page),
        "open_absent": is_open * question.share(question.absent - placed),
        "statement": is_statement,
        "statement_margin": is_statement * margin,
        "fact": bool(fact),
        "fact_relevance": fact.relevance if fact else 0,
        "fact_agreement": _agreement(fact, rivals) if fact else 0,
        "fact_opens_page": bool(fact and fact.opens_page),
        "rows": piece.kind == "rows",
        "two_pages": is_pair,
        "two_pages_margin": is_pair * margin,
        "foreign": is_foreign,
        "foreign_overlap": ngram_share(question.text, [piece.excerpts[0].text])[0] if is_foreign else 0,
    }


def least_confidence(question: Question, piece: Piece) -> float:
    """A piece must be as sure as a fact, too, where much of the question is a name that its page lacks."""
    is_prose = piece.kind in ("statement", "foreign") and not is_manual(piece.excerpts[0].passage.match.served)
    match = piece.excerpts[0].passage.match
    is_beside = question.names_missing(question.rarity.keys() - match.lacks) >= _MOST_MISSING
    is_beside &= piece.kind not in ("foreign", "two_pages") and not question.is_defined_in(match.text)
    return MIN_CONFIDENCE_OF_A_FACT if is_prose or is_beside else MIN_CONFIDENCE


def _is_fact(piece: Piece) -> bool:
    """The reader and the inference model learnt from encyclopaedias, and are less sure guides to a manual."""
    return piece.kind == "statement" and not is_manual(piece.excerpts[0].passage.match.served)


def is_manual(served: ServedText) -> bool:
    """It has code, or entries for options and functions."""
    return any(node.kind in ("code", "term") for node in nodes_of(served))


def apportion(sides: Sequence[tuple[Candidate, float]]) -> list[float]:
    """At most one side is right, so they share the chance. Within a tier, none gets more than the first."""
    chances = [(min(own, sides[0][1]), candidate.served.tier.weight) for candidate, own in sides]
    odds = [weight * own / (1 - own) for own, weight in chances]
    return [own / (1 + sum(odds)) for own in odds]


def _agreement(chosen: Candidate, rivals: Sequence[Candidate]) -> float:
    """How far it stands out. Statements that give the same phrase are on its side; less trusted ones are no rivals."""
    trusted = [each for each in rivals if each.served.tier.weight >= chosen.served.tier.weight] or [chosen]
    agreeing = [each for each in trusted if words(each.phrase) == words(chosen.phrase)]
    return sum(each.chance for each in agreeing) / sum(each.chance for each in trusted)


def support_feature(nli: Nli, question: Question, piece: Piece) -> dict[str, float]:
    """The log odds that a fact says what the question and the reader's phrase claim together."""
    if not (_is_fact(piece) and (candidate := piece.candidate)):
        return {"fact_support": 0}
    entailment = float(nli.judge([(candidate.premise, as_claim(question.text, candidate.phrase))])[0, ENTAILMENT])
    return {"fact_support": max(-_MOST_SUPPORT, min(log_ratio(entailment, 1 - entailment), _MOST_SUPPORT))}
