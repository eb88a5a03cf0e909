"""A Python script that repeats a run with the library, and shows scikit-learn's way to the same optimum."""

from collections.abc import Sequence
from io import BytesIO
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import pandas as pd

from linear_playground.ui.figures.scenes.base import Scene
from linear_playground.ui.settings.table import DEFAULTS

from . import long_json

INSTALL = """run.py needs Python 3.11 or later, and the package linear_playground. To install that, get a copy of the
Linear Playground project, such as the folder that the app was started from, and run:

    pip install <that folder, or the project's git URL>
    python run.py

Its function with_scikit_learn() also needs `pip install "scikit-learn>=1.8"`.
"""
TEMPLATE = '''"""Repeats a run from Linear Playground. It needs that package, and data.json beside this file."""

import json
import sys
from pathlib import Path

try:
    from linear_playground.core import {model}, prepare
    from linear_playground.core.data.plain import from_plain
except ModuleNotFoundError as missing:
    sys.exit(f"{{missing}}. README.txt, beside this script, says how to install it.")

if __name__ == "__main__":
    sys.stdout.reconfigure(errors="backslashreplace")  # for a console that lacks some letters

tables = json.loads(Path(__file__).with_name("data.json").read_text(encoding="utf-8"))
data = prepare(
    from_plain(tables["data"]),{preparing}
)
X, y = data.X_train, data.y_train


def show(fit):
{show}


model = {model}({settings})
model.fit(X, y, validation=(data.X_test, data.y_test){weights}){after_fit}

show(model)
for part, rows, truth in (("train", X, y), ("test", data.X_test, data.y_test)):
    if len(truth):
        print(part, {score})
for finding in model.findings_:
    print(finding.message)


def with_scikit_learn():
    """The optimum of the same model, which an exact solver reaches and descent approaches."""
{rival}
'''
OWN_UNITS = [
    "",
    "",
    "def predict(rows):",
    '    """In the target\'s own units, corrected for the bias of transforming it."""',
    "    return data.target.mean(model.predict(rows), y - model.predict(X), data.weights_train)",
    "",
]
SHOW = ['print(fit.summary().dropna(axis=1, how="all").to_string())']
SHOW_CLASSES = [
    "names = dict(enumerate(data.class_names))",
    'headings = {f"{kind} {k}": f"{kind} {name}" for k, name in names.items() for kind in ("mean", "coef")}',
    'print("Coefficients are measured against the class", names[0])',
    'print(fit.summary().rename(index=names, columns=headings).dropna(axis=1, how="all").to_string())',
]


def source(
    scene: Scene, preparing: dict[str, Any], has_test: bool, after_fit: Sequence[str], scikit_learn: Sequence[str]
) -> str:
    """Every name and label goes in through repr, so a user's text cannot become code."""
    chosen = {name: value for name, value in preparing.items() if value != DEFAULTS.get(name) or name == "task"}
    arguments = [f"{name}={value!r}" for name, value in chosen.items() if value is not None]
    if has_test:
        arguments.append('test=from_plain(tables["test"])')
    model, usual = scene.model, type(scene.model)().get_params()
    if scene.data.class_names:
        show, score = SHOW_CLASSES, f'"accuracy", (model.predict(rows, threshold={scene.threshold!r}) == truth).mean()'
    else:
        show, score = SHOW, f"{scene.score_name.replace('²', '2')!r}, model.score(rows, truth)"
    robust = scene.settings["errors"] == "robust" and scene.as_run() is not None
    if scene.data.target.transform:
        after_fit = [*after_fit, *OWN_UNITS]
    return TEMPLATE.format(
        model=type(model).__name__,
        preparing="".join(f"\n    {argument}," for argument in arguments),
        settings=", ".join(f"{name}={value!r}" for name, value in model.get_params().items() if value != usual[name]),
        weights="" if scene.data.weights_train is None else ", sample_weight=data.weights_train",
        show=_indented(show).replace("summary()", 'summary(errors="robust")' if robust else "summary()"),
        after_fit="".join(f"\n{line}" for line in after_fit),
        score=score,
        rival=_indented(scikit_learn),
    )


def _indented(lines: Sequence[str]) -> str:
    return "\n".join(f"    {line}".rstrip() for line in lines)


def bundle(script: str, frame: pd.DataFrame, test: pd.DataFrame | None) -> bytes:
    tables = {"data": frame} | ({} if test is None else {"test": test})
    packed = BytesIO()
    with ZipFile(packed, "w", ZIP_DEFLATED, compresslevel=4) as archive:
        archive.writestr("run.py", script)
        archive.writestr("README.txt", INSTALL)
        with archive.open("data.json", "w", force_zip64=frame.size > 10_000_000) as file:
            file.writelines(long_json.pieces(tables))
    return packed.getvalue()
