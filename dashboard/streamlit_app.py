"""The dashboard: signs the visitor in, then runs one of the pages that their role allows."""

from pathlib import Path

import streamlit as st

from ui import navigation, sign_in, text
from vouch.access.roles import allows
from vouch.errors import VouchError
from vouch.records import Role

HERE = Path(__file__).parent
# The file in app_pages/, its icon, and the least role that sees it.
PAGES = [
    ("health", "monitor_heart", Role.REVIEWER),
    ("review", "rule", Role.REVIEWER),
    ("sources", "rss_feed", Role.REVIEWER),
    ("library", "local_library", Role.READER),
    ("ask", "forum", Role.READER),
    ("wiki", "menu_book", Role.READER),
    ("quality", "fact_check", Role.REVIEWER),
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
    # The default page has no address of its own, so none of these can be it.
    entrance = st.Page(lambda: None, title="Vouch", url_path="start", default=True, visibility="hidden")
    page = st.navigation([entrance, *pages], position="sidebar" if user else "hidden")
    if user is None:
        sign_in.show_form()
        return
    if page is entrance:
        st.switch_page("app_pages/health.py" if allows(user, Role.REVIEWER) else "app_pages/ask.py")
    st.set_page_config(page_title=f"{page.title} · Vouch")
    sign_in.show_account(user)
    navigation.let_the_sidebar_close_items()
    page.run()


st.set_page_config(page_title="Vouch", page_icon=HERE / "ui/logo.svg", layout="wide", initial_sidebar_state=220)
st.logo(HERE / "ui/wordmark.svg", icon_image=HERE / "ui/logo.svg", size="large")
st.html(HERE / "ui/style.css")
try:
    main()
except VouchError as error:
    text.error(error)
