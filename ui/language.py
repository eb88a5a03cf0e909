"""The language that the screen speaks, which is each visitor's own. The library always speaks English."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from linear_playground.core.words import Text, Translate

_translate: ContextVar[Translate | None] = ContextVar("translate", default=None)


@contextmanager
def speaking(translate: Translate | None) -> Iterator[None]:
    token = _translate.set(translate)
    try:
        yield
    finally:
        _translate.reset(token)


def shown(said: str | Exception) -> str:
    """A Text, or an error that was raised with one, in the visitor's language. Any other string stays as it is."""
    if isinstance(said, Exception):
        said = said.args[0] if said.args and isinstance(said.args[0], str) else str(said)
    translate = _translate.get()
    return said.translated(translate) if translate and isinstance(said, Text) else said


def tr(template: str, /, **fields: Any) -> str:
    """For words that go to the screen at once. What is kept, in a constant or a cache, is a Text until it is shown."""
    return shown(Text(template, **fields))
