"""The Gaussian classifier."""

from ui.frame import model_page

model_page("gaussian")
