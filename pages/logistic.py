"""Logistic regression."""

from linear_playground.ui.models.logistic import LOGISTIC
from linear_playground.ui.screens.model.page import show

if __name__ == "__main__":
    show(LOGISTIC)
