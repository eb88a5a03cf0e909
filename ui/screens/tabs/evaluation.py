"""How good the fit is, on all training and all test rows."""

import numpy as np
import streamlit as st

from linear_playground.core.arrays import Array
from linear_playground.core.evaluation.metrics import Ranking, class_report, ranking, regression_metrics, row_log_losses
from linear_playground.core.evaluation.statistics import statistics
from linear_playground.core.words import Text
from linear_playground.ui import stage
from linear_playground.ui.export.markup import Table, p_value
from linear_playground.ui.figures.decisions import ranking_charts
from linear_playground.ui.figures.scenes.base import Scene

STATISTICS = {
    "adj_r2": Text("adjusted R²"),
    "f": "F",
    "f_p_value": Text("its p-value"),
    "pseudo_r2": Text("McFadden's R²"),
    "lr": Text("likelihood ratio"),
    "lr_p_value": Text("its p-value"),
    "log_likelihood": Text("log-likelihood"),
    "aic": "AIC",
    "bic": "BIC",
}
BY_CLASS = {"precision": Text("precision"), "recall": Text("recall"), "support": Text("support")}
AREAS = {Text("ROC area"): "roc_area", Text("precision–recall area"): "average_precision"}
Rows = list[list[object]]


def show(scene: Scene) -> None:
    st.html(f"<div class='lp-beside'>{''.join(table.html() for table in tables(scene))}</div>")
    if ranked := _rankings(scene):
        stage.figures("rankings", ranking_charts(ranked))


def tables(scene: Scene) -> list[Table]:
    return [*(_classes(scene) if scene.data.class_names else _errors(scene)), *_statistics(scene)]


def _errors(scene: Scene) -> list[Table]:
    def rows(pairs: list[tuple[Array, Array]]) -> Rows:
        scores = [regression_metrics(y, predicted) | {Text("rows"): len(y)} for y, predicted in pairs]
        return [[name, *(score[name] for score in scores)] for name in scores[0]]

    head, target, tests = ["", *scene.parts], scene.data.target, scene.parts.values()
    fitted = rows([(y, scene.predictions(X)) for X, y in map(scene.part, tests)])
    if (run := scene.as_run()) and run.problem.loss.for_counts:
        fitted.append([scene.score_name, *(scene.measures(test)[1] for test in tests)])
    fitted += _own_loss(scene)
    if target.transform is None:
        return [Table(Text("Errors"), head, fitted)]
    own = rows([scene.against_own_units(test) for test in tests])
    return [
        Table(Text("Errors in {name}", name=target.raw_name), head, own),
        Table(Text("Errors in {name}", name=target.name), head, fitted),
    ]


def _own_loss(scene: Scene) -> Rows:
    """The loss that was minimised, unless the table has it already: the MSE or log loss, with rows counting once."""
    run = scene.as_run()
    if run is None or ((run.problem.loss.quadratic or run.data.class_names) and not run.is_weighted):
        return []
    label = Text("{label} ({loss})", label=run.loss_label, loss=run.problem.loss.name)
    return [[label, *(run.measures(test)[0] for test in run.parts.values())]]


def _statistics(scene: Scene) -> list[Table]:
    run = scene.as_run()
    found = statistics(run.problem, run.inferred) if run else {}
    rows: Rows = [
        [label, p_value(found[name]) if name.endswith("p_value") else found[name]]
        for name, label in STATISTICS.items()
        if not np.isnan(found.get(name, np.nan))
    ]
    if rows and scene.data.weights_train is not None and not np.isnan(found["r2"]):
        rows.insert(0, [Text("weighted R²"), found["r2"]])  # the R² above counts each row once
    return [Table(Text("The exact fit"), ["", Text("train")], rows, 5)] if rows else []


def _rankings(scene: Scene) -> dict[str, tuple[Ranking, Array]]:
    outcomes = {part: scene.outcomes(test) for part, test in scene.parts.items()} if scene.binary else {}
    return {
        part: (found, counts) for part, (y, scores, counts) in outcomes.items() if (found := ranking(y == 1, scores))
    }


def _classes(scene: Scene) -> list[Table]:
    names, majority, ranked = scene.data.class_names, np.bincount(scene.data.y_train).argmax(), _rankings(scene)
    results = {part: scene.outcomes(test) for part, test in scene.parts.items()}
    overall: Rows = [
        [Text("accuracy"), *(f"{counts.trace() / len(y):.1%}" for y, _, counts in results.values())],
        [Text("always the majority"), *(f"{np.mean(y == majority):.1%}" for y, _, _ in results.values())],
        [Text("log loss"), *(float(row_log_losses(y, scores).mean()) for y, scores, _ in results.values())],
    ]
    for label, area in AREAS.items() if ranked else ():
        overall.append([label, *(getattr(ranked[part][0], area) if part in ranked else np.nan for part in results)])
    overall += [[Text("rows"), *(len(y) for y, _, _ in results.values())], *_own_loss(scene)]
    title = Text("Overall, at threshold {threshold:g}", threshold=scene.threshold) if scene.binary else Text("Overall")
    found = [Table(title, ["", *results], overall)]
    for part, (_, _, counts) in results.items():
        report = class_report(counts)
        rows = [[name, *row, *measures] for name, row, *measures in zip(names, counts, *report.values(), strict=True)]
        head = [
            Text("true class"),
            *(Text("said {name}", name=name) for name in names),
            *(BY_CLASS.get(name, name) for name in report),
        ]
        title = Text("Train rows: confusion matrix, and scores by class")
        if scene.parts[part]:
            title = Text("Test rows: confusion matrix, and scores by class")
        found.append(Table(title, head, rows, 3))
    return found
