"""Fitting attempts again, away from the teacher's own screen, and within bounds that no student can move."""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, field, replace
from math import inf
from time import perf_counter, thread_time

import numpy as np

from linear_playground.core import DataError
from linear_playground.core.words import Text, reason
from linear_playground.ui.data.drawing import Drawing
from linear_playground.ui.data.own import OwnData
from linear_playground.ui.figures.scenes.base import Scene
from linear_playground.ui.fitting import gathering, goals, studies
from linear_playground.ui.fitting.runs import Recipe, no_studies
from linear_playground.ui.session.budget import MB, Refused
from linear_playground.ui.session.canvas import Canvas
from linear_playground.ui.session.choices import Choices
from linear_playground.ui.session.files import Files
from linear_playground.ui.session.homework import Attempt, Outcome
from linear_playground.ui.session.visit import Visit
from linear_playground.ui.settings.goals import MEASURES
from linear_playground.ui.settings.lessons import Lesson

from .hand_ins import run_of

CURVE = 120  # points that are kept of a run's loss, most of them early
TOO_MUCH = Text("It is far more work than the lesson's own runs, so it was stopped.")


@dataclass
class Allowance:
    """What may be spent, and what has been. A large run's steps are long, so memory bounds each wait as well."""

    seconds: float = inf  # of the processor, so that a busy server marks as an idle one does
    memory: float = inf
    steps: list[float] = field(default_factory=list)
    most_memory: int = 0

    @property
    def spent(self) -> float:
        """Without the longest step, in which code may have been loaded or compiled."""
        return sum(self.steps) - max(self.steps, default=0)

    def for_a_student(self) -> "Allowance":
        """Where this one was spent on the lesson's own runs."""
        return Allowance(max(3, 20 * self.spent), max(64 * MB, 4 * self.most_memory))


@dataclass
class Bench:
    """A visit of its own, which the server's budget counts like any other."""

    lesson: Lesson
    recipe: Recipe
    visit: Visit = field(default_factory=Visit)
    allowance: Allowance = field(default_factory=Allowance)

    def __post_init__(self) -> None:
        admit = self.visit.cache.admit

        def admit_within(advice: str) -> None:
            needed = sum(cost.held + cost.working for cost in self.visit.cache.costs.values())
            if needed > self.allowance.memory:
                raise Refused(TOO_MUCH)
            admit(advice)
            self.allowance.most_memory = max(self.allowance.most_memory, needed)

        self.visit.cache.admit = admit_within

    def outcome(
        self, attempt: Attempt, own: OwnData, strayed: Sequence[str], goal: int | None = None
    ) -> Generator[None, None, Outcome]:
        """`goal` is the number of the step that it is said to meet."""
        bare = Outcome(attempt, strayed)
        try:
            fitting = self._fitting(attempt, own, with_findings=bool(goal and self.lesson.goals[goal].findings))
            while True:
                if self.allowance.spent > self.allowance.seconds:
                    raise Refused(TOO_MUCH)
                began = thread_time()
                if scene := next(fitting):
                    met = goal is not None and goals.judge(self.lesson, goal, scene).met
                    found = replace(_measured(bare, scene), met=met)
                self.allowance.steps.append(thread_time() - began)
                if scene:
                    return found
                yield
        except (ValueError, ArithmeticError) as error:  # one student's numbers must not stop the marking of others
            return replace(bare, fault=reason(error), stopped=isinstance(error, Refused))

    def _fitting(self, attempt: Attempt, own: OwnData, with_findings: bool) -> Iterator[Scene | None]:
        """The scene comes last. Findings are judged against the exact fit, which the page's studies work out."""
        page, solver = self.lesson.page, attempt.settings["solver"]
        if page.solvers and solver not in page.solvers:
            raise DataError(Text("Its page has no solver “{solver}”.", solver=solver))
        visit = self.visit
        visit.choices, visit.files, visit.canvas = Choices(), Files(dict(own.tables)), Canvas(own.drawing or Drawing())
        visit.choices.arrive(page)
        visit.choices.adopt(page, run_of(attempt.settings))
        work = gathering.gather(visit, self.recipe if with_findings else replace(self.recipe, study=no_studies))
        yield None
        for job in studies.apart(work.jobs)[0]:
            while not job.done:
                job.advance(perf_counter() + 0.01)
                yield None
        yield work.scene


def _measured(outcome: Outcome, scene: Scene) -> Outcome:
    names = [name for name, measure in MEASURES.items() if measure.task in (None, scene.data.task)]
    outcome = replace(outcome, readings={name: goals.reading(name, scene) for name in names})
    run = scene.as_run()
    if run is None or not run.iterative or not run.last:
        return outcome
    epochs = np.unique(np.geomspace(1, run.last + 1, CURVE).round().astype(int)) - 1
    return replace(outcome, curve=(epochs, run.history.train_loss[epochs]))
