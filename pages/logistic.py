"""Logistic regression."""

from ui.frame import model_page

model_page("logistic")
