"""Why a question was not answered rightly, in words."""

from vouch.store.questions import Cause

WHY: dict[Cause, str] = {
    "no_source": "No source has it.",
    "not_served": "Its page is not in service.",
    "not_retrieved": "A served page has it, and was not retrieved.",
    "declined": "Its page was retrieved, and the answer was declined.",
    "other_text": "Its page was retrieved, and other text was quoted.",
    "not_declined": "It should have been declined, and was answered.",
}
