"""A Python script that repeats a run with the library, and shows scikit-learn's way to the same optimum."""

import json
from io import BytesIO
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import pandas as pd

from linear_playground.core import FisherLDA, GaussianClassifier, LinearRegression
from linear_playground.core.data.plain import to_plain
from linear_playground.core.models.trained import TrainedModel
from linear_playground.core.solvers.exact import affordable
from linear_playground.ui.settings.table import DEFAULTS

TEMPLATE = '''"""Repeats a run from Linear Playground. It needs that package, and data.json beside this file."""

import json
import sys
from pathlib import Path

from linear_playground.core import {model}, prepare
from linear_playground.core.data.plain import from_plain

if __name__ == "__main__":
    sys.stdout.reconfigure(errors="backslashreplace")  # for a console that lacks some letters

tables = json.loads(Path(__file__).with_name("data.json").read_text(encoding="utf-8"))
data = prepare(
    from_plain(tables["data"]),{preparing}
)
model = {model}({settings})
model.fit(data.X_train, data.y_train, validation=(data.X_test, data.y_test))

print(model.summary().dropna(axis=1, how="all").to_string()){exact}
for part, X, y in (("train", data.X_train, data.y_train), ("test", data.X_test, data.y_test)):
    if len(y):
        print(part, {score})
for finding in model.findings_:
    print(finding.message)


def with_scikit_learn():
    """The optimum of the same model, which an exact solver reaches and descent approaches."""
{rival}
'''


def source(model: Any, preparing: dict[str, Any], has_test: bool, threshold: float) -> str:
    """Every name and label goes in through repr, so a user's text cannot become code."""
    chosen = {name: value for name, value in preparing.items() if value is not None and value != DEFAULTS.get(name)}
    lines = [f"{name}={value!r}" for name, value in chosen.items()] + ['test=from_plain(tables["test"])'] * has_test
    usual = type(model)().get_params()
    settings = ", ".join(f"{name}={value!r}" for name, value in model.get_params().items() if value != usual[name])
    score = (
        '"R2", model.score(X, y)'
        if isinstance(model, LinearRegression)
        else f'"accuracy", (model.predict(X, threshold={threshold!r}) == y).mean()'
    )
    exact = ""
    if isinstance(model, TrainedModel) and model.plan_.iterative and not model.l2 and affordable(model.problem_):
        fit = f"{type(model).__name__}(fit_intercept={model.fit_intercept}).fit(data.X_train, data.y_train)"
        exact = f"\n# Standard errors and p-values belong to the exact fit.\nprint({fit}.summary().to_string())"
    rival = "\n".join(f"    {line}".rstrip() for line in _scikit_learn(model))
    return TEMPLATE.format(
        model=type(model).__name__,
        preparing="".join(f"\n    {line}," for line in lines),
        settings=settings,
        score=score,
        rival=rival,
        exact=exact,
    )


def _scikit_learn(model: Any) -> list[str]:
    fit = ".fit(data.X_train, data.y_train)"
    if isinstance(model, TrainedModel):
        intercept, strength = f"fit_intercept={model.fit_intercept}", f"{model.l2!r} * len(data.y_train)"
        if isinstance(model, LinearRegression):
            call = f"Ridge(alpha={strength}, {intercept})" if model.l2 else f"LinearRegression({intercept})"
        else:
            inverse = f"1 / (2 * {strength})" if model.l2 else 'float("inf")'
            call = f"LogisticRegression(C={inverse}, {intercept}, tol=1e-10, max_iter=10_000)"
        return [
            "from sklearn import linear_model, pipeline, preprocessing",
            "",
            "# The penalty is on the scaled weights, so the columns are scaled as they were here.",
            "scale = preprocessing.FunctionTransformer(lambda X: (X - model.design_.centre) / model.design_.unit)",
            f"return pipeline.make_pipeline(scale, linear_model.{call}){fit}",
        ]
    priors = f"priors={model.priors_.tolist()}" if getattr(model, "priors", None) is not None else ""
    covariance = model.covariance if isinstance(model, GaussianClassifier) else "shared"
    module, call = {
        "shared": ("discriminant_analysis", f"LinearDiscriminantAnalysis({priors})"),
        "per_class": ("discriminant_analysis", f"QuadraticDiscriminantAnalysis({priors})"),
        "diagonal": ("naive_bayes", f"GaussianNB({priors}{', ' * bool(priors)}var_smoothing=1e-12)"),
    }[covariance]
    lacking = ["shrinkage toward the diagonal"] * bool(model.shrinkage and covariance != "diagonal")
    lacking += (
        ['within="equal"'] * (model.within == "equal")
        if isinstance(model, FisherLDA)
        else ["unbiased=True"] * model.unbiased
    )
    remarks = [f"# scikit-learn has no {name}, so this is the nearest model." for name in lacking]
    return [f"from sklearn import {module}", "", *remarks, f"return {module}.{call}{fit}"]


def bundle(script: str, frame: pd.DataFrame, test: pd.DataFrame | None) -> bytes:
    tables = {"data": to_plain(frame)} | ({} if test is None else {"test": to_plain(test)})
    packed = BytesIO()
    with ZipFile(packed, "w", ZIP_DEFLATED, compresslevel=4) as archive:
        archive.writestr("run.py", script)
        archive.writestr("data.json", json.dumps(tables, ensure_ascii=False, separators=(",", ":")))
    return packed.getvalue()
