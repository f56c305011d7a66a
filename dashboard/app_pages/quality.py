"""Quality: how the question set fares, what askers have sent in, and the answers that they flagged."""

import tempfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

import streamlit as st

from ui import charts, links, session, tables, tabs, text, times
from ui.text import Html, Tone, plain
from vouch.errors import NotFoundError, VouchError
from vouch.pipeline.run import measure_answers, new_run_id
from vouch.quality import question_set, sent, standing
from vouch.quality.question_files import MOST_FILE_MB, question_of, read_questions
from vouch.quality.standing import Standing
from vouch.records import User
from vouch.store.questions import Question
from vouch.text.plurals import counted
from vouch.workspace import Workspace

LISTED_AT_MOST, GROUPS_SHOWN = 200, 30
TONES: dict[str | None, Tone] = {"right": "good", "missed": "warn", "wrong": "bad", None: "muted"}
ws, user = session.workspace(), session.user()


def each_of(action: Callable[[Workspace, User, int], object], questions: Sequence[Question]) -> None:
    for question in questions:
        with suppress(NotFoundError):  # A second click, or a colleague, has removed it.
            action(ws, session.user(), question.id)


def row(each: Standing) -> list[Html]:
    question = each.question
    expected = " · ".join(filter(None, [question.page, question.answer])) or (
        "Any cited answer" if question.answerable else "To be declined"
    )
    outcome = text.badge("lost" if each.change else each.outcome or "not asked yet", TONES[each.outcome])
    why = plain(each.why or "")
    if document := each.document:
        link = links.document(document.id, document.title or document.url)
        why = tables.noted(why, Html(f"{plain(each.change or '')} {link}"))
    return [tables.noted(plain(question.text), plain(expected)), outcome, why]


def show_set() -> None:
    stood = standing.standings(ws, user)
    if not stood:
        st.info("Add questions whose answers you know, and each publish is measured by them.", icon=":material/quiz:")
    if measured := standing.history(ws, user):
        at, right, count = measured[-1]
        text.draw(text.strong(f"{right:,} of {count:,} right"), plain(f"when last asked, {times.moment(at)}"))
        if len(measured) > 1:
            st.altair_chart(charts.right_shares([(times.local(at), right / count) for at, right, count in measured]))
    with st.container(horizontal=True):
        offer_adding()
        if stood:
            offer_removing([each.question for each in stood])
            asking = st.button("Ask them now", icon=":material/play_circle:")
    if stood and asking:
        with st.spinner("Asking each question…", show_time=True):
            measure_answers(ws, new_run_id())
        st.rerun()
    if stood:
        worst_first = sorted(stood, key=lambda each: (not each.change, each.outcome == "right"))
        tables.show(["Question", "Outcome", "Why"], map(row, worst_first[:LISTED_AT_MOST]), scrolls=False)
    if len(stood) > LISTED_AT_MOST:
        st.caption(f"Only the worst {LISTED_AT_MOST} are listed.")


def offer_adding() -> None:
    key = st.session_state.setdefault("quality_round", 0)
    with (
        st.popover("Add questions", icon=":material/add:", key=f"add-{key}"),
        st.form(f"questions-{key}", border=False),
    ):
        typed = [st.text_input(label) for label in ("Question", "End of its page's address", "Words of its answer")]
        st.caption("With neither a page nor an answer, declining it is right.")
        file = st.file_uploader("Or CSV or JSON Lines of question, page and answer", max_upload_size=MOST_FILE_MB)
        if not st.form_submit_button("Add to the set", type="primary"):
            return
        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder, "file")).write_bytes(file.getvalue() if file else b"")
            try:
                added = read_questions(path) if file else []
                question_set.add_questions(ws, user, added + ([question_of(*typed)] if any(typed) or not file else []))
            except VouchError as error:
                text.error(type(error)(str(error).replace(str(path), "The file")))
                return
    st.session_state["quality_round"] += 1
    st.rerun()


def offer_removing(questions: Sequence[Question]) -> None:
    with st.popover("Remove", icon=":material/delete:"), st.form("remove", border=False):
        chosen = st.multiselect("Questions", questions, format_func=lambda each: each.text, width=420)
        if st.form_submit_button("Remove, with their results", type="primary"):
            each_of(question_set.remove_question, chosen)
            st.rerun()


def show_sent() -> None:
    groups = sent.open_groups(ws, user)
    st.caption("Each is asked again after every publish, and closes once it is answered." if groups else "None waits.")
    for group in groups[:GROUPS_SHOWN]:
        first, *others = group
        with st.container(border=True, horizontal=True, vertical_alignment="center", key=f"sent-{first.id}"):
            with st.container(gap="xxsmall"):
                text.draw(text.strong(first.text), text.badge(f"sent {counted(len(group), 'time')}"))
                for words in list(dict.fromkeys(each.text for each in others if each.text != first.text))[:5]:
                    text.draw(plain(words), style="note")
            is_in = any(each.in_set for each in group)
            label, key = "In the set" if is_in else "Add to the set", f"adopt-{first.id}"
            st.button(label, key=key, disabled=is_in, on_click=each_of, args=[question_set.adopt, [first]])
            if others := [each for each in group if not each.in_set]:
                st.button(
                    "Dismiss",
                    key=f"dismiss-{others[0].id}",
                    on_click=each_of,
                    args=[question_set.remove_question, others],
                )
    if len(groups) > GROUPS_SHOWN:
        st.caption(f"{len(groups) - GROUPS_SHOWN:,} more wait behind these.")
    if answered := sent.lately_answered(ws, user)[-LISTED_AT_MOST:]:
        st.subheader("Answered lately", anchor=False)
        tables.show(["Question", "Closed"], ([plain(x.text), plain(times.brief(x.closed_at))] for x in answered))


def show_flagged() -> None:
    found = sent.flagged(ws, user)
    st.caption("A flag stands until its document changes or leaves service." if found else "No flag stands.")
    rows = [
        [
            links.document(each.document.id, each.document.title or each.document.url),
            plain(f"{each.count:,}"),
            Html("<br>".join(map(plain, each.remarks[-5:]))),
        ]
        for each in found
    ]
    if rows:
        tables.show(["Cited in a wrong answer", "Flags", "Remarks"], rows, scrolls=False)


st.title("Quality", anchor=False)
tabs.show({"Question set": show_set, "Sent by askers": show_sent, "Flagged answers": show_flagged}, key="quality_view")
