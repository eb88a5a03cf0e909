"""Fisher's linear discriminant."""

from linear_playground.ui.models.lda import LDA
from linear_playground.ui.screens.model.page import show

if __name__ == "__main__":
    show(LDA)
