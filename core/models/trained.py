"""What linear and logistic regression share: their settings, and the way from settings to a run."""

from abc import abstractmethod
from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..arrays import Array, Features, as_numbers
from ..errors import DataError, check_choice, check_number
from ..evaluation.inference import coefficient_table
from ..finding import Finding
from ..findings.runs import Diagnosis, diagnose
from ..lazy import lazy
from ..linalg.design import Design
from ..objectives.problem import Problem
from ..solvers.history import History
from ..solvers.plan import ITERATIVE, Plan, exact_solver, safe_eta
from ..solvers.trainer import train
from .base import Model, Validation


@dataclass(eq=False, kw_only=True)
class TrainedModel(Model):
    """Scores are w·x + b, and the weights minimise a mean loss plus l2·‖w‖²."""

    solver: str
    eta: float | None = None
    epochs: int = 100
    batch_size: int | None = None
    decay: float = 0.0
    shuffle: bool = True
    init: str | ArrayLike = "zeros"
    l2: float = 0.0
    fit_intercept: bool = True
    scale: str = "standard"
    seed: int = 0

    @abstractmethod
    def _problem(self, design: Design, y: ArrayLike, Z_test: Array, y_test: Array) -> Problem: ...

    def fit(self, X: Features, y: ArrayLike, validation: Validation = None) -> Self:
        for _ in self.train(self.pose(X, y, validation)):
            pass
        return self

    def pose(self, X: Features, y: ArrayLike, validation: Validation = None) -> Problem:
        """Check and scale the data. Runs that differ only in how they proceed can share the result."""
        check_number("l2", self.l2, 0)
        design = Design(X, self.scale, bool(self.fit_intercept))
        return self._problem(design, y, *self._held_out(validation, design))

    def train(self, problem: Problem) -> Iterator[int]:
        """Start a run, and return a generator of the epochs done. The model is usable after each."""
        plan = self._plan(problem)
        self._forget(problem.design)
        self.problem_, self.plan_ = problem, plan
        self.eta_ = plan.eta if plan.iterative else None
        self.history_ = History(problem, plan.start)
        return train(problem, plan, self.history_)

    def _plan(self, problem: Problem) -> Plan:
        check_choice("solver", self.solver, (exact_solver(problem), *ITERATIVE))
        check_number("epochs", self.epochs, 0, whole=True)
        check_number("decay", self.decay, 0)
        check_number("seed", self.seed, 0, 2**32 - 1, whole=True)
        if self.batch_size is not None:
            check_number("batch_size", self.batch_size, 1, whole=True)
        batch_size = int(min(self.batch_size or problem.n, problem.n))
        if self.eta is not None:
            check_number("eta", self.eta, 1e-300)
        eta = self.eta or (safe_eta(problem, self.solver, batch_size) if self.solver in ITERATIVE else 0.0)
        start = self._start(problem)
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
                f"init has {given.size} numbers, but this model has weights of shape {problem.shape}: "
                "the intercept, if it has one, then one for each column, in the units of X."
            )
        return problem.design.from_user(given.reshape(problem.shape))

    def at(self, weights: Array) -> Self:
        """This model with other scaled weights, such as `history_.scaled[epoch]`."""
        twin = copy(self)
        vars(twin)["_chosen"] = weights
        return twin

    @property
    def weights_(self) -> Array:
        """The weights on the scaled columns, intercept first."""
        return np.asarray(vars(self).get("_chosen", self.history_.steps[-1]))

    def _user_weights(self) -> tuple[Any, Array]:
        """The intercept and the coefficients, in the units of X."""
        user = self.design_.to_user(self.weights_)
        if user.ndim == 2:  # softmax ignores what all classes share, so it is taken out, as in scikit-learn
            user -= user.mean(axis=0)
        return (user[..., 0], user[..., 1:]) if self.design_.first else (np.zeros(user.shape[:-1]), user)

    def decision_function(self, X: Features) -> Array:
        return self.design_.scores(self.weights_, X).T

    def summary(self) -> pd.DataFrame:
        """Coefficients in the units of X, with 95% intervals and p-values where this is the exact, unpenalised fit."""
        return coefficient_table(self.problem_, self.weights_, exact=not self.plan_.iterative)

    @lazy
    def diagnosis_(self) -> Diagnosis:
        """The findings, the epoch of convergence, and a sentence on a healthy run."""
        return diagnose(self.problem_, self.plan_, self.history_)

    @property
    def findings_(self) -> list[Finding]:
        return self.diagnosis_.findings
