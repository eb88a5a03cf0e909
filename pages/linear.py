"""Linear regression."""

from linear_playground.ui.screens.model.page import model_page

model_page("linear")
