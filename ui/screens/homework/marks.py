"""A class's marks: who reached what, their runs, and each student's own words."""

from functools import partial
from html import escape

import streamlit as st

from linear_playground.core.words import commas, together
from linear_playground.ui import stage
from linear_playground.ui.export.saved import file_stem
from linear_playground.ui.export.spreadsheet import to_csv
from linear_playground.ui.homework import charts, results
from linear_playground.ui.homework.hand_ins import run_of
from linear_playground.ui.homework.marking import Marking
from linear_playground.ui.homework.results import Marked
from linear_playground.ui.language import shown, tr
from linear_playground.ui.session import intake
from linear_playground.ui.session.homework import HandIn, Marks, Outcome
from linear_playground.ui.session.visit import Visit
from linear_playground.ui.settings.goals import MEASURES
from linear_playground.ui.settings.lessons import Lesson
from linear_playground.ui.settings.pins import setting_text
from linear_playground.ui.settings.table import SETTINGS
from linear_playground.ui.widgets.controls import download
from linear_playground.ui.widgets.state import widget_key
from linear_playground.ui.widgets.text import say, table

from ..pages import go_to


def show(visit: Visit, found: Marking, is_whole: bool) -> None:
    """The table grows as the marking goes on. The rest waits for the whole class."""
    lesson, marked = found.lesson, found.marked
    with st.container(horizontal=True, gap="large", key="marks"):
        with st.container(key="marks-table"):
            caption = tr("{title}: {n:#hand-in}", title=lesson.title, n=len(marked))
            table(caption, *results.overview(lesson, marked))
            say(results.KEY, "quiet")
            if is_whole:
                name = f"{file_stem(shown(lesson.title))}.marks.csv"
                download(tr("Marks as CSV"), name, lambda: to_csv(results.spreadsheet(lesson, marked)), mime="text/csv")
        with st.container(key="marks-steps"):
            _steps(lesson, marked)
            _remarks(marked)
    if is_whole:
        picked = _charts(lesson, marked)
        if picked:
            _student(visit, found, picked, marked[picked])
        _answers(marked)


def _steps(lesson: Lesson, marked: Marked) -> None:
    for number, step in enumerate(lesson.steps, 1):
        if asked := step.prediction:
            say(asked.question, heading=tr("Prediction {number}", number=number))
            bars = [
                f'<li class="{"lp-right" if option == asked.answer else ""}">'
                f'<i style="--share: {count / len(marked):.0%}"></i><b>{count}</b>'
                f"<span>{escape(shown(text))} {results.YES if option == asked.answer else ''}</span></li>"
                for option, (text, count) in enumerate(results.tally(lesson, marked, number), 1)
            ]
            st.html(f'<ul class="lp-tally">{"".join(bars)}</ul>')
        if step.goal:
            say(step.goal.wording, heading=tr("Goal {number}", number=number))


def _remarks(marked: Marked) -> None:
    labels = results.labels(list(marked))
    with st.container():
        for hand_in, marks in marked.items():
            if marks.remarks:
                say(together(*marks.remarks), "warning", labels[hand_in])


def _charts(lesson: Lesson, marked: Marked) -> HandIn | None:
    """Returns the student who is chosen."""
    labels, measures = list(results.labels(list(marked)).values()), results.measures(lesson, marked)
    runs = [run.attempt.settings for marks in marked.values() for run in marks.runs]
    knobs = sorted(results.knobs(lesson), key=lambda name: -len({settings[name] for settings in runs}))
    across = {name: shown(SETTINGS[name].label) for name in knobs} | {"": tr("Student")}
    up = {name: shown(MEASURES[name].label) for name in measures}
    with st.container(horizontal=True):
        knob = st.selectbox(tr("Across"), across, format_func=across.__getitem__, width=240)
        measure = st.selectbox(tr("Up"), up, format_func=up.__getitem__, width=240)
        key, nobody = widget_key(f"picked {hash(tuple(marked))}"), tr("The whole class")
        place = st.selectbox(
            tr("Look at one student"), range(len(labels)), None, labels.__getitem__, key, placeholder=nobody, width=280
        )
    picked = None if place is None else list(marked)[place]
    if measure:
        both = charts.runs_chart(lesson, marked, knob or None, measure, picked), charts.curves_chart(marked, picked)
        stage.figures("class", [chart for chart in both if chart], height=24)
    return picked


def _student(visit: Visit, found: Marking, hand_in: HandIn, marks: Marks) -> None:
    runs = {tr("Last run"): marks.runs[0]}
    runs |= {tr("Pinned run {number}", number=number): run for number, run in enumerate(marks.runs[1:], 1)}
    runs |= {tr("Goal {number}", number=number): run for number, run in marks.goals.items()}
    with st.container(border=True, key="student"):
        say(hand_in.file, heading=hand_in.student)
        for place, (label, run) in enumerate(runs.items()):
            with st.container(horizontal=True, vertical_alignment="center"):
                say(_described(found.lesson, run), heading=label)
                if st.button(tr("Open"), key=f"open-run-{place}", help=tr("Show this run on its page.")):
                    page = found.lesson.page
                    intake.take_over(visit, page, run_of(run.attempt.settings), found.rows_for(run.attempt, hand_in))
                    go_to(page)
        if any(run.stopped for run in runs.values()):
            st.button(tr("Mark it, however long it takes"), on_click=partial(found.trust, hand_in))


def _described(lesson: Lesson, run: Outcome) -> str:
    settings = [setting_text(name, run.attempt.settings[name]) for name in (*results.knobs(lesson), *run.strayed)]
    asked = dict.fromkeys(["loss", *(name for goal in lesson.goals.values() for name in goal.measures)])
    readings = [MEASURES[name].stated(run.readings[name]) for name in asked if name in run.readings]
    return commas([*settings, *readings])


def _answers(marked: Marked) -> None:
    labels = results.labels(list(marked))
    if written := [hand_in for hand_in in marked if hand_in.answer.strip()]:
        with st.expander(tr("{n:#written answer}", n=len(written))), st.container(key="written"):
            for hand_in in written:
                say(hand_in.answer, heading=labels[hand_in])
