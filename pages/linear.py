"""Linear regression."""

from linear_playground.ui.models.linear import LINEAR
from linear_playground.ui.screens.model.page import show

if __name__ == "__main__":
    show(LINEAR)
