"""What has been worked out for a visitor, and could be worked out again."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Set
from dataclasses import dataclass, field
from threading import Lock
from typing import Any, NamedTuple, TypeVar, cast
from weakref import WeakValueDictionary

from .budget import Cost, Holdings, Refused

T = TypeVar("T")
_MISSING = object()


class Key(NamedTuple):
    """One step on the way from settings to a picture, with just what that step depends on."""

    step: str
    values: Hashable
    parent: "Key | None" = None
    public: bool = False  # made from a generator, a sample or the starting table, so other visitors may have it too

    def then(self, step: str, *values: Hashable) -> "Key":
        """A step with no values of its own is kept for as long as this one is."""
        return Key(step, values, self, self.public)

    def lineage(self) -> Iterator["Key"]:
        yield self
        if self.parent:
            yield from self.parent.lineage()


class _Turn:
    """Visitors wait for each other only while they want the very same result."""

    def __init__(self) -> None:
        self.lock = Lock()


_shared: WeakValueDictionary[Key, Any] = WeakValueDictionary()  # each lives for as long as some visitor is using it
_turns: WeakValueDictionary[Key, _Turn] = WeakValueDictionary()
_finding_turn = Lock()


@dataclass
class Cache:
    kept: dict[Key, Any] = field(default_factory=dict)
    costs: dict[Key, Cost] = field(default_factory=dict)  # replaced, never changed: other visitors' threads read it
    admit: Callable[[str], None] = lambda advice: None  # raises where the costs pass the budget

    def reserve(self, costs: Mapping[Key, Cost], advice: str) -> None:
        """Take room for all of these results or for none, until their keys are let go. `advice` says what to lower."""
        before = self.costs
        if all(before.get(key) == cost for key, cost in costs.items()):
            return
        self.costs = before | dict(costs)
        try:
            self.admit(advice)
        except Refused:
            self.costs = before
            raise

    def holdings(self) -> Holdings:
        def name(key: Key) -> Hashable:
            built = self.kept.get(key, _shared.get(key))
            return (id(self), key) if built is None else (id(built), key.step)

        return {name(key): cost for key, cost in self.costs.items()}

    def recall(self, key: Key, build: Callable[[], T]) -> T:
        """For this visitor alone."""
        found = self.kept.get(key, _MISSING)
        if found is _MISSING:
            found = self.kept[key] = build()
        return cast(T, found)

    def share(self, key: Key, build: Callable[[], T]) -> T:
        """For a result that never changes: sixty visitors who arrive together build a public one once."""

        def borrowed() -> T:
            with _finding_turn:
                turn = _turns.setdefault(key, _Turn())
            with turn.lock:
                found = _shared.get(key)
                if found is None:
                    found = _shared[key] = build()
            return cast(T, found)

        return self.recall(key, borrowed if key.public else build)

    def keep_only(self, keys: Iterable[Key]) -> None:
        """Let go of all but these and what they were made from. Done before building, two large tables never meet."""
        wanted = {step for key in keys for step in key.lineage()}
        held = {*self.kept.copy(), *self.costs}
        self.drop({key for key in held if key not in wanted and (key.values or key.parent not in wanted)})

    def drop(self, keys: Set[Key]) -> None:
        self.kept = {key: found for key, found in self.kept.copy().items() if key not in keys}
        self.costs = {key: cost for key, cost in self.costs.items() if key not in keys}
