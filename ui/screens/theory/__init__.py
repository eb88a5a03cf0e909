"""The Theory page: a text for each part, beside its demonstration."""

from pathlib import Path

import streamlit as st

from linear_playground.ui import stage
from linear_playground.ui.stage.controls import free_slider

from .demos import DEMOS

PARTS = {
    "Least squares": "least_squares",
    "The sigmoid": "sigmoid",
    "Entropy": "entropy",
    "Why not squared error?": "convexity",
    "Glossary": "glossary",
}


def show(part: str) -> None:
    text = Path(__file__).with_name(f"{part}.md").read_text(encoding="utf-8")
    if part not in DEMOS:
        st.markdown(text)
        return
    words, demonstration = st.columns([4, 5], gap="large")
    words.markdown(text)
    with demonstration:
        _demonstrate(part)


@st.fragment
def _demonstrate(part: str) -> None:
    demo, message = DEMOS[part], stage.inbox(part)
    values = st.session_state.setdefault(f"{part}-values", {knob.name: knob.start for knob in demo.knobs})
    for knob in demo.knobs:
        values[knob.name] = min(
            max(float(message.values.get(knob.name, values[knob.name])), knob.stops[0]), knob.stops[-1]
        )
    charts, readout = demo.draw(**values)
    sliders = [free_slider(knob.name, knob.label, values[knob.name], knob.stops, knob.hint) for knob in demo.knobs]
    stage.mount(
        part,
        {"sliders": sliders, "charts": stage.charts_content(charts, message.have), "readout": readout, "height": 23},
    )
