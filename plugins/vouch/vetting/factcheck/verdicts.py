"""Count independent sources for and against a claim."""

from collections.abc import Iterator, Mapping, Sequence

from vouch.records import Claim, Evidence, Span, Verdict
from vouch.store.vetting.evidence import Witness
from vouch.vetting.factcheck.stances import Stance


def tally(text: str, span: Span, stances: Sequence[Stance], witnesses: Mapping[int, Witness]) -> Claim:
    """`stances` holds at most one for each source. Copies that agree count, and are listed, as one."""
    counted: list[tuple[Stance, Witness]] = []
    seen: set[tuple[str, str]] = set()
    spoken = [(stance, witnesses[stance.pairings[0].version_id]) for stance in stances]
    for stance, witness in sorted(spoken, key=lambda pair: pair[1].source_id):
        marks = {(stance.side, witness.original_id), (stance.side, witness.content_hash)}
        if not marks & seen:
            counted.append((stance, witness))
        seen |= marks
    supporting = sum(stance.side == "supports" for stance, _ in counted)
    confidence = supporting / len(counted) if counted else None
    counted.sort(key=lambda pair: (pair[0].side, -pair[0].score))
    evidence = tuple(piece for stance, witness in counted for piece in _quoted(stance, witness))
    return Claim(text, *span, verdict_of(supporting, len(counted) - supporting), confidence, evidence)


def verdict_of(supporting: int, contradicting: int) -> Verdict:
    if contradicting:
        return Verdict.CONTRADICTED if contradicting > supporting else Verdict.DISPUTED
    return Verdict.SUPPORTED if supporting else Verdict.UNVERIFIABLE


def _quoted(stance: Stance, witness: Witness) -> Iterator[Evidence]:
    where = witness.document_id, witness.version, witness.source_id, witness.url
    for pairing in stance.pairings:
        span = pairing.sentence.span
        dated = witness.published_at or witness.fetched_at
        yield Evidence(
            *where, *span, span.of(pairing.page.text), stance.side, stance.score, dated, pairing.page.label_at(span)
        )
