"""A run's predictions and history, as the tabs show them and the downloads hold them."""

import numpy as np
import pandas as pd

from linear_playground.core.arrays import Array
from linear_playground.core.evaluation.metrics import decide, log_probabilities
from linear_playground.ui.figures.scene import Scene
from linear_playground.ui.figures.trained import TrainedScene

from .spreadsheet import beside


def predictions(scene: Scene, X: Array) -> pd.DataFrame:
    """In the target's own units, with a 95% interval where the fit has one: for a new row, or for the probability."""
    scores, names, heading = scene.predictions(X), scene.data.class_names, f"predicted {scene.data.target.raw_name}"
    ends = scene.interval(X, "confidence" if names else "prediction")
    if not names:
        return pd.DataFrame(
            {
                heading: scene.in_own_units(scores),
                **_ends("", None if ends is None else scene.data.target.inverse(ends)),
            }
        )
    chances = {f"probability of {name}": p for name, p in zip(names, np.exp(log_probabilities(scores)).T, strict=True)}
    return pd.DataFrame(
        {
            heading: np.array(names)[decide(scores, scene.threshold)],
            **chances,
            **_ends(f" (probability of {names[1]})", ends),
        }
    )


def _ends(of_what: str, ends: Array | None) -> dict[str, Array]:
    return {} if ends is None else {f"95% from{of_what}": ends[:, 0], f"95% to{of_what}": ends[:, 1]}


def rows_with_predictions(scene: Scene, frame: pd.DataFrame, test: pd.DataFrame | None) -> pd.DataFrame:
    """The rows that were used, as the table has them, each with its part and its prediction."""
    data, parts = scene.data, []
    tested, first = (frame, 0) if test is None else (test, len(frame))
    for part, source, rows, X, offset in (
        ("train", frame, data.train_rows, data.X_train, 0),
        ("test", tested, data.test_rows, data.X_test, first),
    ):
        if len(rows):
            parts.append(beside(source.iloc[rows], predictions(scene, X).assign(part=part)).set_axis(rows + offset))
    return pd.concat(parts).sort_index()


def by_epoch(scene: TrainedScene) -> pd.DataFrame:
    history = scene.history
    score = scene.score_name if scene.threshold == 0.5 else f"{scene.score_name} at threshold {scene.threshold:g}"
    columns = {
        f"train {scene.loss_label}": history.train_loss,
        "test loss": history.test_loss,
        f"train {score}": scene.scores_by_epoch(test=False),
        f"test {score}": scene.scores_by_epoch(test=True),
        "seconds": history.seconds,
    }
    return pd.DataFrame({name: values for name, values in columns.items() if len(values)}).rename_axis(scene.step_name)


def by_epoch_with_weights(scene: TrainedScene) -> pd.DataFrame:
    """Several classes are read as among the coefficients: against the first, unless L1 has fixed their zeros."""
    table, weights, terms = by_epoch(scene).reset_index(), scene.history.weights, scene.problem.design.terms
    if weights.ndim == 3 and scene.problem.reference is None:
        terms = [f"{term} ({name})" for name in scene.data.class_names for term in terms]
    elif weights.ndim == 3:
        first, *others = scene.data.class_names
        weights = weights[:, 1:] - weights[:, :1]
        terms = [f"{term} ({name} against {first})" for name in others for term in terms]
    return beside(table, pd.DataFrame(weights.reshape(len(table), -1), columns=[f"weight of {t}" for t in terms]))
