"""One mart: its chart and rows, and what dbt says of it."""

import math
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from parts.metrics import mart_charts
from ui import downloads, session, tables, text
from ui.labels import window_name
from ui.text import Html, Tone, badge, plain
from vouch.errors import VouchError
from vouch.text.plurals import counted
from vouch.warehouse.dbt_artefacts import Mart
from vouch.warehouse.marts import Rows, as_csv, open_mart

_PAGE_ROWS = 100
_TONES: dict[str, Tone] = {"pass": "good", "warn": "warn", "skipped": "muted"}
_VERDICTS = {"pass": "passed", "warn": "warned", "fail": "failed"}


def title(mart: Mart) -> str:
    return mart.name.replace("_", " ").capitalize()


def show(mart: Mart) -> None:
    st.header(text.literal(title(mart)), anchor=False)
    text.draw(*_badges(mart), Html(f"<code>{plain(mart.name)}</code>"))
    text.draw(text.with_code(mart.description or "It has no description. Give it one in the YAML beside the model."))
    if mart.error:
        st.error("This mart could not be built. Health and serving go on without it.", icon=":material/error:")
        st.code(mart.error, language=None, wrap_lines=True)
    elif mart.is_broken:
        st.error("This mart failed a test, so its rows may be wrong. Tests says which.", icon=":material/error:")
    data, columns, tests, lineage, sql = st.tabs(["Data", "Columns", "Tests", "Lineage", "SQL"])
    with data:
        types = _show_data(mart)
    with columns:
        described = [
            (text.strong(name), plain(types.get(name, "").lower()), text.with_code(mart.columns.get(name, "")))
            for name in types or mart.columns
        ]
        tables.show(["Column", "Type", "Meaning"], described)
    with tests:
        _show_tests(mart)
    with lineage:
        st.graphviz_chart(mart_charts.lineage(mart))
        st.caption("From the exported tables, through the models that it reads, to what reads it.")
    with sql:
        st.code(mart.sql, language="sql")


def _badges(mart: Mart) -> list[Html]:
    passed = sum(check.status == "pass" for check in mart.checks)
    if mart.is_broken:
        state = badge("broken", "bad")
    elif mart.checks:
        tally = f"{passed} of {counted(len(mart.checks), 'test')} passed"
        state = badge(tally, "good" if passed == len(mart.checks) else "warn")
    else:
        state = badge("no tests")
    return [state, badge("shipped") if mart.is_shipped else badge("your team's", "info")]


def _show_data(mart: Mart) -> dict[str, str]:
    """Returns the columns' types. A mart that cannot be read costs this tab only."""
    if mart.relation is None:
        st.caption("There are no rows until it builds. Each run tries again.")
        return {}
    try:
        with open_mart(session.workspace(), session.user(), mart) as rows:
            equal = _choose_filters(mart, rows)
            if count := rows.count():
                _show_chart(mart, rows)
                _show_rows(mart, rows, count, equal)
            else:
                st.info("This mart has no rows yet.", icon=":material/inbox:")
            return rows.types
    except VouchError as error:
        text.error(error)
        return {}


def _choose_filters(mart: Mart, rows: Rows) -> dict[str, Any]:
    equal: dict[str, Any] = {}
    sources = rows.distinct("source_id") if "source_id" in rows.types else []
    windows = rows.distinct("window_days") if "window_days" in rows.types else []
    with st.container(horizontal=True, vertical_alignment="center"):
        # Windows overlap, so a chart of them all would count things twice.
        if windows and mart.chart is not False:
            equal["window_days"] = st.segmented_control(
                "Window",
                windows,
                default=windows[-1],
                required=True,
                format_func=lambda days: text.literal(window_name(days)),
                label_visibility="collapsed",
                key=f"window-{mart.name}",
            )
        if len(sources) > 1:
            equal["source_id"] = st.selectbox(
                "Source",
                sources,
                index=None,
                placeholder="All sources",
                label_visibility="collapsed",
                width=260,
                key=f"source-{mart.name}",
            )
    equal = {column: value for column, value in equal.items() if value is not None}
    for column, value in equal.items():
        rows.narrow(column, value)
    return equal


def _show_chart(mart: Mart, rows: Rows) -> None:
    try:
        chart = rows.chart(mart.chart)
    except VouchError as error:
        st.warning(text.message(str(error)))
        return
    if chart:
        which, count = "latest" if chart.x_is_time else "largest", len({place for place, _, _ in chart.points})
        text.draw(text.strong(chart.title), plain(f"(the {which} {count})" if chart.is_cut else ""))
        st.altair_chart(mart_charts.draw(chart))


def _show_rows(mart: Mart, rows: Rows, count: int, equal: dict[str, Any]) -> None:
    table, pages = st.container(), math.ceil(count / _PAGE_ROWS)
    with st.container(horizontal=True, vertical_alignment="center"):
        key = f"page-{mart.name}-{equal}-{pages}"
        page = st.number_input("Page", 1, pages, width=130, label_visibility="collapsed", key=key) if pages > 1 else 1
        st.caption(f"Page {page:,} of {pages:,} · {count:,} rows" if pages > 1 else counted(count, "row"))
        downloads.button("Download CSV", partial(as_csv, mart=mart, equal=equal), f"{mart.name}.csv", "text/csv")
    frame = pd.DataFrame(rows.page((page - 1) * _PAGE_ROWS, _PAGE_ROWS), columns=list(rows.types))
    for name in (name for name, kind in rows.types.items() if kind.endswith("HUGEINT") and frame[name].dtype == object):
        frame[name] = frame[name].map(str, na_action="ignore")  # Arrow has no integer this wide.
    hints = {
        name: st.column_config.Column(help=text.message(mart.columns.get(name, "")) or None) for name in rows.types
    }
    table.dataframe(frame, hide_index=True, column_config=hints, placeholder="–")


def _show_tests(mart: Mart) -> None:
    if not mart.checks:
        st.caption("No test ran on this mart.")
        return
    results = [
        (plain(c.name), badge(_VERDICTS.get(c.status, c.status), _TONES.get(c.status, "bad")), plain(c.message))
        for c in mart.checks
    ]
    tables.show(["Test", "Result", "Detail"], results)
