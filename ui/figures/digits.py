"""For 28 × 28 pixel data: the weights, and the worst mistakes, as images."""

import numpy as np

from linear_playground.core.arrays import Array
from linear_playground.core.evaluation.metrics import decide, row_log_losses

from .axes import axes
from .chart import Chart
from .colours import CLASS_COLOURS, GREY, faded
from .marks import labels, pack, plain
from .scene import Scene
from .trained import typical_deviations

SIDE, ACROSS, CELL = 28, 5, 36


def is_pixels(scene: Scene) -> bool:
    data = scene.data
    return (
        data.encoder.straight
        and len(data.columns) == SIDE**2 + 1
        and len(data.feature_names) == len(data.encoder.numeric) > SIDE
    )


def _images(scene: Scene, rows: Array) -> Array:
    """Rows over the features as whole images. Pixels that are never lit are no features."""
    places = {name: place for place, name in enumerate(c for c in scene.data.columns if c != scene.data.target.name)}
    images = np.zeros((len(rows), SIDE**2))
    images[:, [places[name] for name in scene.data.features]] = rows
    return images


def _gallery(title: str, images: Array, captions: list[str], colours: dict[str, object]) -> Chart:
    across = min(ACROSS, len(images))
    rows, columns = np.divmod(np.arange(len(images)), across)
    sheet = np.zeros((CELL * (rows[-1] + 1), CELL * across))
    for image, row, column in zip(images, rows * CELL, columns * CELL + 4, strict=True):
        sheet[row : row + SIDE, column : column + SIDE] = image.reshape(SIDE, SIDE)
    picture = {"type": "heatmap", "z": pack(sheet), "showscale": False, "hoverinfo": "skip", **colours}
    layout = axes("", "", (0, sheet.shape[1]), (sheet.shape[0], -1), visible=False, scaleanchor="x")
    layout["xaxis"]["visible"] = False
    return Chart(title, layout, [picture, labels(columns * CELL + CELL / 2, rows * CELL + SIDE + 3, captions, 12)])


def weight_images(scene: Scene, coef: Array) -> Chart:
    """A seldom lit pixel can have a huge weight, which would drown the strokes. So each is shown by its effect."""
    weights, names = coef[:10] * typical_deviations(scene.data.X_train), scene.data.class_names
    limit = float(np.quantile(np.abs(weights), 0.99)) or 1.0
    scale = [[0, CLASS_COLOURS[0]], [0.5, faded(GREY, 0.0)], [1, CLASS_COLOURS[1]]]
    captions = [plain(name, 20) for name in (names[1:] if scene.binary else names[:10])]
    return _gallery(
        "Weights, by their effect on the score: orange speaks for the class, blue against it",
        _images(scene, weights),
        captions,
        {"colorscale": scale, "zmin": -limit, "zmax": limit},
    )


def worst_mistakes(scene: Scene) -> Chart | None:
    X, y = scene.part(scene.has_test)
    scores, names = scene.model.decision_function(X), scene.data.class_names
    predicted = decide(scores, scene.threshold)
    wrong = np.flatnonzero(predicted != y)
    worst = wrong[np.argsort(-row_log_losses(y[wrong], scores[wrong]))[:15]]
    if not len(worst):
        return None
    captions = [f"said {plain(names[k], 10)}" for k in predicted[worst]]
    return _gallery(
        "The most confident mistakes",
        _images(scene, X[worst]),
        captions,
        {"colorscale": [[0, faded(GREY, 0.0)], [1, CLASS_COLOURS[0]]]},
    )
