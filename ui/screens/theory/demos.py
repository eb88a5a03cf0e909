"""The Theory page's demonstrations: sliders in, charts and numbers out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, xlogy

from linear_playground.core import generate
from linear_playground.core.arrays import Array
from linear_playground.core.objectives.losses import CrossEntropy
from linear_playground.core.words import Text, figure
from linear_playground.ui.figures.axes import axes
from linear_playground.ui.figures.chart import Chart
from linear_playground.ui.figures.colours import CLASS_COLOURS, GREY, INK, RUN, TEST, WRONG
from linear_playground.ui.figures.marks import Trace, area, line, markers
from linear_playground.ui.figures.terms import Term
from linear_playground.ui.stage.controls import even_stops

Drawn = tuple[list[Chart], list[list[str]]]

SQUARED = Term(Text("mean squared error"), Text("The mean of the squared misses."))
UNLIKELY = Term(Text("−ln likelihood / n"), Text("How unlikely the points are, if this line is the truth."))
LOSS = Term(Text("loss"), Text("How wrong each weight is, without any penalty."))
BELL = Text("The area of a class's bell is its prior.")
KNOWING = Text("The mean surprise of someone who knows the truth.")
EXTRA = Text("The extra surprise that comes of a wrong belief.")


@dataclass(frozen=True)
class Knob:
    name: str
    label: str
    start: float
    stops: Sequence[float]
    hint: str


@dataclass(frozen=True)
class Demo:
    draw: Callable[..., Drawn]
    knobs: Sequence[Knob]


def _chart(title: str, layout: dict[str, object], moving: list[Trace], still: Sequence[Trace] = ()) -> Chart:
    return Chart(title, layout, still, lambda _: moving)


def _read(term: Term, value: str) -> list[str]:
    return [term, value, term.meaning]


def _bell(x: Array, mean: float, spread: float) -> Array:
    return np.asarray(np.exp(-(((x - mean) / spread) ** 2) / 2) / (spread * np.sqrt(2 * np.pi)))


def least_squares(slope: float, spread: float) -> Drawn:
    x, y = generate("line", n=12, slope=2, intercept=0, noise=0.7).to_numpy().T
    slopes = np.append(np.linspace(0, 4, 81), slope)
    errors = ((slopes[:, None] * x - y) ** 2).mean(axis=1)
    surprise = errors / (2 * spread**2) + np.log(spread * np.sqrt(2 * np.pi))
    offsets = np.append(np.linspace(-3, 3, 31) * spread, np.nan)
    bells = area(
        (x[:, None] + 0.25 * _bell(offsets, 0, spread)).ravel(),
        (slope * x[:, None] + offsets).ravel(),
        RUN,
        0.25,
        Term(Text("noise"), Text("Where a point is likely to fall, if this line is the truth.")),
    )
    data = _chart(
        Term(
            Text("A bell of noise around the line"),
            Text("The nearer a point is to the top of its bell, the likelier it is."),
        ),
        axes("x", "y", (0, 3.3), (-2, 9)),
        [bells, line([0, 4], [0, 4 * slope], RUN, Term("ŷ = w·x", Text("The line with this slope.")))],
        [markers(x, y, CLASS_COLOURS[0], Term(Text("data"), Text("Twelve made-up points.")), 9)],
    )
    curves = [
        line(slopes[:-1], surprise[:-1], TEST, UNLIKELY),
        markers([slope] * 2, [errors[-1], surprise[-1]], RUN, size=11),
    ]
    both = _chart(
        Term(Text("Both are lowest at the same slope"), Text("Two ways to score each slope, which pick the same one.")),
        axes(Text("slope w"), "", (0, 4), (0, 10)),
        curves,
        [line(slopes[:-1], errors[:-1], INK, SQUARED, 2, "dash")],
    )
    return [data, both], [_read(SQUARED, f"{errors[-1]:.3f}"), _read(UNLIKELY, f"{surprise[-1]:.3f}")]


def descent(eta: float, curvature: float) -> Drawn:
    grid, path = np.linspace(-2, 2, 101), -1.5 * (1 - eta * curvature) ** np.arange(9)
    heights = curvature / 2 * path**2
    moving = [
        line(grid, curvature / 2 * grid**2, INK, LOSS, 2),
        line(path, heights, RUN, Term(Text("eight steps"), Text("Where descent goes, from w = −1.5."))),
        markers(path, heights, RUN, size=9),
    ]
    chart = _chart(
        Term(Text("Steps down a bowl"), Text("The loss of each weight, and the way that descent takes.")),
        axes(Text("weight w"), Text("loss"), (-2, 2), (-0.2, 5)),
        moving,
    )
    factor, limit = f"{1 - eta * curvature:.2f}", figure(2 / curvature)
    return [chart], [
        [Text("each step multiplies w by"), factor, Text("Between −1 and 1, the run converges.")],
        [Text("limit of η"), limit, Text("Past this rate, the run diverges.")],
    ]


def penalties(strength: float) -> Drawn:
    grid = np.linspace(-1, 2, 121)
    kinds = [
        (
            Term(Text("Ridge: near zero, never on it"), Text("The penalty is λ times the weight's square.")),
            Text("ridge's weight"),
            np.square,
            1 / (1 + strength),
        ),
        (
            Term(Text("The lasso: into the corner"), Text("The penalty is λ times the weight's plain size.")),
            Text("the lasso's weight"),
            np.abs,
            max(1 - strength / 2, 0),
        ),
    ]
    charts = []
    for title, _, size, lowest in kinds:
        moving = [
            line(
                grid,
                strength * size(grid),
                WRONG,
                Term(Text("penalty"), Text("The charge for the weight's size.")),
                2,
                "dot",
            ),
            line(
                grid,
                (grid - 1) ** 2 + strength * size(grid),
                RUN,
                Term(Text("their sum"), Text("The loss plus the penalty. The dot is its lowest point.")),
                3,
            ),
            markers([lowest], [(lowest - 1) ** 2 + strength * size(lowest)], RUN, size=12),
        ]
        plain = line(grid, (grid - 1) ** 2, INK, LOSS, 2, "dash")
        charts.append(_chart(title, axes(Text("weight w"), "", (-1, 2), (-0.1, 3)), moving, [plain]))
    return charts, [[name, f"{lowest:.2f}", Text("Where the sum is lowest.")] for _, name, _, lowest in kinds]


def sigmoid(gap: float, prior: float) -> Drawn:
    x = np.linspace(-5, 5, 161)
    weighed = [share * _bell(x, mean, 1) for share, mean in ((1 - prior, -gap / 2), (prior, gap / 2))]
    bells = [
        area(np.pad(x, 1, "edge"), np.pad(bell, 1), CLASS_COLOURS[k], 0.5, Term(Text("class {number}", number=k), BELL))
        for k, bell in enumerate(weighed)
    ]
    b = float(np.log(prior / (1 - prior)))
    posterior = [
        line(x, expit(gap * x + b), RUN, Term("σ(wx + b)", Text("The sigmoid of a straight line.")), 3),
        markers(
            x[::8],
            (weighed[1] / (weighed[0] + weighed[1]))[::8],
            INK,
            Term(Text("Bayes' rule"), Text("The share of the two bells' total height that belongs to class 1.")),
        ),
    ]
    charts = [
        _chart(
            Term(Text("Two bells of one width"), Text("How common each value of x is in each class.")),
            axes("x", Text("prior × density"), (-5, 5), (0, 0.4)),
            bells,
        ),
        _chart(
            Term(Text("Their posterior is a sigmoid"), Text("The probability of class 1, once x is known.")),
            axes("x", Text("p(class 1 | x)"), (-5, 5), (-0.03, 1.03)),
            posterior,
        ),
    ]
    return charts, [
        ["w", f"{gap:.2f}", Text("How steep the sigmoid is.")],
        ["b", f"{b:.2f}", Text("The log-odds at x = 0.")],
    ]


def entropy(p: float, q: float) -> Drawn:
    def cross(truth: Array | float, belief: Array | float) -> Array:
        return np.asarray(-xlogy(truth, belief) - xlogy(1 - truth, 1 - belief))

    grid = np.linspace(0.005, 0.995, 199)
    own, paid = float(cross(p, p)), float(cross(p, q))
    moving = [
        line(
            grid,
            cross(p, grid),
            RUN,
            Term(Text("cross-entropy H(p, q), as q varies"), Text("The mean surprise of each belief, at this truth.")),
        ),
        line([q, q], [own, paid], WRONG, Term("KL(p ‖ q)", EXTRA), 5),
        line([0, 1], [own, own], GREY, Term("H(p)", KNOWING), 1, "dot"),
        markers([p, q], [own, paid], RUN, size=11),
    ]
    chart = _chart(
        Term(
            Text("The price of believing q when the truth is p"),
            Text("A wrong belief is surprised more, on average, than a right one."),
        ),
        axes(Text("probability"), Text("nats"), (0, 1), (0, 3)),
        moving,
        [
            line(
                grid,
                cross(grid, grid),
                INK,
                Term(Text("entropy, as p varies"), Text("The mean surprise of someone who knows each truth.")),
                2,
                "dash",
            )
        ],
    )
    return [chart], [
        [Text("entropy"), f"{own:.3f}", KNOWING],
        [Text("+ KL divergence"), f"{paid - own:.3f}", EXTRA],
        [Text("= cross-entropy"), f"{paid:.3f}", Text("The mean surprise of this belief.")],
    ]


def convexity(w: float) -> Drawn:
    x, y = np.array([-2, -1.5, -1, -0.4, 0.4, 1, 1.5, 2]), np.array([0, 0, 0, 1, 0, 1, 1, 1.0])
    grid = np.append(np.linspace(-9, 9, 181), w)
    scores, p = grid[:, None] * x, expit(w * x)
    landscapes = {
        Term(
            Text("Squared error: flat far out, and not convex"),
            Text("The squared error of the probabilities, for each weight."),
        ): (
            ((expit(scores) - y) ** 2).mean(axis=1),
            np.mean(2 * (p - y) * p * (1 - p) * x),
        ),
        Term(
            Text("Cross-entropy: one convex bowl"),
            Text("The cross-entropy of the same probabilities, for each weight."),
        ): (CrossEntropy().rows(scores, y).mean(axis=1), np.mean((p - y) * x)),
    }
    charts = []
    for title, (loss, slope) in landscapes.items():
        tangent = line(
            [w - 2, w + 2],
            [loss[-1] - 2 * slope, loss[-1] + 2 * slope],
            WRONG,
            Term(Text("slope here"), Text("All that a step of descent can see.")),
            3,
        )
        layout = axes(Text("weight w"), Text("loss"), (-9, 9), (0, 1.1 * loss[:-1].max()))
        charts.append(
            _chart(
                title,
                layout,
                [tangent, markers([w], loss[-1:], RUN, size=12)],
                [line(grid[:-1], loss[:-1], INK, width=2)],
            )
        )
    names = Text("slope of squared error"), Text("slope of cross-entropy")
    return charts, [
        [name, f"{slope:.4f}", Text("Near 0, descent hardly moves.")]
        for name, (_, slope) in zip(names, landscapes.values(), strict=True)
    ]


_CHANCES = even_stops(0.05, 0.95, 0.01)
DEMOS = {
    "least_squares": Demo(
        least_squares,
        [
            Knob("slope", Text("Slope w"), 1.2, even_stops(0, 4, 0.05), Text("Find the likeliest line.")),
            Knob("spread", Text("Noise σ"), 0.7, even_stops(0.3, 2, 0.05), Text("It never moves the minimum.")),
        ],
    ),
    "descent": Demo(
        descent,
        [
            Knob("eta", Text("Learning rate η"), 0.15, even_stops(0.05, 1.2, 0.01), Text("It sets each step's size.")),
            Knob("curvature", Text("Curvature c"), 2, even_stops(0.5, 4, 0.1), Text("How steep the bowl is.")),
        ],
    ),
    "penalties": Demo(
        penalties,
        [Knob("strength", Text("Penalty λ"), 0.6, even_stops(0, 4, 0.05), Text("Without it, the best weight is 1."))],
    ),
    "sigmoid": Demo(
        sigmoid,
        [
            Knob("gap", Text("Gap between the means"), 2, even_stops(0, 5, 0.1), Text("It sets the slope w.")),
            Knob("prior", Text("Prior of class 1"), 0.5, _CHANCES, Text("It sets the intercept b.")),
        ],
    ),
    "entropy": Demo(
        entropy,
        [
            Knob("p", Text("Truth p"), 0.7, _CHANCES, Text("How often the coin lands heads.")),
            Knob("q", Text("Belief q"), 0.3, _CHANCES, Text("How often the model says it does.")),
        ],
    ),
    "convexity": Demo(
        convexity,
        [
            Knob(
                "w",
                Text("Weight w"),
                -6,
                even_stops(-9, 9, 0.1),
                Text("Far to the left, the model is confidently wrong."),
            )
        ],
    ),
}
