"""The Theory page. Each part has a few plain words, a picture to drag, and then the algebra."""

from pathlib import Path

import streamlit as st

from linear_playground.core.words import Text
from linear_playground.ui import stage
from linear_playground.ui.language import shown, shown_markdown, tr
from linear_playground.ui.stage.controls import free_slider

from .demos import DEMOS

PARTS = {
    "least_squares": Text("Least squares"),
    "descent": Text("Gradient descent"),
    "penalties": Text("Ridge and lasso"),
    "sigmoid": Text("The sigmoid"),
    "entropy": Text("Entropy"),
    "convexity": Text("Why not squared error?"),
    "glossary": Text("Glossary"),
}


def show() -> None:
    st.title(tr("Theory"), anchor=False)
    tabs = st.tabs([shown(title) for title in PARTS.values()], key="theory", on_change="rerun")
    for tab, part in zip(tabs, PARTS, strict=True):
        if tab.open:
            with tab:
                _part(part)


def _part(part: str) -> None:
    text = shown_markdown(Path(__file__).with_name(f"{part}.md").read_text(encoding="utf-8"))
    if part not in DEMOS:
        st.container(key="glossary").markdown(text)
        return
    lead, _, algebra = text.partition("\n\n")
    with st.container(key="theory-part"):
        st.markdown(lead)
        _demonstrate(part)
        st.header(tr("The algebra"), anchor=False)
        st.markdown(algebra)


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
        {"sliders": sliders, "charts": stage.charts_content(charts, message.have), "readout": readout, "height": 21},
    )
