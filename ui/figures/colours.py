"""One colour for each idea, on every page."""

# Colour-blind safe, and readable on white and on black. The browser turns INK into the theme's text colour.
INK, RUN, TEST, WRONG, TRUTH, GREY = "INK", "#8a63e8", "#00a3a3", "#d55e00", "#009e73", "#8c8c8c"
PINS = ("#cc79a7", "#56b4e9", "#a68b00", "#8c8c8c", "#a0623a", "#5fa030", "#e0447a", "#4763d8")
CLASS_COLOURS = (
    "#1f86d1",
    "#e69f00",
    "#009e73",
    "#cc79a7",
    "#56b4e9",
    "#d55e00",
    "#b5a800",
    "#8a63e8",
    "#8c8c8c",
    "#a0623a",
)


RIVALS = (RUN, *CLASS_COLOURS[2:6], GREY)  # for models or solvers side by side
DASHES = ("solid", "dash", "dot", "dashdot", "solid", "dash")


def faded(colour: str, alpha: float) -> str:
    return f"{colour}{round(alpha * 255):02x}"


def class_colour(k: int) -> str:
    return CLASS_COLOURS[k % len(CLASS_COLOURS)]
