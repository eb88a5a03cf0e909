"""Script lines with which scikit-learn gives our discriminants. `X` and `y` are the training rows."""

import numpy as np

from linear_playground.core import FisherLDA, GaussianClassifier
from linear_playground.core.models.gaussian import BORROWED
from linear_playground.core.models.generative import FLOOR

START = [
    "import numpy as np",
    "from sklearn import covariance, discriminant_analysis, naive_bayes, pipeline, preprocessing",
    "",
    "scale = preprocessing.StandardScaler().fit(X)  # scikit-learn's tolerances depend on the columns' units",
    "Z, counts = scale.transform(X), np.bincount(y)",
]
END = "return pipeline.make_pipeline(scale, fit)"


def _estimator(divisor: str, shrinkage: float, borrow: bool = False) -> list[str]:
    """`Spread`, which gives the covariance of one class's rows."""
    lines = ["S = np.atleast_2d(np.cov(rows.T, bias=True))"]
    if divisor:
        lines.append(f"S *= {divisor}")
    if shrinkage:
        lines.append(f"S = (1 - {shrinkage!r}) * S + {shrinkage!r} * np.diag(np.diag(S))")
    if borrow:
        lines += [
            "# Along a direction in which this class has no spread, it borrows some from the others.",
            "variances, axes = np.linalg.eigh(S)",
            f"flat = axes[:, variances < {FLOOR}]",
            f"S += flat @ ({BORROWED} * flat.T @ pooled @ flat + {FLOOR} * np.eye(flat.shape[1])) @ flat.T",
        ]
    head = ["", "class Spread(covariance.EmpiricalCovariance):", "    def fit(self, rows):"]
    return [*head, *(f"        {line}" for line in [*lines, "self.covariance_ = S", "return self"]), ""]


def _pooled(unbiased: bool) -> list[str]:
    divisor = "max(len(y) - len(counts), 1)" if unbiased else "len(y)"
    return [
        "deviations = Z - np.array([Z[y == k].mean(axis=0) for k in range(len(counts))])[y]",
        f"pooled = deviations.T @ deviations / {divisor}",
    ]


def gaussian_lines(model: GaussianClassifier) -> list[str]:
    priors = None if model.priors is None else model.priors_.tolist()
    if model.covariance == "shared":
        return [*START, *_shared(model.unbiased, model.shrinkage, priors), END]
    if model.covariance == "per_class":
        divisor = "len(rows) / max(len(rows) - 1, 1)" if model.unbiased else ""
        options = f'solver="eigen", covariance_estimator=Spread(), priors={priors}, tol=0.0'
        fit = f"fit = discriminant_analysis.QuadraticDiscriminantAnalysis({options}).fit(Z, y)"
        return [*START, *_pooled(model.unbiased), *_estimator(divisor, model.shrinkage, borrow=True), fit, END]
    lines = [
        *START,
        *_pooled(model.unbiased),
        f"fit = naive_bayes.GaussianNB(priors={priors}, var_smoothing=0).fit(Z, y)",
    ]
    if model.unbiased:
        lines.append("fit.var_ *= (counts / np.maximum(counts - 1, 1))[:, None]")
    return [
        *lines,
        "# scikit-learn's smoothing widens every bell. Here only one with no spread at all is widened.",
        f"fit.var_ = np.where(fit.var_ < {FLOOR}, np.maximum({BORROWED} * np.diag(pooled), {FLOOR}), fit.var_)",
        END,
    ]


def _shared(unbiased: bool, shrinkage: float, priors: list[float] | None) -> list[str]:
    lines, options = [], 'solver="lsqr"'
    if unbiased or shrinkage:
        lines = _estimator("len(y) / max(len(y) - len(counts), 1)" if unbiased else "", shrinkage)
        options += ", covariance_estimator=Spread()"
    lines.append(f"fit = discriminant_analysis.LinearDiscriminantAnalysis({options}).fit(Z, y)")
    if priors:
        lines += [
            "# Given to scikit-learn, priors would reweigh the covariance too.",
            f"shift = np.log(np.array({priors}) / fit.priors_)",
            "fit.intercept_ += shift if len(shift) > 2 else shift[1] - shift[0]",
        ]
    return lines


def fisher_lines(model: FisherLDA) -> list[str]:
    if model.within == "pooled":
        return [*START, *_shared(False, model.shrinkage, None), END]
    equal = np.full(len(model.classes_), 1 / len(model.classes_)).tolist()
    options = f'solver="lsqr", covariance_estimator=Spread(), priors={equal}'
    return [
        *START,
        *_estimator("", model.shrinkage),
        "# Equal priors weigh the classes' covariances equally. Bayes' rule then works on the projection.",
        f"W = discriminant_analysis.LinearDiscriminantAnalysis({options}).fit(Z, y).coef_",
        "W = (W[1:] - W[0] if len(W) > 1 else W).T",
        "S = sum(count * Spread().fit(Z[y == k]).covariance_ for k, count in enumerate(counts)) / len(y)",
        "",
        "class Projected(covariance.EmpiricalCovariance):",
        "    def fit(self, rows):",
        "        self.covariance_ = W.T @ S @ W",
        "        return self",
        "",
        'rule = discriminant_analysis.LinearDiscriminantAnalysis(solver="lsqr", covariance_estimator=Projected())',
        "return pipeline.make_pipeline(scale, preprocessing.FunctionTransformer(lambda Z: Z @ W), rule).fit(X, y)",
    ]


def projection_lines() -> list[str]:
    """For a script that has set `direction`."""
    return [
        "import numpy as np",
        "from sklearn import discriminant_analysis, pipeline, preprocessing",
        "",
        "project = preprocessing.FunctionTransformer(lambda X: np.asarray(X) @ np.array(direction)[:, None])",
        'rule = discriminant_analysis.LinearDiscriminantAnalysis(solver="lsqr")',
        "return pipeline.make_pipeline(project, rule).fit(X, y)",
    ]
