"""The dashboard: signs the visitor in, then runs one of the pages that their role allows."""

from pathlib import Path

import streamlit as st

from ui import sign_in, text
from vouch.access.roles import allows
from vouch.errors import VouchError
from vouch.records import Role

HERE = Path(__file__).parent
# The file in app_pages/, its icon, and the least role that sees it. A user lands on the first that they may see.
PAGES = [
    ("health", "monitor_heart", Role.REVIEWER),
    ("review", "rule", Role.REVIEWER),
    ("sources", "rss_feed", Role.REVIEWER),
    ("ask", "forum", Role.READER),
    ("wiki", "menu_book", Role.READER),
    ("library", "local_library", Role.READER),
    ("metrics", "query_stats", Role.REVIEWER),
    ("quarterly", "event_repeat", Role.REVIEWER),
    ("admin", "admin_panel_settings", Role.ADMIN),
]


def main() -> None:
    user = sign_in.identify()
    # Before sign-in every page is registered and none is run, so that a link to one survives signing in.
    pages = [
        st.Page(f"app_pages/{name}.py", title=name.capitalize(), icon=f":material/{icon}:")
        for name, icon, role in PAGES
        if user is None or allows(user, role)
    ]
    page = st.navigation(pages, position="sidebar" if user else "hidden")
    if user is None:
        sign_in.show_form()
        return
    st.set_page_config(page_title=f"{page.title} · Vouch")
    sign_in.show_account(user)
    page.run()


st.set_page_config(page_title="Vouch", page_icon=HERE / "ui/logo.svg", layout="wide", initial_sidebar_state=220)
st.logo(HERE / "ui/wordmark.svg", icon_image=HERE / "ui/logo.svg", size="large")
st.html(HERE / "ui/style.css")
try:
    main()
except VouchError as error:
    text.error(error)
