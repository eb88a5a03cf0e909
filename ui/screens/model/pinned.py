"""The pinned runs with their numbers. Unlike a chart, this can show any of them."""

from functools import partial
from html import escape
from math import isnan

import streamlit as st

from linear_playground.core.words import Text, commas, figure, joined, together
from linear_playground.ui.export.markup import Table, p_value
from linear_playground.ui.figures.colours import PINS
from linear_playground.ui.figures.readouts import readout
from linear_playground.ui.figures.scenes.base import Scene
from linear_playground.ui.fitting import standings
from linear_playground.ui.fitting.gathering import Work
from linear_playground.ui.fitting.studies import apart
from linear_playground.ui.language import shown
from linear_playground.ui.session.visit import Visit
from linear_playground.ui.widgets.controls import button


def show(visit: Visit, work: Work) -> None:
    settings = work.scene.settings
    if not settings["pins"]:
        return
    scenes = work.pinned if all(job.done for job in apart(work.others)[0]) else {}
    with st.container(key="pins"):
        for pin in settings["pins"]:
            label = pin.label(settings)
            numbers = (
                commas(f"{shown(name)} {value}" for name, value, *_ in readout(scenes[label]))
                if label in scenes
                else "…"
            )
            swatch = f'<i class="lp-swatch" style="color: {PINS[pin.colour]}"></i>'
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                st.html(
                    f'<p class="lp-say">{swatch}<strong>{escape(shown(label))}</strong> · {escape(shown(numbers))}</p>'
                )
                button(Text("Remove"), partial(visit.choices.unpin, pin), key=f"unpin-{pin.colour}")
        if table := models_table(work.scene, scenes):
            st.html(table.html())


def models_table(current: Scene, pinned: dict[str, Scene]) -> Table | None:
    """None unless some pin is another model."""
    others = {label: scene for label, scene in pinned.items() if standings.is_other_model(scene, current)}
    if not others:
        return None
    rows = []
    for label, scene in {Text("this model"): current, **others}.items():
        found = standings.standing(scene, current)
        rows.append([label, found.terms, found.adjusted_r2, found.aic, found.validated, _test(found)])
    head = ["", Text("terms"), Text("adjusted R²"), "AIC", Text("10-fold loss"), Text("against this model")]
    return Table(Text("The models side by side, each at its exact fit. A lower AIC or loss is better."), head, rows, 5)


def _test(found: standings.Standing) -> str:
    if found.test is None:
        return found.remark
    test, p = found.test, p_value(found.test.p_value)
    freedom = Text("{n:#degree} of freedom", n=test.df)
    if not isnan(test.residual_df):
        freedom = Text("{both} degrees of freedom", both=joined([f"{test.df:,}", figure(test.residual_df, 9)]))
    result = Text(
        "{test} {statistic} on {freedom}, p {chance}.",
        test=test.test,
        statistic=figure(test.statistic, 4),
        freedom=freedom,
        chance=p if isinstance(p, str) else f"= {figure(p, 2)}",
    )
    return together(result, test.remark)
