"""What the models that minimise a loss share: their settings, and the way from settings to a run."""

from abc import abstractmethod
from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..arrays import Array, average
from ..errors import DataError, check_choice, check_number
from ..evaluation.comparison import Comparison, compare
from ..evaluation.covariance import ERRORS
from ..evaluation.diagnostics import diagnostics
from ..evaluation.inference import coefficient_table, p_value_text
from ..evaluation.intervals import Intervals
from ..evaluation.statistics import statistics
from ..evaluation.validity import obstacle
from ..findings.diagnosis import Diagnosis
from ..findings.runs import diagnose
from ..inputs import Features, Sample, as_numbers
from ..linalg.design import SCALES
from ..objectives.penalty import Penalty
from ..objectives.problem import Problem, Task
from ..objectives.rows import Rows
from ..pickling import BareProblem
from ..solvers.exact import affordable
from ..solvers.history import History
from ..solvers.plan import Plan, safe_eta
from ..solvers.rules import RULES
from ..solvers.trainer import train
from ..words import Text
from .base import Model, Validation, scored


@dataclass(frozen=True)
class Results:
    """What a pickled model has measured on its rows, for its own weights."""

    summaries: dict[str, pd.DataFrame]
    statistics: "pd.Series[float]"
    intervals: Intervals
    overview: tuple[str, pd.DataFrame, list[str]]


@dataclass(eq=False, kw_only=True)
class TrainedModel(Model):
    """Scores are w·x + b, and the weights minimise a mean loss plus l1·‖w‖₁ + l2·‖w‖²."""

    exact_solver: ClassVar[str] = "newton"

    solver: str
    eta: float | None = None
    epochs: int = 100
    batch_size: int | None = None
    decay: float = 0.0
    shuffle: bool = True
    init: str | ArrayLike = "zeros"
    l1: float = 0.0
    l2: float = 0.0
    fit_intercept: bool = True
    scale: str = "standard"
    seed: int = 0

    @abstractmethod
    def _task(self, sample: Sample, validation: Validation) -> Task: ...

    @abstractmethod
    def _rows(self, Z: Array, y: Array, repeats: Array | None) -> Rows:
        """Other rows, in the form that the fitted problem has its own."""

    @property
    def is_iterative(self) -> bool:
        return self.solver in RULES

    @property
    def is_least_squares(self) -> bool:
        """Is it the exact fit by squared error, which needs only the rows' moments?"""
        return False

    @property
    def regulariser(self) -> Penalty:
        return Penalty(self.l1, self.l2)

    def check(self) -> None:
        """Raise DataError for a setting that no data could make right."""
        # On squared error Newton's first step is the closed form, and with L1 neither name is to be taken literally.
        exact = {self.exact_solver, "newton"} if self.regulariser.smooth else {"closed_form", "newton"}
        check_choice("solver", self.solver, (*sorted(exact), *RULES))
        check_choice("scale", self.scale, SCALES)
        check_number("epochs", self.epochs, 0, whole=True)
        check_number("decay", self.decay, 0)
        check_number("seed", self.seed, 0, 2**32 - 1, whole=True)
        if self.batch_size is not None:
            check_number("batch_size", self.batch_size, 1, whole=True)
        if self.eta is not None:
            check_number("eta", self.eta, 1e-300)

    def fitting(
        self, X: Features, y: ArrayLike, validation: Validation = None, sample_weight: ArrayLike | None = None
    ) -> Iterator[int]:
        return self.train(self.pose(X, y, validation, sample_weight))

    def pose(
        self, X: Features, y: ArrayLike, validation: Validation = None, sample_weight: ArrayLike | None = None
    ) -> Problem:
        """Check and scale the data. Runs that differ only in how they proceed can share the result."""
        penalty, sample = self.regulariser, Sample.of(X, y, sample_weight)
        task = replace(self._task(sample, validation), exact_solver=self.exact_solver, kept=sample.kept)
        return Problem(task, penalty)

    def train(self, problem: Problem) -> Iterator[int]:
        """Start a run, and return a generator of the epochs done. The model is usable after each.

        The loss and the penalty are the problem's.
        """
        plan = self._plan(problem)
        self._adopt(problem.design)
        self._chosen: Array | None = None
        self.saved_: Results | None = None
        self.problem_, self.plan_ = problem, plan
        self.eta_ = plan.eta if plan.iterative else None
        self.history_ = History(problem, plan.start)
        return train(problem, plan, self.history_)

    def _plan(self, problem: Problem) -> Plan:
        self.check()
        batch_size, start = int(min(self.batch_size or problem.n, problem.n)), self._start(problem)
        eta = self.eta or (safe_eta(problem, self.solver, batch_size, start) if self.is_iterative else 0.0)
        return Plan(self.solver, start, eta, self.epochs, batch_size, self.decay, self.shuffle, self.seed)

    def _start(self, problem: Problem) -> Array:
        if isinstance(self.init, str):
            check_choice("init", self.init, ("zeros", "uniform"))
            if self.init == "zeros":
                return np.zeros(problem.shape)
            return np.random.RandomState(self.seed).random_sample(problem.shape)
        given = as_numbers(self.init, "init")
        if given.size != problem.size:
            raise DataError(
                f"init has {given.size} numbers, but this model has weights of shape {problem.shape}: the intercept, "
                "if it has one, then one for each column, in the units of X."
            )
        return problem.design.from_user(given.reshape(problem.shape))

    def at(self, weights: Array) -> Self:
        """This model with other scaled weights, such as `history_.scaled[epoch]`."""
        twin = copy(self)
        twin._chosen, twin.saved_ = weights, None
        return twin

    @property
    def weights_(self) -> Array:
        """The weights on the scaled columns, intercept first."""
        last: Array = self.history_.steps[-1]
        return last if self._chosen is None else self._chosen

    def _user_weights(self) -> tuple[Any, Array]:
        """The intercept and the coefficients, in the units of X."""
        user = self.problem_.coefficients(self.weights_)
        return (user[..., 0], user[..., 1:]) if self.design_.first else (np.zeros(user.shape[:-1]), user)

    def decision_function(self, X: Features) -> Array:
        return self.design_.scores(self.problem_.centred(self.weights_), self._features(X)).T

    def mean_loss(self, X: Features, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        sample = scored(X, y, sample_weight)
        rows = self._rows(self.design_.transform(sample.X), sample.y, sample.repeats)
        return float(average(self.problem_.loss.rows(self.weights_ @ rows.Z.T, rows.y), rows.weights))

    def summary(self, errors: str = "usual") -> pd.DataFrame:
        """Coefficients in the units of X, with 95% intervals and p-values where this is the exact, unpenalised fit.

        "robust" errors hold where the noise is not as the model assumes: HC3 for least squares, else the sandwich.
        """
        if self.saved_:
            check_choice("errors", errors, ERRORS)
            return self.saved_.summaries[errors].copy()
        return coefficient_table(self.problem_, self.weights_, errors)

    def statistics(self) -> "pd.Series[float]":
        """R², F, the likelihood, AIC and others. Each that does not apply to this fit is NaN."""
        if self.saved_:
            return self.saved_.statistics.copy()
        return pd.Series(statistics(self.problem_, self.weights_))

    def diagnostics(self) -> pd.DataFrame:
        """For each training row: its fitted value, residual, studentised residual, leverage and Cook's distance."""
        return diagnostics(self.problem_, self.weights_)

    def predict_interval(
        self, X: Features, kind: str | None = None, level: float = 0.95, errors: str = "usual"
    ) -> Array:
        """(rows, 2): for a new row's target ("prediction"), or for the mean or the probability ("confidence").

        The default is "prediction" where the model has one. Three or more classes give (rows, K, 2).
        """
        intervals = self.saved_.intervals if self.saved_ else Intervals(self.problem_, self.weights_)
        return intervals.around(self._features(X), intervals.kinds[0] if kind is None else kind, level, errors)

    def compare(self, other: Model) -> Comparison:
        """The F or likelihood-ratio test, where one model's terms lie within the other's; else the reason why not."""
        if not isinstance(other, TrainedModel):
            return Comparison(Text("Only linear, logistic and Poisson regression can be tested against each other."))
        return compare(self.problem_, self.weights_, other.problem_, other.weights_)

    def _overview(self) -> tuple[str, pd.DataFrame, list[str]]:
        if self.saved_:
            return self.saved_.overview
        problem, weights = self.problem_, self.weights_
        with np.errstate(over="ignore", invalid="ignore"):  # the run may have blown up
            loss, skill = problem.measure(weights[None])[:, 0]
        facts = Text(
            "Fitted on {rows:#row} and {columns:#column}, where {measure} is {skill} and the {name} is {loss}.",
            rows=problem.n,
            columns=self.n_features_in_,
            measure=problem.loss.skill_name,
            skill=skill,
            name=problem.loss.name,
            loss=loss,
        )
        if not affordable(problem):  # being shown is no reason for a long search for the optimum
            return facts, coefficient_table(problem, weights, errors=None), []
        table, reason = self.summary(), obstacle(problem, weights)
        table["p_value"] = table["p_value"].map(p_value_text, na_action="ignore")
        return facts, table, [reason] if reason else []

    def _without_rows(self) -> dict[str, Any]:
        summaries = {errors: self.summary(errors) for errors in ERRORS}
        intervals = Intervals(self.problem_, self.weights_).without_rows()
        results = Results(summaries, self.statistics(), intervals, self._overview())
        return super()._without_rows() | {"problem_": BareProblem(self.problem_), "saved_": results}

    def _diagnosed(self) -> Diagnosis:
        return diagnose(self.problem_, self.plan_, self.history_)
