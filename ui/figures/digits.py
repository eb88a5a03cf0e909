"""For 28 × 28 pixel data: what the model reads, its weights and its worst mistakes, as images."""

from typing import Any

import numpy as np

from linear_playground.core.arrays import Array, spread_out
from linear_playground.core.evaluation.metrics import decide, row_log_losses
from linear_playground.core.words import Text

from .axes import no_axes
from .chart import Chart
from .colours import AGAINST, FOR, GREY, INK, RUN, WRONG, faded
from .decisions import part_name
from .marks import Trace, class_markers, labels, line, pack, plain
from .scenes.base import Scene
from .scenes.trained import typical_deviations
from .terms import MISTAKES, Term, noted

SIDE, ACROSS, CELL = 28, 5, 36
READ_ACROSS, READ_DOWN = 7, 4
READ_HEIGHT = 44  # an answer is larger than a caption
PEN: Trace = {"colorscale": [[0, faded(GREY, 0.0)], [1, INK]], "zmin": 0}


def is_pixels(scene: Scene) -> bool:
    data = scene.data
    return (
        data.encoder.straight
        and len(data.columns) == SIDE**2 + 1
        and len(data.feature_names) == len(data.encoder.numeric) > SIDE
    )


def shows_images(scene: Scene) -> bool:
    """On the main chart, unless the visitor asks for what only a slice can show."""
    settings = scene.settings
    sliced = settings["view"] == "slice" or settings["x_axis"] or settings["y_axis"] or settings["draw"]
    return is_pixels(scene) and not sliced


def _images(scene: Scene, rows: Array) -> Array:
    """Rows over the features as whole images. Pixels that are never lit are no features."""
    places = {name: place for place, name in enumerate(c for c in scene.data.columns if c != scene.data.target.name)}
    images = np.zeros((len(rows), SIDE**2))
    images[:, [places[name] for name in scene.data.features]] = rows
    return images


def _sheet(
    images: Array, across: int, colours: Trace, height: int = CELL
) -> tuple[Trace, dict[str, Any], Array, Array]:
    """The images in rows, with their layout, and the x and y of the place under each."""
    across = min(across, len(images))
    rows, columns = np.divmod(np.arange(len(images)), across)
    sheet = np.zeros((height * (rows[-1] + 1), CELL * across))
    for image, row, column in zip(images, rows * height, columns * CELL + 4, strict=True):
        sheet[row : row + SIDE, column : column + SIDE] = image.reshape(SIDE, SIDE)
    picture = {"type": "heatmap", "z": pack(sheet), "showscale": False, "hoverinfo": "skip", **colours}
    layout = no_axes((-1, sheet.shape[1]), (sheet.shape[0] + 2, -1), scaleanchor="x")
    return picture, layout, columns * CELL + CELL / 2, rows * height + SIDE + (height - SIDE) / 4


def _gallery(title: str, images: Array, captions: list[str], colours: Trace) -> Chart:
    picture, layout, x, y = _sheet(images, ACROSS, colours)
    return Chart(title, layout, [picture, labels(x, y, captions, 12)])


def readings(scene: Scene) -> Chart:
    """Some images, with the class that the model gives each. Only the answers move."""
    X, y = scene.part(scene.has_test)
    rows, names = spread_out(len(y), READ_ACROSS * READ_DOWN), scene.data.class_names
    X, y = np.asarray(X[rows]), y[rows]
    picture, layout, across, under = _sheet(_images(scene, X), READ_ACROSS, PEN | {"zsmooth": "fast"}, READ_HEIGHT)
    corners = np.array([[-16, 16, 16, -16, -16, np.nan], [-32.5, -32.5, 7.5, 7.5, -32.5, np.nan]])

    def answers(said: Array) -> list[Trace]:
        if max(map(len, names)) <= 3:
            return [labels(across, under, [plain(names[k]) for k in said], 16, RUN)]
        return [
            class_markers(across[said == k], under[said == k], look, _said(name), 10)
            for k, (name, look) in enumerate(zip(names, scene.looks, strict=True))
        ]

    def now(scene: Scene, epoch: int) -> list[Trace]:
        said = decide(scene.predictions(X, epoch), scene.threshold)
        x, top = (places[said != y, None] + offsets for places, offsets in zip((across, under), corners, strict=True))
        frames = line(x.ravel(), top.ravel(), WRONG, MISTAKES, 1.5, fill="toself", fillcolor=faded(WRONG, 0.08))
        return [frames, *answers(said)]

    title = Term(Text("What the model reads"), Text("Under each image stands the class that the model gives it."))
    note = Text("{shown} of the {rows}", shown=len(y), rows=part_name(scene.has_test))
    return Chart(noted(title, note), layout, [picture], now=now)


def _said(name: str) -> Term:
    return Term(Text("said {name}", name=name), Text("The model gives this image the class “{name}”.", name=name))


def weight_images(scene: Scene, coef: Array) -> Chart:
    """A seldom lit pixel can have a huge weight, which would drown the strokes. So each is shown by its effect."""
    weights, names = coef[:10] * typical_deviations(scene.data.X_train), scene.data.class_names
    limit = float(np.quantile(np.abs(weights), 0.99)) or 1.0
    scale = [[0, AGAINST], [0.5, faded(GREY, 0.0)], [1, FOR]]
    captions = [plain(name, 20) for name in (names[1:] if scene.binary else names[:10])]
    return _gallery(
        Term(
            Text("Weights: orange speaks for the class, blue against it"),
            Text("Each pixel's colour shows how far ink there moves the class's score."),
        ),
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
    captions = [plain(_said(names[k]), 15) for k in predicted[worst]]
    return _gallery(
        Term(
            Text("The most confident mistakes"),
            Text("The images that the model gets wrong while it is surest of its answer."),
        ),
        _images(scene, X[worst]),
        captions,
        PEN,
    )
