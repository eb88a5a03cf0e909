"""The course: its lessons by chapter, each a link to an ordinary page that is already set up."""

from html import escape

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from linear_playground.ui.language import shown, tr
from linear_playground.ui.session.course import Course, Record
from linear_playground.ui.session.visit import Visit
from linear_playground.ui.settings.lessons import Lesson
from linear_playground.ui.widgets.state import current
from linear_playground.ui.widgets.text import literal, say

from ..homework import desk, shelf
from ..pages import catalogue, script
from . import pictures, progress


def show() -> None:
    visit, found = current(), catalogue()
    progress.bridge(visit)
    if visit.homework.is_marking:
        desk.show(visit)
        return
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        st.title(tr("Lessons"), anchor=False)
        shelf.buttons(visit)
    with st.container():
        shelf.lessons(visit)
    lessons = list(found.lessons.values())
    _overview(visit, lessons)
    chapters: dict[str, list[Lesson]] = {}
    for lesson in lessons:
        chapters.setdefault(lesson.chapter, []).append(lesson)
    blank: list[tuple[Lesson, DeltaGenerator]] = []
    with st.container(key="gallery"):
        for place, (chapter, members) in enumerate(chapters.items()):
            st.html(f'<h2 class="lp-chapter">{escape(shown(chapter) or tr("More lessons"))}</h2>')
            with st.container(key=f"chapter-{place}"):
                for lesson in members:
                    if slot := _card(visit.course, lesson, lessons.index(lesson) + 1):
                        blank.append((lesson, slot))
    for fault in found.faults:
        say(fault, "warning")
    # Only a server's first visitor waits for pictures, with the page already there. Runs in batches take longest.
    for lesson, slot in sorted(blank, key=lambda waiting: "batch_size" in waiting[0].settings):
        slot.html(_picture(pictures.picture(lesson)))


def _is_finished(course: Course, lesson: Lesson) -> bool:
    record = course.record(lesson)
    return not record.open_steps(lesson) and record != Record()


def _overview(visit: Visit, lessons: list[Lesson]) -> None:
    course = visit.course
    waiting = [lesson for lesson in lessons if not _is_finished(course, lesson)]
    has_begun = any(course.record(lesson) != Record() for lesson in lessons)
    with st.container(horizontal=True, vertical_alignment="center", key="overview"):
        if has_begun:
            done, total = len(lessons) - len(waiting), len(lessons)
            label = escape(tr("{done} of {total} lessons done", done=done, total=total))
            st.html(f'<label class="lp-say lp-done">{label}<progress value="{done}" max="{total}"></progress></label>')
        else:
            say(tr("From “what is a model?” to a table of your own, a few minutes at a time. No maths is needed."))
        if waiting:
            latest = next((place for place, lesson in enumerate(lessons) if lesson.name == course.latest), 0)
            following = next((lesson for lesson in lessons[latest:] if lesson in waiting), waiting[0])
            label = tr("Continue: {title}", title=following.title) if has_begun else tr("Start the course")
            with st.container(key="continue", width="content"):
                _link(course, following, label)
        if has_begun:
            with st.popover(tr("Reset"), type="tertiary"):
                say(tr("This browser keeps your answers and ticks. Nobody else sees them."))
                st.button(tr("Forget my progress"), on_click=progress.forget, args=(visit,))


def _link(course: Course, lesson: Lesson, label: str) -> None:
    """To where the learner left off."""
    query, record = {"lesson": lesson.name}, course.record(lesson)
    if record.place > 1 and record.open_steps(lesson):
        query["step"] = str(lesson.start_of(record.place))
    st.page_link(script(lesson.page), label=literal(label), query_params=query)


def _card(course: Course, lesson: Lesson, number: int) -> DeltaGenerator | None:
    """Returns the place for its picture, if that has yet to be made."""
    total, picture = len(lesson.steps), pictures.at_hand(lesson)
    done, badge = total - len(course.record(lesson).open_steps(lesson)), ""
    if _is_finished(course, lesson):
        badge = f'<span class="lp-badge lp-finished">✓ {escape(tr("Done"))}</span>'
    elif done:
        badge = f'<span class="lp-badge">{escape(tr("{done} of {total} steps", done=done, total=total))}</span>'
    with st.container(key=f"card-{number}"):
        slot = st.html(_picture(picture))
        _link(course, lesson, f"{number}. {shown(lesson.title)}")
        st.html(f'<p class="lp-say">{escape(shown(lesson.question))}</p>{badge}')
    return slot if picture is None else None


def _picture(address: str | None) -> str:
    return f'<img class="lp-miniature" src="{address}" alt="">' if address else '<div class="lp-miniature"></div>'
