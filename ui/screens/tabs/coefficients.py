"""The fitted numbers, in the user's units and names."""

import streamlit as st

from linear_playground.core.data.encoding import Category
from linear_playground.core.words import count, listing
from linear_playground.ui.figures.scene import Scene
from linear_playground.ui.models.page import AnyModelPage, Coefficients, Matrix
from linear_playground.ui.widgets.controls import button
from linear_playground.ui.widgets.state import current
from linear_playground.ui.widgets.text import say, table

MOST_TERMS = 2_001
MOST_SHOWN = 12  # rows and columns of a matrix
MOST_MATRICES = 13
HEADINGS = {
    "std_err": "standard error",
    "p_value": "p-value",
    "ci_low": "95% from",
    "ci_high": "95% to",
    "odds_ratio": "odds ratio",
    "rate_ratio": "rate ratio",
}


def show(page: AnyModelPage, scene: Scene) -> None:
    found, data, settings = page.coefficients(scene), scene.data, scene.settings
    rows = found.table.head(MOST_TERMS).itertuples(index=False, name=None)
    table(_title(scene, found), [HEADINGS.get(name, name) for name in found.table.columns], rows)
    say(" ".join([*_remarks(scene, found), *found.remarks]), "quiet")
    if (scene.has_test or data.filled or found.exactly) and settings["data"] != "drawn":
        split = "random" if settings["split"] == "fresh" else settings["split"]
        button(
            "Refit exactly on all rows, dropping gaps",
            lambda: current().choices.change(test_fraction=0.0, gaps="drop", split=split, **found.exactly),
            help="As R and the textbooks do.",
        )
    with st.container(horizontal=True, gap="large"):
        for matrix in found.matrices[:MOST_MATRICES]:
            _matrix(matrix)


def _title(scene: Scene, found: Coefficients) -> str:
    classes = scene.data.class_names
    if not any(str(name).startswith(("coef", "this")) for name in found.table):
        return "Class means"
    if not classes:
        return "Coefficients"
    if "class" in found.table and classes[0] in set(found.table["class"]):
        return "Coefficients of each class"
    return f"Coefficients for “{classes[1]}”" if scene.binary else f"Coefficients against “{classes[0]}”"


def _remarks(scene: Scene, found: Coefficients) -> list[str]:
    data = scene.data
    rows, filled = count(len(data.y_train), "row"), count(data.filled, "missing value")
    remarks = [f"Fitted on {rows}, with {filled} filled; {len(data.y_test):,} held out."]
    if data.left_out:
        remarks.append(f"{count(data.left_out, 'row')} with gaps left out.")
    if references := [f"{f.name} = {f.reference}" for f in data.encoder.features if isinstance(f, Category)]:
        remarks.append(f"Each level is measured against {listing(references, 40)}.")
    if len(found.table) > MOST_TERMS:
        remarks.append(f"The export has the rows past {MOST_TERMS:,}.")
    return remarks


def _matrix(matrix: Matrix) -> None:
    size = len(matrix.rows)
    title = f"{matrix.title} (the first {MOST_SHOWN} of {size:,})" if size > MOST_SHOWN else matrix.title
    rows = ([name, *row[:MOST_SHOWN]] for name, row in zip(matrix.rows[:MOST_SHOWN], matrix.values, strict=False))
    table(title, ["", *matrix.columns[:MOST_SHOWN]], rows)
