"""Fitting a model that describes each class by its mean and scatter."""

from typing import Any

from linear_playground.core import DataError
from linear_playground.core.data.dataset import Dataset
from linear_playground.core.words import Text
from linear_playground.ui.figures.scenes.base import Scene

from .jobs import Job
from .runs import Request

MOST_COVARIANCES = 8_000_000  # classes × columns²
STEP = 2e9  # multiplications in a step of scoring


def learnt(request: Request, **changes: Any) -> Any:
    check_covariances(request.data)
    model = request.unfitted(**changes)
    groups = request.cache.share(request.keys.posed, lambda: model.pose(*request.split))
    return request.cache.recall(request.keys.problem, lambda: model.learn(groups))


def scoring(scene: Scene, row_work: int) -> Job:
    """A covariance for each class can take far longer to score than to fit. Then that is done in steps."""
    at_once = max(1, int(STEP / row_work))
    return Job(scene.scoring(at_once) if len(scene.data.y_train) > 2 * at_once else None)


def check_covariances(data: Dataset) -> None:
    """These fits are one step, which cannot be cancelled, so the pages refuse one that would take long."""
    classes, columns = len(data.class_names), len(data.feature_names)
    if classes * columns**2 > MOST_COVARIANCES:
        raise DataError(
            Text(
                "{classes} classes on {columns} columns need more covariances than a page works out ({most}). "
                "Lower the degree, choose fewer features, or use logistic regression.",
                classes=classes,
                columns=columns,
                most=MOST_COVARIANCES,
            )
        )
