"""The maths of any model that minimises a loss, with one step worked out."""

import inspect
from typing import Any

import numpy as np

from linear_playground.core.objectives import losses
from linear_playground.core.objectives.losses import Kind
from linear_playground.core.solvers import least_squares, newton
from linear_playground.core.solvers.trainer import first_gradient

from .latex import matrix, number, part, sources

MODELS = {
    Kind.SQUARED: (
        r"\hat y = w^\top x + b",
        r"L = \frac1n \sum_i (\hat y_i - y_i)^2",
        r"\frac2B \sum_{i \in \text{batch}} (\hat y_i - y_i)\, z_i",
    ),
    Kind.LOGISTIC: (
        r"p = \sigma(w^\top x + b) = \frac{1}{1 + e^{-(w^\top x + b)}}",
        r"L = -\frac1n \sum_i \bigl[\, y_i \ln p_i + (1 - y_i) \ln (1 - p_i) \bigr]",
        r"\frac1B \sum_{i \in \text{batch}} (p_i - y_i)\, z_i",
    ),
    Kind.SOFTMAX: (
        r"p_k = \frac{e^{w_k^\top x + b_k}}{\sum_l e^{w_l^\top x + b_l}}",
        r"L = -\frac1n \sum_i \ln p_{i, y_i}",
        r"\frac1B \sum_{i \in \text{batch}} (p_{ik} - [y_i = k])\, z_i",
    ),
}
RULES = {
    "descent": r"w \leftarrow w - \eta\, g",
    "momentum": r"v \leftarrow 0.9\, v + g, \quad w \leftarrow w - \eta\, v",
    "adam": (
        r"m \leftarrow 0.9\, m + 0.1\, g, \quad s \leftarrow 0.999\, s + 0.001\, g^2, \quad w \leftarrow w "
        r"- \eta\, \hat m / (\sqrt{\hat s} + 10^{-8})"
    ),
}


def show(model: Any) -> None:
    problem, plan = model.problem_, model.plan_
    form, loss, gradient = MODELS[problem.loss.kind]
    part("Model", "Each row gets a score that is linear in its features.", form)
    part(
        "Strategy",
        "Choose the weights with the lowest mean loss on the training rows.",
        loss + rf" + {number(problem.l2)}\, \lVert w \rVert^2" * bool(problem.l2),
    )
    scaled = "Here $z$ is a row of scaled features" + (
        ", behind a 1 for the intercept, which is the first weight." if problem.design.first else "."
    )
    start = plan.start.ravel()
    if plan.solver == "closed_form":
        ridge = rf" + {number(problem.l2)}\, I'" * bool(problem.l2)
        part(
            "Algorithm",
            f"Set the gradient to zero, and solve the normal equations. {scaled}",
            rf"\Bigl(\tfrac1n Z^\top Z{ridge}\Bigr)\, w = \tfrac1n Z^\top y",
        )
        left = problem.design.gram + problem.l2 * np.diag(np.arange(problem.size) >= problem.design.first)
        part(
            "With this run's numbers",
            "",
            rf"{matrix(left)} {matrix(model.weights_)} = {matrix(problem.y @ problem.Z / problem.n)}",
        )
        sources(losses.SquaredError.rows, least_squares.least_squares)
        return
    if plan.solver == "newton":
        part(
            "Algorithm",
            f"Newton's method jumps to the bottom of the parabola that fits the loss here. {scaled}",
            r"w \leftarrow w - H^{-1} g, \qquad g = \nabla L, \quad H = \nabla^2 L",
        )
        first = model.history_.scaled[1].ravel()
        part(
            "The first step",
            "Its length is halved or doubled where that lowers the loss more.",
            rf"g = {matrix(problem.gradient(plan.start).ravel())}, \qquad w = {matrix(start)} - "
            rf"{matrix(start - first)} = {matrix(first)}",
        )
        sources(type(problem.loss).rows, type(problem.loss).hessian, newton.newton)
        return
    penalty = r" + 2 \cdot \text{l2} \cdot w" * bool(problem.l2)
    part(
        "Algorithm",
        f"Step against the gradient $g$ of a batch of $B$ = {plan.batch_size:,} rows. {scaled}",
        rf"g = {gradient}{penalty}, \qquad {RULES[plan.solver]}",
    )
    g = first_gradient(problem, plan).ravel()
    move = g / (np.abs(g) + 1e-8) if plan.solver == "adam" else g
    part(
        "The first step",
        "Course code often sums over the batch instead; its rate for the same step is $\\eta / B = "
        f"{number(plan.eta / plan.batch_size)}$.",
        rf"g = {matrix(g)}, \qquad w = {matrix(start)} - {number(plan.eta)} {matrix(move)} "
        rf"= {matrix(start - plan.eta * move)}",
    )
    from linear_playground.core.solvers.minibatch import run_epochs  # imports Numba

    sources(type(problem.loss).rows, inspect.unwrap(run_epochs))
