"""The fitted numbers, in the user's units and names."""

import numpy as np
import pandas as pd
import streamlit as st

from linear_playground.core import FisherLDA, GaussianClassifier, LogisticRegression
from linear_playground.core.arrays import Array
from linear_playground.core.data.encoding import Category
from linear_playground.core.evaluation.inference import coefficient_table
from linear_playground.core.models.trained import TrainedModel
from linear_playground.core.solvers.plan import exact_solver
from linear_playground.core.words import count, listing
from linear_playground.ui.figures.scene import Scene
from linear_playground.ui.session.visit import current
from linear_playground.ui.widgets.controls import button, say, table

MOST_SHOWN = 12  # columns of a matrix
HEADINGS = {
    "std_err": "standard error",
    "p_value": "p-value",
    "ci_low": "95% from",
    "ci_high": "95% to",
    "odds_ratio": "odds ratio",
}


def coefficient_frame(scene: Scene) -> pd.DataFrame:
    """With descent, the exact fit stands beside the run, since standard errors belong to it alone."""
    model, names = scene.model, scene.data.class_names
    if not isinstance(model, TrainedModel):
        renamed = {f"{kind} {k}": f"{kind} {name}" for kind in ("mean", "coef") for k, name in enumerate(names)}
        return pd.DataFrame(model.summary().rename(columns=renamed).reset_index())
    problem, best = model.problem_, model.problem_.optimum
    if model.plan_.iterative:
        frame = coefficient_table(problem, model.weights_, exact=False, errors=False)[["coef"]].rename(
            columns={"coef": "this run"}
        )
        if best is not None and best.finite:
            exact = coefficient_table(problem, best.weights, exact=True).rename(columns={"coef": "exact fit"})
            frame = frame.assign(**{str(name): values.to_numpy() for name, values in exact.items()})
    else:
        frame = model.summary()
    frame = frame.dropna(axis=1, how="all").reset_index()
    return frame.assign(**{"class": [names[k] for k in frame["class"]]}) if "class" in frame else frame


def show(scene: Scene) -> None:
    data, model, frame = scene.data, scene.model, coefficient_frame(scene)
    if isinstance(model, GaussianClassifier) and "coef" in frame and len(data.y_train) * len(frame) ** 2 < 1e9:
        rival = current().recall((data, "logistic"), lambda: LogisticRegression().fit(data.X_train, data.y_train))
        frame.insert(2, "logistic regression's", np.append(rival.intercept_, rival.coef_))
    against = (
        f" for “{data.class_names[1]}”"
        if scene.binary
        else f" against “{data.class_names[0]}”"
        if data.class_names
        else ""
    )
    title = "Coefficients" + against if any(str(name).startswith(("coef", "this")) for name in frame) else "Class means"
    table(
        title,
        [HEADINGS.get(name, name) for name in frame.columns],
        frame.head(2_001).itertuples(index=False, name=None),
    )
    say(" ".join(_remarks(scene, frame)), "quiet")
    if scene.has_test or data.filled or (scene.history and model.plan_.iterative):
        exact = {"solver": exact_solver(model.problem_), "l2": 0.0} if scene.history else {}
        fresh = {"split": "random"} if scene.settings["split"] == "fresh" else {}
        if scene.settings["data"] != "drawn":
            button(
                "Refit exactly on all rows, dropping gaps",
                lambda: current().change(test_fraction=0.0, gaps="drop", **exact, **fresh),
                help="As R and the textbooks do.",
            )
    with st.container(horizontal=True, gap="large"):
        _matrices(scene)


def _remarks(scene: Scene, frame: pd.DataFrame) -> list[str]:
    data = scene.data
    remarks = [
        f"Fitted on {count(len(data.y_train), 'row')}, with {count(data.filled, 'missing value')} "
        f"filled; {len(data.y_test):,} held out."
    ]
    if data.left_out:
        remarks.append(f"{count(data.left_out, 'row')} with gaps left out.")
    if references := [f"{f.name} = {f.reference}" for f in data.encoder.features if isinstance(f, Category)]:
        remarks.append(f"Each level is measured against {listing(references, 40)}.")
    if len(frame) > 2_001:
        remarks.append("The export has the rows past 2,001.")
    if scene.history and "std_err" not in frame:
        remarks.append(
            "Standard errors and p-values are valid only for an exact, unpenalised fit that has "
            "a finite optimum and rows to spare."
        )
    elif scene.history and frame["std_err"].isna().any():
        remarks.append(
            "A dash marks a term that is redundant, or that separates the classes: the data does not pin it down."
        )
    return remarks


def _matrix(title: str, values: Array, rows: list[str], columns: list[str]) -> None:
    cut = f" (the first {MOST_SHOWN} of {len(rows):,})" * (len(rows) > MOST_SHOWN)
    table(
        title + cut,
        ["", *columns[:MOST_SHOWN]],
        ([name, *row[:MOST_SHOWN]] for name, row in zip(rows[:MOST_SHOWN], values, strict=False)),
    )


def _matrices(scene: Scene) -> None:
    model, names, classes = scene.model, scene.data.feature_names, scene.data.class_names
    if isinstance(model, GaussianClassifier):
        _matrix("Priors", model.priors_[:, None], classes, ["prior"])
        covariance = model.covariance_
        shown = (
            {"Σ, shared": covariance}
            if covariance.ndim == 2
            else {f"Σ of {name}": own for name, own in zip(classes[:MOST_SHOWN], covariance, strict=False)}
        )
        for title, values in shown.items():
            _matrix(title, values, names, names)
    elif isinstance(model, FisherLDA) and model.criterion_.size:
        axes = [f"LD{k + 1}" for k in range(len(model.criterion_))]
        textbook = [model.direction_] * scene.binary
        _matrix(
            "Directions",
            np.column_stack([*textbook, model.scalings_]),
            names,
            ["w = S_w⁻¹(μ₁ − μ₀)"] * scene.binary + axes,
        )
        _matrix(
            "Separation", np.column_stack([model.criterion_, model.explained_variance_ratio_]), axes, ["J", "share"]
        )
        _matrix("S_w, within the classes", model.within_, names, names)
        _matrix("S_b, between the classes", model.between_, names, names)
