"""The scene of a model that minimises a loss, step by step or exactly."""

from dataclasses import dataclass, field

import numpy as np

from linear_playground.core.arrays import Array, blocks, spread_out
from linear_playground.core.evaluation.intervals import kinds, predict_interval
from linear_playground.core.evaluation.metrics import log_odds
from linear_playground.core.evaluation.validity import obstacle
from linear_playground.core.lazy import lazy
from linear_playground.core.models.trained import TrainedModel
from linear_playground.core.objectives.problem import Optimum, Problem
from linear_playground.core.solvers.history import History
from linear_playground.core.words import Text

from ..checks import Checked
from ..terms import EPOCH, LOSS, SCORES, STEP, Term
from .base import Overlay, Scene
from .studies import Studies


@dataclass(frozen=True, eq=False, kw_only=True)
class TrainedScene(Scene):
    model: TrainedModel
    by_hand: bool = False  # the line is the visitor's own
    studies: Studies = field(default_factory=Studies)

    def as_run(self) -> "TrainedScene":
        return self

    @property
    def last(self) -> int:
        return self.history.epochs

    @property
    def history(self) -> History:
        return self.model.history_

    @property
    def problem(self) -> Problem:
        return self.model.problem_

    @property
    def iterative(self) -> bool:
        return self.model.plan_.iterative

    @property
    def step_name(self) -> str:
        return EPOCH if self.iterative else STEP

    @property
    def planned(self) -> int:
        """The length of the run, even while it is under way."""
        return self.model.plan_.epochs if self.iterative and not self.history.diverged else self.last

    @property
    def best(self) -> Optimum | None:
        """The exact fit, once it is known, where there is one to show."""
        best = self.problem.optimum
        return best if best and best.finite and self.settings["show_exact"] else None

    @property
    def other_runs(self) -> list[tuple[Overlay, "TrainedScene"]]:
        """The overlays that have a history too."""
        return [(overlay, run) for overlay in self.overlays if (run := overlay.scene.as_run())]

    @property
    def inferred(self) -> Array:
        """The weights that standard errors, checks and effects belong to: the exact fit's, where that is known."""
        best = self.problem.optimum
        return best.weights if self.iterative and best and best.finite else self.model.weights_

    @lazy
    def checked(self) -> Checked:
        return Checked(self.problem, self.inferred, self.data.train_rows + 1)

    def interval(self, X: Array, kind: str, weights: Array | None = None) -> Array | None:
        weights = self.model.weights_ if weights is None else weights
        if len(self.problem.shape) > 1 or kind not in kinds(self.problem) or obstacle(self.problem, weights):
            return None
        return predict_interval(self.problem, weights, X, kind, errors=self.settings["errors"])

    def band(self, base: Array, kind: str) -> Array | None:
        wanted = self.settings["bands"]
        if wanted == "auto":  # a run on its way, a lesson and other draws each have their own point to make
            wanted = "none" if self.iterative or self.settings["lesson"] or self.settings["draw"] else "prediction"
        if wanted not in (kind, "prediction") or self.problem.optimum is None:
            return None
        return self.interval(self.data.encoder.expand(base), kind, self.inferred)

    @property
    def folds(self) -> int | str:
        folds: int | str = self.settings["folds"] or min(10, self.problem.n)
        return folds

    @property
    def term_names(self) -> list[str]:
        """One for each weight but the intercepts."""
        names = self.data.feature_names
        return names if len(self.problem.shape) == 1 else [f"{k}: {n}" for k in self.data.class_names for n in names]

    @property
    def is_weighted(self) -> bool:
        return self.problem.train.weights is not None

    @property
    def loss_label(self) -> str:
        return Text("weighted loss") if self.is_weighted else LOSS

    @property
    def score_name(self) -> str:
        return SCORES[self.problem.loss.skill_name]

    def watched(self) -> dict[str, object]:
        path, validated = self.studies.path, self.studies.validated or self.studies.fault or None
        return {
            **self.settings,
            "delta": self.settings["delta"] or 0,
            "path": path and id(path),
            "validated": validated,
        }

    def redrawn(self, base: Array) -> list[Array]:
        if self.studies.redraws is None:
            return []
        scores = self.studies.redraws @ self.problem.design.transform(self.data.encoder.expand(base)).T
        return [own.T if self.data.class_names else self.problem.loss.predict(own) for own in scores]

    @property
    def redraws_name(self) -> str:
        drawn = 0 if self.studies.redraws is None else len(self.studies.redraws)
        words = Text("{drawn} fits to {rows}", drawn=drawn, rows=self.studies.redrawn_from)
        return Term(words, Text("The same model on other rows: the more they differ, the more of this fit is luck."))

    def at(self, epoch: int | None) -> TrainedModel:
        return self.model if epoch is None else self.model.at(self.history.scaled[epoch])

    def exact_scores(self, base: Array) -> Array | None:
        if self.best is None or not self.iterative:  # an exact run would only cover itself
            return None
        exact = Scene(settings=self.settings, data=self.data, model=self.model.at(self.best.weights))
        return exact.scores(base)

    def part_scores(self, test: bool, epoch: int | None = None) -> Array:
        return self.predictions(self.part(test)[0], epoch)

    def measures(self, test: bool, epoch: int | None = None) -> tuple[float, float]:
        at = self.last if epoch is None else epoch
        losses = self.history.test_loss if test else self.history.train_loss
        return float(losses[at]), float(self.scores_by_epoch(test, slice(at, at + 1))[0])

    def scores_by_epoch(self, test: bool, epochs: slice = slice(None)) -> Array:
        """The accuracy at the threshold, or the share explained. Here each row counts once, whatever its weight."""
        rows = self.problem.test if test else self.problem.train
        if not len(rows.Z) or (self.threshold == 0.5 and rows.repeats is None):
            return (self.history.test_score if test else self.history.train_score)[epochs]
        weights = self.history.scaled[epochs]
        scores, cut = np.empty(len(weights)), log_odds(self.threshold)
        for some in blocks(len(weights), rows.y.size, 2**22):
            scores[some] = self.problem.loss.skill(weights[some] @ rows.Z.T - cut, rows.y)
        return scores


def typical_deviations(X: Array) -> Array:
    """Each column's mean distance from its mean. Unlike a standard deviation, it is tiny for a column seldom used."""
    rows = np.asarray(X[spread_out(len(X), 2_000)])
    return np.asarray(np.abs(rows - rows.mean(axis=0)).mean(axis=0))


def effects(problem: Problem, weights: Array) -> Array:
    """How far each weight moves a typical row's score. One that has no finite best value counts for nothing."""
    deviations = typical_deviations(problem.Z)
    deviations[: problem.design.first] = 1
    free = problem.optimum.free if problem.optimum and problem.optimum.finite else False
    return np.where(free, 0, np.abs(weights) * deviations)
