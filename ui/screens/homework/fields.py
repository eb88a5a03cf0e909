"""The editor's boxes, each of which stands for one key of a lesson's entry."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from linear_playground.ui.widgets.controls import bound

Part = dict[str, Any]
LONGEST = 2_000  # letters in a box


def name_of(part: Part, key: str) -> str:
    """A widget's name follows its step, wherever that is moved."""
    return f"draft-{id(part)}-{key}"


def line(part: Part, key: str, label: str, **options: Any) -> None:
    _box(st.text_input, part, key, label, max_chars=200, **options)


def paragraph(part: Part, key: str, label: str, **options: Any) -> None:
    _box(st.text_area, part, key, label, max_chars=LONGEST, height="content", **options)


def _box(widget: Callable[..., Any], part: Part, key: str, label: str, max_chars: int, **options: Any) -> None:
    text = str(part.get(key, ""))
    most = max(max_chars, len(text))  # a file may have more, and the box would cut it short
    bound(widget, name_of(part, key), text, partial(part.__setitem__, key), label, text, max_chars=most, **options)


def lines(part: Part, key: str, label: str, **options: Any) -> None:
    """A list, with an item on each line."""
    text = "\n".join(map(str, part.get(key, ())))

    def change(typed: str) -> None:
        part[key] = [item.strip() for item in typed.splitlines() if item.strip()]

    bound(st.text_area, name_of(part, key), text, change, label, text, "content", **options)


def choices(part: Part, key: str, label: str, labels: dict[str, str], **options: Any) -> None:
    given = part.get(key, [])
    chosen = [name for name in (given if isinstance(given, list) else [given]) if name in labels]
    change = partial(part.__setitem__, key)
    bound(st.multiselect, name_of(part, key), chosen, change, label, list(labels), chosen, labels.get, **options)


def section(part: Part, key: str, label: str, begin: Callable[[], Part]) -> Part | None:
    """A switch for a table that a step may have. Switched off and on again, it is as it was."""
    name = name_of(part, key)

    def switch(on: bool) -> None:
        if on:
            part[key] = st.session_state.pop(f"{name}-earlier", None) or begin()
        else:
            st.session_state[f"{name}-earlier"] = part.pop(key)

    bound(st.toggle, name, key in part, switch, label, key in part)
    return part.get(key)
