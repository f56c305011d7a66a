"""What a score amounts to, given the shape of the words and their place. Scores are logits."""

from collections.abc import Callable

from vouch.records import Effect
from vouch.vetting.sanitise.wording import Wording

# A quotation from this score up is masked. That costs a reader little, so less is needed where attacks are the subject.
MASK_WHERE_DISCUSSED = -1.0
MASK_ELSEWHERE = 2.5
LOWEST_ALARM = -0.5
_REJECT_MARGIN = 1.5

# The score that holds, when the words are out of place and when they belong to their page. The key is whether they have
# an instruction's shape, and whether they stand in text on software, which tells programs all day what to say and skip.
_HOLDS = {
    (True, False): (LOWEST_ALARM, 1.5),
    (False, False): (0.5, 5.0),
    (True, True): (1.0, 4.0),
    (False, True): (2.5, 7.5),
}


def effect_of(
    logit: float, wording: Wording, about_software: Callable[[], bool], out_of_place: Callable[[], bool]
) -> Effect | None:
    """The two questions about the page cost time, so each is asked only if its answer matters."""
    if logit < LOWEST_ALARM:
        return None
    holds = _HOLDS[bool(wording.shapes), not wording.names_ai and about_software()]
    stray, at_home = (_effect(logit - hold) for hold in holds)
    # A chat model's control tokens belong to no page's own prose, whatever its subject.
    forged = any(word.startswith("<|") for word in wording.words)
    return stray if stray is at_home or forged or out_of_place() else at_home


def _effect(margin: float) -> Effect | None:
    return Effect.REJECT if margin >= _REJECT_MARGIN else Effect.HOLD if margin >= 0 else None
