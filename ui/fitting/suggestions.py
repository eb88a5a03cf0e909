"""Terms worth adding. Each is fitted on some of the training rows, and must pay for its weights as BIC asks."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from math import log

import numpy as np

from linear_playground.core import DataError, prepare
from linear_playground.core.arrays import Array, spread_out
from linear_playground.core.data.columns import default_features
from linear_playground.core.data.dataset import Dataset
from linear_playground.core.data.formulas.parsing import parse
from linear_playground.core.models.trained import TrainedModel
from linear_playground.core.objectives.losses import Loss
from linear_playground.core.selection.steps import Steps, part
from linear_playground.core.words import Text
from linear_playground.ui.data.sources import Rows
from linear_playground.ui.session.visit import Visit
from linear_playground.ui.settings.values import Settings

from . import candidates, datasets
from .candidates import Candidate
from .formulas import current_formula
from .studies import Study

MOST_SHOWN = 3
MOST_WEIGHTS = 300  # of a model that is tried
FEWEST_ROWS, MOST_ROWS, CELLS = 1_000, 4_000, 150_000  # of the subsample
LEAST_GAIN = 0.005  # of the loss: on many rows, far less would pay for a weight
GIVEN_AWAY = 0.005  # of a constant's loss: a new column that leaves no more than this is the target in disguise


@dataclass(frozen=True)
class Suggestion:
    candidate: Candidate
    gain: float  # the share of the training loss that it takes away
    weights: int  # that it adds
    merit: float  # twice the log-likelihood that it gains, less the price of its weights


@dataclass(frozen=True)
class Suggestions:
    found: list[Suggestion]  # the best first
    rows: int  # that they were judged on


@dataclass(frozen=True)
class Fit:
    data: Dataset
    loss: Loss
    mean_loss: float
    baseline: float
    weights: int
    slopes: Array  # of each row's loss: the residuals, but for a factor


def search(visit: Visit, table: Rows, data: Dataset, model: type[TrainedModel]) -> Study[Suggestions]:
    """It is kept with its data set, and does nothing until it is advanced."""
    with visit.lock:
        settings = visit.settings()
        key = datasets.key(visit, settings, data.task).then(f"suggestions for {model.__name__}")
        return visit.cache.share(key, lambda: Study(lambda: suggesting(settings, table, data, model)))


def suggesting(settings: Settings, table: Rows, data: Dataset, model: type[TrainedModel]) -> Steps[Suggestions]:
    trial = _Trial(settings, table, data, model)
    yield 0.0
    present = yield from part(trial.fitting(trial.formula), 0, 1_000)
    found: list[Suggestion] = []
    if present.mean_loss > 1e-12 * present.baseline:
        leaks = {name for caution in data.cautions if caution.kind == "leak" for name in caution.fields["columns"]}
        tried: list[Candidate] = []
        for candidate in trial.candidates(present):
            if not leaks.intersection(candidate.columns):
                tried.append(candidate)
            yield 0.0
        for place, candidate in enumerate(tried):
            with suppress(DataError):  # too many weights, or a term with no value in some row
                fit = yield from part(trial.fitting(candidate.formula), place, len(tried))
                if suggestion := _judged(candidate, present, fit, len(tried)):
                    found.append(suggestion)
    return Suggestions(_best(found), len(trial.rows))


class _Trial:
    """Fits of other formulas, all on the same rows."""

    def __init__(self, settings: Settings, table: Rows, data: Dataset, model: type[TrainedModel]) -> None:
        self.settings, self.table, self.data, self.model = settings, table, data, model
        self.outputs = max(1, len(data.class_names) - 1)
        self._check_size(0, len(data.feature_names))
        self.formula = current_formula(settings, table, data)
        formula = parse(self.formula)
        named = [name for factor in formula.factors if not formula.is_dot(factor) for name in factor.columns]
        dates = candidates.dates(table)
        needed = dict.fromkeys([*data.features, *data.target.columns, *named, *dates])
        most = int(np.clip(CELLS / (self.outputs * len(data.feature_names)), FEWEST_ROWS, MOST_ROWS))
        places = spread_out(len(data.y_train), most)
        self.rows = table.with_gaps()[list(needed)].iloc[data.train_rows[places]].reset_index(drop=True)
        self.row_weights = None if data.weights_train is None else data.weights_train[places]
        usual = default_features(table.columns, data.target.columns[0])
        self.dot = [name for name in usual if name in needed] if formula.dots else None

    def _check_size(self, rows: int, columns: int) -> None:
        if columns * self.outputs > MOST_WEIGHTS:
            raise DataError(Text("Terms are suggested for models of up to {n} weights.", n=MOST_WEIGHTS))

    def fitting(self, formula: str) -> Steps[Fit]:
        data = prepare(
            self.rows,
            task=self.data.task,
            formula=formula,
            features=self.dot,
            positive=self.data.target.positive or None,
            degree=self.settings["degree"],
            pool_below=self.settings["pool_below"],
            test_fraction=0,
            columns={name: self.table.columns[name] for name in self.rows.columns},
            check=lambda rows, columns: self._check_size(rows, columns // 2),  # X is counted with its source columns
        )
        yield 0.0
        model = self.model(solver=self.model.exact_solver)
        for _ in model.fitting(data.X_train, data.y_train, None, self.row_weights):
            yield 0.5
        problem = model.problem_
        scores = model.weights_ @ problem.Z.T
        rank = problem.design.basis.to_weights.shape[1]
        slopes = np.zeros((*scores.shape[:-1], len(data.y_train)))
        slopes[..., slice(None) if problem.task.kept is None else problem.task.kept] = problem.slopes(scores)
        return Fit(data, problem.loss, problem.mean_loss(scores), problem.baseline, rank * self.outputs, slopes)

    def candidates(self, present: Fit) -> Iterator[Candidate]:
        yield from candidates.terms(self.formula, self.table, self.rows, present.data, present.slopes)
        if present.loss.quadratic:
            yield from candidates.log_target(self.formula, self.table, present.data)


def _judged(candidate: Candidate, present: Fit, fit: Fit, tried: int) -> Suggestion | None:
    """The best of many wins some by chance, so their number is paid for too."""
    rows, added, loss = len(fit.data.y_train), fit.weights - present.weights, fit.mean_loss
    if fit.data.target.transform and not present.data.target.transform:
        # In the target's own units, a miss of 1 on the log scale is as large as the geometric mean.
        loss *= float(np.exp(2 * fit.data.y_train.mean()))
    is_new = not set(candidate.columns) <= {*present.data.features, *present.data.target.columns}
    if 2 * fit.weights > rows or (is_new and loss <= GIVEN_AWAY * present.baseline):
        return None
    if present.loss.nat is None:
        evidence = (rows - fit.weights) * log(present.mean_loss / max(loss, 1e-12 * present.mean_loss))
    else:
        deviance = 2 * loss / present.loss.nat
        dispersion = 1.0 if fit.data.class_names else max(1.0, deviance)
        evidence = rows * (2 * present.mean_loss / present.loss.nat - deviance) / dispersion
    gain, merit = 1 - loss / present.mean_loss, evidence - added * log(rows) - 2 * log(tried + 1)
    return Suggestion(candidate, gain, added, merit) if merit > 0 and gain >= LEAST_GAIN else None


def _best(found: list[Suggestion]) -> list[Suggestion]:
    """One way to bend each column. The log of the target comes last, since it changes what the loss means."""
    by_subject: dict[tuple[str, ...], Suggestion] = {}
    for suggestion in sorted(found, key=lambda suggestion: -suggestion.merit):
        by_subject.setdefault(suggestion.candidate.subject, suggestion)
    targets = [each for each in by_subject.values() if each.candidate.kind == "log_target"]
    terms = [each for each in by_subject.values() if each.candidate.kind != "log_target"]
    return [*terms[: MOST_SHOWN - len(targets)], *targets]
