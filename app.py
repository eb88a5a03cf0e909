"""The list of pages."""

import streamlit as st

from linear_playground.ui.screens import shell
from linear_playground.ui.screens.shell import page_file
from linear_playground.ui.server.lifespan import lifespan
from linear_playground.ui.stage import socket as direct


def main() -> None:
    shell.show(
        [
            st.Page(page_file("start"), title="Start", default=True),
            st.Page(page_file("data"), title="Data"),
            st.Page(page_file("linear"), title="Linear regression"),
            st.Page(page_file("logistic"), title="Logistic regression"),
            st.Page(page_file("gaussian"), title="Gaussian classifier"),
            st.Page(page_file("lda"), title="LDA"),
            st.Page(page_file("compare"), title="Compare"),
            st.Page(page_file("theory"), title="Theory"),
            st.Page(page_file("lessons"), title="Lessons"),
        ]
    )


# As an App, the list above also serves a deep link to a server that has only just started.
app = st.App(main, routes=[direct.ROUTE], lifespan=lifespan)
