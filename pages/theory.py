"""Where the losses, the penalties and the sigmoid come from, with something to drag in each part."""

from linear_playground.ui.screens import theory

if __name__ == "__main__":
    theory.show()
