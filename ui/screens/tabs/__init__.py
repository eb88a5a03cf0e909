"""The tabs under the stage. Only the open one is computed."""

from collections.abc import Callable

import streamlit as st

from linear_playground.core.words import Text
from linear_playground.ui import stage
from linear_playground.ui.export.tables import by_epoch
from linear_playground.ui.figures.scenes.base import Scene
from linear_playground.ui.figures.scenes.trained import TrainedScene
from linear_playground.ui.fitting.gathering import Work
from linear_playground.ui.language import shown
from linear_playground.ui.models.page import AnyModelPage
from linear_playground.ui.widgets.text import say

from . import check, coefficients, evaluation, export, predict


def show(page: AnyModelPage, work: Work, later: bool = False) -> None:
    """With `later`, the tab is left empty. The stage asks for it again before it comes into sight."""
    scene = work.scene
    tabs: dict[str, Callable[[], None]] = {
        Text("Evaluation"): lambda: evaluation.show(scene),
        Text("Check"): lambda: check.show(scene),
    }
    if page.pictures(scene):
        tabs[Text("Pictures")] = lambda: _pictures(page, scene)
    tabs[Text("Coefficients")] = lambda: coefficients.show(page, scene)
    run = None if scene.settings["solver"] == "closed_form" else scene.as_run()
    if run:
        tabs[Text("By epoch")] = lambda: _epochs(run)
    tabs[Text("The maths")] = lambda: page.maths(scene.model)
    tabs[Text("Predict")] = lambda: predict.show(scene)
    tabs[Text("Export")] = lambda: export.show(page, work)
    bar = st.tabs([shown(title) for title in tabs], key=f"tabs-{len(tabs)}", on_change="rerun")
    for tab, fill in zip(bar, tabs.values(), strict=True):
        if tab.open and later:
            tab.html('<div class="lp-owed"></div>')
        elif tab.open:
            with tab:
                if run and run.last:
                    say(Text("At the end of the run, after {unit} {n}.", unit=run.step_name, n=run.last), "quiet")
                fill()


def _pictures(page: AnyModelPage, scene: Scene) -> None:
    charts = [chart.frozen(scene) for build in page.pictures(scene) if (chart := build(scene))]
    stage.figures("pictures", charts, height=24)


def _epochs(scene: TrainedScene) -> None:
    table = by_epoch(scene)
    st.dataframe(
        table, column_config={name: st.column_config.NumberColumn(shown(name), format="%.5g") for name in table.columns}
    )
