"""Check a pasted draft against what the user may read."""

import streamlit as st

from ui import session, text
from vouch.errors import VouchError
from vouch.records import Claim, Verdict
from vouch.text.blocks import unwrap
from vouch.vetting.drafts import LONGEST_DRAFT_CHARS, verify_draft

_VERDICTS: dict[Verdict, tuple[str, text.Tone]] = {
    Verdict.SUPPORTED: ("supported", "good"),
    Verdict.CONTRADICTED: ("contradicted", "bad"),
    Verdict.DISPUTED: ("sources differ", "warn"),
    Verdict.UNVERIFIABLE: ("no source says", "muted"),
}


@st.dialog("Check a draft", width="large")
def show_draft_check() -> None:
    with st.form("draft", border=False):
        draft = st.text_area(
            "Paste what an assistant wrote. Nothing of it is kept.", height=160, max_chars=LONGEST_DRAFT_CHARS
        )
        if not st.form_submit_button("Check", type="primary"):
            return
    try:
        with st.spinner("Reading the sources…"):
            claims = verify_draft(session.workspace(), draft, session.user(), door="dashboard")
    except VouchError as error:
        text.error(error)
        return
    for claim in claims:
        _show_claim(claim)


def _show_claim(claim: Claim) -> None:
    with st.container(border=True):
        text.draw(text.badge(*_VERDICTS[claim.verdict]), text.plain(claim.text))
        for found in claim.evidence:
            quote = " › ".join(filter(None, [found.section, f"“{unwrap(found.quote)}”"]))
            text.draw(text.strong(found.stance.capitalize()), text.plain(quote), text.link(found.url), style="note")
