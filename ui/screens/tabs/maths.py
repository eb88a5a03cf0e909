"""The maths tab."""

from linear_playground.core import GaussianClassifier
from linear_playground.ui.figures.scene import Scene
from linear_playground.ui.models.maths import fisher, gaussian, trained


def show(scene: Scene) -> None:
    (trained if scene.history else gaussian if isinstance(scene.model, GaussianClassifier) else fisher).show(
        scene.model
    )
