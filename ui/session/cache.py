"""What has been worked out for a visitor, and could be worked out again."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from threading import Lock
from typing import Any, NamedTuple, TypeVar, cast
from weakref import WeakValueDictionary

T = TypeVar("T")


class Key(NamedTuple):
    """One step on the way from settings to a picture, with just what that step depends on."""

    step: str
    values: Hashable
    parent: "Key | None" = None
    public: bool = False  # made from a generator or a sample, so other visitors may have it too

    def then(self, step: str, *values: Hashable) -> "Key":
        """A step with no values of its own is kept for as long as this one is."""
        return Key(step, values, self, self.public)

    def lineage(self) -> Iterator["Key"]:
        yield self
        if self.parent:
            yield from self.parent.lineage()


_shared: WeakValueDictionary[Key, Any] = WeakValueDictionary()  # each lives for as long as some visitor is using it
_building = [Lock() for _ in range(64)]


@dataclass
class Cache:
    kept: dict[Key, Any] = field(default_factory=dict)

    def recall(self, key: Key, build: Callable[[], T]) -> T:
        """For this visitor alone."""
        if key not in self.kept:
            self.kept[key] = build()
        return cast(T, self.kept[key])

    def share(self, key: Key, build: Callable[[], T]) -> T:
        """For a result that never changes: sixty visitors who arrive together build a public one once."""

        def borrowed() -> T:
            with _building[hash(key) % len(_building)]:
                found = _shared.get(key)
                if found is None:
                    found = _shared[key] = build()
            return cast(T, found)

        return self.recall(key, borrowed if key.public else build)

    def keep_only(self, keys: Iterable[Key]) -> None:
        """Let go of all but these and what they were made from. Done before building, two large tables never meet."""
        wanted = {step for key in keys for step in key.lineage()}
        self.kept = {
            key: found for key, found in self.kept.items() if key in wanted or (not key.values and key.parent in wanted)
        }
