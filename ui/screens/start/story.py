"""The start page's run, and what is said of it. It depends on the step size alone, so all visitors share it."""

from functools import cache, lru_cache

from linear_playground.core import LinearRegression
from linear_playground.core.arrays import Array
from linear_playground.core.solvers.plan import eta_limit
from linear_playground.core.words import Text, figure
from linear_playground.ui import stage
from linear_playground.ui.data.sources import sample
from linear_playground.ui.figures.chart import Chart
from linear_playground.ui.figures.opening import learning_line
from linear_playground.ui.figures.terms import STEP
from linear_playground.ui.language import spoken
from linear_playground.ui.stage import Json, Message
from linear_playground.ui.stage.controls import free_slider, log_stops

STEPS, FIRST_ETA = 40, 0.08
STOPS = log_stops(0.01, 3)
BAD_GUESS = (4.0, 0.005)  # an intercept and a slope: the heavier the car, the further it goes
FAULTS = {
    "diverged": (
        Text("You broke it."),
        Text("The steps are so big that each one jumps over the best line, and lands further off than the last."),
    ),
    "overshoot": (
        Text("It swings."),
        Text("The steps are so big that the line jumps from side to side, and does not settle."),
    ),
    "unfinished": (
        Text("Too slow."),
        Text("The steps are so small that after {steps:#step} the line is still on its way.", steps=STEPS),
    ),
}


@cache
def _cars() -> tuple[Array, Array]:
    frame = sample("auto_mpg").frame
    return frame[["weight"]].to_numpy(float), frame["mpg"].to_numpy(float)


@cache
def _chart(language: str) -> Chart:
    """One for each language, since the titles of its axes are in the one that is spoken."""
    X, y = _cars()
    return learning_line(X[:, 0], y, sample("auto_mpg").frame["car_name"].tolist())


@lru_cache(maxsize=len(STOPS))
def run(eta: float) -> LinearRegression:
    return LinearRegression(solver="descent", eta=eta, epochs=STEPS, init=BAD_GUESS).fit(*_cars())


def _miss(model: LinearRegression, step: int) -> float:
    return float(model.history_.train_loss[step] ** 0.5)


def remark(model: LinearRegression) -> Json:
    """The run's own finding, in a beginner's words."""
    diagnosis = model.diagnose()
    finding = next((finding for finding in diagnosis.training.findings if not finding.is_note), None)
    if finding is None:
        text = Text(
            "In {steps:#step} the line finds that every extra 1,000 pounds costs a car {cost} miles per gallon.",
            steps=diagnosis.converged_epoch or STEPS,
            cost=figure(-1_000 * model.coef_[0], 2),
        )
        return {"tone": "good", "lead": Text("It learns."), "text": text}
    lead, text = FAULTS.get(finding.kind, FAULTS["overshoot"])
    action = {"label": Text("Mend it"), "values": {"eta": finding.fix.get("eta", FIRST_ETA)}}
    return {"tone": "bad", "lead": lead, "text": text, "action": action}


def _moment(model: LinearRegression, step: int) -> Json:
    miss = Text("{miles} miles per gallon", miles=figure(_miss(model, step), 2))
    meaning = Text("How far the line is from a typical car. Learning makes this smaller.")
    return {"readout": [[Text("typical miss"), miss, meaning]]}


def content(eta: float, message: Message, playing: bool) -> Json:
    """A run that is about to play brings its frames along."""
    model, chart = run(eta), _chart(spoken())
    last, said = model.history_.epochs, remark(model)
    steps = list(range(last + 1))
    meaning = Text("How far the line moves at each step. It is also called the learning rate, η.")
    hint = Text("Drag it into the red, and see what happens.")
    if said["tone"] == "bad":
        hint = Text("Drag it back, or let the app mend it.")
    slider = free_slider("eta", Text("Step size"), eta, STOPS, meaning)
    frames = [
        _moment(model, step) | {"epoch": step, "now": [chart.now(model, step)]}
        for step in (steps if playing else message.wanted(steps))
    ]
    return _moment(model, last) | {
        "heading": "Linear Playground",
        "lead": Text("Watch a model learn, break it, and find out why."),
        "sliders": [slider | {"hint": hint, "limit": eta_limit(model.problem_, "descent")}],
        "remark": said,
        "charts": stage.charts_content([chart], message.have, model, last),
        "timeline": {"unit": STEP, "meaning": STEP.meaning, "total": last, "epochs": steps, "run": eta},
        "frames": frames,
    }
