"""The graph as a drawing, in which an edge opens the sentences that state it and a name opens its entity."""

import math
from collections.abc import Mapping

import numpy as np
import streamlit as st

from ui import session, text
from ui.citations import show_in_context
from vouch.errors import NotFoundError
from vouch.text.plurals import counted
from vouch.wiki import graph
from vouch.wiki.graph import Entity, Graph, Relation

Point = tuple[float, float]

_WIDTH, _MARGIN_X, _MARGIN_Y = 860, 95, 34
_NEIGHBOURS_DRAWN, _EDGES_IN_OVERVIEW, _EDGES_LABELLED = 16, 30, 12
_LONGEST_LABEL = 26
_RADIUS = 8
_COLOURS = {"person": "#2f7dd1", "organisation": "#d9822b", "tool": "#1f9d76", "project": "#9061c9", "concept": "#888"}
_STYLE = """
.v-graph { overflow-x: auto; }
/* On a narrow screen it scrolls, since its labels would shrink with it. */
.v-graph svg { width: 100%; min-width: 780px; max-width: 980px; font-size: 13px; }
.v-graph text { fill: currentColor; text-anchor: middle; paint-order: stroke; stroke-width: 4px;
  stroke: var(--st-background-color); }
.v-graph [role=button] { cursor: pointer; outline: none; }
.v-graph .v-line { stroke: currentColor; stroke-opacity: .35; stroke-width: 1.5; fill: none; }
.v-graph .v-reach { stroke: transparent; stroke-width: 14; fill: none; }
.v-graph .v-kind { font-size: 11px; fill-opacity: .7; }
.v-graph [role=button]:is(:hover, :focus) .v-line { stroke: var(--st-primary-color); stroke-opacity: 1; }
.v-graph [role=button]:is(:hover, :focus) text { text-decoration: underline; }
"""
_SCRIPT = """
export default function ({ data, parentElement, setTriggerValue }) {
  const drawing = parentElement.querySelector(".v-graph");
  if (drawing.drawn !== data.html) drawing.innerHTML = drawing.drawn = data.html;
  const open = (event) => {
    const part = event.target.closest("[data-part]");
    if (part) setTriggerValue("opened", part.dataset.part);
  };
  drawing.onclick = open;
  drawing.onkeydown = (event) => event.key === "Enter" && open(event);
}
"""


def show_graph(entity_id: str | None = None, key: str = "graph") -> None:
    """An entity's neighbourhood, or with no id an overview. Clicking a name opens its card, or else centres on it."""
    focus = f"{key}-focus-{entity_id}"
    if st.session_state.get(focus):
        st.button("Back", key=f"{key}-back", icon=":material/undo:", on_click=st.session_state.pop, args=[focus])
    centre = st.session_state.get(focus) or entity_id
    ws = session.workspace()
    try:
        shown = graph.neighbourhood(ws, centre, _NEIGHBOURS_DRAWN) if centre else graph.overview(ws, _EDGES_IN_OVERVIEW)
    except NotFoundError:
        shown = Graph((), ())
    if not shown.relations:
        st.caption("No document in service states a relation to draw here.")
        return
    component = st.components.v2.component("graph", html='<div class="v-graph"></div>', css=_STYLE, js=_SCRIPT)
    opened = component(key=key, data={"html": drawing(shown, centre)}, on_opened_change=lambda: None).opened
    st.caption("Click a line to see the sentence that states it, or a name to go to it.")
    if edge := next((edge for edge in shown.relations if _key(edge) == opened), None):
        show_in_context(edge.citations)
    elif entity := next((each for each in shown.entities if each.id == opened and each.id != centre), None):
        if entity.has_card:
            st.session_state.pop(focus, None)
            st.query_params.from_dict({"article": entity.id})
        else:
            st.session_state[focus] = entity.id
        st.rerun()


def drawing(shown: Graph, centre: str | None) -> str:
    height = min(640, 150 + 32 * len(shown.entities))
    unit = _around(shown, centre) if centre else _spread(shown)
    points = {
        key: (_WIDTH / 2 + x * (_WIDTH / 2 - _MARGIN_X), height / 2 + y * (height / 2 - _MARGIN_Y))
        for key, (x, y) in unit.items()
    }
    names, pairs, edges = {entity.id: entity.name for entity in shown.entities}, list[set[str]](), []
    labelled = bool(centre) or len(shown.relations) <= _EDGES_LABELLED
    for edge in shown.relations:
        edges.append(_edge(edge, points, names, pairs.count({edge.subject, edge.object}), labelled))
        pairs.append({edge.subject, edge.object})
    nodes = [_node(entity, points[entity.id], entity.id == centre) for entity in shown.entities]
    legend = " ".join(
        f'<span style="color:{colour}">●</span> {kind}&emsp;'
        for kind, colour in _COLOURS.items()
        if any(entity.kind == kind for entity in shown.entities)
    )
    arrow = (
        f'<marker id="arrow" viewBox="0 0 8 8" refX="{_RADIUS + 10}" refY="4" markerWidth="8" markerHeight="8" '
        'markerUnits="userSpaceOnUse" orient="auto"><path d="M0 0L8 4L0 8z" fill="#888"/></marker>'
    )
    return (
        f'<svg viewBox="0 0 {_WIDTH} {height}">{arrow}{"".join(edges + nodes)}</svg><div><small>{legend}</small></div>'
    )


def _key(edge: Relation) -> str:
    return f"{edge.subject} {edge.kind} {edge.object}"


def _edge(edge: Relation, points: Mapping[str, Point], names: Mapping[str, str], twins: int, labelled: bool) -> str:
    """An edge bends further for each of its `twins`, the earlier ones between the same two entities."""
    (x1, y1), (x2, y2) = points[edge.subject], points[edge.object]
    x, y = (x1 + x2) / 2, (y1 + y2) / 2 + 20 * twins
    path = f'd="M{x1:.0f} {y1:.0f}Q{x:.0f} {y + 20 * twins:.0f} {x2:.0f} {y2:.0f}"'
    words = text.plain(f"{names[edge.subject]} {edge.kind} {names[edge.object]}")
    label = f'<text class="v-kind" x="{x:.0f}" y="{y + 4:.0f}">{edge.kind}</text>' if labelled else ""
    head = "" if edge.kind == "related to" else ' marker-end="url(#arrow)"'
    return (
        f'<g role="button" tabindex="0" data-part="{_key(edge)}" aria-label="{words}"><title>{words}</title>'
        f'<path class="v-reach" {path}/><path class="v-line" {path}{head}/>{label}</g>'
    )


def _node(entity: Entity, point: Point, central: bool) -> str:
    label = entity.name if len(entity.name) <= _LONGEST_LABEL else entity.name[: _LONGEST_LABEL - 1] + "…"
    about = text.plain(f"{entity.name}: {entity.kind}, in {counted(entity.document_count, 'document')}")
    return (
        f'<g role="button" tabindex="0" data-part="{entity.id}" transform="translate({point[0]:.0f} {point[1]:.0f})">'
        f'<title>{about}</title><circle r="{_RADIUS}" fill="{_COLOURS[entity.kind]}"/>'
        f'<text y="23" font-weight="{700 if central else 400}">{text.plain(label)}</text></g>'
    )


def _around(shown: Graph, centre: str) -> dict[str, Point]:
    others = sorted((each for each in shown.entities if each.id != centre), key=lambda each: (each.kind, each.name))
    angles = {entity.id: 2 * math.pi * at / len(others) for at, entity in enumerate(others)}
    return {centre: (0, 0)} | {key: (math.cos(angle), math.sin(angle)) for key, angle in angles.items()}


def _spread(shown: Graph) -> dict[str, Point]:
    """Springs pull related entities together while all repel. Seeded, so that the picture holds still."""
    index = {entity.id: at for at, entity in enumerate(shown.entities)}
    joined = np.zeros((len(index), len(index)))
    for edge in shown.relations:
        joined[index[edge.subject], index[edge.object]] = joined[index[edge.object], index[edge.subject]] = 1
    points, ideal = np.random.default_rng(0).uniform(-1, 1, (len(index), 2)), 1.2 / math.sqrt(len(index))
    for step in np.linspace(0.3, 0.005, 300):
        apart = points[:, None] - points[None]
        distance = np.maximum(np.linalg.norm(apart, axis=-1), 0.01)
        force = (apart * (ideal**2 / distance**2 - joined * distance / ideal)[..., None]).sum(axis=1) - 1.5 * points
        points += force / np.maximum(np.linalg.norm(force, axis=1, keepdims=True) / step, 1)
    points = 2 * (points - points.min(axis=0)) / np.maximum(np.ptp(points, axis=0), 1e-6) - 1
    return {key: (float(points[at, 0]), float(points[at, 1])) for key, at in index.items()}
