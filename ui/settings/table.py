"""The one table behind every control, link, lesson and saved experiment.

Names and defaults are part of the link format, which is promised: add to them, never change them.
"""

from typing import Any

from linear_playground.core.words import Text

from .presets import TITLES
from .values import Setting, Settings

S = Setting

# fmt: off
DATA = [
    S("data", Text("Data set"), str, None, Text("Where the rows come from."), options=TITLES),
    S("n", Text("Points", "how many"), int, None, Text("How many rows to make."), 4, 5_000, log=True),
    S("noise", Text("Noise"), float, None, Text("How far points scatter from the pattern."), 0, 5, 0.01),
    S("data_seed", Text("Seed"), int, 0, Text("Another seed draws other points from the same pattern."), 0, 2**32 - 1),
    S("slope", Text("True slope"), float, None, Text("Of the line that the points scatter around."), -10, 10, 0.1),
    S("intercept", Text("True intercept"), float, None, Text("Where that line crosses x = 0."), -10, 10, 0.1),
    S("x_max", Text("x runs from 0 to"), float, None, Text("Unscaled, a wide range makes descent slow."), 0.5, 100,
      0.5),
    S("dimensions", Text("Features", "how many"), int, None, Text("How many input columns to make."), 1, 100),
    S("separation", Text("Separation"), float, None, Text("The distance between neighbouring classes."), 0, 12, 0.1),
    S("balance", Text("Balance"), float, None, Text("The last class's share. At 0.5 all are equally large."), 0.01,
      0.99, 0.01),
    S("classes", Text("Classes", "how many"), int, None, Text("How many classes to make."), 2, 10),
    S("strays", Text("Outliers"), float, None, Text("The share of points that lie far from the rest."), 0, 0.3, 0.01),
    S("subset", Text("Set", "one of four"), str, "I", Text("Which of the four sets."),
      options={k: k for k in ("I", "II", "III", "IV")}),
    S("target", Text("Target"), str, None, Text("The column to predict.")),
    S("task", Text("Task", "kind of prediction"), str, "classification",
      Text("What a target of a few whole numbers is, where a page serves both."),
      options={"classification": Text("Classes"), "regression": Text("A number")}),
    S("features", Text("Features"), str, None, Text("The columns to predict it from."), many=True),
    S("formula", Text("Formula"), str, "", Text("The target and the terms, as in R: log(price) ~ area + C(zip).")),
    S("reference", Text("Reference levels"), str, (),
      Text("Each is a category, “=” and the level to read the others against."), many=True),
    S("where", Text("Keep rows where"), str, "", Text("A condition, such as price < 500001.")),
    S("positive", Text("Positive classes"), str, None,
      Text("These count as “yes” and all others as “no”. Leave it empty to keep every class apart."), many=True),
    S("weights", Text("Row weights"), str, None,
      Text("A column that says how many times each row counts in training.")),
    S("degree", Text("Polynomial degree"), int, 1,
      Text("Above 1, powers and products of the features let the fit curve."), 1, 12),
    S("gaps", Text("Gaps in the features"), str, "fill", Text("What to do with a row that lacks a value."),
      options={"fill": Text("Fill them"), "drop": Text("Drop those rows")}),
    S("gap_codes", Text("Codes for a gap"), float, (), Text("Numbers that stand for “not measured”."), many=True),
    S("column_gap_codes", Text("Codes for a gap, by column"), str, (), Text("Each is a column, “=” and its code."),
      many=True),
    S("drop_repeats", Text("Drop repeated rows"), bool, False,
      Text("Keep one of each row that stands more than once.")),
    S("pool_below", Text("Pool levels with fewer rows than"), int, 0, Text("Rare categories become one level."), 0,
      1_000),
    S("test_fraction", Text("Share held out for testing"), float, None,
      Text("Test rows are never trained on, so they show how the model does on new data."), 0, 0.9, 0.05, auto="auto"),
    S("split", Text("Test rows"), str, "random", Text("Which rows are held out."),
      options={"random": Text("Chosen at random"), "last": Text("The last rows"), "first": Text("The first rows"),
               "fresh": Text("200 fresh points")}),
    S("split_seed", Text("Split seed"), int, 0, Text("Another seed holds out other rows."), 0, 2**32 - 1),
]

MODEL = [
    S("solver", Text("Solver"), str, "descent",
      Text("Descent walks downhill in small steps. The exact solver goes straight there."),
      options={"descent": Text("Gradient descent"), "momentum": Text("Momentum"), "adam": "Adam",
               "closed_form": Text("Closed form (exact)"), "newton": Text("Newton's method (exact)"),
               "hand": Text("By hand")}),
    S("eta", Text("Learning rate η"), float, None,
      Text("The size of each step downhill. Auto picks a safe one for this data."), 1e-300, 1e15, log=True,
      auto="auto"),
    S("epochs", Text("Epochs", "how many"), int, 100, Text("An epoch is one pass through all training rows."), 1, 2_000,
      log=True),
    S("batch_size", Text("Batch size"), int, None, Text("How many rows each step looks at."), 1, 1e9, log=True,
      auto="all"),
    S("l1", Text("L1 penalty"), float, 0.0, Text("The lasso: adds l1·‖w‖₁ to the loss, which sets weights to zero."), 0,
      1e30, 0.001),
    S("l2", Text("L2 penalty"), float, 0.0, Text("Ridge: adds l2·‖w‖² to the loss, which keeps the weights small."), 0,
      1e30, 0.001),
    S("loss", Text("Loss"), str, "squared",
      Text("Past δ, Huber's loss grows in a straight line, so an outlier loses its pull."),
      options={"squared": Text("Squared error"), "huber": Text("Huber (robust)")}),
    S("delta", Text("Huber's δ"), float, None, Text("Misses beyond this pull no harder. Auto follows the usual miss."),
      1e-100, 1e100, log=True, auto="auto"),
    S("class_weight", Text("Class weights"), str, None,
      Text("Balanced, each class counts equally in training, however rare."),
      options={"balanced": Text("Balanced")}, auto="none"),
    S("decay", Text("Decay"), float, 0.0, Text("Shrinks the steps over time: η / (1 + decay·epoch)."), 0, 100, 0.01),
    S("scale", Text("Scaling"), str, "standard", Text("Descent is fastest when all columns have a similar size."),
      options={"standard": Text("Standardise"), "max": Text("Divide by the largest value"), "none": Text("None")}),
    S("init", Text("Start", "first weights"), str, "zeros",
      Text("The weights before the first step. You can also click on the landscape."),
      options={"zeros": Text("Zeros"), "uniform": Text("Random, 0 to 1")}),
    S("start", Text("Clicked start"), float, (), Text("Pairs of a scaled weight's number and its starting value."),
      -1e15, 1e15, many=True),
    S("shuffle", Text("Shuffle the rows"), bool, True, Text("Visit the rows in a new order in each epoch.")),
    S("fit_intercept", Text("Fit an intercept"), bool, True,
      Text("Without one, the fit must pass through the origin.")),
    S("seed", Text("Training seed"), int, 0, Text("For shuffling and for a random start."), 0, 2**32 - 1),
    S("hand_slope", Text("Slope"), float, 0.0, Text("How much your line rises for each unit of x."), -1e15, 1e15),
    S("hand_intercept", Text("Intercept"), float, 0.0, Text("Where your line crosses x = 0."), -1e15, 1e15),
    S("covariance", Text("Covariance"), str, "shared", Text("The shape of each class's bell."),
      options={"shared": Text("Shared (linear)"), "per_class": Text("One per class (quadratic)"),
               "diagonal": Text("Diagonal (naive Bayes)")}),
    S("priors", Text("Priors"), float, None, Text("How common each class is taken to be, before a row is seen."), 1e-9,
      1e9, many=True, auto="auto"),
    S("shrinkage", Text("Shrinkage"), float, 0.0,
      Text("Pulls the covariance toward its diagonal, which steadies it when rows are few."), 0, 1, 0.01),
    S("unbiased", Text("Unbiased covariance"), bool, False,
      Text("Divide by n − K, or n − 1 per class, as R and textbooks do.")),
    S("within", Text("Within-class scatter"), str, "pooled", Text("How the classes' spreads are added up."),
      options={"pooled": Text("Pooled (by class size)"), "equal": Text("Equal (Σ₀ + Σ₁)")}),
]

VIEW = [
    S("threshold", Text("Threshold"), float, 0.5, Text("Predict the positive class above this probability."), 1e-6,
      1 - 1e-6),
    S("angle", Text("Angle"), float, None, Text("Turn the direction that the points are dropped onto."), 0, 180,
      auto="best"),
    S("panel", Text("Side charts"), str, "loss", Text("What the charts on the right show."),
      options={"loss": Text("Loss"), "score": Text("Score"), "weights": Text("Weights"), "decisions": Text("Decisions"),
               "tune": Text("Tune"), "steps": Text("Steps")}),
    S("tune", Text("Tune"), str, None, Text("What the cross-validated loss is drawn against."),
      options={"degree": Text("Degree"), "l1": "L1", "l2": "L2"}, auto="auto"),
    S("folds", Text("Folds", "how many"), int, None,
      Text("The training rows are cut into so many parts, and each is held out in turn."), 2, 1e9,
      options={"loo": Text("Leave one out")}, auto="auto"),
    S("draw", Text("Draw again"), int, 0, Text("Above 0, the seed of thirty other draws of the rows, each fitted."), 0,
      2**31),
    S("view", Text("Main chart"), str, "auto", Text("How to draw data that has more columns than the screen."),
      options={"auto": Text("Predictions"), "slice": Text("A slice through two columns"), "rows": Text("Row by row")}),
    S("x_axis", Text("Across"), str, None, Text("The slice's first column.")),
    S("y_axis", Text("Up"), str, None, Text("The slice's second column.")),
    S("axes", Text("Axes"), float, (),
      Text("The main chart's left, right, bottom and top. They widen to hold every point."), many=True),
    S("residuals", Text("Residuals"), str, "lines",
      Text("Each point's miss. The loss is the mean area of the squares."),
      options={"lines": Text("As lines"), "squares": Text("As squares"), "none": Text("Hidden")}),
    S("bands", Text("Bands"), str, "auto",
      Text("How sure the exact fit is of its line, and where 95% of new points should fall."),
      options={"auto": Text("With an exact solver"), "none": Text("None"), "confidence": Text("Confidence"),
               "prediction": Text("Confidence and prediction")}),
    S("errors", Text("Standard errors"), str, "usual",
      Text("Robust ones stay right where the misses are not all of one size."),
      options={"usual": Text("Usual"), "robust": Text("Robust")}),
    S("show_exact", Text("Show the exact fit"), bool, True, Text("The best possible fit, dashed.")),
    S("show_newton", Text("Show Newton's steps"), bool, False, Text("Newton's method, from the same start.")),
    S("show_least_squares", Text("Show least squares"), bool, False,
      Text("Linear regression on 0/1 labels, as a classifier.")),
    S("show_logistic", Text("Show logistic regression"), bool, False, Text("Its boundary on the same data.")),
    S("compare", Text("Compare", "what to"), str, "classifiers", Text("What to put side by side."),
      options={"classifiers": Text("Models"), "solvers": Text("Solvers"), "sweep": Text("Sweep")}),
    S("large", Text("Large chart"), int, 0,
      Text("Which of the stage's charts has the large place; 0 is the main one."), 0, 2),
    S("tool", Text("Tool"), str, "", Text("What a click on the main chart does.")),
    S("lesson", Text("Lesson"), str, None, Text("The lesson whose card is showing.")),
    S("step", Text("Step"), int, None, Text("The lesson's last step taken; 0 before any."), 0, 1_000),
    S("present", Text("Present"), bool, False, Text("Larger text and marks, and no sidebar.")),
]
# fmt: on

SETTINGS = {setting.name: setting for setting in (*DATA, *MODEL, *VIEW)}
DEFAULTS = {name: setting.default for name, setting in SETTINGS.items()} | {"pins": ()}
FITTED = (*(setting.name for setting in MODEL), "degree", "angle")  # what, beside the data, decides a fit
DATA_SETTINGS = frozenset(setting.name for setting in DATA)


def checked(values: Settings) -> tuple[dict[str, Any], list[str]]:
    """The values that fit the table, and a sentence on each of the others."""
    good, notes = {}, list[str]()
    for name, value in values.items():
        if name not in SETTINGS:
            notes.append(Text("There is no setting “{name}”.", name=name[:40]))
            continue
        try:
            good[name] = SETTINGS[name].check(value)
        except ValueError as fits:
            notes.append(
                Text("“{name}” cannot be “{value}”: it takes {fits}.", name=name, value=str(value)[:40], fits=fits)
            )
    return good, notes
