"""Linear regression."""

from ui.frame import model_page

model_page("linear")
