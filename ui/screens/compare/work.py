"""Advancing a comparison, with its progress and a way to stop it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

import streamlit as st

from linear_playground.core.data.dataset import Dataset
from linear_playground.ui.fitting import costs, datasets, jobs
from linear_playground.ui.language import tr
from linear_playground.ui.session.visit import Visit
from linear_playground.ui.stage import Json

ASKED = ("compare", "l1", "l2", "scale", "epochs", "folds")


class Stepped(Protocol):
    progress: float

    def steps(self) -> Iterator[object]: ...


T = TypeVar("T", bound=Stepped)


@dataclass
class Work(Generic[T]):
    results: T
    job: jobs.Job
    cancelled: bool = False

    @property
    def status(self) -> Json:
        """For the stage."""
        if self.job.done:
            return {"more": False, "status": ""}
        if self.cancelled:
            return {"more": False, "status": tr("Cancelled at {share:.0%}", share=self.results.progress)}
        return {"more": True, "progress": self.results.progress, "status": tr("Working")}

    def stop_button(self) -> None:
        def switch() -> None:
            self.cancelled = not self.cancelled

        if not self.job.done:
            st.button(tr("Carry on") if self.cancelled else tr("Cancel"), key="cancel", on_click=switch)


def advanced(visit: Visit, data: Dataset, copies: int, begin: Callable[[], T]) -> Work[T]:
    """After one more slice. `copies` of the rows stay in memory meanwhile. Raises DataError where it cannot be done."""
    settings = visit.settings()
    key = datasets.key(visit, settings, data.task).then("comparison", *(settings[name] for name in ASKED))
    visit.cache.keep_only([key])
    costs.reserve_fits(visit.cache, key, costs.Shape.of(data), settings, kept=copies)

    def begun() -> Work[T]:
        results = begin()
        return Work(results, jobs.Job(results.steps()))

    work = visit.cache.recall(key, begun)
    if not work.cancelled:
        jobs.advance([work.job], seconds=0.3)  # nothing is dragged here, and each redraw is large
    return work
