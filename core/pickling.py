"""A pickle holds no rows, since whoever is given a model is not thereby meant to have its data.

What is measured on the rows is measured before they are left behind. Each object that held them is replaced by a bare
one, which has only the attributes that are named for it. So whatever is added later stays out until it is named too.
"""

from copy import deepcopy
from typing import TYPE_CHECKING, Any, Self

from .errors import DataError
from .linalg.design import Design
from .objectives.problem import Problem
from .words import Text


class NoRowsError(DataError, AttributeError):
    """Something that needs the training rows was asked of an unpickled model."""

    def __init__(self, *_: object) -> None:
        super().__init__(Text("This needs the training rows, which a pickled model does not hold. Fit it again."))


class CopiedWhole:
    """For a class whose `__getstate__` leaves the rows out, which `copy` and `deepcopy` would otherwise go by."""

    def __copy__(self) -> Self:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        return twin

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        twin = memo[id(self)] = object.__new__(type(self))
        vars(twin).update(deepcopy(vars(self), memo))
        return twin


class Bare:
    """Some attributes of another object. To ask for any other is an error."""

    def __init__(self, whole: object, *names: str, **others: Any) -> None:
        vars(self).update({name: getattr(whole, name) for name in names}, **others)

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {', '.join(vars(self))}>"

    if not TYPE_CHECKING:  # a type checker would take any misspelt name for valid

        def __getattr__(self, name):
            raise NoRowsError


class BareDesign(Bare, Design):
    """It still scales new rows, and turns weights into coefficients."""

    def __init__(self, design: Design, *also: str) -> None:
        super().__init__(design, "given_names", "precision", "scale", "first", "centre", "unit", *also)


class BareProblem(Bare, Problem):
    """It still knows its loss and its penalty."""

    def __init__(self, problem: Problem) -> None:
        names = "loss", "regulariser", "classes", "shape", "size", "n"
        super().__init__(problem, *names, design=BareDesign(problem.design), task=Bare(problem.task, "baseline"))
