"""Long work, advanced a slice at a time."""

from collections.abc import Iterable, Iterator
from secrets import token_hex
from threading import Lock
from time import perf_counter

SLICE = 0.1  # seconds of work in one rerun. Between slices a new setting, or another visitor, gets its turn


class Job:
    """A generator that is advanced for a while in each rerun. Dropping the job cancels it."""

    def __init__(self, steps: Iterator[object] | None = None) -> None:
        self._steps = steps
        self.progress = 0.0  # for steps that yield the share that is done
        self.name = token_hex(4)  # tells it from any other, in the browser too
        self._lock = Lock()  # an interrupted rerun may still be inside a step

    @property
    def done(self) -> bool:
        return self._steps is None

    def advance(self, deadline: float) -> None:
        with self._lock:
            while self._steps is not None and perf_counter() < deadline:
                step = next(self._steps, self)
                if step is self:
                    self._steps = None
                elif isinstance(step, float):
                    self.progress = step


def advance(jobs: Iterable[Job], seconds: float = SLICE) -> bool:
    """Spend one slice on the jobs, in order. Is there more to do?"""
    deadline, more = perf_counter() + seconds, False
    for job in jobs:
        job.advance(deadline)
        more |= not job.done
    return more
