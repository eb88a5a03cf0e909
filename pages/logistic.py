"""Logistic regression."""

from linear_playground.ui.models.logistic import LOGISTIC
from linear_playground.ui.screens.model.page import show

show(LOGISTIC)
