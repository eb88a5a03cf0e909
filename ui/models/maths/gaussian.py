"""The maths of the Gaussian classifier."""

from linear_playground.core import GaussianClassifier
from linear_playground.core.models import generative

from .latex import matrix, number, part, sources


def show(model: GaussianClassifier) -> None:
    part(
        "Model",
        "Each class is a bell, and Bayes' rule weighs the bells by their priors.",
        r"p(k \mid x) = \frac{\pi_k\, \mathcal N(x;\, \mu_k, \Sigma_k)}{\sum_l \pi_l\, "
        r"\mathcal N(x;\, \mu_l, \Sigma_l)}",
    )
    part(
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
    part(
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
    part("With this run's numbers", "", *worked)
    sources(
        getattr(GaussianClassifier, f"_{model.covariance}"),
        generative.bayes_weights if shared else GaussianClassifier._scores,
    )
