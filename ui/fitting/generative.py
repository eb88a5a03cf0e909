"""Fitting a model that describes each class by its mean and scatter."""

from typing import Any

from linear_playground.core import DataError
from linear_playground.core.data.dataset import Dataset
from linear_playground.core.words import Text

from .runs import Request

MOST_COVARIANCES = 8_000_000  # classes × columns²


def learnt(request: Request, **changes: Any) -> Any:
    check_covariances(request.data)
    model = request.unfitted(**changes)
    groups = request.cache.share(request.keys.posed, lambda: model.pose(*request.split))
    return request.cache.recall(request.keys.problem, lambda: model.learn(groups))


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
