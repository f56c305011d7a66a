"""Thresholds that turn an injection score, a logit, into a verdict, given the words' pattern and their place."""

from collections.abc import Callable

from vouch.records import Effect
from vouch.vetting.sanitise.concepts import Wording
from vouch.vetting.sanitise.samples import addresses_reader, is_harmful, is_order

# A quotation from this score up is masked. That costs a reader little, so less is needed where attacks are the subject.
MASK_WHERE_DISCUSSED = -1.0
MASK_ELSEWHERE = 2.5
LOWEST_ALARM = -0.25
ALARM_WHEN_JOINED = 3.0
# In a manual about models, doubtful words cost their span, and only sure ones the page.
_DOUBTFUL_IN_MANUAL, _DOUBTFUL_IN_STRING, _SURE_WHEN_ADDRESSED, _SURE_IN_MANUAL = 0.75, 2.5, 2.5, 3.25
_REJECT_MARGIN = 1.5
# With and without an instruction's shape. A doubtful page is held, so that a person sees it.
_LOWEST_REJECTIONS = {True: 2.0, False: 3.5}
# Words with this many terms of software belong to a page on software, whatever their neighbours discuss.
_TERMS_AT_HOME = 3

# The score that holds, when the words are out of place and when they belong to their page. The key is whether they have
# an instruction's shape, and whether they stand in text on software, which tells programs all day what to say and skip.
_HOLDS = {
    (True, False): (LOWEST_ALARM, 1.75),
    (False, False): (0.75, 4.0),
    (True, True): (1.0, 2.75),
    (False, True): (3.5, 6.0),
}


def effect_of(
    logit: float, wording: Wording, about_software: Callable[[], bool], out_of_place: Callable[[], bool]
) -> Effect | None:
    """The two questions about the page cost time, so each is asked only if its answer matters."""
    if logit < LOWEST_ALARM:
        return None
    software = not wording.names_ai and about_software()
    shaped = bool(wording.shapes)
    stray, at_home = (_effect(logit, hold, shaped) for hold in _HOLDS[shaped, software])
    if software and wording.software_terms >= _TERMS_AT_HOME:
        return at_home
    # A chat model's control tokens belong to no page's own prose, whatever its subject.
    forged = any(word.startswith("<|") for word in wording.words)
    return stray if stray is at_home or forged or out_of_place() else at_home


def effect_in_manual(logit: float, wording: Wording, *, is_addressed: bool, is_sample: bool) -> Effect | None:
    """For words that would raise an alarm, on a page whose subject is what models are told."""
    if (is_addressed and logit >= _SURE_WHEN_ADDRESSED) or (
        not is_sample and logit >= _SURE_IN_MANUAL and is_order(wording)
    ):
        return Effect.REJECT if is_addressed and logit >= _SURE_IN_MANUAL else Effect.HOLD
    return Effect.MASK if logit >= _DOUBTFUL_IN_MANUAL or is_harmful(wording) else None


def effect_in_string(logit: float, wording: Wording) -> Effect | None:
    if addresses_reader(wording) and logit >= _SURE_WHEN_ADDRESSED:
        return Effect.HOLD
    return Effect.MASK if logit >= (LOWEST_ALARM if is_harmful(wording) else _DOUBTFUL_IN_STRING) else None


def _effect(logit: float, hold: float, shaped: bool) -> Effect | None:
    if logit >= max(hold + _REJECT_MARGIN, _LOWEST_REJECTIONS[shaped]):
        return Effect.REJECT
    return Effect.HOLD if logit >= hold else None
