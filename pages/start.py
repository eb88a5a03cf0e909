"""A run to break and mend, and three ways on."""

from linear_playground.ui.screens.start.page import show

if __name__ == "__main__":
    show()
