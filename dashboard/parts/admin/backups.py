"""Admin: the backups on record, and making one now."""

import streamlit as st
from rich.filesize import decimal

from ui import tables, text, times
from vouch.backup import KeptBackup, back_up_now, list_backups
from vouch.errors import VouchError
from vouch.records import User
from vouch.text.plurals import counted
from vouch.workspace import Workspace

MOST_ROWS = 50
_STATES = {
    True: text.badge("in place", "good"),
    False: text.badge("not found", "warn"),
    None: text.badge("not checked"),
}


def show(ws: Workspace, user: User) -> None:
    if place := ws.settings.shown()["backup_url"]:
        kept = ws.settings.backups_kept
        text.draw(text.with_code(f"Scheduled backups go to `{place}`, where the newest {kept} stay."))
        if st.button("Back up now", type="primary", icon=":material/backup:"):
            _back_up(ws, user)
    else:
        st.warning("No backups are scheduled. Set `backup_url` in `vouch.toml` to a folder on another disk, or a URL.")
    if backups := list_backups(ws, user):
        tables.show(["Made", "Kind", "File", "State"], map(_row, backups[:MOST_ROWS]))
        st.caption("To restore one, on the server run `vouch restore FILE --home NEW_FOLDER`.")
    else:
        st.caption("There is no backup yet.")


def _back_up(ws: Workspace, user: User) -> None:
    try:
        with st.spinner("Backing up"):
            made = back_up_now(ws, user)
    except VouchError as error:
        text.error(error)
        return
    if made.raw_missing:
        st.warning(f"Backed up without {counted(made.raw_missing, 'lost raw file')}. Run `vouch doctor`.")
    else:
        st.success(f"Backed up ({decimal(made.size_bytes)}).")


def _row(backup: KeptBackup) -> list[text.Html]:
    kind = "scheduled" if backup.scheduled else "by hand"
    return [*map(text.plain, (times.brief(backup.made_at), kind, backup.place)), _STATES[backup.present]]
