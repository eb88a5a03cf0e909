"""The Compare page's stage and tables."""

import numpy as np
import streamlit as st

from linear_playground.core import DataError
from linear_playground.core.evaluation.metrics import ranking, row_log_losses
from linear_playground.ui import stage
from linear_playground.ui.figures import compare as figures
from linear_playground.ui.figures.chart import Chart
from linear_playground.ui.figures.sweep import sweep
from linear_playground.ui.fitting import comparisons, datasets, jobs
from linear_playground.ui.fitting.comparisons import ETAS, Contest
from linear_playground.ui.models import MODELS
from linear_playground.ui.session.visit import Visit
from linear_playground.ui.settings.table import DEFAULTS, FITTED
from linear_playground.ui.stage import Json, Message
from linear_playground.ui.stage.controls import frame_epochs
from linear_playground.ui.widgets.state import current
from linear_playground.ui.widgets.text import say, table

from ..pages import go_to

SEPARABLE = (
    "Newton's method stopped as soon as it had every training row right. These classes are separable, so the loss "
    "has no lowest point: the others go lower only by growing their weights for ever. A little L2 gives them a goal."
)


@st.fragment
def show() -> None:
    visit, message = current(), stage.inbox("contest")
    settings, table = visit.settings(), datasets.rows(visit, visit.settings())
    assert table is not None
    data = datasets.natural(visit, table)
    asked = (settings[name] for name in ("compare", "l2", "scale", "epochs"))
    key = datasets.key(visit, settings, data.task).then("comparison", *asked)
    visit.cache.keep_only([key])
    contest, job = visit.cache.recall(key, lambda: comparisons.begin(settings, data))
    try:
        more = jobs.advance([job], seconds=0.3)  # nothing is dragged here, and each redraw is large
    except DataError as error:
        visit.cache.keep_only([])
        say(str(error), "warning")
        return
    progress = {"more": more, "progress": contest.progress if more else None, "status": "Working" if more else ""}
    {"classifiers": _classifiers, "solvers": _solvers, "sweep": _sweep}[settings["compare"]](
        visit, contest, message, progress
    )


def _classifiers(visit: Visit, contest: Contest, message: Message, progress: Json) -> None:
    scenes = contest.scenes
    charts: list[Chart] = []
    if contest.folds:  # every model has been fitted
        contest.pictures = contest.pictures or figures.boundaries(scenes)
        charts, progress["equation"] = contest.pictures
    stage.mount("contest", progress | {"charts": stage.charts_content(charts, message.have), "height": 17})
    if progress["more"]:
        return
    part, rows = "test" if len(contest.data.y_test) else "train", []
    for name, scene in scenes.items():
        y, scores, counts = scene.outcomes(scene.has_test)
        ranked, folds = ranking(y == 1, scores) if scene.binary else None, contest.folds[name]
        spread = f"{np.mean(folds):.1%} ± {np.std(folds, ddof=1):.1%}" if len(folds) > 1 else "too few rows"
        rows.append(
            [
                name,
                spread,
                f"{counts.trace() / len(y):.1%}",
                float(row_log_losses(y, scores).mean()),
                ranked.roc_area if ranked else np.nan,
            ]
        )
    head = [
        "",
        f"{comparisons.FOLDS}-fold accuracy ± standard deviation",
        f"{part} accuracy",
        f"{part} log loss",
        f"{part} ROC area",
    ]
    table("Scores. Cross-validation uses the training rows only.", head, rows, 3)


def _solvers(visit: Visit, contest: Contest, message: Message, progress: Json) -> None:
    if progress["more"]:
        stage.mount("contest", progress | {"charts": [], "height": 1})
        return
    charts, last = figures.race(contest.runs), max(scene.last for scene in contest.runs.values())
    epochs = frame_epochs(last)
    content = {
        "charts": stage.charts_content(charts, message.have, None, last),
        "height": 25,
        "timeline": {"epochs": epochs, "unit": "epoch", "total": last, "run": str(id(contest))},
    }
    if wanted := message.wanted(epochs):
        content["frames"] = [{"epoch": epoch, "now": [chart.now(None, epoch) for chart in charts]} for epoch in wanted]
    stage.mount("contest", content)
    histories = {name: scene.history for name, scene in contest.runs.items()}
    best = min(history.objective.min() for history in histories.values())
    rows, remarks = [], []
    for name, history in histories.items():
        far = history.objective > 1.01 * best + 1e-6 * history.problem.baseline
        arrival = "not reached" if far[-1] else int(np.flatnonzero(far).max(initial=-1)) + 1
        if far[-1] and not contest.runs[name].iterative:
            arrival = "stopped on purpose"
            remarks.append(SEPARABLE)
        eta = contest.runs[name].model.eta_
        rows.append(
            [
                name,
                eta or np.nan,
                float(history.train_loss[-1]),
                arrival,
                float(1e3 * history.seconds[-1]),
            ]
        )
    table(
        "Each solver at its Auto rate",
        ["", "η", "final train loss", "epochs until it stays within 1% of the best", "milliseconds"],
        rows,
        3,
    )
    for remark in remarks:
        say(remark, "info")


def _sweep(visit: Visit, contest: Contest, message: Message, progress: Json) -> None:
    def open_run(eta: float, batch_size: int) -> None:
        page, whole = next(page for page in MODELS if page.task == contest.data.task), batch_size == contest.batches[-1]
        run = {name: DEFAULTS[name] for name in FITTED} | {
            name: contest.settings[name] for name in ("epochs", "l2", "scale", "degree")
        }
        visit.choices.change_on(page, **run | {"eta": eta, "batch_size": None if whole else batch_size})
        go_to(page)

    for event in message.pointer:
        column, row = round(event["x"]), round(event["y"])
        if 0 <= column < len(ETAS) and 0 <= row < len(contest.batches):
            open_run(ETAS[column], contest.batches[row])
    chart = sweep(ETAS, contest.batches, contest.cells, contest.baseline)
    stage.mount("contest", progress | {"charts": stage.charts_content([chart], message.have), "height": 30})
    with st.container(horizontal=True, vertical_alignment="bottom"):
        eta = st.selectbox("Learning rate η", ETAS, 6, format_func="{:g}".format, width=160)
        batch_size = st.selectbox("Batch size", contest.batches, width=160)
        if st.button("Open this run"):
            open_run(eta, batch_size)
