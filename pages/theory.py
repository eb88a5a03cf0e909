"""Where the losses and the sigmoid come from, with something to drag in each part."""

import streamlit as st

from linear_playground.ui.screens import theory

st.title("Theory", anchor=False)
for tab, part in zip(st.tabs(list(theory.PARTS), key="theory", on_change="rerun"), theory.PARTS.values(), strict=True):
    if tab.open:
        with tab:
            theory.show(part)
