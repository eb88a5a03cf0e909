"""Which variant of the model, and how it is drawn. Only settings that do something are shown."""

import streamlit as st

from linear_playground.core.words import Text
from linear_playground.ui.language import tr
from linear_playground.ui.models.page import Controls
from linear_playground.ui.widgets.controls import unfolded

from .fields import Context, field


def model_controls(context: Context, controls: Controls) -> None:
    st.header(tr("Model"), anchor=False)
    for name in controls.first:
        field(context, name)
    folded = {Text("More model settings"): controls.more, Text("Picture"): controls.picture if context.data else ()}
    for label, names in folded.items():
        if names and (box := unfolded(label)):
            with box:
                for name in names:
                    field(context, name)
