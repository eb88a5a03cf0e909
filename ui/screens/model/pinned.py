"""The pinned runs with their numbers. Unlike a chart, this can show any of them."""

from functools import partial
from html import escape

import streamlit as st

from linear_playground.ui.figures.colours import PINS
from linear_playground.ui.figures.readouts import readout
from linear_playground.ui.fitting.scenes import Work
from linear_playground.ui.fitting.studies import apart
from linear_playground.ui.session.visit import Visit
from linear_playground.ui.widgets.controls import button


def show(visit: Visit, work: Work) -> None:
    settings, scenes = work.scene.settings, {overlay.label: overlay.scene for overlay in work.scene.overlays}
    if not settings["pins"]:
        return
    with st.container(key="pins"):
        for pin in settings["pins"]:
            label = pin.label(settings)
            finished = label in scenes and all(job.done for job in apart(work.others)[0])
            numbers = ", ".join(f"{name} {value}" for name, value, _ in readout(scenes[label])) if finished else "…"
            swatch = f'<i class="lp-swatch" style="color: {PINS[pin.colour]}"></i>'
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                st.html(f'<p class="lp-say">{swatch}<strong>{escape(label)}</strong> · {escape(numbers)}</p>')
                button("Remove", partial(visit.choices.unpin, pin), key=f"unpin-{pin.colour}")
