"""Which variant of the model, and how it is drawn. Only settings that do something are shown."""

from collections.abc import Sequence
from dataclasses import fields

import streamlit as st

from linear_playground.core.data.dataset import Dataset
from linear_playground.ui.fitting.runs import MODELS
from linear_playground.ui.session.visit import Visit, current
from linear_playground.ui.settings import links
from linear_playground.ui.settings.table import EXACT_SOLVER, SETTINGS
from linear_playground.ui.widgets.controls import bound, control, literal, unfolded

ON_THE_STAGE = ("eta", "epochs", "batch_size", "threshold", "angle", "hand_slope", "hand_intercept", "tool")


def model_controls(visit: Visit, page: str, data: Dataset | None) -> None:
    settings = visit.settings()
    st.header("Model", anchor=False)
    if page in ("linear", "logistic"):
        straight = data is not None and len(data.feature_names) == 1 and settings["fit_intercept"]
        control("solver", [solver for solver in links.solvers(page) if solver != "hand" or straight])
    else:
        control("covariance" if page == "gaussian" else "within")
    if box := unfolded("More model settings"):
        with box:
            control("degree")
            for name in _rarer_settings(visit, page):
                control(name)
            if page == "gaussian" and data is not None:
                _prior_controls(visit, data)
    if data is not None:
        _picture_controls(visit, page, data)


def _rarer_settings(visit: Visit, page: str) -> list[str]:
    """Only those that do something for the chosen solver."""
    settings = visit.settings()
    if page not in ("linear", "logistic"):
        return ["unbiased"] if page == "gaussian" else ["shrinkage"]
    if settings["solver"] in ("closed_form", "hand"):
        return ["l2", "scale", "fit_intercept"]
    stepping = ["decay", "shuffle"] * (settings["solver"] != "newton")
    return [
        "l2",
        "scale",
        "init",
        *stepping,
        "fit_intercept",
        *["seed"] * (bool(stepping) or settings["init"] == "uniform"),
    ]


def _prior_controls(visit: Visit, data: Dataset) -> None:
    priors, names = visit.settings()["priors"], data.class_names
    own = len(priors or ()) == len(names)
    equal = (round(1 / len(names), 3),) * len(names)
    bound(
        st.toggle,
        "own-priors",
        own,
        lambda on: visit.change(priors=equal if on else None),
        "Set the priors",
        value=own,
        help=SETTINGS["priors"].help + " Off, they are the classes' shares.",
    )
    for k, name in enumerate(names if own else ()):

        def change(share: float, k: int = k) -> None:
            visit.change(priors=(*priors[:k], share, *priors[k + 1 :]))

        bound(
            st.number_input,
            f"prior-{k}",
            priors[k],
            change,
            f"Weight of {literal(name)}",
            1e-9,
            1e9,
            priors[k],
            0.05,
            "%g",
        )


def _picture_controls(visit: Visit, page: str, data: Dataset) -> None:
    settings, columns = visit.settings(), data.encoder.base_names
    if page == "lda":
        return
    if box := unfolded("Picture"):
        with box:
            if page == "linear":
                control(*(("residuals", None) if len(columns) == 1 else ("view", ["auto", "rows"])))
            elif len(columns) > 2:
                binary = len(data.class_names) == 2
                if binary:
                    control("view", ["auto", "slice"])
                for axis in ("x_axis", "y_axis") if not binary or settings["view"] == "slice" else ():
                    control(axis, {"": "The most telling column"} | {column: column for column in columns})
            if page == "gaussian":
                control("show_logistic")
            elif settings["solver"] not in EXACT_SOLVER.values():
                control("show_exact")
            if page == "logistic":
                if settings["solver"] != "newton":
                    control("show_newton")
                if len(columns) <= 2 or len(data.class_names) > 2 or settings["view"] == "slice":
                    control("show_least_squares")


def chosen_controls(page: str, names: Sequence[str]) -> None:
    """A lesson's few controls. Those that are dragged stay on the stage."""
    settings, own = current().settings(), {setting.name for setting in fields(MODELS[page])}
    for name in names:
        setting = SETTINGS[name]
        dragged = name in ON_THE_STAGE or (name == "shrinkage" and page == "gaussian")
        applies = name in own if setting.group == "model" else name != "subset" or settings["data"] == "anscombe"
        if applies and not dragged and not setting.many and settings[name] is not None:
            control(name, links.solvers(page) if name == "solver" else None)
