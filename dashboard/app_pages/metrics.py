"""Metrics: every mart that dbt built, the team's too, and the gates' reports."""

import streamlit as st

from parts.metrics import gate_reports, mart_view
from ui import downloads, run_now, session, text, times
from vouch.errors import VouchError
from vouch.warehouse.dbt_artefacts import Mart
from vouch.warehouse.marts import list_marts, measured_at, read_dbt_docs

FIRST_SHOWN = "source_health"
ws, user = session.workspace(), session.user()


def label(mart: Mart) -> str:
    broken = " :red-badge[broken]" if mart.is_broken else ""
    team = "" if mart.is_shipped else " :blue-badge[team]"
    return text.literal(mart_view.title(mart)) + broken + team


def choose(marts: dict[str, Mart]) -> Mart:
    """The address names the mart, so that it can be linked to."""
    names = sorted(marts, key=lambda name: (not marts[name].is_broken, marts[name].is_shipped, name))
    wanted = st.query_params.get("mart")
    if wanted and wanted not in marts:
        st.toast("There is no such mart now.")
    usual = FIRST_SHOWN if FIRST_SHOWN in marts and not marts[names[0]].is_broken else names[0]
    st.session_state["mart"] = wanted if wanted in marts else usual

    def keep() -> None:
        """Only on a choice: each change of the address is a step in the browser's history."""
        st.query_params["mart"] = st.session_state["mart"]

    name = st.radio(
        "Mart",
        names,
        format_func=lambda name: label(marts[name]),
        key="mart",
        label_visibility="collapsed",
        on_change=keep,
    )
    return marts[name]


def show_marts() -> None:
    if (contents := list_marts(ws, user)) is None:
        st.info("Marts appear once a run has built them.", icon=":material/table:")
        run_now.button(key="run-for-marts")
        run_now.show_progress()
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        if as_of := measured_at(ws):
            st.caption(f"As of the last publish, {times.moment(as_of)}. Times in the rows are UTC.")
        downloads.button("dbt docs", read_dbt_docs, "dbt-docs.html", "text/html")
    if contents.stale:
        st.warning(
            text.message(f"dbt found no recent rows in: {', '.join(contents.stale)}."), icon=":material/schedule:"
        )
    for problem in contents.problems:
        summary, _, detail = problem.partition("\n")
        st.error(text.message(summary), icon=":material/error:")
        if detail:
            st.code(detail, language=None, wrap_lines=True)
    listing, chosen = st.columns([1, 4], gap="medium")
    with listing:
        mart = choose({mart.name: mart for mart in contents.marts})
        st.caption("To add your own, start a project on the server with `vouch dbt init DIR`.")
    with chosen:
        mart_view.show(mart)


st.title("Metrics", anchor=False)
marts_tab, gates_tab = st.tabs(["Marts", "Gates"])
with marts_tab:
    try:
        show_marts()
    except VouchError as error:  # A broken warehouse leaves the gates' reports.
        text.error(error)
with gates_tab:
    gate_reports.show()
