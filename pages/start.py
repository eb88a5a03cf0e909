"""What this is, and the way to the four models."""

import streamlit as st

from linear_playground.ui import stage
from linear_playground.ui.figures.thumbnails import thumbnails
from linear_playground.ui.screens.shell import page_file
from linear_playground.ui.session.visit import current

MODELS = {
    "linear": ("Linear regression", "Predict a number with a straight line."),
    "logistic": ("Logistic regression", "Predict a class, and how sure to be."),
    "gaussian": ("Gaussian classifier", "Describe each class as a bell, then compare."),
    "lda": ("Fisher's LDA", "Find the direction that parts the classes best."),
}

st.title("Linear Playground", anchor=False)
st.markdown(
    "Watch a linear model learn as you drag its settings, on made-up data or your own, "
    "and find out why when a run goes wrong."
)
for column, (page, (title, about)) in zip(st.columns(4), MODELS.items(), strict=True):
    with column, st.container(border=True, height="stretch"):
        stage.figures(f"thumbnail-{page}", [thumbnails()[page]], height=19)
        if st.button(title, type="primary", width="stretch"):
            current().autoplay = True
            st.switch_page(page_file(page))
        st.markdown(about)
with st.container(horizontal=True):
    st.page_link(page_file("lessons"), label="New to this? Take a lesson", icon=":material/school:")
    st.page_link(page_file("data"), label="Bring your own table", icon=":material/upload:")
    st.page_link(page_file("theory"), label="Read the theory and the glossary", icon=":material/function:")
