"""Model, strategy and algorithm, with this run's numbers in one worked step, and the code that does it."""

import inspect
import re
from typing import Any

import numpy as np
import streamlit as st

from core import FisherLDA, GaussianClassifier
from core.arrays import Array
from core.models import generative
from core.training import least_squares, losses, newton
from core.training.losses import Kind
from core.training.trainer import first_gradient

from ..figures.scene import Scene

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


def number(value: float) -> str:
    return re.sub(r"e\+?(-?)0*(\d+)", r"{\\times}10^{\1\2}", f"{value + 0.0:.4g}")


def matrix(values: Array, most: int = 4) -> str:
    """A vector as a column. What does not fit is shown as dots."""
    grid = values.reshape(len(values), -1)
    rows = [" & ".join([*map(number, row[:most]), *[r"\cdots"] * (len(row) > most)]) for row in grid[:most]]
    return r"\begin{pmatrix}" + r" \\ ".join(rows + [r"\vdots"] * (len(grid) > most)) + r"\end{pmatrix}"


def _part(title: str, words: str, *formulas: str) -> None:
    st.markdown(f"**{title}.** {words}")
    for formula in formulas:
        st.latex(formula)


def show(scene: Scene) -> None:
    explain = _trained if scene.history else _gaussian if isinstance(scene.model, GaussianClassifier) else _fisher
    sources = explain(scene.model)
    with st.expander("The source of `core` that does it"):
        for source in sources:
            st.code(inspect.cleandoc("\n" + inspect.getsource(source)), language="python")


def _trained(model: Any) -> list[Any]:
    problem, plan = model.problem_, model.plan_
    form, loss, gradient = MODELS[problem.loss.kind]
    _part("Model", "Each row gets a score that is linear in its features.", form)
    _part(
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
        _part(
            "Algorithm",
            f"Set the gradient to zero, and solve the normal equations. {scaled}",
            rf"\Bigl(\tfrac1n Z^\top Z{ridge}\Bigr)\, w = \tfrac1n Z^\top y",
        )
        left = problem.design.gram + problem.l2 * np.diag(np.arange(problem.size) >= problem.design.first)
        _part(
            "With this run's numbers",
            "",
            rf"{matrix(left)} {matrix(model.weights_)} = {matrix(problem.y @ problem.Z / problem.n)}",
        )
        return [losses.SquaredError.rows, least_squares.least_squares]
    if plan.solver == "newton":
        _part(
            "Algorithm",
            f"Newton's method jumps to the bottom of the parabola that fits the loss here. {scaled}",
            r"w \leftarrow w - H^{-1} g, \qquad g = \nabla L, \quad H = \nabla^2 L",
        )
        first = model.history_.scaled[1].ravel()
        _part(
            "The first step",
            "Its length is halved or doubled where that lowers the loss more.",
            rf"g = {matrix(problem.gradient(plan.start).ravel())}, \qquad w = {matrix(start)} - "
            rf"{matrix(start - first)} = {matrix(first)}",
        )
        return [type(problem.loss).rows, type(problem.loss).hessian, newton.newton]
    penalty = r" + 2 \cdot \text{l2} \cdot w" * bool(problem.l2)
    _part(
        "Algorithm",
        f"Step against the gradient $g$ of a batch of $B$ = {plan.batch_size:,} rows. {scaled}",
        rf"g = {gradient}{penalty}, \qquad {RULES[plan.solver]}",
    )
    g = first_gradient(problem, plan).ravel()
    move = g / (np.abs(g) + 1e-8) if plan.solver == "adam" else g
    _part(
        "The first step",
        "Course code often sums over the batch instead; its rate for the same step is $\\eta / B = "
        f"{number(plan.eta / plan.batch_size)}$.",
        rf"g = {matrix(g)}, \qquad w = {matrix(start)} - {number(plan.eta)} {matrix(move)} "
        rf"= {matrix(start - plan.eta * move)}",
    )
    from core.training.minibatch import run_epochs  # imports Numba

    return [type(problem.loss).rows, inspect.unwrap(run_epochs)]


def _gaussian(model: GaussianClassifier) -> list[Any]:
    _part(
        "Model",
        "Each class is a bell, and Bayes' rule weighs the bells by their priors.",
        r"p(k \mid x) = \frac{\pi_k\, \mathcal N(x;\, \mu_k, \Sigma_k)}{\sum_l \pi_l\, "
        r"\mathcal N(x;\, \mu_l, \Sigma_l)}",
    )
    _part(
        "Strategy",
        "Make the training rows, features and labels together, as likely as possible.",
        r"L = -\frac1n \sum_i \ln \bigl[ \pi_{y_i}\, \mathcal N(x_i;\, \mu_{y_i}, \Sigma_{y_i}) \bigr]",
    )
    shared = model.covariance == "shared"
    divisor = ("n - K" if model.unbiased else "n") if shared else "n_k - 1" if model.unbiased else "n_k"
    spread = (
        rf"\Sigma = \frac1{{{divisor}}} \sum_i (x_i - \mu_{{y_i}})(x_i - \mu_{{y_i}})^\top"
        if shared
        else rf"\Sigma_k = \frac1{{{divisor}}} \sum_{{i \in k}} (x_i - \mu_k)(x_i - \mu_k)^\top"
    )
    _part(
        "Algorithm",
        "Count and average; nothing is iterated." + " Only the diagonal is kept." * (model.covariance == "diagonal"),
        rf"\pi_k = \frac{{n_k}}n, \qquad \mu_k = \frac1{{n_k}} \sum_{{i \in k}} x_i, \qquad {spread}",
    )
    covariance, means = model.covariance_, model.means_
    worked = [
        rf"\pi = {matrix(model.priors_)}, \quad \mu_0 = {matrix(means[0])}, \quad \mu_1 = "
        rf"{matrix(means[1])}, \quad \Sigma{'' if shared else '_0'} = {matrix(covariance if shared else covariance[0])}"
    ]
    if shared and len(means) == 2:
        worked.append(
            rf"w = \Sigma^{{-1}}(\mu_1 - \mu_0) = {matrix(model.coef_[0])}, \quad b = "
            rf"\ln\frac{{\pi_1}}{{\pi_0}} - \tfrac12 w^\top (\mu_0 + \mu_1) = {number(model.intercept_[0])}"
        )
    _part("With this run's numbers", "", *worked)
    return [
        getattr(GaussianClassifier, f"_{model.covariance}"),
        generative.bayes_weights if shared else GaussianClassifier._scores,
    ]


def _fisher(model: FisherLDA) -> list[Any]:
    binary = len(model.classes_) == 2
    between = (
        r"(\mu_0 - \mu_1)(\mu_0 - \mu_1)^\top"
        if binary
        else rf"\sum_k {'n_k' * (model.within == 'pooled')} (\mu_k - \mu)(\mu_k - \mu)^\top"
    )
    within = (
        r"\sum_k \sum_{i \in k} (x_i - \mu_k)(x_i - \mu_k)^\top" if model.within == "pooled" else r"\sum_k \Sigma_k"
    )
    _part("Model", "Project each row on a direction, and apply Bayes' rule there.", r"z = w^\top x")
    _part(
        "Strategy",
        "Put the class means far apart, for their spread.",
        rf"J(w) = \frac{{w^\top S_b\, w}}{{w^\top S_w\, w}}, \qquad S_b = {between}, \qquad S_w = {within}",
    )
    _part(
        "Algorithm",
        "The best direction solves an eigenvalue problem.",
        r"S_b\, w = J\, S_w\, w" + r", \qquad \text{so} \quad w = S_w^{-1} (\mu_1 - \mu_0)" * binary,
    )
    if model.criterion_.size:
        _part(
            "With this run's numbers",
            "",
            rf"S_w = {matrix(model.within_)}, \quad S_b = {matrix(model.between_)}, \quad w = "
            rf"{matrix(model.direction_)}, \quad J = {number(model.criterion_[0])}",
        )
    return [FisherLDA._learn, generative.whitener]
