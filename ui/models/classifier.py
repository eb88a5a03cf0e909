"""What the pages of all classifiers share."""

from collections.abc import Callable
from typing import Any

from linear_playground.core.data.dataset import Dataset
from linear_playground.core.models.generative import GenerativeModel
from linear_playground.core.words import Text, rounded
from linear_playground.ui.figures import classes, decisions, digits
from linear_playground.ui.figures.chart import Chart
from linear_playground.ui.figures.scenes.base import Scene
from linear_playground.ui.stage import Json
from linear_playground.ui.stage.controls import even_stops, shortcut, slider

from .page import Builder, Coefficients, headings


def class_prior(data: Dataset) -> float:
    return rounded(float(data.y_train.mean()), 3)


def threshold_slider(scene: Scene) -> list[Json]:
    if not scene.binary:
        return []
    prior = class_prior(scene.data)
    on = scene.threshold == prior
    hint = Text("Say “{name}” above this probability.", name=scene.data.class_names[1])
    button = shortcut(Text("Class prior"), 0.5 if on else prior, on)
    return [slider("threshold", scene.threshold, even_stops(0.01, 0.99, 0.01), hint=hint, shortcut=button)]


def decision_charts(scene: Scene) -> list[Builder]:
    return [decisions.confusion_chart, decisions.live_roc] if scene.binary else [decisions.confusion_chart]


def slice_controls(data: Dataset | None) -> list[str]:
    if data is not None and len(data.encoder.base_names) <= 2:
        return []
    return ["view", "x_axis", "y_axis"] if data is None or len(data.class_names) == 2 else ["x_axis", "y_axis"]


def pictures(scene: Scene) -> list[Callable[[Any], Chart | None]]:
    found: list[Callable[[Any], Chart | None]] = []
    if digits.is_pixels(scene):
        if (coef := getattr(scene.model, "coef_", None)) is not None:  # the boundary is linear
            found.append(lambda scene: digits.weight_images(scene, coef))
        found.append(digits.worst_mistakes)
    return [*found, classes.on_the_sigmoid] if scene.binary else found


def class_means(scene: Scene, model: GenerativeModel) -> Coefficients:
    """Its summary, with the classes by name."""
    names: dict[str, str] = {}
    for k, name in enumerate(scene.data.class_names):
        names |= {f"mean {k}": Text("mean {name}", name=name), f"coef {k}": Text("coef {name}", name=name)}
    table = model.summary().rename(columns=names).reset_index()
    title = Text("Class means") if model.weights_ is None else ""
    return Coefficients(table, headings=headings(*names.values()), title=title)
