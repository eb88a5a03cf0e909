"""The coefficient table of a model that minimises a loss."""

import pandas as pd

from linear_playground.core.evaluation.inference import coefficient_table
from linear_playground.core.evaluation.validity import is_perfect, obstacle
from linear_playground.core.words import Text
from linear_playground.ui.figures.scenes.trained import TrainedScene

from .page import Coefficients

MUCH = 1.5  # the factor by which a robust error must differ from the usual one, for both to be shown
DASH = Text("A dash marks a term that is redundant, or that separates the classes: the data does not pin it down.")


def coefficients(scene: TrainedScene) -> Coefficients:
    """With descent, the exact fit stands beside the run, since standard errors belong to it alone."""
    model, problem, best, errors = scene.model, scene.problem, scene.problem.optimum, scene.settings["errors"]
    remarks: list[str] = []
    if scene.iterative and not (best and best.finite):
        table = coefficient_table(problem, model.weights_, None)[["coef"]].rename(columns={"coef": "this run"})
        remarks.append(Text("Standard errors and p-values belong to an exact fit that has a finite optimum."))
    else:
        table = coefficient_table(problem, scene.inferred, errors)
        if reason := obstacle(problem, scene.inferred):
            remarks.append(reason)
        else:
            remarks += _add_other_errors(table, scene)
        if scene.iterative:
            own = coefficient_table(problem, model.weights_, None)["coef"]
            table = pd.concat([own.rename("this run"), table.rename(columns={"coef": "exact fit"})], axis=1)
    table = table.dropna(axis=1, how="all").reset_index()
    if "class" in table:
        table["class"] = [scene.data.class_names[k] for k in table["class"]]
    textbook = {"solver": model.exact_solver, "l1": 0.0, "l2": 0.0}
    exactly = {name: value for name, value in textbook.items() if value != scene.settings[name]}
    return Coefficients(table, remarks, exactly=exactly)


def _add_other_errors(table: pd.DataFrame, scene: TrainedScene) -> list[str]:
    """Where the usual and the robust errors differ much, the table shows both. Returns remarks on it."""
    is_robust = scene.settings["errors"] == "robust"
    other = "usual" if is_robust else "robust"
    errors = coefficient_table(scene.problem, scene.inferred, other)["std_err"]
    ratios, remarks = errors / table["std_err"], list[str]()
    best = scene.problem.optimum
    is_rounding = best is not None and not scene.problem.loss.nat and is_perfect(scene.problem, best)
    if not is_rounding and ((ratios > MUCH) | (ratios < 1 / MUCH)).any():
        table.insert(list(table.columns).index("std_err") + 1, f"{other}_std_err", errors)
        remarks.append(
            Text("The usual and the robust errors differ much. The p-values and intervals use the robust ones.")
            if is_robust
            else Text("The usual and the robust errors differ much. The p-values and intervals use the usual ones.")
        )
    elif is_robust:
        remarks.append(Text("The standard errors are the robust ones."))
    if table["std_err"].isna().any():
        remarks.append(DASH)
    return remarks
