"""A gallery of real links, each to an ordinary page that is already set up."""

from linear_playground.ui.screens.lessons.gallery import show

if __name__ == "__main__":
    show()
