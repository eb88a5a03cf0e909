"""Models side by side: their pictures, and their scores on rows that they have not seen."""

import numpy as np

from linear_playground.core.data.dataset import Dataset
from linear_playground.core.evaluation.metrics import ranking, regression_metrics
from linear_playground.core.selection.folds import mean_and_error
from linear_playground.core.selection.validation import Fold, overall
from linear_playground.core.words import Text, commas, figure, together
from linear_playground.ui import stage
from linear_playground.ui.export.tables import on_part
from linear_playground.ui.figures import compare as figures
from linear_playground.ui.figures.chart import Chart
from linear_playground.ui.fitting.comparison import MANY_WAYS, Comparison, entrants
from linear_playground.ui.language import spoken, tr
from linear_playground.ui.session.visit import Visit
from linear_playground.ui.widgets.text import say, table

from .work import advanced

CAPTION = Text("Scores. Cross-validation uses the training rows only.")


def show(visit: Visit, data: Dataset, message: stage.Message) -> None:
    settings = visit.settings()
    models = entrants(settings, data)
    work = advanced(visit, data, len(models), lambda: Comparison(settings, data, models))
    found, caption = work.results, ""
    charts: list[Chart] = []
    if found.is_fitted:
        if spoken() not in found.pictures:
            found.pictures[spoken()] = _pictures(found)
        charts, caption = found.pictures[spoken()]
    scored = work.job.done and bool(found.folds)
    if scored and not data.class_names:
        charts = [*charts, figures.validated_errors({name: _squared_error(own) for name, own in found.folds.items()})]
    content = {"charts": stage.charts_content(charts, message.have), "equation": caption, "height": 17}
    stage.mount("contest", work.status | content)
    work.stop_button()
    if work.job.done:
        (_classifiers if data.class_names else _regressions)(found)


def _pictures(found: Comparison) -> tuple[list[Chart], str]:
    """And the caption that they share."""
    scenes = found.scenes
    mains = {name: found.entrants[name].chart(scene) for name, scene in scenes.items()}
    charts, first = [figures.small(name, mains[name], scene) for name, scene in scenes.items()], next(iter(scenes))
    if scenes[first].binary:
        charts.append(figures.roc_curves(scenes))
    elif found.data.class_names and len(scenes[first].columns) > 1:
        charts.append(figures.disagreement([scenes[name] for name in MANY_WAYS]))
    return charts, mains[first].title


def _head(found: Comparison, validated: str, *measures: str) -> list[str]:
    """One cross-validated measure, and the others on the test rows if there are any."""
    if found.fold_count == "loo":
        first = tr("leave-one-out {measure}", measure=validated)
    else:
        first = tr("{n}-fold {measure}", n=found.fold_count, measure=validated)
    return ["", first, *(on_part(measure, test=len(found.data.y_test) > 0) for measure in measures)]


def _classifiers(found: Comparison) -> None:
    rows = []
    for name, scene in found.scenes.items():
        y, scores, counts = scene.outcomes(scene.has_test)
        ranked, folds = ranking(y == 1, scores) if scene.binary else None, found.folds.get(name, [])
        accuracies = [fold.score for fold in folds]
        if len(folds) < 2:
            validated = tr("too few rows")
        elif found.fold_count == "loo":  # each fold is all right or all wrong, so their spread says nothing
            validated = f"{overall(scene.model, folds).score:.1%}"
        else:
            validated = f"{np.mean(accuracies):.1%} ± {np.std(accuracies, ddof=1):.1%}"
        X = scene.part(scene.has_test)[0]
        loss = float(-scene.log_probabilities(X)[np.arange(len(y)), y].mean())
        rows.append([name, validated, f"{counts.trace() / len(y):.1%}", loss, ranked.roc_area if ranked else np.nan])
    spread = tr("accuracy") if found.fold_count == "loo" else tr("accuracy ± standard deviation")
    table(CAPTION, _head(found, spread, tr("accuracy"), tr("log loss"), tr("ROC area")), rows, 3)
    if len(found.data.class_names) > 2:
        said = [found.scenes[name].model.predict(found.data.X_train) for name in MANY_WAYS]
        ways = tr(
            "Logistic regression fits all classes at once, by softmax. One-vs-rest fits each class against all the "
            "others, and one-vs-one each pair. They disagree on {n:#training row}.",
            n=np.count_nonzero(np.ptp(said, axis=0)),
        )
        say(ways, "quiet")


def _squared_error(folds: list[Fold]) -> tuple[float, float]:
    """Each model has a loss of its own, so they are compared by this one."""
    errors = [np.average((fold.predicted - fold.y) ** 2, weights=fold.repeats) for fold in folds]
    mean, error = mean_and_error(np.array(errors), np.array([fold.weight for fold in folds]))
    return float(mean), float(error)


def _regressions(found: Comparison) -> None:
    rows = []
    for name, scene in found.scenes.items():
        X, y = scene.part(scene.has_test)
        errors, tuned = regression_metrics(y, scene.predictions(X)), found.entrants[name].tuned
        mean, error = _squared_error(found.folds[name])
        label = name
        if tuned:
            strength = figure(scene.model.get_params()[tuned], 2)
            label = commas([name, f"{tuned.upper()} {strength}"])
        rows.append([label, f"{figure(mean, 4)} ± {figure(error, 2)}", errors["MSE"], errors["MAE"], errors["R²"]])
    caption, target = CAPTION, found.data.target
    if target.transform:
        caption = together(
            caption, Text("The errors are in {name}, not in {column}.", name=target.name, column=target.raw_name)
        )
    table(caption, _head(found, tr("MSE ± standard error"), "MSE", "MAE", "R²"), rows)
    say(
        tr("Ridge and the lasso choose their penalties afresh inside each fold, by a cross-validation of their own."),
        "quiet",
    )
