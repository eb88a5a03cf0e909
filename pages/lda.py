"""Fisher's linear discriminant."""

from ui.frame import model_page

model_page("lda")
