"""Bring a table, see how it was read, and correct that."""

from linear_playground.ui.screens.data.page import show

if __name__ == "__main__":
    show()
