"""Work on a fitted model that no verdict waits for: it fills in the side charts when it is done."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import replace
from typing import Any, Generic, TypeVar

from linear_playground.core import DataError
from linear_playground.core.selection.steps import Steps
from linear_playground.core.words import reason

from . import costs
from .jobs import Job
from .runs import Request

T = TypeVar("T")
MOST_REMEMBERED = 16  # finished studies of one kind, so that a slider can go to and fro at no cost


class Study(Job, Generic[T]):
    def __init__(self, begin: Callable[[], Steps[T]]) -> None:
        self.result: T | None = None
        self.fault = ""
        super().__init__(self._follow(begin))

    def _follow(self, begin: Callable[[], Steps[T]]) -> Iterator[None]:
        try:
            steps = begin()
            while True:
                self.progress = next(steps)
                yield
        except StopIteration as end:
            self.result = end.value
        except DataError as error:
            self.fault = reason(error)


def study(request: Request, kind: str, asked: Hashable, begin: Callable[[], Steps[T]], columns: int = 0) -> Study[T]:
    """The study of one kind for what is `asked`. Asking for another cancels one that is under way.

    `columns` is how many it makes beyond the data's own.
    """
    known: dict[Hashable, Study[Any]] = request.cache.recall(request.keys.rows.then(kind), dict)

    def with_room() -> Steps[T]:
        shape = costs.Shape.of(request.data)
        widest = replace(shape, columns=shape.columns + columns)
        costs.reserve_fits(request.cache, request.keys.data.then(f"room for {kind}"), widest, request.settings)
        return begin()

    found = known.pop(asked, None) or Study(with_room)
    for place, (other, earlier) in enumerate(reversed(list(known.items()))):
        if not earlier.done or place >= MOST_REMEMBERED:
            del known[other]
    known[asked] = found
    return found


def apart(jobs: Iterable[Job]) -> tuple[list[Job], list[Study[Any]]]:
    """The jobs that the verdict waits for, and the studies."""
    every = list(jobs)
    return [job for job in every if not isinstance(job, Study)], [job for job in every if isinstance(job, Study)]
