"""The race of the solvers, and the sweep over learning rates and batch sizes."""

import numpy as np
import streamlit as st

from linear_playground.core.data.dataset import Dataset
from linear_playground.core.words import Text
from linear_playground.ui import stage
from linear_playground.ui.figures.race import race
from linear_playground.ui.figures.sweep import sweep
from linear_playground.ui.figures.terms import EPOCH
from linear_playground.ui.fitting.races import ETAS, SHARED, Race, Sweep
from linear_playground.ui.fitting.runs import as_usual
from linear_playground.ui.language import tr
from linear_playground.ui.models import MODELS
from linear_playground.ui.models.page import AnyModelPage
from linear_playground.ui.session.visit import Visit
from linear_playground.ui.settings.table import FITTED
from linear_playground.ui.stage.controls import frame_epochs
from linear_playground.ui.widgets.text import say, table

from ..pages import go_to
from .work import advanced

SEPARABLE = Text(
    "Newton's method stopped as soon as it had every training row right. These classes are separable, so the loss "
    "has no lowest point: the others go lower only by growing their weights for ever. A little L2 gives them a goal."
)


def _page_for(data: Dataset) -> AnyModelPage:
    return next(page for page in MODELS if page.task == data.task and page.solvers)


def show_race(visit: Visit, data: Dataset, message: stage.Message) -> None:
    work = advanced(visit, data, 1, lambda: Race(_page_for(data).model, visit.settings(), data))
    if not work.job.done:
        stage.mount("contest", work.status | {"charts": [], "height": 1})
        work.stop_button()
        return
    runs = work.results.runs
    charts, last = race(runs), max(run.last for run in runs.values())
    epochs = frame_epochs(last)
    content = {
        "charts": stage.charts_content(charts, message.have, None, last),
        "height": 25,
        "timeline": {"epochs": epochs, "unit": EPOCH, "meaning": EPOCH.meaning, "total": last, "run": work.job.name},
    }
    if wanted := message.wanted(epochs):
        content["frames"] = [{"epoch": epoch, "now": [chart.now(None, epoch) for chart in charts]} for epoch in wanted]
    stage.mount("contest", content)

    lines, stopped = [], False
    for name, run in runs.items():
        arrival: int | str | None = work.results.arrival(name)
        if arrival is None and run.iterative:
            arrival = tr("not reached")
        elif arrival is None:
            arrival, stopped = tr("stopped on purpose"), True
        loss, seconds = float(run.history.train_loss[-1]), float(run.history.seconds[-1])
        lines.append([name, run.model.eta_ or np.nan, loss, arrival, 1e3 * seconds])
    head = ["", "η", tr("final train loss"), tr("epochs until it stays within 1% of the best"), tr("milliseconds")]
    table(tr("Each solver at its Auto rate"), head, lines, 3)
    if stopped:
        say(SEPARABLE, "info")


def show_sweep(visit: Visit, data: Dataset, message: stage.Message) -> None:
    page, settings = _page_for(data), visit.settings()
    work = advanced(visit, data, 1, lambda: Sweep(page.model, settings, data))
    found = work.results

    def open_run(eta: float, batch_size: int) -> None:
        run = as_usual(settings) | {name: settings[name] for name in SHARED}
        run |= {"eta": eta, "batch_size": None if batch_size == found.batches[-1] else batch_size}
        visit.choices.change_on(page, **{name: run[name] for name in FITTED})
        go_to(page)

    for event in message.pointer:
        column, row = round(event["x"]), round(event["y"])
        if 0 <= column < len(ETAS) and 0 <= row < len(found.batches):
            open_run(ETAS[column], found.batches[row])
    chart = sweep(ETAS, found.batches, found.cells, found.baseline)
    stage.mount("contest", work.status | {"charts": stage.charts_content([chart], message.have), "height": 30})
    with st.container(horizontal=True, vertical_alignment="bottom"):
        eta = st.selectbox(tr("Learning rate η"), ETAS, 6, format_func="{:g}".format, width=160)
        batch_size = st.selectbox(tr("Batch size"), found.batches, width=160)
        if st.button(tr("Open this run")):
            open_run(eta, batch_size)
        work.stop_button()
