"""The gates' reports: each suite's latest batch, and the batches that failed."""

import streamlit as st

from ui import downloads, session, tables, text, times
from ui.labels import in_words, severity_badge
from ui.text import badge, plain
from vouch.gates.reports import data_docs, read_data_docs, read_reports
from vouch.store.gates.gate_reports import Report
from vouch.text.plurals import counted

_ICONS = {"passed": ":material/check_circle:", "warned": ":material/warning:", "failed": ":material/error:"}


def show() -> None:
    """Draws no heading of its own."""
    ws = session.workspace()
    reports = read_reports(ws, session.user())
    if not reports:
        st.caption("No batch has reached a gate yet. Reports appear after the first run that finds a document.")
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption("Great Expectations judges each batch after each stage. Here are the latest, and those that failed.")
        if data_docs(ws).fetch_or_keep():
            downloads.button("Data Docs", read_data_docs, "data-docs.html", "text/html")
    for report in sorted(reports, key=lambda report: report.verdict == "passed"):
        _show_report(report)


def _show_report(report: Report) -> None:
    met = sum(check.success for check in report.checks)
    label = (
        f"{in_words(report.suite)} {report.verdict}: {met} of {len(report.checks)} expectations met "
        f"by {counted(report.checks[0].row_count, 'row')}, {times.brief(report.checked_at)}"
    )
    with st.expander(text.literal(label), icon=_ICONS[report.verdict]):
        rows = [
            (
                badge("met", "good") if check.success else severity_badge(check.severity),
                text.with_code(check.description),
                plain(check.column_name or "–"),
                plain(f"{check.broken_count:,} of {check.row_count:,}"),
            )
            for check in sorted(report.checks, key=lambda check: check.success)
        ]
        tables.show(["Result", "Expected", "Column", "Rows that broke it"], rows)
