"""How good the fit is, on all training and all test rows."""

import numpy as np
import streamlit as st

from linear_playground.core.evaluation.metrics import class_report, ranking, regression_metrics, row_log_losses
from linear_playground.ui import stage
from linear_playground.ui.figures.decisions import ranking_charts
from linear_playground.ui.figures.scene import Scene
from linear_playground.ui.widgets.text import table


def show(scene: Scene) -> None:
    parts = tuple(scene.parts)
    if scene.data.class_names:
        _classes(scene, parts)
        return
    scores = [
        regression_metrics(y, scene.predictions(X)) | {"rows": len(y)}
        for X, y in (scene.part(part == "test") for part in parts)
    ]
    rows: list[list[object]] = [[name, *(score[name] for score in scores)] for name in scores[0]]
    if scene.score_name not in scores[0]:
        rows.append([scene.score_name, *(scene.measures(test)[1] for test in scene.parts.values())])
    table("Errors", ["", *parts], [*rows, *_own_loss(scene, "mean squared error")])


def _own_loss(scene: Scene, usual: str) -> list[list[object]]:
    """The loss that was minimised, where it is not the usual one with each row counting once."""
    run = scene.as_run()
    if run is None or (run.problem.loss.name == usual and not run.is_weighted):
        return []
    return [[f"{run.loss_label} ({run.problem.loss.name})", *(run.measures(test)[0] for test in run.parts.values())]]


def _classes(scene: Scene, parts: tuple[str, ...]) -> None:
    names, majority = scene.data.class_names, np.bincount(scene.data.y_train).argmax()
    results = {part: scene.outcomes(part == "test") for part in parts}
    ranked = {
        part: (found, counts)
        for part, (y, scores, counts) in results.items()
        if scene.binary and (found := ranking(y == 1, scores))
    }
    overall: list[list[object]] = [
        ["accuracy", *(f"{counts.trace() / len(y):.1%}" for y, _, counts in results.values())],
        ["always the majority", *(f"{np.mean(y == majority):.1%}" for y, _, _ in results.values())],
        ["log loss", *(float(row_log_losses(y, scores).mean()) for y, scores, _ in results.values())],
        ["rows", *(len(y) for y, _, _ in results.values())],
    ]
    if ranked:
        overall[3:3] = [
            [label, *(getattr(ranked[part][0], area) if part in ranked else np.nan for part in parts)]
            for label, area in (("ROC area", "roc_area"), ("precision–recall area", "average_precision"))
        ]
    with st.container(horizontal=True, gap="large"):
        table(
            f"Overall, at threshold {scene.threshold:g}" if scene.binary else "Overall",
            ["", *parts],
            [*overall, *_own_loss(scene, "cross-entropy")],
        )
        with st.container():
            for part, (_, _, counts) in results.items():
                report = class_report(counts)
                rows = (
                    [name, *row, *measures]
                    for name, row, *measures in zip(names, counts, *report.values(), strict=True)
                )
                table(
                    f"{part.capitalize()} rows: confusion matrix, and scores by class",
                    ["true class", *(f"said {name}" for name in names), *report],
                    rows,
                    3,
                )
    if ranked:
        stage.figures("rankings", ranking_charts(ranked))
