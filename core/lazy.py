"""A property that is computed when first asked for."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class lazy(Generic[T]):
    """Like functools.cached_property, without the lock that Python 3.11 shares among all instances.

    With that lock, one visitor's large table would hold up every other visitor's small one.
    """

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self.compute = compute
        self.__doc__ = compute.__doc__

    def __get__(self, instance: Any, owner: type | None = None) -> T:
        if instance is None:
            raise AttributeError(self.compute.__name__)
        value = instance.__dict__[self.compute.__name__] = self.compute(instance)
        return value
