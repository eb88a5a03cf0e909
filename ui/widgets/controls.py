"""Ordinary widgets made from the settings table."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from linear_playground.ui.language import all_shown, shown, speaking, spoken
from linear_playground.ui.settings.table import SETTINGS
from linear_playground.ui.settings.values import Setting
from linear_playground.ui.stage.controls import even_stops, log_stops

from .dials import dial
from .state import current, widget_key

MOST_STOPS = 500  # a setting with more values has a box and no slider


def bound(
    widget: Callable[..., Any], name: str, value: Any, on_change: Callable[[Any], None], /, *args: Any, **kwargs: Any
) -> None:
    """Show a widget that stands at `value`, and report the visitor's changes.

    The value lives in the visit, not in the widget. Where they differ (a link, Back, a fix), the widget is replaced.
    """
    visit = current()
    key = widget_key(name, renew=st.session_state.get(widget_key(name), value) != value)

    def report() -> None:
        # A message that crosses a rerun still holds widgets that have gone, and Streamlit takes those for changed.
        nonlocal value
        if st.session_state[key] != value:
            value = st.session_state[key]
            with visit.lock:
                on_change(value)

    words: dict[str, Any] = {
        name: all_shown(kwargs[name]) for name in ("label", "help", "placeholder") if name in kwargs
    }
    if "format_func" in kwargs:  # Streamlit keeps it, and may call it outside a rerun
        words["format_func"] = speaking(spoken())(kwargs["format_func"])
    widget(*map(all_shown, args[:1]), *args[1:], key=key, on_change=report, **kwargs | words)


def control(
    name: str,
    options: Mapping[Any, str] | Sequence[str] | None = None,
    value: Any = None,
    also: Mapping[str, Any] | None = None,
    **extra: Any,
) -> None:
    """The widget for one setting. `options` and `value` are for settings that depend on the data.

    `also` holds other settings that a change of this one brings with it.
    """
    setting, visit = SETTINGS[name], current()
    value = visit.settings()[name] if value is None else value
    labels = (
        dict(options)
        if isinstance(options, Mapping)
        else {o: setting.options.get(o, o) for o in (setting.options if options is None else options)}
    )
    if options is None and labels and setting.auto:
        labels = {None: shown(setting.auto_label).capitalize()} | labels
    labels = all_shown(labels)

    def change(chosen: Any) -> None:
        visit.choices.change(**{name: setting.check(chosen)}, **also or {})

    def show(widget: Callable[..., Any], standing: Any = value, **kwargs: Any) -> None:
        bound(widget, name, standing, change, setting.label, **{"help": setting.help} | kwargs | extra)

    low, high, step = (
        (setting.kind(limit) for limit in (setting.low, setting.high, setting.step))
        if setting.kind in (int, float)
        else (0, 0, 0)
    )
    if setting.kind is bool:
        show(st.toggle, value=value)
    elif setting.many:
        show(st.multiselect, list(value), options=list(labels), default=list(value), format_func=labels.get)
    elif labels:
        value = value if value in labels else next(iter(labels))
        show(st.selectbox, value, options=list(labels), index=list(labels).index(value), format_func=labels.get)
    elif stops := _stops(setting):
        dial(name, value, stops, change)
    else:
        show(
            st.number_input,
            min_value=low,
            max_value=high,
            step=step,
            value=value,
            format="%g" if setting.kind is float else None,
        )


def _stops(setting: Setting) -> Sequence[float]:
    if setting.log:
        return log_stops(setting.low, setting.high, whole=setting.kind is int)
    if setting.name == "data_seed":
        return range(101)
    if (setting.high - setting.low) / setting.step > MOST_STOPS:
        return ()
    return even_stops(setting.low, setting.high, setting.step)


def unfolded(label: str, count: int | None = None) -> DeltaGenerator | None:
    """An expander, returned only while it is open: hidden widgets would still slow every page switch."""
    box = st.expander(shown(label) if count is None else f"{shown(label)} ({count})", key=str(label), on_change="rerun")
    return box if box.open else None


def button(label: str, action: Callable[[], object], **options: Any) -> None:
    """A button whose action redraws the whole page, even from inside a fragment."""

    def clicked() -> None:
        action()
        st.rerun()

    st.button(shown(label), on_click=clicked, **all_shown(options))


def download(label: str, name: str, make: Callable[[], bytes], **options: Any) -> None:
    """A button whose file is made when it is pressed: on a thread of the server's, which knows no visitor."""
    made = speaking(spoken())(make)
    st.download_button(shown(label), made, name, on_click="ignore", icon=":material/download:", **all_shown(options))
