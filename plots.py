"""The app's pictures, as Plotly figures."""

import numpy as np
from plotly.graph_objects import Figure
from plotly.subplots import make_subplots

from linear_playground.core import DataError
from linear_playground.core.data.dataset import Dataset
from linear_playground.core.models.base import Model
from linear_playground.core.models.trained import TrainedModel
from linear_playground.core.selection.paths import Path
from linear_playground.core.selection.tuning import Tuning
from linear_playground.ui.figures import checks, classes, curves, regression, tuning
from linear_playground.ui.figures.scenes.base import Scene
from linear_playground.ui.figures.standalone import as_figure
from linear_playground.ui.settings.table import DEFAULTS

__all__ = ["diagnostics", "fit", "loss", "path"]


def fit(model: Model, data: Dataset) -> Figure:
    """The rows with a fitted model's line or regions. `data` is what `prepare` gave."""
    if not isinstance(data, Dataset):
        raise DataError("plots.fit needs the data set that prepare() gave, beside the fitted model.")
    if bool(data.class_names) != hasattr(model, "predict_proba"):
        raise DataError(f"This data set is for {data.task}, which {type(model).__name__} does not do.")
    scene = Scene(settings=DEFAULTS, data=data, model=model)
    return Figure(as_figure((classes if data.class_names else regression).main_chart(scene).frozen(scene)))


def loss(model: Model) -> Figure:
    """The loss by epoch, on the training rows and on any validation rows."""
    return Figure(as_figure(curves.history_chart(_trained(model).history_)))


def diagnostics(model: Model) -> Figure:
    """Residuals, Q–Q, influence and variance inflation; for a classifier, calibration. Rows count from 1."""
    problem, weights = _trained(model).problem_, _trained(model).weights_
    given = problem.n if problem.task.kept is None else len(problem.task.kept)
    charts = checks.usual_checks(checks.Checked(problem, weights, np.arange(1, given + 1)))
    if problem.classes is not None:
        charts.append(checks.calibration({"train": (problem.train.codes, (weights @ problem.Z.T).T)}))
    parts, rows = [as_figure(chart) for chart in charts], (len(charts) + 1) // 2
    figure = make_subplots(rows, 2, subplot_titles=[part["layout"]["title"]["text"] for part in parts])
    for place, part in enumerate(parts):
        cell = {"row": 1 + place // 2, "col": 1 + place % 2}
        for trace in part["data"]:
            figure.add_trace(trace, **cell)
        figure.update_xaxes(part["layout"]["xaxis"], **cell).update_yaxes(part["layout"]["yaxis"], **cell)
    return figure.update_annotations(font_size=13).update_layout(plot_bgcolor="white", height=380 * rows)


def path(found: Path | Tuning) -> Figure:
    """The weights along what `path` found, or the held-out loss along what `tune` found."""
    if isinstance(found, Tuning):
        return Figure(as_figure(tuning.validation_curves(found)))
    if not isinstance(found, Path):
        raise DataError("plots.path needs what path() or tune() returned.")
    weights = found.weights[..., -len(found.features) :]
    classes = range(weights.shape[1]) if weights.ndim == 3 else ()
    names = [f"class {k}: {name}" for k in classes for name in found.features] or found.features
    return Figure(as_figure(tuning.path_curves(found, weights.reshape(len(weights), -1), names, "scaled weight")))


def _trained(model: Model) -> TrainedModel:
    if not isinstance(model, TrainedModel):
        raise DataError(f"{type(model).__name__} minimises no loss. Use linear, logistic or Poisson regression.")
    return model
