"""The one table behind every control, link, lesson and saved experiment.

Names and defaults are part of the link format, which is promised: add to them, never change them.
"""

from dataclasses import replace
from typing import Any

from .presets import TITLES
from .values import Setting, Settings

S = Setting

# fmt: off
DATA = [
    S("data", "Data set", str, None, "Where the rows come from.", options=TITLES),
    S("n", "Points", int, None, "How many rows to make.", 4, 5_000, log=True),
    S("noise", "Noise", float, None, "How far points scatter from the pattern.", 0, 5, 0.01),
    S("data_seed", "Seed", int, 0, "Another seed draws other points from the same pattern.", 0, 2**32 - 1),
    S("slope", "True slope", float, None, "Of the line that the points scatter around.", -10, 10, 0.1),
    S("intercept", "True intercept", float, None, "Where that line crosses x = 0.", -10, 10, 0.1),
    S("x_max", "x runs from 0 to", float, None, "Unscaled, a wide range makes descent slow.", 0.5, 100, 0.5),
    S("dimensions", "Features", int, None, "How many input columns to make.", 1, 100),
    S("separation", "Separation", float, None, "The distance between neighbouring classes.", 0, 12, 0.1),
    S("balance", "Balance", float, None, "The last class's share. At 0.5 all are equally large.", 0.01, 0.99, 0.01),
    S("classes", "Classes", int, None, "How many classes to make.", 2, 10),
    S("strays", "Outliers", float, None, "The share of points that lie far from the rest.", 0, 0.3, 0.01),
    S("subset", "Set", str, "I", "Which of the four sets.", options={k: k for k in ("I", "II", "III", "IV")}),
    S("target", "Target", str, None, "The column to predict."),
    S("task", "Task", str, "classification", "What a target of a few whole numbers is, where a page serves both.",
      options={"classification": "Classes", "regression": "A number"}),
    S("features", "Features", str, None, "The columns to predict it from.", many=True),
    S("formula", "Formula", str, "", "The target and the terms, as in R: log(price) ~ area + C(zip)."),
    S("reference", "Reference levels", str, (), "Each is a category, “=” and the level to read the others against.",
      many=True),
    S("where", "Keep rows where", str, "", "A condition, such as price < 500001."),
    S("positive", "Positive classes", str, None,
      "These count as “yes” and all others as “no”. Leave it empty to keep every class apart.", many=True),
    S("weights", "Row weights", str, None, "A column that says how many times each row counts in training."),
    S("degree", "Polynomial degree", int, 1, "Above 1, powers and products of the features let the fit curve.", 1, 12),
    S("gaps", "Gaps in the features", str, "fill", "What to do with a row that lacks a value.",
      options={"fill": "Fill them", "drop": "Drop those rows"}),
    S("gap_codes", "Codes for a gap", float, (), "Numbers that stand for “not measured”.", many=True),
    S("column_gap_codes", "Codes for a gap, by column", str, (), "Each is a column, “=” and its code.", many=True),
    S("drop_repeats", "Drop repeated rows", bool, False, "Keep one of each row that stands more than once."),
    S("pool_below", "Pool levels with fewer rows than", int, 0, "Rare categories become one level.", 0, 1_000),
    S("test_fraction", "Share held out for testing", float, None,
      "Test rows are never trained on, so they show how the model does on new data.", 0, 0.9, 0.05, auto="auto"),
    S("split", "Test rows", str, "random", "Which rows are held out.",
      options={"random": "Chosen at random", "last": "The last rows", "first": "The first rows",
               "fresh": "200 fresh points"}),
    S("split_seed", "Split seed", int, 0, "Another seed holds out other rows.", 0, 2**32 - 1),
]

MODEL = [
    S("solver", "Solver", str, "descent",
      "Descent walks downhill in small steps. The exact solver goes straight there.",
      options={"descent": "Gradient descent", "momentum": "Momentum", "adam": "Adam",
               "closed_form": "Closed form (exact)", "newton": "Newton's method (exact)", "hand": "By hand"}),
    S("eta", "Learning rate η", float, None,
      "The size of each step downhill. Auto picks a safe one for this data.", 1e-300, 1e15, log=True, auto="auto"),
    S("epochs", "Epochs", int, 100, "An epoch is one pass through all training rows.", 1, 2_000, log=True),
    S("batch_size", "Batch size", int, None, "How many rows each step looks at.", 1, 1e9, log=True, auto="all"),
    S("l1", "L1 penalty", float, 0.0, "The lasso: adds l1·‖w‖₁ to the loss, which sets weights to zero.",
      0, 1e30, 0.001),
    S("l2", "L2 penalty", float, 0.0, "Ridge: adds l2·‖w‖² to the loss, which keeps the weights small.",
      0, 1e30, 0.001),
    S("loss", "Loss", str, "squared", "Past δ, Huber's loss grows in a straight line, so an outlier loses its pull.",
      options={"squared": "Squared error", "huber": "Huber (robust)"}),
    S("delta", "Huber's δ", float, None, "Misses beyond this pull no harder. Auto follows the usual miss.",
      1e-100, 1e100, log=True, auto="auto"),
    S("class_weight", "Class weights", str, None, "Balanced, each class counts equally in training, however rare.",
      options={"balanced": "Balanced"}, auto="none"),
    S("decay", "Decay", float, 0.0, "Shrinks the steps over time: η / (1 + decay·epoch).", 0, 100, 0.01),
    S("scale", "Scaling", str, "standard", "Descent is fastest when all columns have a similar size.",
      options={"standard": "Standardise", "max": "Divide by the largest value", "none": "None"}),
    S("init", "Start", str, "zeros", "The weights before the first step. You can also click on the landscape.",
      options={"zeros": "Zeros", "uniform": "Random, 0 to 1"}),
    S("start", "Clicked start", float, (), "Pairs of a scaled weight's number and its starting value.", -1e15, 1e15,
      many=True),
    S("shuffle", "Shuffle the rows", bool, True, "Visit the rows in a new order in each epoch."),
    S("fit_intercept", "Fit an intercept", bool, True, "Without one, the fit must pass through the origin."),
    S("seed", "Training seed", int, 0, "For shuffling and for a random start.", 0, 2**32 - 1),
    S("hand_slope", "Slope", float, 0.0, "How much your line rises for each unit of x.", -1e15, 1e15),
    S("hand_intercept", "Intercept", float, 0.0, "Where your line crosses x = 0.", -1e15, 1e15),
    S("covariance", "Covariance", str, "shared", "The shape of each class's bell.",
      options={"shared": "Shared (linear)", "per_class": "One per class (quadratic)",
               "diagonal": "Diagonal (naive Bayes)"}),
    S("priors", "Priors", float, None, "How common each class is taken to be, before a row is seen.", 1e-9, 1e9,
      many=True, auto="auto"),
    S("shrinkage", "Shrinkage", float, 0.0,
      "Pulls the covariance toward its diagonal, which steadies it when rows are few.", 0, 1, 0.01),
    S("unbiased", "Unbiased covariance", bool, False, "Divide by n − K, or n − 1 per class, as R and textbooks do."),
    S("within", "Within-class scatter", str, "pooled", "How the classes' spreads are added up.",
      options={"pooled": "Pooled (by class size)", "equal": "Equal (Σ₀ + Σ₁)"}),
]

VIEW = [
    S("threshold", "Threshold", float, 0.5, "Predict the positive class above this probability.", 1e-6, 1 - 1e-6),
    S("angle", "Angle", float, None, "Turn the direction that the points are dropped onto.", 0, 180, auto="best"),
    S("panel", "Side charts", str, "loss", "What the charts on the right show.",
      options={"loss": "Loss", "score": "Score", "weights": "Weights", "decisions": "Decisions", "tune": "Tune",
               "steps": "Steps"}),
    S("tune", "Tune", str, None, "What the cross-validated loss is drawn against.",
      options={"degree": "Degree", "l1": "L1", "l2": "L2"}, auto="auto"),
    S("folds", "Folds", int, None, "The training rows are cut into so many parts, and each is held out in turn.",
      2, 1e9, options={"loo": "Leave one out"}, auto="auto"),
    S("draw", "Draw again", int, 0, "Above 0, the seed of thirty other draws of the rows, each fitted.", 0, 2**31),
    S("view", "Main chart", str, "auto", "How to draw data that has more columns than the screen.",
      options={"auto": "Predictions", "slice": "A slice through two columns", "rows": "Row by row"}),
    S("x_axis", "Across", str, None, "The slice's first column."),
    S("y_axis", "Up", str, None, "The slice's second column."),
    S("axes", "Axes", float, (), "The main chart's left, right, bottom and top. They widen to hold every point.",
      many=True),
    S("residuals", "Residuals", str, "lines", "Each point's miss. The loss is the mean area of the squares.",
      options={"lines": "As lines", "squares": "As squares", "none": "Hidden"}),
    S("bands", "Bands", str, "auto", "How sure the exact fit is of its line, and where 95% of new points should fall.",
      options={"auto": "With an exact solver", "none": "None",
               "confidence": "Confidence", "prediction": "Confidence and prediction"}),
    S("errors", "Standard errors", str, "usual", "Robust ones stay right where the misses are not all of one size.",
      options={"usual": "Usual", "robust": "Robust"}),
    S("show_exact", "Show the exact fit", bool, True, "The best possible fit, dashed."),
    S("show_newton", "Show Newton's steps", bool, False, "Newton's method, from the same start."),
    S("show_least_squares", "Show least squares", bool, False, "Linear regression on 0/1 labels, as a classifier."),
    S("show_logistic", "Show logistic regression", bool, False, "Its boundary on the same data."),
    S("compare", "Compare", str, "classifiers", "What to put side by side.",
      options={"classifiers": "Models", "solvers": "Solvers", "sweep": "Sweep"}),
    S("large", "Large chart", int, 0, "Which of the stage's charts has the large place; 0 is the main one.", 0, 2),
    S("tool", "Tool", str, "", "What a click on the main chart does."),
    S("lesson", "Lesson", str, None, "The lesson whose card is showing."),
    S("step", "Step", int, None, "The lesson's last step taken; 0 before any.", 0, 1_000),
    S("present", "Present", bool, False, "Larger text and marks, and no sidebar."),
]
# fmt: on

SETTINGS = {
    setting.name: setting
    for setting in (*(replace(s, group="data") for s in DATA), *MODEL, *(replace(s, group="view") for s in VIEW))
}
DEFAULTS = {name: setting.default for name, setting in SETTINGS.items()} | {"pins": ()}
FITTED = (*(setting.name for setting in MODEL), "degree", "angle")  # what, beside the data, decides a fit
DATA_SETTINGS = frozenset(setting.name for setting in DATA)


def checked(values: Settings) -> tuple[dict[str, Any], list[str]]:
    """The values that fit the table, and a sentence on each of the others."""
    good, notes = {}, []
    for name, value in values.items():
        if name not in SETTINGS:
            notes.append(f"There is no setting “{name[:40]}”.")
            continue
        try:
            good[name] = SETTINGS[name].check(value)
        except ValueError as fits:
            notes.append(f"“{name}” cannot be “{str(value)[:40]}”: it takes {fits}.")
    return good, notes
