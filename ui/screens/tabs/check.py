"""The pictures that an analyst looks at before trusting a model."""

import numpy as np
import streamlit as st

from linear_playground.core.words import Text
from linear_playground.ui import stage
from linear_playground.ui.figures import checks
from linear_playground.ui.figures.chart import Chart
from linear_playground.ui.figures.scenes.base import Scene
from linear_playground.ui.figures.scenes.trained import TrainedScene
from linear_playground.ui.language import tr
from linear_playground.ui.widgets.text import say

from ..model.evidence import calibration

AT_ONCE = 6  # features' residual plots


def charts(scene: Scene) -> list[Chart]:
    run = scene.as_run()
    return [
        *(checks.usual_checks(run.checked) if run else ()),
        *([calibration(scene)] if scene.data.class_names else ()),
    ]


def by_feature(run: TrainedScene, columns: list[int]) -> list[Chart]:
    fit, base = run.checked, run.data.base_train
    return [checks.residuals_against(fit, run.columns[j], fit.own(np.asarray(base[:, j]))) for j in columns]


def show(scene: Scene) -> None:
    run = scene.as_run()
    if run and run.iterative and run.problem.optimum:
        say(Text("These are of the exact fit, on the training rows. Point at a mark for its row."), "quiet")
    elif run:
        say(Text("These are of the training rows. Point at a mark for its row."), "quiet")
    stage.figures("checks", charts(scene))
    if run is None or len(run.problem.shape) == 2 or not (columns := list(run.data.encoder.numeric)):
        return
    if len(columns) > AT_ONCE:
        names = st.multiselect(
            tr("Residuals against these features"),
            [run.columns[j] for j in columns],
            [run.columns[j] for j in columns[:AT_ONCE]],
            max_selections=2 * AT_ONCE,
        )
        columns = [run.columns.index(name) for name in names]
    stage.figures("checks-by-feature", by_feature(run, columns))
