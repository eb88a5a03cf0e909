"""The page of Fisher's linear discriminant."""

from dataclasses import replace

import numpy as np

from linear_playground.core import FisherLDA
from linear_playground.core.data.dataset import Dataset
from linear_playground.core.words import Text
from linear_playground.ui.export.scikit_learn import fisher_lines, projection_lines
from linear_playground.ui.figures import classes, lda
from linear_playground.ui.figures.readouts import weighted_sum
from linear_playground.ui.figures.scenes.fisher import FisherScene
from linear_playground.ui.figures.terms import Term
from linear_playground.ui.fitting.generative import learnt
from linear_playground.ui.fitting.runs import Request, Run
from linear_playground.ui.settings.values import Settings
from linear_playground.ui.stage.controls import shortcut, slider, switch

from . import classifier
from .maths import fisher as maths
from .page import PANELS, Coefficients, Controls, Matrix, ModelPage, StageLayout

RIVALS = {  # of `scene.angles`
    "Means": Term(Text("Means", "a direction"), Text("Turn to the line from one class's mean to the other's.")),
    "Principal": Term(Text("Principal", "a direction"), Text("Turn to the direction in which the rows spread most.")),
}
PROJECTION = Term(Text("Projection"), Text("Show where the rows land on the direction, and how well it parts them."))


def fit(request: Request) -> Run:
    fisher, angle = learnt(request), request.settings["angle"]
    scene = FisherScene(settings=request.settings, data=request.data, model=fisher, fisher=fisher, **request.sketch)
    if angle is None or not scene.has_plane:
        return Run(scene)
    return Run(replace(scene, model=fisher.along(scene.plane.weights(angle))))


def controls(settings: Settings, data: Dataset | None) -> Controls:
    return Controls(["within"], ["degree", "shrinkage"], [], ["angle", "threshold", "panel"])


def charts(scene: FisherScene) -> StageLayout:
    threshold, decisions = classifier.threshold_slider(scene), classifier.decision_charts(scene)
    if not scene.has_plane:
        return StageLayout([classes.main_chart, *decisions], threshold)
    fishers = shortcut(Text("Fisher's"), None, not scene.is_turned)
    sliders = [slider("angle", round(scene.angle, 1), range(181), shortcut=fishers), *threshold]
    panel = "decisions" if scene.settings["panel"] == "decisions" else "loss"
    switches = [switch("panel", panel, [("loss", PROJECTION), ("decisions", PANELS["decisions"])], 1)]
    if panel == "loss":
        rivals = [(round(scene.angles[name], 1), label) for name, label in RIVALS.items()]
        switches.append(switch("angle", scene.settings["angle"], rivals, 2))
    side = decisions if panel == "decisions" else [lda.histograms, lda.criterion_curve]
    editable = scene.data.encoder.straight
    return StageLayout([lda.projection, *side], sliders, switches, _directions_used(scene), editable=editable)


def _directions_used(scene: FisherScene) -> str:
    discriminants = len(scene.fisher.criterion_)
    if discriminants == 1:
        return ""
    if scene.is_turned:
        return Text("Predicting from this 1 direction")
    return Text("Predicting from {n} discriminants", n=discriminants)


def equation(scene: FisherScene, epoch: int) -> str:
    if not scene.has_plane:
        return Text("With one feature there is only one direction.")
    # As long as the textbook's w, and pointing as the histograms have it.
    w = scene.plane.weights(scene.angle)
    w *= np.linalg.norm(scene.fisher.direction_) / np.linalg.norm(w)
    direction = weighted_sum(w, scene.data.feature_names)
    return Text("J = {J} along {direction}", J=scene.model.criterion_[0], direction=direction)


def remark(scene: FisherScene) -> str:
    if not scene.is_turned:
        return ""
    share = scene.model.criterion_[0] / (scene.fisher.criterion_[0] or 1)
    return Text("This direction reaches {share:.0%} of the J of Fisher's, which is the highest there is.", share=share)


def coefficients(scene: FisherScene) -> Coefficients:
    model, names = scene.model, scene.data.feature_names
    means = classifier.class_means(scene, model)
    if not model.criterion_.size:
        return means
    axes = [Text("your direction")] if scene.is_turned else [f"LD{k + 1}" for k in range(len(model.criterion_))]
    directions = Matrix(Text("Directions"), model.scalings_, names, axes)
    if scene.binary and not scene.is_turned:
        both = np.column_stack([model.direction_, model.scalings_])
        directions = replace(directions, values=both, columns=["w = S_w⁻¹(μ₁ − μ₀)", *axes])
    separation = np.column_stack([model.criterion_, model.explained_variance_ratio_])
    matrices = [
        directions,
        Matrix(Text("Separation", "along each direction"), separation, axes, ["J", Text("share", "of the separation")]),
        Matrix(Text("S_w, within the classes"), model.within_, names, names),
        Matrix(Text("S_b, between the classes"), model.between_, names, names),
    ]
    return replace(means, matrices=matrices)


def turn(scene: FisherScene) -> list[str]:
    if not scene.is_turned:
        return []
    return [f"direction = {scene.plane.weights(scene.angle).tolist()}", "model = model.along(direction)"]


LDA = ModelPage[FisherScene](
    path="lda",
    title=Text("Fisher's LDA"),
    tab=Text("LDA", "a model's page"),
    about=Text("Find the direction that parts the classes best."),
    model=FisherLDA,
    task="classification",
    thumbnail={"data": "stretched", "n": 90},
    fit=fit,
    controls=controls,
    charts=charts,
    equation=equation,
    remark=remark,
    coefficients=coefficients,
    pictures=classifier.pictures,
    maths=maths.show,
    after_fit=turn,
    scikit_learn=lambda scene: projection_lines() if scene.is_turned else fisher_lines(scene.model),
)
