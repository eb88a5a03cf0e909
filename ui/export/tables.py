"""A run's predictions and history, as the tabs show them and the downloads hold them.

Programs read the downloads, so those are in English whatever the screen speaks.
"""

import numpy as np
import pandas as pd

from linear_playground.core.arrays import Array
from linear_playground.core.evaluation.metrics import decide, log_probabilities
from linear_playground.ui.figures.scenes.base import Scene
from linear_playground.ui.figures.scenes.trained import TrainedScene
from linear_playground.ui.figures.terms import PARTS
from linear_playground.ui.language import ENGLISH, shown, speaking, tr

from .spreadsheet import beside


def predictions(scene: Scene, X: Array) -> pd.DataFrame:
    """In the target's own units, with a 95% interval where the fit has one: for a new row, or for the probability."""
    scores, names = scene.predictions(X), scene.data.class_names
    heading = tr("predicted {target}", target=scene.data.target.raw_name)
    if not names:
        columns = {heading: scene.in_own_units(scores)}
        if (ends := scene.interval(X, "prediction")) is not None:
            columns[tr("95% from")], columns[tr("95% to")] = scene.data.target.inverse(ends).T
        return pd.DataFrame(columns)
    columns = {heading: np.array(names)[decide(scores, scene.threshold)]}
    for name, chances in zip(names, np.exp(log_probabilities(scores)).T, strict=True):
        columns[tr("probability of {name}", name=name)] = chances
    if (ends := scene.interval(X, "confidence")) is not None:
        columns[tr("95% from (probability of {name})", name=names[1])] = ends[:, 0]
        columns[tr("95% to (probability of {name})", name=names[1])] = ends[:, 1]
    return pd.DataFrame(columns)


@speaking(ENGLISH)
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


def on_part(measure: str, test: bool) -> str:
    return tr("{part} {measure}", part=PARTS[test], measure=measure)


def by_epoch(scene: TrainedScene) -> pd.DataFrame:
    history, score = scene.history, scene.score_name
    if scene.threshold != 0.5:
        score = tr("{measure} at threshold {threshold:g}", measure=score, threshold=scene.threshold)
    columns = {
        on_part(scene.loss_label, test=False): history.train_loss,
        on_part(tr("loss"), test=True): history.test_loss,
        on_part(score, test=False): scene.scores_by_epoch(test=False),
        on_part(score, test=True): scene.scores_by_epoch(test=True),
        tr("seconds"): history.seconds,
    }
    table = pd.DataFrame({name: values for name, values in columns.items() if len(values)})
    return table.rename_axis(shown(scene.step_name))


@speaking(ENGLISH)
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
