"""The fitted numbers, in the user's units and names, and what they come to."""

import streamlit as st

from linear_playground.core.words import count, listing
from linear_playground.ui import stage
from linear_playground.ui.export.markup import Table, bullet_list, p_value, paragraph
from linear_playground.ui.export.sentences import effect_sentences
from linear_playground.ui.figures import effects
from linear_playground.ui.figures.chart import Chart
from linear_playground.ui.figures.scene import Scene
from linear_playground.ui.models.page import AnyModelPage, Coefficients, Matrix
from linear_playground.ui.settings.table import SETTINGS
from linear_playground.ui.widgets.controls import button
from linear_playground.ui.widgets.state import current

MOST_TERMS = 2_001
MOST_SHOWN = 12  # rows and columns of a matrix
MOST_MATRICES = 13
MOST_EFFECTS = 6
HEADINGS = {
    "std_err": "standard error",
    "usual_std_err": "usual error",
    "robust_std_err": "robust error",
    "p_value": "p-value",
    "ci_low": "95% from",
    "ci_high": "95% to",
    "vif": "VIF",
    "odds_ratio": "odds ratio",
    "odds_ratio_low": "from",
    "odds_ratio_high": "to",
    "rate_ratio": "rate ratio",
    "rate_ratio_low": "from",
    "rate_ratio_high": "to",
}


def show(page: AnyModelPage, scene: Scene) -> None:
    found, data, settings, change = page.coefficients(scene), scene.data, scene.settings, current().choices.change
    st.html("".join(blocks(scene, found)))
    with st.container(horizontal=True):
        if "std_err" in found.table:
            other = "usual" if settings["errors"] == "robust" else "robust"
            button(f"Use {other} errors", lambda: change(errors=other), help=SETTINGS["errors"].help)
        if (scene.has_test or data.filled or found.exactly) and settings["data"] != "drawn":
            split = "random" if settings["split"] == "fresh" else settings["split"]
            button(
                "Refit exactly on all rows, dropping gaps",
                lambda: change(test_fraction=0.0, gaps="drop", split=split, **found.exactly),
                help="As R and the textbooks do.",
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
    head = [HEADINGS.get(name, name) for name in table.columns]
    parts = [
        Table(_title(scene, found), head, table.itertuples(index=False, name=None)).html(),
        paragraph(" ".join([*_remarks(scene, found), *found.remarks]), "quiet"),
    ]
    if (run := scene.as_run()) and (sentences := effect_sentences(run)):
        whose = "the exact fit" if run.iterative and run.problem.optimum else "this fit"
        parts += [paragraph(f"In {whose}, with the other features at typical values:", heading="What it says.")]
        parts.append(bullet_list(sentences))
    return [
        *parts,
        f"<div class='lp-beside'>{''.join(_matrix(m).html() for m in found.matrices[:MOST_MATRICES])}</div>",
    ]


def _title(scene: Scene, found: Coefficients) -> str:
    classes = scene.data.class_names
    if not any(str(name).startswith(("coef", "this")) for name in found.table):
        return "Class means"
    if not classes:
        return f"Coefficients for {scene.data.target.name}" if scene.data.target.transform else "Coefficients"
    if "class" in found.table and classes[0] in set(found.table["class"]):
        return "Coefficients of each class"
    return f"Coefficients for “{classes[1]}”" if scene.binary else f"Coefficients against “{classes[0]}”"


def _remarks(scene: Scene, found: Coefficients) -> list[str]:
    data = scene.data
    rows, filled = count(len(data.y_train), "row"), count(data.filled, "missing value")
    remarks = [f"Fitted on {rows}, with {filled} filled; {len(data.y_test):,} held out."]
    if data.left_out:
        remarks.append(f"{count(data.left_out, 'row')} left out.")
    if references := [f"{category.name} = {category.reference}" for category in data.encoder.categories]:
        remarks.append(f"Each level is measured against {listing(references, 40)}.")
    if len(found.table) > MOST_TERMS:
        remarks.append(f"The export has the rows past {MOST_TERMS:,}.")
    return remarks


def _matrix(matrix: Matrix) -> Table:
    size = len(matrix.rows)
    title = f"{matrix.title} (the first {MOST_SHOWN} of {size:,})" if size > MOST_SHOWN else matrix.title
    rows = ([name, *row[:MOST_SHOWN]] for name, row in zip(matrix.rows[:MOST_SHOWN], matrix.values, strict=False))
    return Table(title, ["", *matrix.columns[:MOST_SHOWN]], rows)
