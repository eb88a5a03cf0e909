"""The maths of any model that minimises a loss, with one step worked out.

The loss, the penalty and the update rule supply their own formulas.
"""

from typing import Any

import numpy as np

from linear_playground.core.arrays import Array
from linear_playground.core.models.trained import TrainedModel
from linear_playground.core.objectives.problem import Problem
from linear_playground.core.solvers import bfgs, least_squares, newton
from linear_playground.core.solvers.exact import Method, method_of
from linear_playground.core.solvers.worked import descent_step, newton_step
from linear_playground.core.words import Text
from linear_playground.ui.language import tr

from .latex import ALGORITHM, MODEL, MOST_ROWS, NUMBERS, STRATEGY, beside, matrix, number, part, sources, table

MOST_HESSIAN = 1e9  # rows × weights² of a Hessian that is worked out only to be shown


def show(model: TrainedModel) -> None:
    problem = model.problem_
    _model(problem)
    _strategy(problem)
    if model.plan_.iterative:
        code = _descent(model)
    elif method_of(problem) is Method.NORMAL_EQUATIONS:
        code = _normal_equations(model)
    elif method_of(problem) is Method.COORDINATE_DESCENT:
        code = _coordinate_descent(model)
    else:
        code = _newton(model)
    _to_page(model, Text("The run ends at these weights"), model.weights_)
    sources(type(problem.loss).rows, *code)


def _each(problem: Problem) -> str:
    """A row's weight, to stand before its term in a sum."""
    return "" if problem.train.weights is None else r"c_i\, "


def _model(problem: Problem) -> None:
    design = problem.design
    words = [Text("Each row gets a score that is linear in its scaled features $z_i$.")]
    if design.first:
        words.append(Text("They follow a 1, whose weight $w_0$ is the intercept."))
    if design.scale == "none":
        scaling = ["z_{ij} = x_{ij}"]
    elif design.centre.any():
        scaling = [
            r"z_{ij} = \frac{x_{ij} - \bar x_j}{u_j}",
            rf"\bar x = {matrix(design.centre)}",
            f"u = {matrix(design.finite_unit)}",
        ]
    else:
        scaling = [r"z_{ij} = \frac{x_{ij}}{u_j}", f"u = {matrix(design.finite_unit)}"]
    if np.isinf(design.unit).any():
        words.append(Text("A column that never varies has $u_j = 0$, and is set to 0."))
    part(MODEL, words, problem.loss.formulas.prediction, beside(scaling))


def _strategy(problem: Problem) -> None:
    penalty, formulas = problem.regulariser, problem.loss.formulas
    words = [
        Text(
            "Choose the weights with the lowest {measure} on the $n$ = {n} training rows.",
            measure=problem.objective_name,
            n=problem.n,
        )
    ]
    if penalty:
        words.append(Text("The penalty is on $w'$, which is $w$ with 0 in place of any intercept."))
    if problem.train.weights is not None:
        words.append(Text("Row $i$ has the weight $c_i$; the weights are scaled to average 1."))
    given = [f"{symbol} = {number(value)}" for symbol, value in (problem.loss.symbols | penalty.symbols).items()]
    objective = rf"L = \frac1n \sum_i {_each(problem)}{formulas.loss}{penalty.formula}"
    part(STRATEGY, words, beside([objective, *given]))


def _gradient(problem: Problem, over: str) -> str:
    g = "g_k" if len(problem.shape) == 2 else "g"
    return rf"{g} = {over} {_each(problem)}{problem.loss.formulas.slope}\, z_i{problem.regulariser.gradient_formula}"


def _parabola(problem: Problem) -> str:
    H, bend = "H_{kl}" if len(problem.shape) == 2 else "H", problem.loss.formulas.bend
    hessian = rf"{H} = \frac1n \sum_i {_each(problem)}{bend}\, z_i z_i^\top{problem.regulariser.hessian_formula}"
    return beside([_gradient(problem, r"\frac1n \sum_i"), hessian])


def _rows(problem: Problem, rows: Array, weights: Array | None = None) -> str:
    """The first of some rows and, given weights, their scores and slopes."""
    some = rows[:MOST_ROWS]
    Z, y = problem.Z[some], problem.y[..., some]
    columns = {"z_i": Z, "y_i": y if y.ndim == 1 else y.argmax(axis=0)}
    if problem.train.weights is not None:
        columns["c_i"] = problem.train.weights[some]
    if weights is not None:
        scores = weights @ Z.T
        columns |= {r"w^\top z_i": scores.T, problem.loss.formulas.slope: problem.loss.slope(scores, y).T}
    return table(rows, columns)


def _weights(weights: Array) -> str:
    """A column, or a column for each class."""
    return matrix(weights.T)


def _descent(model: TrainedModel) -> list[Any]:
    from linear_playground.core.solvers.minibatch import run_epochs  # imports Numba

    problem, plan = model.problem_, model.plan_
    rule, penalty, step = plan.rule, problem.regulariser, descent_step(problem, plan)
    words = [Text("Step against the gradient $g$ of a batch of $B$ = {n} rows.", n=plan.batch_size)]
    formulas = [_gradient(problem, rf"\frac1B \sum_{{i \in \text{{{tr('batch')}}}}}"), rule.formula]
    if rule.swings:
        words.append(Text("The rule's memory starts at zero, and $t$ counts the steps."))
    if plan.decay:
        words.append(
            Text(r"In epoch $e$, counted from 0, $\eta$ is divided by $1 + {decay}\, e$.", decay=number(plan.decay))
        )
    if not penalty.smooth:
        words.append(Text("Then L1 moves each weight toward zero, and stops it there."))
        share = step.share
        if share < 1:
            words.append(
                Text(
                    "The last batch is short, so that move is scaled by how full the batches are: {share:.4g}.",
                    share=share,
                )
            )
        formulas.append(
            penalty.proximal_formula(rule.rate_formula if share == 1 else rf"{share:.4g}\, {rule.rate_formula}")
        )
    part(ALGORITHM, words, *formulas)

    move = (plan.start - step.moved) / plan.eta
    update = rf"w = {_weights(plan.start)} - {number(plan.eta)} {_weights(move)} = {_weights(step.moved)}"
    worked = [_rows(problem, step.rows, plan.start), beside([f"g = {_weights(step.gradient)}", update])]
    if not penalty.smooth:
        shrunk = tr(r"\text{{toward 0 by }} {distance}", distance=_weights(step.threshold))
        worked.append(rf"{shrunk}: \quad w = {_weights(step.end)}")
    part(
        Text("The first step"),
        [
            Text(
                "Its batch is these training rows. Course code often sums over the batch instead; its rate for "
                r"the same step is $\eta / B = {eta}$.",
                eta=number(plan.eta / plan.batch_size),
            )
        ],
        *worked,
    )
    if model.history_.epochs > 1 or plan.batch_size < problem.n:
        _to_page(model, Text("After that step"), step.end)
    code = [type(problem.loss).slope, type(rule).update]
    return [*code, run_epochs] if penalty.smooth else [*code, type(penalty).proximal, run_epochs]


def _normal_equations(model: TrainedModel) -> list[Any]:
    problem, zero = model.problem_, np.zeros(model.problem_.shape)
    words, Zt = [Text("Set the gradient to zero, and solve the normal equations. $Z$ has the rows $z_i$.")], r"Z^\top"
    if problem.train.weights is not None:
        words.append(Text("$C$ has the rows' weights on its diagonal."))
        Zt = r"Z^\top C"
    ridge = ""
    if problem.regulariser:
        words.append(Text("$I'$ is the identity with 0 in any intercept's place."))
        ridge = r" + \lambda_2\, I'"
    part(ALGORITHM, words, rf"\Bigl(\tfrac1n {Zt} Z{ridge}\Bigr)\, w = \tfrac1n {Zt} y")
    left, right = problem.design.gram + np.diag(problem.shrink) / 2, -problem.gradient(zero) / 2
    equations = rf"{matrix(left)} {matrix(model.weights_)} = {matrix(right)}"
    part(NUMBERS, [], _rows(problem, np.arange(problem.n)), equations)
    return [least_squares.least_squares]


def _newton(model: TrainedModel) -> list[Any]:
    problem, method = model.problem_, method_of(model.problem_)
    words = [Text("Newton's method jumps to the bottom of the parabola that fits the loss here.")]
    if method is not Method.NEWTON:
        words.append(
            Text(
                "This problem is large, so most steps use {method}'s estimate of $H$ in its place.", method=method.value
            )
        )
    part(ALGORITHM, words, r"w \leftarrow w - H^{-1} g", _parabola(problem))
    if method is not Method.NEWTON:
        return [type(problem.loss).bend, bfgs.bfgs if method is Method.BFGS else bfgs.limited_bfgs]

    step, end = newton_step(problem, model.plan_), model.history_.scaled[1]
    move, sentences = step.start - end, []
    if not np.allclose(step.start, model.plan_.start):
        sentences.append(
            Text("It sets out from the weights below, where the parabola is a better guide than at the run's start.")
        )
    # The step solves H·move = length·g.
    length = float(move.ravel() @ step.hessian @ move.ravel() / (move.ravel() @ step.gradient or 1))
    if move.any() and length < 0.99:
        sentences.append(Text("The whole jump would not lower the loss, so it is halved until it does."))
    if len(problem.shape) == 2:
        sentences.append(Text("$g$ and $H$ run through each class's weights in turn. The classes' steps sum to zero."))
    part(
        Text("The first step"),
        sentences,
        _rows(problem, np.arange(problem.n), step.start),
        beside([f"g = {matrix(step.gradient)}", f"H = {matrix(step.hessian)}"]),
        rf"w = {_weights(step.start)} - {_weights(move)} = {_weights(end)}",
    )
    return [type(problem.loss).bend, newton.newton]


def _coordinate_descent(model: TrainedModel) -> list[Any]:
    from linear_playground.core.solvers.coordinate import sweep  # imports Numba

    problem = model.problem_
    words = [
        Text(
            "L1 has a corner at zero, so no formula gives the minimum. Coordinate descent moves one weight at a time "
            "to its best value on the parabola that fits the loss, and updates $g$. The intercept has no threshold."
        )
    ]
    if not problem.loss.quadratic:
        words.append(Text("Once the weights are at rest, it fits a new parabola there."))
    threshold = (
        r"a = H_{jj}\, w_j - g_j, \qquad "
        r"w_j \leftarrow \frac{\operatorname{sign}(a)\, \max(|a| - \lambda_1,\ 0)}{H_{jj}}"
    )
    part(ALGORITHM, words, threshold, _parabola(problem))
    if problem.n * problem.size**2 <= MOST_HESSIAN:
        step = newton_step(problem, model.plan_)
        parabola = [f"w = {_weights(step.start)}", f"g = {matrix(step.gradient)}", f"H = {matrix(step.hessian)}"]
        part(Text("The first parabola"), [], _rows(problem, np.arange(problem.n), step.start), beside(parabola))
    part(
        Text("The check at the end"),
        [
            Text(
                r"A weight in use has $g_j = -\lambda_1 \operatorname{sign}(w_j)$. One at zero has "
                r"$|g_j| \le \lambda_1$: its slope is too gentle to pay for the penalty."
            )
        ],
        beside([f"w = {_weights(model.weights_)}", f"g = {_weights(problem.gradient(model.weights_))}"]),
    )
    return [type(problem.loss).bend, sweep]


def _to_page(model: TrainedModel, title: str, weights: Array) -> None:
    """From the scaled weights to the numbers that the page shows."""
    problem, design = model.problem_, model.design_
    user, words = design.to_user(weights), [Text("The page shows the weights in the units of the data.")]
    slopes = "w_j" if design.scale == "none" else r"\frac{w_j}{u_j}"
    formulas = [f"w = {_weights(weights)}", rf"\beta_j = {slopes} = {_weights(user[..., design.first :])}"]
    if design.first:
        intercept = r"w_0 - \sum_j \beta_j\, \bar x_j" if design.centre.any() else "w_0"
        value = number(float(user[0])) if user.ndim == 1 else matrix(user[None, :, 0])
        formulas.append(f"b = {intercept} = {value}")
    if problem.reference is not None:
        words.append(
            Text("Each class has a column; the table of coefficients takes the first from each of the others.")
        )
    part(title, words, beside(formulas))
