"""What Streamlit's own navigation leaves undone."""

import streamlit as st

from vouch.records import sha256

# Streamlit keeps the query when the link of the page that is open is clicked, so an open item would stay open.
_SIDEBAR = """
export default function ({ setTriggerValue }) {
  const leave = (event) => {
    const link = event.target.closest('[data-testid="stSidebarNavLink"]');
    if (link && location.search && new URL(link.href).pathname === location.pathname) {
      event.preventDefault();
      event.stopPropagation();
      setTriggerValue("left", Date.now());
    }
  };
  addEventListener("click", leave, true);
  return () => removeEventListener("click", leave, true);
}
"""
_SCROLL = """<script>/* {place} */ setTimeout(() => {{
  const cited = {to_mark} && document.querySelector('.v-document mark[title="Cited"]');
  if (cited) cited.scrollIntoView({{block: "center"}});
  else document.querySelector('[data-testid="stMain"]').scrollTo(0, 0);
}}, {wait_ms})</script>"""
# The page goes on growing while its elements load, so the end is followed until the reader takes over.
_FOLLOW = """<script>/* {place} */ {{
  const page = document.getElementById("stMain");
  const follower = new ResizeObserver(() => page.scrollTo(0, page.scrollHeight));
  follower.observe(page.querySelector('[data-testid="stMainBlockContainer"]'));
  for (const name of ["wheel", "pointerdown", "keydown", "popstate"])
    addEventListener(name, () => follower.disconnect(), {{once: true, capture: true}});
}}</script>"""


def let_the_sidebar_close_items() -> None:
    st.components.v2.component("sidebar_links", js=_SIDEBAR)(key="sidebar_links", on_left_change=st.query_params.clear)


def scroll_on_moving(place: object, *, to_mark: bool = False) -> None:
    """Streamlit keeps the scroll position from one item to the next."""
    _run_on_change(_SCROLL, place, to_mark=str(to_mark).lower(), wait_ms=300 * to_mark)


def scroll_to_the_end(place: object) -> None:
    """Streamlit stops following a chat once anything has scrolled it, even when another question is asked."""
    _run_on_change(_FOLLOW, place)


def _run_on_change(script: str, place: object, **values: object) -> None:
    """Streamlit runs a script again only when its text changes."""
    with st.container(key="scroller"):
        st.html(script.format(place=sha256(repr(place)), **values), unsafe_allow_javascript=True)
