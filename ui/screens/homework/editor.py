"""The lesson editor: a dialog with a page for the lesson, and one for each step."""

from functools import partial

import streamlit as st

from linear_playground.core import DataError
from linear_playground.core.words import listing, quoted
from linear_playground.ui.homework import drafts
from linear_playground.ui.language import shown, tr
from linear_playground.ui.models.page import AnyModelPage
from linear_playground.ui.session.homework import Draft
from linear_playground.ui.session.visit import Visit
from linear_playground.ui.settings.pins import setting_text
from linear_playground.ui.settings.table import SETTINGS
from linear_playground.ui.widgets.controls import bound, button
from linear_playground.ui.widgets.text import literal, say

from . import fields, goal_editor
from .fields import Part

MOST_NAMED = 40  # of the columns that a file carries


def show(visit: Visit, page: AnyModelPage, draft: Draft) -> None:
    # Escape would close it before the box in hand had reported its words.
    st.dialog(tr("Write a lesson"), width="medium", dismissible=False)(_dialog)(visit, page, draft)


def _dialog(visit: Visit, page: AnyModelPage, draft: Draft) -> None:
    number = draft.editing or 0
    if draft.captured:
        labels = [tr("The lesson"), *(tr("Step {number}", number=n + 1) for n in range(len(draft.captured)))]
        turn = partial(setattr, draft, "editing")
        look = {"format_func": labels.__getitem__, "required": True, "label_visibility": "collapsed"}
        bound(
            st.pills, "draft-part", number, turn, tr("Part of the lesson"), range(len(labels)), default=number, **look
        )
    with st.container(key=f"draft-part-{number}"):
        if number:
            _step(visit, page, draft, number)
        else:
            _lesson(page, draft)
    _screen(visit, page, draft, number)
    with st.container(horizontal=True, vertical_alignment="center"):
        button(tr("Done"), partial(setattr, draft, "editing", None), type="primary")
        try:
            drafts.finished(draft, page)
        except DataError as error:
            say(error, "quiet")
        else:
            say(tr("To add a step, set the screen as that step should leave it, and press “Add a step”."), "quiet")


def _lesson(page: AnyModelPage, draft: Draft) -> None:
    entry = draft.entry
    fields.line(entry, "title", tr("Title"))
    fields.paragraph(entry, "question", tr("The question that it asks"))
    labels = {name: shown(SETTINGS[name].label) for name in drafts.possible_controls(draft, page)}
    labels |= {"tool": tr("Edit points")} if "tool" in labels else {}
    about = tr("Students see only these. A goal does not count if any other setting was changed.")
    fields.choices(entry, "controls", tr("Controls that students get"), labels, help=about, placeholder=tr("None"))
    fields.lines(entry, "learnt", tr("What they should have learnt, a point on each line"))
    if entry.get("notice"):
        fields.paragraph(entry, "notice", tr("What to notice"))
    say_what_it_carries(draft, page)
    _offer_other_columns(draft, page)


def _offer_other_columns(draft: Draft, page: AnyModelPage) -> None:
    whole, needed = drafts.offered(draft, page).tables, drafts.needed(draft, page).tables
    if whole != needed:
        others = [name for name in whole["data"].rows.columns if name not in needed["data"].rows.columns]
        label = tr("Also carry the columns that the lesson does not use: {columns}", columns=listing(others))
        change = partial(setattr, draft, "whole_table")
        bound(st.checkbox, "draft-whole-table", draft.whole_table, change, literal(label), draft.whole_table)


def say_what_it_carries(draft: Draft, page: AnyModelPage) -> None:
    own = drafts.carried(draft, page)
    for upload in own.tables.values():
        frame = upload.rows.frame
        carried = tr(
            "The file will carry all {rows:#row} of {name}, in {n:#column}: {columns}. Anyone with the file can read "
            "them.",
            name=quoted(upload.name),
            rows=len(frame),
            n=frame.shape[1],
            columns=listing(frame.columns, MOST_NAMED),
        )
        say(carried, "info")
    if own.drawing:
        say(tr("The file will carry your drawing of {n:#point}.", n=len(own.drawing.points)), "info")


def _step(visit: Visit, page: AnyModelPage, draft: Draft, number: int) -> None:
    step, captured = draft.entry["steps"][number - 1], draft.captured[number - 1]
    fields.paragraph(step, "text", tr("What students should do"))
    if captured:
        _button(step, captured)
    else:
        say(tr("It has no button, since the screen was as the step before leaves it."), "quiet")
    if asked := fields.section(step, "predict", tr("Ask for a prediction first"), _new_prediction):
        with st.container(border=True):
            _prediction(asked)
    if goal := fields.section(step, "goal", tr("Set a goal"), partial(goal_editor.begin, visit, page, draft, step)):
        with st.container(border=True):
            goal_editor.show(visit, page, draft, number, goal)


def _button(step: Part, captured: Part) -> None:
    def choose(names: list[str]) -> None:
        step["set"] = {name: captured[name] for name in names}

    labels, chosen = {name: shown(setting_text(name, value)) for name, value in captured.items()}, list(step["set"])
    label, nothing = tr("Its “Do it” button sets"), tr("Nothing: the step has no button")
    if "goal" in step:
        label, nothing = tr("The task starts with"), tr("The settings of the step before")
    name = fields.name_of(step, "set")
    bound(st.multiselect, name, chosen, choose, label, list(labels), chosen, labels.get, placeholder=nothing)
    if chosen:
        pin, label = bool(step.get("pin")), tr("Keep the run before it on the charts")
        bound(st.checkbox, fields.name_of(step, "pin"), pin, partial(step.__setitem__, "pin"), label, pin)


def _new_prediction() -> Part:
    return {"question": "", "options": [], "answer": None}


def _prediction(asked: Part) -> None:
    fields.line(asked, "question", tr("The question to predict"))
    fields.lines(asked, "options", tr("The options, one on each line"))
    options = dict(enumerate(map(str, asked["options"]), 1))
    if options:
        answer = asked["answer"] if asked["answer"] in options else None
        name, choose = fields.name_of(asked, f"answer {options}"), partial(asked.__setitem__, "answer")
        labels = {option: literal(text) for option, text in options.items()}
        bound(st.radio, name, answer, choose, tr("The right one"), options, answer and answer - 1, labels.get)
    fields.paragraph(asked, "explanation", tr("Why, shown once they have chosen"))


def _screen(visit: Visit, page: AnyModelPage, draft: Draft, number: int) -> None:
    """Between this part and the screen behind the dialog."""

    def put_on_screen() -> None:
        drafts.put_on_screen(visit, draft, page, number)
        draft.editing = None

    if number and drafts.has_other_rows(visit, draft):
        say(tr("The screen has other rows than the lesson. A lesson carries one table and one drawing."), "warning")
    with st.container(horizontal=True, key="draft-tools"):
        label = tr("Take this step from the screen") if number else tr("Start from the screen as it stands")
        st.button(
            label, type="tertiary", icon=":material/photo_camera:", on_click=drafts.capture, args=(visit, draft, number)
        )
        button(tr("Show it on the screen"), put_on_screen, type="tertiary", icon=":material/visibility:")
        if number > 1:
            earlier = partial(drafts.move_step, draft, number, -1)
            st.button(tr("Move earlier"), type="tertiary", icon=":material/arrow_back:", on_click=earlier)
        if number:
            remove = partial(drafts.remove_step, draft, number)
            st.button(tr("Remove the step"), type="tertiary", icon=":material/delete:", on_click=remove)
