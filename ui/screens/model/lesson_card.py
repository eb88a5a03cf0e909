"""A lesson's card, which stands in for the sidebar."""

import streamlit as st

from linear_playground.core.words import listing
from linear_playground.ui.data.drawing import has_own_axes
from linear_playground.ui.figures.scene import Scene
from linear_playground.ui.models.page import AnyModelPage
from linear_playground.ui.settings.lessons import Lesson
from linear_playground.ui.settings.table import DATA_SETTINGS, SETTINGS
from linear_playground.ui.widgets.text import say

from ..sidebar import Context, field


def show(context: Context, page: AnyModelPage, lesson: Lesson, scene: Scene | None) -> None:
    choices = context.visit.choices
    say(lesson.question, "info", lesson.title if lesson.title.endswith("?") else f"{lesson.title}.")
    for number, step in enumerate(lesson.steps, 1):
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            say(step.text, heading=f"{number}.")
            if step.settings:
                st.button(
                    "Do it", key=f"step-{number}", on_click=choices.take_step, args=(lesson, number), width="content"
                )
    _controls(context, page, lesson, scene)
    with st.expander("What to notice"):
        say(lesson.notice)
    with st.container(horizontal=True):
        st.button("Restart", on_click=choices.take_step, args=(lesson, 0))
        leave = "Leave the lesson, and keep its settings."
        st.button("All controls", on_click=choices.reset, args=("lesson", "step"), help=leave)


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
        say(f"With this data there is no use for {listing(idle)}.", "quiet")
