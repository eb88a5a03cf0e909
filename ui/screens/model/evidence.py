"""The chart that shows what a finding says."""

import numpy as np

from linear_playground.core.finding import Evidence
from linear_playground.ui.figures import checks, decisions, tuning
from linear_playground.ui.figures.chart import Chart
from linear_playground.ui.figures.scenes.base import Scene
from linear_playground.ui.fitting.tuning import validated_now


def calibration(scene: Scene) -> Chart:
    return checks.calibration({name: scene.outcomes(test)[:2] for name, test in scene.parts.items()})


def chart(evidence: Evidence, scene: Scene) -> Chart | None:
    run = scene.as_run()
    if evidence.chart == "calibration" and scene.data.class_names:
        return calibration(scene)
    if evidence.chart == "confusion":
        return decisions.confusion_chart(scene).frozen(scene)
    if run is None:
        return calibration(scene)  # a model with no loss of its own shows its faults as misplaced confidence
    fit, names = run.checked, scene.data.feature_names
    if evidence.chart == "validation":
        found = None if run.studies.knob else validated_now(run)  # else it is on the stage
        return None if found is None else tuning.validation_curves(found.tuning, found.training, run.problem.baseline)
    if evidence.chart == "vif":
        return checks.inflation(fit)
    if evidence.chart == "leverage":
        return checks.influence(fit, np.array(evidence.rows))
    if len(run.problem.shape) == 2:  # each class has residuals of its own
        return calibration(scene)
    if not evidence.columns:
        return checks.residuals_against_fit(fit)
    (name, x), *others = ((names[j], fit.own(np.asarray(scene.data.X_train[:, j]))) for j in evidence.columns)
    return checks.residuals_against(fit, name, x, others[0] if others else None)
