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
    table("Errors", ["", *parts], ([name, *(score[name] for score in scores)] for name in scores[0]))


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
        table(f"Overall, at threshold {scene.threshold:g}" if scene.binary else "Overall", ["", *parts], overall)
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
