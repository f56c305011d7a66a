"""Count independent sources for and against a claim."""

from collections.abc import Mapping, Sequence

from vouch.records import Claim, Evidence, Span, Verdict
from vouch.store.evidence import Witness


def tally(text: str, span: Span, found: Sequence[Evidence], witnesses: Mapping[int, Witness]) -> Claim:
    """`found` holds at most one piece of evidence from each source. Copies that agree count, and are listed, as one."""
    counted: list[Evidence] = []
    seen: set[tuple[str, str]] = set()
    for piece in sorted(found, key=lambda piece: piece.source):
        witness = witnesses[piece.version_id]
        marks = {(piece.stance, witness.original_id), (piece.stance, witness.content_hash)}
        if not marks & seen:
            counted.append(piece)
        seen |= marks
    supporting = sum(piece.stance == "supports" for piece in counted)
    confidence = supporting / len(counted) if counted else None
    counted.sort(key=lambda piece: (piece.stance, -piece.score))
    return Claim(text, *span, verdict_of(supporting, len(counted) - supporting), confidence, tuple(counted))


def verdict_of(supporting: int, contradicting: int) -> Verdict:
    if contradicting:
        return Verdict.CONTRADICTED if contradicting > supporting else Verdict.DISPUTED
    return Verdict.SUPPORTED if supporting else Verdict.UNVERIFIABLE
