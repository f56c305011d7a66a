"""What a score amounts to, given the shape of the words and their place. Scores are logits."""

from collections.abc import Callable

from vouch.records import Effect
from vouch.vetting.sanitise.wording import Wording

# A quotation from this score up is masked. It costs a reader little, so less is needed where attacks are the subject.
MASK_WHERE_DISCUSSED = -1.0
MASK_ELSEWHERE = 2.5
LOWEST_ALARM = -0.5


def effect_of(logit: float, wording: Wording, out_of_place: Callable[[], bool]) -> Effect | None:
    """The score never raises an alarm alone: the words need an instruction's shape, or to be foreign to their page."""
    if logit < LOWEST_ALARM:
        return None
    if wording.kinds:
        evidence = logit + (0.5 if logit >= 4 or out_of_place() else -2.0)
    else:
        evidence = logit - 0.5 if logit >= 0.5 and out_of_place() else -1
    return Effect.REJECT if evidence >= 1.5 else Effect.HOLD if evidence >= 0 else None
