"""The maths of Fisher's discriminant."""

from linear_playground.core import FisherLDA
from linear_playground.core.models import generative

from .latex import matrix, number, part, sources


def show(model: FisherLDA) -> None:
    binary = len(model.classes_) == 2
    between = (
        r"(\mu_0 - \mu_1)(\mu_0 - \mu_1)^\top"
        if binary
        else rf"\sum_k {'n_k' * (model.within == 'pooled')} (\mu_k - \mu)(\mu_k - \mu)^\top"
    )
    within = (
        r"\sum_k \sum_{i \in k} (x_i - \mu_k)(x_i - \mu_k)^\top" if model.within == "pooled" else r"\sum_k \Sigma_k"
    )
    part("Model", "Project each row on a direction, and apply Bayes' rule there.", r"z = w^\top x")
    part(
        "Strategy",
        "Put the class means far apart, for their spread.",
        rf"J(w) = \frac{{w^\top S_b\, w}}{{w^\top S_w\, w}}, \qquad S_b = {between}, \qquad S_w = {within}",
    )
    part(
        "Algorithm",
        "The best direction solves an eigenvalue problem.",
        r"S_b\, w = J\, S_w\, w" + r", \qquad \text{so} \quad w = S_w^{-1} (\mu_1 - \mu_0)" * binary,
    )
    if model.criterion_.size:
        part(
            "With this run's numbers",
            "",
            rf"S_w = {matrix(model.within_)}, \quad S_b = {matrix(model.between_)}, \quad w = "
            rf"{matrix(model.direction_)}, \quad J = {number(model.criterion_[0])}",
        )
    sources(FisherLDA._learn, generative.whitener)
