"""The suggested terms, each one click. The search goes on a slice at a time while they are on the page."""

from functools import partial

import streamlit as st

from linear_playground.core.data.dataset import Dataset
from linear_playground.core.models.trained import TrainedModel
from linear_playground.core.words import count
from linear_playground.ui import stage
from linear_playground.ui.fitting import datasets, jobs, suggestions
from linear_playground.ui.fitting.studies import Study
from linear_playground.ui.fitting.suggestions import Suggestion, Suggestions
from linear_playground.ui.models import MODELS
from linear_playground.ui.session.visit import Visit
from linear_playground.ui.settings.presets import GENERATORS
from linear_playground.ui.stage.socket import behind_drags
from linear_playground.ui.widgets.controls import button
from linear_playground.ui.widgets.state import current
from linear_playground.ui.widgets.text import literal, say

from .mistakes import attempt

LABELS = {
    "hour": "Add the hour of {}",
    "weekday": "Add the weekday of {}",
    "month": "Add the month of {}",
    "year": "Add the year of {}",
    "category": "Treat {} as a category",
    "square": "Add the square of {}",
    "log": "Take the log of {}",
    "interaction": "Add {} × {}",
    "log_target": "Predict the log of {}",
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
    label = LABELS[candidate.kind].format(*map(literal, candidate.names))
    button(label, partial(attempt, current(), formula=candidate.formula), key=key, **options)


def _reason(suggestion: Suggestion) -> str:
    if suggestion.candidate.kind == "log_target":
        return "The misses grow with the target, as percentages do."
    gain = "Over 99%" if suggestion.gain > 0.99 else f"{suggestion.gain:.0%}"
    if suggestion.weights <= 0:
        return f"{gain} less loss, with no more weights."
    return f"{gain} less loss, for {count(suggestion.weights, 'more weight')}."


@st.fragment
def show(task: str, training_rows: int) -> None:
    with st.container(key="suggested"):
        search = _advanced(task, "searching-terms")
        if search is None:
            return
        if not search.done:
            say(f"Trying terms on the training rows: {search.progress:.0%}", "quiet")
        elif search.result is None:
            say(search.fault, "quiet", "No suggestions.")
        else:
            _listed(search.result, training_rows)


def _listed(result: Suggestions, training_rows: int) -> None:
    rows = f"{result.rows:,} of the training rows" if result.rows < training_rows else "the training rows"
    if not result.found:
        say(f"No term that was tried pays for its weights on {rows}.", "quiet")
        return
    say(f"Judged by an exact fit on {rows}.", "quiet", "Suggested.")
    for place, suggestion in enumerate(result.found):
        _offer(suggestion, f"suggestion-{place}", width="stretch")
        say(_reason(suggestion), "quiet")


def best_suggestion(visit: Visit, data: Dataset) -> None:
    """One line for the model pages. Made-up data and lessons have their own point to make."""
    settings = visit.settings()
    if settings["data"] not in (*GENERATORS, "drawn") and not settings["lesson"]:
        _best(data.task)


@st.fragment
def _best(task: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key="best-suggestion"):
        search = _advanced(task, "searching-best")
        if search is None or search.result is None:
            return
        if best := next((each for each in search.result.found if each.gain >= NOTICEABLE), None):
            say(f"{_reason(best)} The sidebar's Terms offers more.", "info", "Suggested.")
            _offer(best, "best-suggestion-button")
