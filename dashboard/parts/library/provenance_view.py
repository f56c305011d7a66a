"""A document's versions, for operators, and its provenance."""

from collections.abc import Sequence

import streamlit as st

from ui import session, tables, text, times
from ui.bodies import show_body, show_diff
from ui.labels import in_words, status_badge
from ui.text import Highlight
from vouch.documents.library import Opened, history_of, provenance_for_readers
from vouch.vetting.inspection import Provenance, inspect

_NO_TEXT = "There is no text: it was never read, or was erased."


def show_unserved(opened: Opened) -> None:
    detail = inspect(session.workspace(), session.user(), opened.document.id)
    st.caption("The latest version, as stored. It is not served to you." if detail.content else _NO_TEXT)
    if detail.content:
        marks = [Highlight(finding.span, "warn", finding.message) for finding in detail.assessment.findings]
        show_body(detail.content.text, opened.document.id, marks)


def show_versions(opened: Opened) -> None:
    ws, user, document = session.workspace(), session.user(), opened.document
    history = history_of(ws, user, document.id)
    if not history:
        st.caption(_NO_TEXT)
        return
    tables.show(
        ["Version", "Status", "Fetched", "Content hash"],
        (
            [
                text.plain(
                    f"{each.number}, in service" if each.number == document.served_version else str(each.number)
                ),
                status_badge(each.status, each.reason),
                text.plain(times.moment(each.fetched_at) + (f", edited by {each.edited_by}" if each.edited_by else "")),
                text.plain(each.content_hash[:12]),
            ]
            for each in reversed(history)
        ),
    )
    if len(history) > 1:
        numbers, (left, right) = [each.number for each in reversed(history)], st.columns(2)
        chosen = left.selectbox("Compare version", numbers, index=1), right.selectbox("With version", numbers)
        before, after = (inspect(ws, user, document.id, number).content for number in chosen)
        if before and after:
            show_diff(before.text, after.text)
        else:
            st.caption(_NO_TEXT)


def show_provenance(opened: Opened) -> None:
    document = opened.document
    if not document.version:
        st.caption(_NO_TEXT)
        return
    numbers = list(range(document.version, 0, -1))
    number = document.served_version or document.version
    if len(numbers) > 1:
        number = st.selectbox("Version", numbers, index=numbers.index(number), width=160)
    detail = inspect(session.workspace(), session.user(), document.id, number)
    if detail.provenance:
        _show_facts(detail.provenance, number, [finding.message for finding in detail.assessment.findings])


def show_to_reader(opened: Opened) -> None:
    if opened.served:
        _show_facts(provenance_for_readers(session.workspace(), opened.served), opened.served.version, [])


def _show_facts(origin: Provenance, number: int, findings: Sequence[str]) -> None:
    approval = origin.approval
    facts = {
        "Source": ", ".join(filter(None, (origin.source, origin.tier, origin.pillar))),
        "Address": origin.url,
        "Read by OCR": origin.ocr_pages and f"Pages {origin.ocr_pages}",
        "Redirects": " → ".join(origin.redirects),
        "Fetched": times.moment(origin.fetched_at),
        "Edited by": origin.edited_by,
        "Content hash": origin.content_hash,
        "Stages": " · ".join(f"{in_words(each.stage)}: {each.outcome}" for each in origin.stages),
        "Bias score": _score(origin.bias_score, "not assessed"),
        "Fact-check confidence": _score(origin.fact_check_confidence, "no claim had evidence"),
        "Approval": f"{approval.who}, {times.moment(approval.at)}. {approval.reason or ''}" if approval else "none",
        "Findings": " ".join(dict.fromkeys(findings)),
    }
    tables.show(
        [f"Version {number}", ""], ([text.strong(name), text.plain(fact)] for name, fact in facts.items() if fact)
    )


def _score(value: float | None, missing: str) -> str:
    return missing if value is None else f"{value:.2f}"
