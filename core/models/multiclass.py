"""Many classes from classifiers of two: one for each class against the rest, or one for each pair."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import log_expit, log_softmax, logsumexp

from ..arrays import ALL, Array, spread_out
from ..errors import DataError
from ..finding import Finding
from ..findings.decisions import MOST_DECISIONS, Decisions
from ..findings.diagnosis import Diagnosis, Part, notes_last
from ..inputs import Features, Sample, class_codes, find_classes
from ..linalg.design import check_rows
from ..words import Text
from .base import Classifier, Validation

Contest = tuple[int, int | None]  # the class that counts as positive, and its one rival; None for all the rest


@dataclass(eq=False)
class Reduction(Classifier):
    """`estimators_` holds a fitted copy of `model` for each contest. With two classes there is only one."""

    model: Classifier

    @abstractmethod
    def _contests(self, classes: int) -> list[Contest]: ...

    @abstractmethod
    def _scores(self, odds: Array) -> Array:
        """(n, K), from each contest's log-odds (n, contests)."""

    @abstractmethod
    def _log_shares(self, odds: Array) -> Array:
        """The logs of the classes' probabilities, but for a constant in each row."""

    @abstractmethod
    def _undecided(self, odds: Array) -> Array: ...

    def fitting(
        self, X: Features, y: ArrayLike, validation: Validation = None, sample_weight: ArrayLike | None = None
    ) -> Iterator[object]:
        if not isinstance(self.model, Classifier):
            raise DataError(f"{type(self).__name__} needs a classifier, such as LogisticRegression(), as its model.")
        sample = Sample.of(X, y, sample_weight)
        check_rows(len(sample.y))
        classes, codes = find_classes(sample.y)
        _check_by_class(self.model, len(classes))
        held = None if validation is None else Sample.of(*validation)
        held = None if held is None else replace(held, y=class_codes(held.y, classes))
        contests: list[Contest] = self._contests(len(classes)) if len(classes) > 2 else [(1, 0)]
        estimators = []
        for contest in contests:
            own = _entrants(replace(sample, y=codes), contest) if len(classes) > 2 else sample
            test = None if held is None or len(classes) == 2 else _entrants(held, contest)
            tested = validation if test is None else (test.X, test.y, test.repeats)
            estimators.append(self.model.unfitted())
            yield from estimators[-1].fitting(own.X, own.y, tested, own.repeats)
        self._begin(sample.X.names, sample.X.values.shape[1])
        self.classes_, self.contests_, self.estimators_ = classes, contests, estimators
        self._codes, self._kept = codes, sample.kept
        self._some = replace(sample, y=codes).take(spread_out(len(codes), MOST_DECISIONS))  # for the verdict

    def _without_rows(self) -> dict[str, Any]:
        return dict.fromkeys(("_codes", "_kept", "_some"))

    def _odds(self, X: Features) -> Array:
        matrix = self._features(X)
        return np.column_stack([estimator.decision_function(matrix) for estimator in self.estimators_])

    def decision_function(self, X: Features) -> Array:
        odds = self._odds(X)
        return odds[:, 0] if len(self.classes_) == 2 else self._scores(odds)

    def predict_log_proba(self, X: Features) -> Array:
        if len(self.classes_) == 2:
            return super().predict_log_proba(X)
        return log_softmax(self._log_shares(self._odds(X)), axis=1)

    def undecided(self, X: Features) -> Array:
        """For each row: do the contests name no single winner, so that their margins have to decide?"""
        odds = self._odds(X)
        return np.zeros(len(odds), dtype=bool) if len(self.classes_) == 2 else self._undecided(odds)

    def summary(self) -> pd.DataFrame:
        """Each contest's own table."""
        names = [
            f"{self.classes_[k]} against {'the rest' if rival is None else self.classes_[rival]}"
            for k, rival in self.contests_
        ]
        return pd.concat([estimator.summary() for estimator in self.estimators_], keys=names, names=["contest"])

    def _diagnosed(self) -> Diagnosis:
        """The first contest's finding of each kind. Its fix is for `set_params`."""
        each = [estimator.diagnosis_ for estimator in self.estimators_]
        training = self._joined([own.training for own in each], Text("Every contest's training arrived."))
        # Beside all the rest, any class is rare; the highest score wins, and no threshold is used.
        model = self._joined([own.at_any_threshold for own in each], Text("No contest's model shows a clear fault."))
        seen = each[0].decisions if len(self.classes_) == 2 else self._decisions()
        if seen and len(self.classes_) == 2:
            seen = replace(seen, levelling=_inner(seen.levelling))
        return Diagnosis(training, model, decisions=seen)

    def _joined(self, parts: list[Part], sound: str) -> Part:
        first: dict[str, Finding] = {}
        places = np.arange(len(self._codes)) if self._kept is None else np.flatnonzero(self._kept)
        for (k, rival), part in zip(self.contests_, parts, strict=True):
            rows = places if rival is None else places[np.isin(self._codes, (k, rival))]
            for finding in part.findings:
                first.setdefault(finding.kind, _of_contest(finding.among(rows), self.classes_, k, rival))
        unjudged = [part.otherwise for part in parts if not part.judged]
        return Part(notes_last(first.values()), unjudged[0] if unjudged else sound, judged=not unjudged)

    def _decisions(self) -> Decisions:
        some, shares = self._some, np.bincount(self._some.y, self._some.repeats, len(self.classes_)) + 1e-9
        levelling = {"model__class_weight": "balanced"} if "class_weight" in self.model.get_params() else {}
        if getattr(self.model, "class_weight", None):
            shares, levelling = np.ones(len(shares)), {}
        scores = self.predict_log_proba(some.X)
        return Decisions(self.classes_, some.y, scores, some.repeats, shares / shares.sum(), levelling)


@dataclass(eq=False)
class OneVsRest(Reduction):
    """The class whose contest gives the highest log-odds wins. Probabilities are the contests', scaled to sum to 1."""

    def _contests(self, classes: int) -> list[Contest]:
        return [(k, None) for k in range(classes)]

    def _scores(self, odds: Array) -> Array:
        return odds

    def _log_shares(self, odds: Array) -> Array:
        return log_expit(odds)

    def _undecided(self, odds: Array) -> Array:
        return np.asarray((odds > 0).sum(axis=1) != 1)


@dataclass(eq=False)
class OneVsOne(Reduction):
    """The class that wins most contests wins. Its score is that count, plus under ⅓ from its margins to break ties."""

    def _contests(self, classes: int) -> list[Contest]:
        return [(k, rival) for rival, k in combinations(range(classes), 2)]

    def _by_class(self, odds: Array) -> Iterator[Array]:
        """(n, K − 1) for each class: its log-odds against each rival."""
        positive, negative = np.array(self.contests_).T
        for k in range(len(self.classes_)):
            yield np.hstack([odds[:, positive == k], -odds[:, negative == k]])

    def _votes(self, odds: Array) -> Array:
        positive, negative = np.array(self.contests_).T
        winners = np.asarray(np.where(odds > 0, positive, negative))
        return np.column_stack([(winners == k).sum(axis=1) for k in range(len(self.classes_))])

    def _scores(self, odds: Array) -> Array:
        margins = np.column_stack([own.sum(axis=1) for own in self._by_class(odds)])
        return np.asarray(self._votes(odds) + margins / (3 * (np.abs(margins) + 1)))

    def _log_shares(self, odds: Array) -> Array:
        """1 / p_k = 1 + Σ_l p_l / p_k, and each contest gives one of those ratios."""
        return np.column_stack([-np.logaddexp(0, logsumexp(-own, axis=1)) for own in self._by_class(odds)])

    def _undecided(self, odds: Array) -> Array:
        votes = self._votes(odds)
        return np.asarray((votes == votes.max(axis=1, keepdims=True)).sum(axis=1) > 1)


def _entrants(sample: Sample, contest: Contest) -> Sample:
    """The rows of one contest, labelled 1 for its positive class. `sample.y` counts classes from 0."""
    k, rival = contest
    own = sample.take(ALL if rival is None else (sample.y == k) | (sample.y == rival))
    return replace(own, y=(own.y == k).astype(np.intp))


def _check_by_class(model: Classifier, classes: int) -> None:
    settings = model.get_params()
    if classes > 2 and (isinstance(settings.get("class_weight"), Mapping) or settings.get("priors") is not None):
        raise DataError(
            Text(
                "Each contest has two classes of its own, so weights or priors by class do not carry over. Use "
                "class_weight='balanced', or sample_weight."
            )
        )


def _of_contest(finding: Finding, classes: Array, k: int, rival: int | None) -> Finding:
    if rival is None:
        where = Text("This is for {contest_class} against the rest.", contest_class=[classes[k]])
    else:
        where = Text("This is for the pair {contest_pair}.", contest_pair=[classes[rival], classes[k]])
    return replace(finding.adding(where), fix=_inner(finding.fix))


def _inner(settings: dict[str, Any]) -> dict[str, Any]:
    return {f"model__{name}": value for name, value in settings.items()}
