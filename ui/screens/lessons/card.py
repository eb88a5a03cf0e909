"""A lesson's card, which stands in for the sidebar. It shows one step at a time."""

from html import escape

import streamlit as st

from linear_playground.core.words import joined, listing
from linear_playground.ui.data.drawing import has_own_axes
from linear_playground.ui.figures.scenes.base import Scene
from linear_playground.ui.language import shown, tr
from linear_playground.ui.models.page import AnyModelPage
from linear_playground.ui.session.visit import Visit
from linear_playground.ui.settings.lessons import Lesson, Prediction
from linear_playground.ui.settings.table import DATA_SETTINGS, SETTINGS
from linear_playground.ui.widgets.text import bullets, literal, say

from .. import inline
from ..homework import hand_in
from ..pages import DATA, LESSONS, catalogue, script
from ..sidebar import Context, field
from . import goal_box, progress


def show(context: Context, page: AnyModelPage, lesson: Lesson, scene: Scene | None) -> None:
    visit = context.visit
    record, visit.course.latest = visit.course.record(lesson), lesson.name
    place = record.shown(lesson, context.settings["step"])
    view = f"{lesson.name} {place} {place in record.answers}"
    inline.styles("with_lesson.css")
    progress.bridge(visit, lesson, view)
    _heading(lesson, place)
    _steps(visit, lesson, place)
    with st.container(key="lesson-step"):
        if place > len(lesson.steps):
            _ending(visit, lesson, view)
        else:
            _step(visit, lesson, place, view)
    with st.container(key="lesson-controls"):
        hand_in.rows_notice(visit, lesson)
        if place <= len(lesson.steps) or not lesson.steps:
            _controls(context, page, lesson, scene)
    with st.container(key="lesson-onward"):
        if place > len(lesson.steps):
            _way_on(lesson)
        else:
            _next(visit, lesson, place)
    with st.container(horizontal=True, key="lesson-foot"):
        st.button(tr("Restart"), type="tertiary", on_click=_restart, args=(visit, lesson))
        leave = tr("Leave the lesson, and keep its settings.")
        st.button(
            tr("All controls"), type="tertiary", on_click=visit.choices.reset, args=("lesson", "step"), help=leave
        )
        hand_in.offer(visit, lesson)


def _heading(lesson: Lesson, place: int) -> None:
    names, label = list(catalogue().lessons), tr("All lessons")
    if lesson.name in names:
        label = tr("Lesson {number} of {total}", number=names.index(lesson.name) + 1, total=len(names))
    with st.container(key="lesson-back"):
        st.page_link(script(LESSONS), label=label, icon=":material/grid_view:")
    question = f"<p>{escape(shown(lesson.question))}</p>" if place == 1 else ""
    st.html(f'<div class="lp-lesson-title"><h2>{escape(shown(lesson.title))}</h2>{question}</div>')


def _steps(visit: Visit, lesson: Lesson, place: int) -> None:
    waiting, end = visit.course.record(lesson).open_steps(lesson), len(lesson.steps) + 1
    with st.container(horizontal=True, key="lesson-steps"):
        for number in range(1, end + 1):
            is_done = number not in waiting and number < end
            label = tr("Summary") if number == end else f"{number} ✓" if is_done else str(number)
            state = "here" if number == place else "done" if is_done else "open"
            st.button(
                label, key=f"to-{state}-{number}", on_click=visit.course.go_to, args=(visit.choices, lesson, number)
            )


def _words(view: str, heading: str, text: str, tone: str = "plain") -> None:
    """What has newly come on show. progress.js gives it the focus."""
    st.html(
        f'<div class="lp-step lp-step-{tone}" tabindex="-1" data-view="{escape(view)}">'
        f"<strong>{escape(heading)}</strong><p>{escape(text)}</p></div>"
    )


def _step(visit: Visit, lesson: Lesson, number: int, view: str) -> None:
    step, record = lesson.steps[number - 1], visit.course.record(lesson)
    if step.prediction is None:
        _words(view, tr("Step {number} of {total}", number=number, total=len(lesson.steps)), shown(step.text))
    elif number not in record.answers:
        _words(view, tr("Predict first"), shown(step.prediction.question))
        if step.prediction.hides:
            inline.styles("with_prediction.css")
        for option, text in enumerate(step.prediction.options, 1):
            st.button(
                literal(text),
                key=f"option-{number}-{option}",
                width="stretch",
                on_click=record.answer,
                args=(number, option),
            )
        return
    else:
        _explanation(step.prediction, record.answers[number], view)
        say(step.text)
    if goal_box.is_on_show(visit, lesson, number):
        goal_box.show(visit, lesson, number)
        st.button(tr("Put it back"), key="put-back", on_click=_take, args=(visit, lesson, number))
    elif step.settings:
        st.button(
            tr("Do it"),
            key=f"step-{number}",
            type="secondary" if _is_taken(visit, number) else "primary",
            on_click=_take,
            args=(visit, lesson, number),
        )


def _explanation(asked: Prediction, chosen: int, view: str) -> None:
    right = asked.options[asked.answer - 1]
    if chosen == asked.answer:
        _words(view, tr("Right: {answer}", answer=right), shown(asked.explanation), "right")
    else:
        _words(view, tr("Not quite. The answer: {answer}", answer=right), shown(asked.explanation), "wrong")


def _is_taken(visit: Visit, number: int) -> bool:
    return bool((visit.settings()["step"] or 0) >= number)


def _take(visit: Visit, lesson: Lesson, number: int) -> None:
    visit.choices.take_step(lesson, number)
    record = visit.course.record(lesson)
    record.passed.add(number)
    record.place = number


def _restart(visit: Visit, lesson: Lesson) -> None:
    visit.choices.take_step(lesson, 0)
    visit.course.record(lesson).place = 1


def _next(visit: Visit, lesson: Lesson, number: int) -> None:
    step, record = lesson.steps[number - 1], visit.course.record(lesson)

    def onward() -> None:
        record.passed.add(number)
        visit.course.go_to(visit.choices, lesson, number + 1)

    is_asking = step.prediction and number not in record.answers  # it must not look like one more option
    st.button(
        tr("Skip") if is_asking else tr("Next"),
        key="next-step",
        type="tertiary" if is_asking else "secondary" if step.settings and not _is_taken(visit, number) else "primary",
        icon=":material/arrow_forward:",
        icon_position="right",
        width="stretch",
        on_click=onward,
    )


def _ending(visit: Visit, lesson: Lesson, view: str) -> None:
    record = visit.course.record(lesson)
    heading = tr("What you learnt") if lesson.learnt or lesson.notice else tr("Summary")
    _words(view, heading, "" if lesson.learnt else shown(lesson.notice))
    if lesson.learnt:
        bullets(lesson.learnt)
    if lesson.learnt and lesson.notice:
        st.html(f"<details><summary>{escape(tr('What to notice'))}</summary>{escape(shown(lesson.notice))}</details>")
    if waiting := record.open_steps(lesson):
        say(tr("Steps still open: {steps}.", steps=joined(waiting)), "quiet")
    if record.answers or record.met:
        st.button(
            tr("Clear my answers and ticks"), key="afresh", type="tertiary", on_click=_afresh, args=(visit, lesson)
        )


def _afresh(visit: Visit, lesson: Lesson) -> None:
    del visit.course.records[lesson.name]
    _restart(visit, lesson)


def _way_on(lesson: Lesson) -> None:
    lessons = list(catalogue().lessons.values())
    if lesson not in lessons:
        st.page_link(script(LESSONS), label=tr("All lessons"), width="stretch")
    elif lesson == lessons[-1]:
        st.page_link(script(DATA), label=tr("Bring your own table"), width="stretch")
    else:
        following = lessons[lessons.index(lesson) + 1]
        label = literal(tr("Next lesson: {title}", title=following.title))
        st.page_link(script(following.page), label=label, query_params={"lesson": following.name}, width="stretch")


def _controls(context: Context, page: AnyModelPage, lesson: Lesson, scene: Scene | None) -> None:
    """Those that are dragged stay on the stage."""
    controls, live = page.controls(context.settings, context.data), page.live_settings(context.settings)
    on_stage = set()
    if scene is not None:
        layout = page.charts(scene)
        on_stage = {control["name"] for control in (*layout.sliders, *layout.switches, *layout.optional)}
        on_stage |= {"tool"} if layout.editable and has_own_axes(scene.data) else set()
    wanted = [name for name in lesson.controls if name in live and name not in on_stage]
    here = DATA_SETTINGS | {*controls.first, *controls.more, *controls.picture}
    for name in wanted:
        if name in here:
            field(context, name)
    if scene is not None and (idle := [SETTINGS[name].label for name in wanted if name not in here]):
        say(tr("With this data there is no use for {names}.", names=listing(idle)), "quiet")
