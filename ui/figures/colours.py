"""One colour for each idea, on every page."""

# Readable on white and on black. Where two could be confused, their marks differ in shape too.
INK, PAPER = "INK", "PAPER"  # the browser turns these into the theme's text colour and its background
RUN, TEST, WRONG, TRUTH, GREY = "#8a63e8", "#00a3a3", "#dc3055", "#009e73", "#8c8c8c"
PENALTY = "#c99700"
LOW_LOSS = "#5c9ded"  # on a map of the loss, the deeper the lower
PINS = ("#cc79a7", "#56b4e9", "#a68b00", "#8c8c8c", "#a0623a", "#5fa030", "#e0447a", "#4763d8")
CLASS_COLOURS = (
    "#1f86d1",
    "#e68300",
    "#009e73",
    "#cc79a7",
    "#56b4e9",
    "#c2410c",
    "#b5a800",
    "#8a63e8",
    "#8c8c8c",
    "#a0623a",
)
AGAINST, FOR = CLASS_COLOURS[:2]  # the sign of a weight or a correlation, as for the two classes
POINT = CLASS_COLOURS[0]  # a row that has no class
RIVALS = (RUN, *CLASS_COLOURS[2:6], GREY)  # for models or solvers side by side
DASHES = ("solid", "dash", "dot", "dashdot", "solid", "dash")


def faded(colour: str, alpha: float) -> str:
    return f"{colour}{round(alpha * 255):02x}"


def class_colour(k: int) -> str:
    return CLASS_COLOURS[k % len(CLASS_COLOURS)]
