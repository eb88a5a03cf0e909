"""The teacher's side of the Lessons page: drop the hand-ins, and read the class's marks."""

from collections.abc import Sequence
from functools import partial
from time import monotonic

import streamlit as st

from linear_playground.core import DataError
from linear_playground.core.words import listing, quoted, reason
from linear_playground.ui import stage
from linear_playground.ui.fitting import jobs
from linear_playground.ui.homework import assignments, hand_ins, marking, results
from linear_playground.ui.homework.marking import Marking
from linear_playground.ui.language import tr
from linear_playground.ui.models import BY_PATH, MODELS
from linear_playground.ui.server import starting_table
from linear_playground.ui.session.cache import Key
from linear_playground.ui.session.homework import Assignment, HandIn, Pile
from linear_playground.ui.session.visit import Visit
from linear_playground.ui.widgets import uploader
from linear_playground.ui.widgets.controls import bound
from linear_playground.ui.widgets.text import say

from ..pages import lessons_of
from . import marks, shelf


def show(visit: Visit) -> None:
    homework = visit.homework
    with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
        st.title(tr("Homework"), anchor=False, width="content")
        leave = partial(setattr, homework, "is_marking", False)
        st.button(tr("Back to the lessons"), icon=":material/arrow_back:", type="tertiary", on_click=leave)
    if not homework.pile.hand_ins:
        say(
            tr(
                "Set up any model page, and choose “Make a lesson of this screen” in its Export tab. Give the file to "
                "your class. Or set one of the course's lessons, which needs no file."
            ),
            heading=tr("To set work."),
        )
        say(
            tr(
                "Each student presses “Hand in” on the lesson's card, and gives you one file. Drop them all here, with "
                "your lesson's file. Every run is fitted again, so no result is taken on trust."
            ),
            heading=tr("To mark it."),
        )
    uploader.receive_all("hand-ins", tr("Drop hand-ins here, or a lesson's file to edit it"), partial(_take, visit))
    with st.container():
        shelf.for_editing(visit)
    _pile(visit)


def _take(visit: Visit, name: str, raw: bytes) -> None:
    if not assignments.is_one(name, raw):
        hand_ins.take(visit, name, raw)
        return
    pile = visit.homework.pile
    try:
        assignments.keep(visit, assignments.read(visit, name, raw, MODELS))
    except DataError as error:
        pile.refused[name] = reason(error)
    else:
        pile.refused.pop(name, None)


def _pile(visit: Visit) -> None:
    pile = visit.homework.pile
    known = {name: assignments.of(visit, lesson) for name, lesson in lessons_of(visit).items()}
    assignment = _chosen(pile, known)
    common = starting_table.upload()
    found = assignment and Marking(assignment, pile, {"data": common} if common and not common.error else {})
    with st.container():
        _set_aside(pile, found.hand_ins if found else [], known)
    if found:
        _marks(visit, found)
    if pile.hand_ins or pile.refused:
        st.button(tr("Clear the hand-ins"), on_click=_clear, args=(visit,))


def _clear(visit: Visit) -> None:
    visit.homework.pile = Pile()
    visit.drop_results()


def _chosen(pile: Pile, known: dict[str, Assignment]) -> Assignment | None:
    counts = marking.candidates(pile, (assignment.lesson for assignment in known.values()))
    if not (names := list(counts)):
        return None
    name = pile.chosen if pile.chosen in names else names[0]
    if len(names) > 1:
        titles = {
            other: tr("{place}. {title} ({n:#hand-in})", place=place, title=known[other].lesson.title, n=counts[other])
            for place, other in enumerate(names, 1)
        }
        choose, label = partial(setattr, pile, "chosen"), tr("The lesson to mark")
        bound(st.selectbox, "marked", name, choose, label, names, names.index(name), titles.get, width=420)
    return known[name]


def _set_aside(pile: Pile, own: Sequence[HandIn], known: dict[str, Assignment]) -> None:
    """Every file that is not in the table, and those that could be taken for each other."""
    for name, why in pile.refused.items():
        say(why, "error", tr("{file} was not read.", file=name))
    others: dict[tuple[str, bool], list[str]] = {}
    for hand_in in pile.hand_ins:
        if hand_in not in own:
            lesson = next((other.lesson for other in known.values() if marking.is_for(hand_in, other.lesson)), None)
            others.setdefault((lesson.title if lesson else hand_in.title, bool(lesson)), []).append(hand_in.file)
    for (title, is_known), files in others.items():
        fields = {"title": quoted(title), "files": listing(files, len(files))}
        if is_known:
            say(tr("These are for another lesson, {title}: {files}.", **fields), "warning")
        else:
            say(
                tr("These are for the lesson {title}. Drop its file here too, to mark them: {files}.", **fields), "info"
            )
    labels = results.labels(own)
    for group in marking.namesakes(own):
        which = [tr("{label} is {file}.", label=labels[hand_in], file=quoted(hand_in.file)) for hand_in in group]
        say(" ".join(which), "warning", tr("{n} files have the same name in them.", n=len(group)))


@st.fragment
def _marks(visit: Visit, found: Marking) -> None:
    stage.inbox("marking")
    every = found.hand_ins
    if len(found.marked) < len(every):
        recipe = BY_PATH[found.lesson.page.path].recipe
        key = Key("marking", (found.version, *every, found.pile.trusted))
        visit.seen = monotonic()  # or the work would look idle, and make way for another visitor's
        visit.cache.keep_only([key])
        jobs.advance([visit.cache.recall(key, lambda: jobs.Job(found.steps(recipe)))], seconds=0.2)
    marked = found.marked
    with st.container(key="marking-progress"):
        if len(marked) < len(every):
            status = tr("Marked {done} of {total}", done=len(marked), total=len(every))
            progress = {"more": True, "progress": len(marked) / len(every), "status": status}
            stage.mount("marking", {"charts": [], "height": 1, **progress})
    if marked:
        marks.show(visit, found, is_whole=len(marked) == len(every))
