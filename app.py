"""The list of pages."""

import streamlit as st

from ui import shell


def main() -> None:
    shell.show(
        [
            st.Page("pages/start.py", title="Start", default=True),
            st.Page("pages/data.py", title="Data"),
            st.Page("pages/linear.py", title="Linear regression"),
            st.Page("pages/logistic.py", title="Logistic regression"),
            st.Page("pages/gaussian.py", title="Gaussian classifier"),
            st.Page("pages/lda.py", title="LDA"),
            st.Page("pages/compare.py", title="Compare"),
            st.Page("pages/theory.py", title="Theory"),
            st.Page("pages/lessons.py", title="Lessons"),
        ]
    )


# As an App, the list above also serves a deep link to a server that has only just started.
app = st.App(main, lifespan=shell.lifespan)
