"""The suggested terms, each one click. The search goes on a slice at a time while they are on the page."""

from functools import partial

import streamlit as st

from linear_playground.core.data.dataset import Dataset
from linear_playground.core.data.formulas import editing
from linear_playground.core.models.trained import TrainedModel
from linear_playground.core.words import Text, together
from linear_playground.ui import stage
from linear_playground.ui.fitting import datasets, jobs, suggestions
from linear_playground.ui.fitting.studies import Study
from linear_playground.ui.fitting.suggestions import Suggestion, Suggestions
from linear_playground.ui.language import shown, tr
from linear_playground.ui.models import MODELS
from linear_playground.ui.server.turns import behind_drags
from linear_playground.ui.session.visit import Visit
from linear_playground.ui.settings.presets import GENERATORS
from linear_playground.ui.widgets.controls import button
from linear_playground.ui.widgets.state import current
from linear_playground.ui.widgets.text import literal, say

from .mistakes import attempt

LABELS = {
    "hour": Text("Add the hour of {column}"),
    "weekday": Text("Add the weekday of {column}"),
    "month": Text("Add the month of {column}"),
    "year": Text("Add the year of {column}"),
    "category": Text("Treat {column} as a category"),
    "square": Text("Add the square of {column}"),
    "log": Text("Take the log of {column}"),
    "interaction": Text("Add {column} × {other}"),
    "log_target": Text("Predict the log of {column}"),
}
IN_A_DRAG = 0.005  # seconds of a slice, while a change is on its way
NOTICEABLE = 0.02  # of the loss: a smaller gain waits in the Terms section


def _search(visit: Visit, task: str) -> Study[Suggestions] | None:
    """Judged by this page's model, or where that has no loss, by the first that has. None without a data set."""
    page = visit.choices.page
    models = [other.model for other in sorted(MODELS, key=lambda other: other is not page) if other.task == task]
    model = next(model for model in models if issubclass(model, TrainedModel))
    with visit.lock:
        settings = visit.settings()
        table, data = datasets.rows(visit, settings), visit.cache.kept.get(datasets.key(visit, settings, task))
        return None if table is None or data is None else suggestions.search(visit, table, data, model)


def _advanced(task: str, key: str) -> Study[Suggestions] | None:
    """An unseen stage asks for the next slice. The first waits for it, so that the page is drawn at once."""
    visit = current()
    search = _search(visit, task)
    if search is None:
        return None
    if not search.done and st.session_state.get(f"{key}-begun") == search.name:
        with behind_drags():
            jobs.advance([search], IN_A_DRAG if visit.choices.changed else jobs.SLICE)
    st.session_state[f"{key}-begun"] = search.name
    if not search.done:
        stage.mount(key, {"charts": [], "height": 1, "more": True})
    return search


def _offer(suggestion: Suggestion, key: str, **options: object) -> None:
    candidate = suggestion.candidate
    label = shown(LABELS[candidate.kind]).format(column=literal(candidate.names[0]), other=literal(candidate.names[-1]))
    button(label, partial(attempt, current(), formula=candidate.formula), key=key, **options)


def _reason(suggestion: Suggestion) -> str:
    if suggestion.candidate.kind == "log_target":
        return Text("The misses grow with the target, as percentages do.")
    gain = min(suggestion.gain, 0.99)  # rounding must not promise a perfect fit
    if suggestion.weights <= 0:
        return Text("{gain:.0%} less loss, with no more weights.", gain=gain)
    return Text("{gain:.0%} less loss, for {n:#more weight}.", gain=gain, n=suggestion.weights)


@st.fragment
def show(task: str) -> None:
    with st.container(key="suggested"):
        search = _advanced(task, "searching-terms")
        if search is None:
            return
        if not search.done:
            say(tr("Trying terms on the training rows: {share:.0%}", share=search.progress), "quiet")
        elif search.result is None:
            say(shown(search.fault), "quiet", tr("No suggestions."))
        else:
            _listed(search.result)


def _listed(result: Suggestions) -> None:
    if not result.found:
        say(tr("No term that was tried pays for its weights on {n:#training row}.", n=result.rows), "quiet")
        return
    say(tr("Judged by an exact fit on {n:#training row}.", n=result.rows), "quiet", tr("Suggested."))
    for place, suggestion in enumerate(result.found):
        _offer(suggestion, f"suggestion-{place}", width="stretch")
        say(shown(_reason(suggestion)), "quiet")


def best_suggestion(visit: Visit, data: Dataset, besides: set[str]) -> None:
    """One line for the model pages, unless its formula is on offer already.

    Made-up data and lessons have their own point to make.
    """
    settings = visit.settings()
    if settings["data"] not in (*GENERATORS, "drawn") and not settings["lesson"]:
        _best(data.task, besides)


@st.fragment
def _best(task: str, besides: set[str]) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key="best-suggestion"):
        search = _advanced(task, "searching-best")
        if search is None or search.result is None:
            return
        best = next((each for each in search.result.found if each.gain >= NOTICEABLE), None)
        if best and not any(editing.is_same(best.candidate.formula, other) for other in besides if other):
            say(shown(together(_reason(best), Text("The sidebar's Terms offers more."))), "info", tr("Suggested."))
            _offer(best, "best-suggestion-button")
