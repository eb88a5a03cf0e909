"""On a lesson's card: handing in."""

from functools import partial

import streamlit as st

from linear_playground.core.words import quoted
from linear_playground.ui.homework import assignments, hand_ins
from linear_playground.ui.language import tr
from linear_playground.ui.session.homework import Assignment
from linear_playground.ui.session.visit import Visit
from linear_playground.ui.settings.lessons import Lesson
from linear_playground.ui.widgets.controls import bound, button, download
from linear_playground.ui.widgets.text import bullets, say


def offer(visit: Visit, lesson: Lesson) -> None:
    if st.button(tr("Hand in"), key="hand-in", type="tertiary", help=tr("Save your work as a file for your teacher.")):
        st.session_state["handing-in"] = False
        st.dialog(tr("Hand in"))(_dialog)(visit, assignments.of(visit, lesson))


def rows_notice(visit: Visit, lesson: Lesson) -> None:
    assignment = assignments.of(visit, lesson)
    if assignments.lacks_its_rows(visit, assignment):
        say(tr("These are not the rows that came with the lesson. Your work is marked on those."), "warning")
        button(tr("Use the lesson's rows"), partial(assignments.start, visit, assignment))


def _dialog(visit: Visit, assignment: Assignment) -> None:
    """In two parts: a download that stood beside the boxes could be made before their last words had arrived."""
    if st.session_state["handing-in"] and visit.homework.student:
        _file(visit, assignment)
    else:
        _words(visit, assignment.lesson)


def _turn(to_the_file: bool) -> None:
    st.session_state["handing-in"] = to_the_file


def _words(visit: Visit, lesson: Lesson) -> None:
    homework = visit.homework
    name, answer = homework.student, homework.answers.get(lesson.name, "")

    def rename(typed: str) -> None:
        homework.student = hand_ins.one_line(typed)

    bound(st.text_input, "student", name, rename, tr("Your name"), name, hand_ins.LONGEST_NAME, autocomplete="name")
    say(lesson.question)
    label, write = tr("Your answer, in your own words (optional)"), partial(homework.answers.__setitem__, lesson.name)
    bound(st.text_area, "answer", answer, write, label, answer, max_chars=hand_ins.LONGEST_ANSWER)
    if st.session_state["handing-in"]:
        say(tr("Your teacher needs your name."), "warning")
    st.button(tr("Make the file"), type="primary", on_click=_turn, args=(True,))


def _file(visit: Visit, assignment: Assignment) -> None:
    lesson = assignment.lesson
    record = visit.course.record(lesson)
    lines = [tr("Your name: {name}", name=visit.homework.student)]
    if lesson.goals:
        lines.append(tr("Goals reached: {done} of {total}", done=len(record.met), total=len(lesson.goals)))
    if asked := len(lesson.predictions):
        lines.append(tr("Predictions made: {done} of {total}", done=len(record.answers), total=asked))
    if visit.homework.answers.get(lesson.name):
        lines.append(tr("Your written answer"))
    if pins := len(visit.settings()["pins"]):
        lines.append(tr("The run on the screen, and {n:#pinned run}", n=pins))
    else:
        lines.append(tr("The run on the screen"))
    for upload in hand_ins.carried(visit, assignment).tables.values():
        lines.append(tr("Your table {name}, with all its rows and columns", name=quoted(upload.name)))
    say(tr("The file holds:"))
    bullets(lines)
    say(tr("Nothing is sent from here. Give the file to your teacher."), "quiet")
    with st.container(horizontal=True):
        download(tr("Save the file"), *hand_ins.download(visit, assignment), type="primary")
        st.button(tr("Back"), on_click=_turn, args=(False,))
