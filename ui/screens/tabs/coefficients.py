"""The fitted numbers, in the user's units and names, and what they come to."""

import pandas as pd
import streamlit as st

from linear_playground.core.words import Text, figure, listing, quoted, together
from linear_playground.ui import stage
from linear_playground.ui.export.markup import Table, bullet_list, p_value, paragraph
from linear_playground.ui.export.sentences import effect_sentences
from linear_playground.ui.figures import effects
from linear_playground.ui.figures.chart import Chart
from linear_playground.ui.figures.scenes.base import Scene
from linear_playground.ui.models.page import AnyModelPage, Coefficients, Matrix
from linear_playground.ui.settings.table import SETTINGS
from linear_playground.ui.widgets.controls import button
from linear_playground.ui.widgets.state import current

MOST_TERMS = 2_001
MOST_SHOWN = 12  # rows and columns of a matrix
MOST_MATRICES = 13
MOST_EFFECTS = 6
HEADINGS = {
    "term": Text("term"),
    "class": Text("class"),
    "coef": Text("coef"),
    "this run": Text("this run"),
    "exact fit": Text("exact fit"),
    "std_err": Text("standard error"),
    "usual_std_err": Text("usual error"),
    "robust_std_err": Text("robust error"),
    "p_value": Text("p-value"),
    "ci_low": Text("95% from"),
    "ci_high": Text("95% to"),
    "vif": "VIF",
    "odds_ratio": Text("odds ratio"),
    "odds_ratio_low": Text("from", "an interval"),
    "odds_ratio_high": Text("to", "an interval"),
    "rate_ratio": Text("rate ratio"),
    "rate_ratio_low": Text("from", "an interval"),
    "rate_ratio_high": Text("to", "an interval"),
}


def show(page: AnyModelPage, scene: Scene) -> None:
    found, data, settings, change = page.coefficients(scene), scene.data, scene.settings, current().choices.change
    st.html("".join(blocks(scene, found)))
    with st.container(horizontal=True):
        if "std_err" in found.table:
            other = "usual" if settings["errors"] == "robust" else "robust"
            label = Text("Use usual errors") if other == "usual" else Text("Use robust errors")
            button(label, lambda: change(errors=other), help=SETTINGS["errors"].help)
        if (scene.has_test or data.filled or found.exactly) and settings["data"] != "drawn":
            split = "random" if settings["split"] == "fresh" else settings["split"]
            button(
                Text("Refit exactly on all rows, dropping gaps"),
                lambda: change(test_fraction=0.0, gaps="drop", split=split, **found.exactly),
                help=Text("As R and the textbooks do."),
            )
    if charts := effect_charts(scene):
        stage.figures("effects", charts, height=17)


def effect_charts(scene: Scene) -> list[Chart]:
    run = scene.as_run()
    return [effects.effect(run, swept) for swept in effects.ranked(run)[:MOST_EFFECTS]] if run else []


def blocks(scene: Scene, found: Coefficients) -> list[str]:
    """As HTML, for the tab and the report."""
    table = found.table.head(MOST_TERMS)
    if "p_value" in table:
        table = table.assign(p_value=[p_value(value) for value in table["p_value"]])
    terms = [Text("intercept") if term == "intercept" else term for term in table["term"]]
    table = table.assign(term=pd.Series(terms, table.index, dtype=object))  # any other dtype drops the Text
    headings = {**HEADINGS, **found.headings}
    head = [headings.get(name, name) for name in table.columns]
    parts = [
        Table(_title(scene, found), head, table.itertuples(index=False, name=None)).html(),
        paragraph(together(*_remarks(scene, found), *found.remarks), "quiet"),
    ]
    if (run := scene.as_run()) and (sentences := effect_sentences(run)):
        lead = Text("In this fit, with the other features at typical values:")
        if run.iterative and run.problem.optimum:
            lead = Text("In the exact fit, with the other features at typical values:")
        parts += [paragraph(lead, heading=Text("What it says.")), bullet_list(sentences)]
    return [
        *parts,
        f"<div class='lp-beside'>{''.join(_matrix(m).html() for m in found.matrices[:MOST_MATRICES])}</div>",
    ]


def _title(scene: Scene, found: Coefficients) -> str:
    classes, target = scene.data.class_names, scene.data.target
    if found.title:
        return found.title
    if not classes:
        return Text("Coefficients for {name}", name=target.name) if target.transform else Text("Coefficients")
    if "class" in found.table and classes[0] in set(found.table["class"]):
        return Text("Coefficients of each class")
    if scene.binary:
        return Text("Coefficients for {name}", name=quoted(classes[1]))
    return Text("Coefficients against {name}", name=quoted(classes[0]))


def _remarks(scene: Scene, found: Coefficients) -> list[str]:
    data = scene.data
    remarks: list[str] = [
        Text(
            "Fitted on {rows:#row}, with {filled:#missing value} filled; {held} held out.",
            rows=len(data.y_train),
            filled=data.filled,
            held=len(data.y_test),
        )
    ]
    if data.weights_train is not None and "std_err" in found.table:
        remarks.append(
            Text(
                "A weight counts as repeats of its row, so the standard errors are those of {count} rows. They do not "
                "hold for survey or precision weights.",
                count=figure(float(data.weights_train.sum())),
            )
        )
    if data.left_out:
        remarks.append(Text("{rows:#row} left out.", rows=data.left_out))
    if references := [f"{category.name} = {category.reference}" for category in data.encoder.categories]:
        remarks.append(Text("Each level is measured against {levels}.", levels=listing(references, 40)))
    if len(found.table) > MOST_TERMS:
        remarks.append(Text("The export has the rows past {n}.", n=MOST_TERMS))
    return remarks


def _matrix(matrix: Matrix) -> Table:
    size, title = len(matrix.rows), matrix.title
    if size > MOST_SHOWN:
        title = Text("{title} (the first {shown} of {size})", title=title, shown=MOST_SHOWN, size=size)
    rows = ([name, *row[:MOST_SHOWN]] for name, row in zip(matrix.rows[:MOST_SHOWN], matrix.values, strict=False))
    return Table(title, ["", *matrix.columns[:MOST_SHOWN]], rows)
