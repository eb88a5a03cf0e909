"""In a clone, `core.x` stands for `linear_playground.core.x`, so that no class exists twice."""

import sys
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType


class _Finder(MetaPathFinder, Loader):
    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name.startswith("core.") else None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = import_module(f"linear_playground.{module.__name__}")


def install() -> None:
    sys.modules["core"] = import_module("linear_playground.core")
    sys.meta_path.insert(0, _Finder())
