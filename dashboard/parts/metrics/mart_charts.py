"""A mart's chart and its lineage."""

import json
from datetime import date, datetime

import altair as alt

from ui.colours import AMBER, BLUE, RED, TEAL
from vouch.warehouse.dbt_artefacts import Mart
from vouch.warehouse.marts import Chart

_GREY = "#a9b4b2"
_PALETTE = TEAL, BLUE, AMBER, "#9061c9", RED, _GREY, "#7bc043", "#d96ba8", "#8c6d4f", "#5ec5e8"
# Words that carry a verdict keep one colour in every chart.
_MEANINGS = {
    TEAL: "passed admitted approved answered verified new diverse steady true",
    BLUE: "standard changed released falling ambiguous",
    AMBER: "held hold untrusted few_sources unknown false",
    RED: "rejected reject failed single_source rising blocked",
    _GREY: "waiting undecided unchanged too_few none note",
}
_TIMES_LABELLED = 7


def draw(chart: Chart) -> alt.Chart:
    rows = [
        {"place": _in_utc(place) if chart.x_is_time else place, "series": series, "value": value}
        for place, series, value in chart.points
    ]
    series = list(dict.fromkeys(name for _, name, _ in chart.points))
    counts = chart.aggregate == "sum"
    axis = alt.Axis(tickCount=5, tickMinStep=1, format=",d") if counts else alt.Axis(tickCount=5)
    tooltip = [alt.Tooltip("place:N", title=chart.x), alt.Tooltip("value:Q", title="value", format=",.4~r")]
    has_legend = series != [""]
    if has_legend:
        tooltip.append(alt.Tooltip("series:N", title="kind"))
    colour = _colours(series) if has_legend else alt.value(TEAL)
    drawn = alt.Chart(alt.Data(values=rows)).encode(color=colour, tooltip=tooltip)
    if not chart.x_is_time:
        places = list(dict.fromkeys(place for place, _, _ in chart.points))
        y = alt.Y("place:N", title=None, sort=places, axis=alt.Axis(labelLimit=220))
        bars = drawn.mark_bar(size=16).encode(x=alt.X("value:Q", title=None, axis=axis), y=y)
        return bars.properties(height=26 * len(places) + (110 if has_legend else 60))
    value, in_utc = alt.Y("value:Q", title=None, axis=axis), alt.Scale(type="utc", padding=24)
    places = sorted({place for place, _, _ in chart.points})
    ticks = [_in_utc(place) for place in places] if len(places) <= _TIMES_LABELLED else alt.Undefined
    x = alt.X("place:T", title=None, scale=in_utc, axis=alt.Axis(format="%-d %b %Y", values=ticks, tickCount=6))
    marks = drawn.mark_bar(size=max(3, min(28, 560 // len(places)))) if counts else drawn.mark_line(point=True)
    return marks.encode(x=x, y=value).properties(height=280)


def lineage(mart: Mart) -> str:
    """Graphviz source. Solid fills with dark ink read the same in both themes."""
    names = sorted({name for edge in mart.lineage for name in edge} | {mart.name})
    ids = {name: f"n{number}" for number, name in enumerate(names)}
    nodes = [f"{ids[name]} [label={json.dumps(name, ensure_ascii=False)} {_look(name, mart)}]" for name in names]
    edges = [f"{ids[parent]} -> {ids[child]}" for parent, child in mart.lineage]
    style = [
        "graph [rankdir=LR bgcolor=transparent nodesep=0.14 ranksep=0.4 pad=0.05]",
        'node [shape=box style="filled,rounded" penwidth=0 height=0.3 margin="0.1,0.03"]',
        "node [fontname=Helvetica fontsize=10]",
        'edge [color="#84918f" arrowsize=0.6]',
    ]
    return "digraph {{\n{}\n}}".format("\n".join(style + nodes + edges))


def _in_utc(time: date) -> str:
    """A browser reads a time with no zone as its own, though not a date."""
    return f"{time.isoformat()}Z" if isinstance(time, datetime) else time.isoformat()


def _look(name: str, mart: Mart) -> str:
    if name == mart.name:
        return 'fillcolor="#0f766e" fontcolor="#ffffff"'
    fill = "#d6e2f7" if name.startswith(("stg_", "int_")) else "#bfe8e2"
    if "." in name:  # An exported table.
        fill = "#e4e8e6"
    return f'fillcolor="{fill}" fontcolor="#1b2626"'


def _colours(series: list[str]) -> alt.Color:
    meant = {word: colour for colour, words in _MEANINGS.items() for word in words.split()}
    chosen: dict[str, str] = {}
    for name in sorted(series, key=lambda name: name not in meant):
        chosen[name] = next(each for each in (meant.get(name), *_PALETTE) if each and each not in chosen.values())
    scale = alt.Scale(domain=series, range=[chosen[name] for name in series])
    return alt.Color("series:N", scale=scale, legend=alt.Legend(title=None, orient="bottom", offset=6))
