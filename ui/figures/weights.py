"""A run's weights, beside the exact fit's with their intervals."""

import numpy as np

from linear_playground.core.arrays import Array, spread_out
from linear_playground.core.evaluation.inference import coefficient_table
from linear_playground.core.words import Text
from linear_playground.ui.settings.presets import true_mean

from .axes import axes, span_of, ticks, within
from .chart import Chart
from .colours import GREY, INK, RUN, TRUTH, faded
from .marks import Trace, error_bars, markers
from .scenes.trained import TrainedScene, effects
from .terms import EXACT_FIT, THIS_RUN, Term, noted

MOST_WEIGHTS = 12
STANDARDISED = Text("standardised weight")
TRUE_WEIGHT = Term(Text("true"), Text("The weight that these made-up rows were made with."))


def _spreads(scene: TrainedScene) -> Array:
    """Of the scaled columns, without the intercept's."""
    design = scene.problem.design
    if design.scale == "standard" and design.first:
        return np.ones(len(design.unit))
    return np.asarray(scene.problem.Z[spread_out(scene.problem.n, 5_000), design.first :].std(axis=0))


def standardised(scene: TrainedScene, stack: Array) -> Array:
    """What a standard deviation of each column adds to the score. Each set of weights comes flat, with no intercept."""
    return np.reshape(stack[..., scene.problem.design.first :] * _spreads(scene), (len(stack), -1))


def _true_weights(scene: TrainedScene) -> Array | None:
    """A generator's, where this model has the same terms and makes the same of a score."""
    truth, score = scene.truth, np.ones(1)
    if truth is None or len(truth) != len(scene.problem.design.terms):
        return None
    return truth if np.allclose(scene.problem.loss.predict(score), true_mean(scene.settings["data"], score)) else None


def weights_chart(scene: TrainedScene) -> Chart:
    """Standardised, so that they compare. Made-up data's stay in its own units, in which the truth is stated."""
    problem, design, known = scene.problem, scene.problem.design, scene.problem.optimum
    truth = _true_weights(scene)
    factors = np.ones(len(design.terms))
    if truth is None:
        factors = np.append(np.zeros(design.first), _spreads(scene) * design.finite_unit)

    def contrast(weights: Array) -> Array:
        """Softmax shows its last class, against its first."""
        return np.asarray(weights[..., -1, :] - weights[..., 0, :]) if len(problem.shape) == 2 else weights

    def heights(weights: Array) -> Array:
        return np.asarray((design.to_user(contrast(weights)) * factors)[..., chosen])

    plain = scene.studies.unpenalised
    anchor = next((fit.weights for fit in (plain, known) if fit and fit.finite), None)
    anchor = scene.history.scaled[int(scene.history.train_loss.argmin())] if anchor is None else anchor
    sizes = np.atleast_2d(effects(problem, np.broadcast_to(contrast(anchor), anchor.shape)))[-1]
    candidates = np.arange(design.first if truth is None else 0, len(factors))
    chosen = np.sort(candidates[np.argsort(-sizes[candidates], kind="stable")[:MOST_WEIGHTS]])
    places, still, ends = np.arange(len(chosen)), [], [np.zeros(1), heights(anchor)]
    # An interval is the exact fit's, so it goes through that fit's mark: the run's own, unless the run is iterative.
    exact_places = places + 0.2 if scene.iterative else places

    if plain is not None and plain.finite and plain.spread is not None and scene.settings["show_exact"]:
        unpenalised = problem.penalised(l1=0.0, l2=0.0)
        unpenalised.optimum = plain
        table = coefficient_table(unpenalised, plain.weights).tail(len(factors))
        low, high = (table[end].to_numpy()[chosen] * factors[chosen] for end in ("ci_low", "ci_high"))
        name = Term(
            Text("95% interval, with no penalty") if problem.regulariser else Text("95% interval"),
            Text("The values of this weight that the rows cannot rule out."),
        )
        still.append(error_bars(exact_places, low, high, GREY, name))
        ends += [end[np.isfinite(end)] for end in (low, high)]
    if truth is not None:
        still.append(markers(places - 0.2, truth[chosen], TRUTH, TRUE_WEIGHT, 9, "diamond"))
        ends.append(truth[chosen])
    span = span_of(np.concatenate(ends), 0.15)

    def run(scene: TrainedScene) -> list[Trace]:
        traces = []
        if (redraws := scene.studies.redraws) is not None:
            across = places + np.linspace(-0.12, 0.12, len(redraws))[:, None]
            dots = within(heights(redraws).ravel(), span)
            traces.append(markers(across.ravel(), dots, faded(RUN, 0.35), scene.redraws_name, 4))
        if scene.best is not None and scene.iterative:
            traces.append(markers(exact_places, heights(scene.best.weights), INK, EXACT_FIT, 10, "square-open"))
        return traces

    def now(scene: TrainedScene, epoch: int) -> list[Trace]:
        return [markers(places, within(heights(scene.history.scaled[epoch]), span), RUN, THIS_RUN, 10)]

    layout = axes("", STANDARDISED if truth is None else Text("weight"), (-0.6, len(places) - 0.4), span)
    layout["xaxis"] |= ticks([design.terms[j] for j in chosen])
    classes = scene.data.class_names
    words = Text("Weights")
    if anchor.ndim == 2:
        words = Text("Weights of {last} against {first}", last=classes[-1], first=classes[0])
    title = Term(words, Text("How much each column counts in the prediction: at zero, not at all."))
    note = Text("the {shown} that move the score most, of {total}", shown=len(chosen), total=len(candidates))
    return Chart(
        noted(title, note) if len(candidates) > len(chosen) else title, layout, still, run, now, watch=("degree",)
    )
