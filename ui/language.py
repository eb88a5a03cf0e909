"""The language that the screen speaks, which is each visitor's own. The library always speaks English."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from linear_playground.core.words import Text, reason

if TYPE_CHECKING:
    from babel.messages import Message

ENGLISH = "en"
NAMES = {ENGLISH: "English", "zh": "中文"}  # each in its own language, by its code in links
LOCALES = Path(__file__).with_name("locales")

_spoken: ContextVar[str | None] = ContextVar("spoken", default=None)
_sources: list[Callable[[], str | None]] = [_spoken.get]


def follow(source: Callable[[], str | None]) -> None:
    """Where to ask for the language outside `speaking`. Streamlit starts fragments and callbacks, and we cannot."""
    _sources.append(source)


def spoken() -> str:
    for source in _sources:
        if code := source():
            return code
    return ENGLISH


@contextmanager
def speaking(code: str) -> Iterator[None]:
    """For work outside a rerun, such as a drag's answer or a download."""
    token = _spoken.set(code)
    try:
        yield
    finally:
        _spoken.reset(token)


def preferred(wishes: str) -> str | None:
    """The first language that we speak in a list such as "zh-CN,en;q=0.8". Browsers list the best first."""
    codes = (re.split("[-_;]", wish.strip().lower())[0] for wish in wishes.split(","))
    return next((code for code in codes if code in NAMES), None)


@cache
def _translations(code: str) -> dict[tuple[str, str], str]:
    entries = (entry for path in sorted((LOCALES / code).glob("*.po")) for entry in _entries(path))
    return {(str(e.id), e.context or ""): str(e.string) for e in entries if e.string and not e.fuzzy}


def _entries(path: Path) -> list["Message"]:
    """A .po file is read when the first visitor needs it, so there is no compiled copy to go stale."""
    from babel.messages.pofile import read_po

    with path.open("rb") as file:
        return [entry for entry in read_po(file) if entry.id]


def templates_of(folder: str) -> list[str]:
    """Those of a folder of core/data, as any language's catalogue lists them."""
    entries = _entries(min(LOCALES.glob("*/tables.po")))
    return [str(entry.id) for entry in entries if any(file.startswith(folder) for file, _ in entry.locations)]


def shown(said: str | Exception) -> str:
    """A Text, or an error that was raised with one, in the visitor's language. Any other string stays as it is."""
    text = reason(said) if isinstance(said, Exception) else said
    if not isinstance(text, Text) or (code := spoken()) == ENGLISH:
        return text
    translations = _translations(code)
    return text.translated(lambda template, context: translations.get((template, context), template))


def tr(template: str, context: str = "", /, **fields: Any) -> str:
    """For words that go to the screen at once. What is kept, in a constant or a cache, is a Text until it is shown."""
    return shown(Text(template, context, **fields))


def all_shown(content: Any) -> Any:
    """Dicts and lists, with each Text among their values shown."""

    def walk(part: Any) -> Any:
        if isinstance(part, dict):
            return {name: walk(value) for name, value in part.items()}
        if isinstance(part, list | tuple):
            return [walk(value) for value in part]
        return shown(part) if isinstance(part, Text) else part

    return content if spoken() == ENGLISH else walk(content)


def shipped(words: str) -> Text:
    """Words from one of our own data files, which the catalogues hold too. Never for a user's."""
    return Text(words)


def paragraphs(markdown: str) -> list[str]:
    """Each is a Text, and is translated by itself, unless it is only a formula."""
    parts = re.split(r"\n{2,}", markdown.strip())
    return [part if re.fullmatch(r"\$\$[^$]*\$\$", part) else shipped(part) for part in parts]


def shown_markdown(markdown: str) -> str:
    """One of our own .md files."""
    return "\n\n".join(map(shown, paragraphs(markdown)))
