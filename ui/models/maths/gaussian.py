"""The maths of the Gaussian classifier."""

from linear_playground.core import GaussianClassifier
from linear_playground.core.models import generative
from linear_playground.core.words import Text

from .latex import ALGORITHM, MODEL, NUMBERS, STRATEGY, beside, matrix, number, part, sources


def show(model: GaussianClassifier) -> None:
    part(
        MODEL,
        [Text("Each class is a bell, and Bayes' rule weighs the bells by their priors.")],
        r"p(k \mid x) = \frac{\pi_k\, \mathcal N(x;\, \mu_k, \Sigma_k)}{\sum_l \pi_l\, "
        r"\mathcal N(x;\, \mu_l, \Sigma_l)}",
    )
    part(
        STRATEGY,
        [Text("Make the training rows, features and labels together, as likely as possible.")],
        r"L = -\frac1n \sum_i \ln \bigl[ \pi_{y_i}\, \mathcal N(x_i;\, \mu_{y_i}, \Sigma_{y_i}) \bigr]",
    )
    shared = model.covariance == "shared"
    if shared:
        divisor = "n - K" if model.unbiased else "n"
        spread = rf"\Sigma = \frac1{{{divisor}}} \sum_i (x_i - \mu_{{y_i}})(x_i - \mu_{{y_i}})^\top"
    else:
        divisor = "n_k - 1" if model.unbiased else "n_k"
        spread = rf"\Sigma_k = \frac1{{{divisor}}} \sum_{{i \in k}} (x_i - \mu_k)(x_i - \mu_k)^\top"
    words, prior = [Text("Count and average; nothing is iterated.")], r"\pi_k = \frac{n_k}n"
    if model.priors is not None:
        words.append(Text("The priors are those you gave, scaled to sum to 1."))
        prior = rf"\pi = {matrix(model.priors_)}"
    formulas = [beside([prior, r"\mu_k = \frac1{n_k} \sum_{i \in k} x_i", spread])]
    sigma = r"\Sigma" if shared else r"\Sigma_k"
    if model.covariance == "diagonal":
        words.append(Text("Only the diagonal is kept."))
        formulas.append(rf"{sigma} \leftarrow \operatorname{{diag}}({sigma})")
    elif model.shrinkage:
        words.append(Text("Shrinkage then pulls the covariance toward its diagonal."))
        shrink = rf"{sigma} \leftarrow (1 - s)\, {sigma} + s \operatorname{{diag}}({sigma})"
        formulas.append(beside([shrink, f"s = {number(model.shrinkage)}"]))
    part(ALGORITHM, words, *formulas)
    covariance, means = model.covariance_, model.means_
    counts = [f"n_k = {matrix(model.groups_.counts)}", rf"\pi = {matrix(model.priors_)}"]
    if shared:
        spreads = [rf"\Sigma = {matrix(covariance)}"]
    else:
        spreads = [rf"\Sigma_{k} = {matrix(own)}" for k, own in enumerate(covariance[:3])]
    worked = [beside([*counts, *(rf"\mu_{k} = {matrix(mean)}" for k, mean in enumerate(means[:3]))]), beside(spreads)]
    if shared and len(means) == 2:
        worked.append(
            rf"w = \Sigma^{{-1}}(\mu_1 - \mu_0) = {matrix(model.coef_[0])}, \quad b = "
            rf"\ln\frac{{\pi_1}}{{\pi_0}} - \tfrac12 w^\top (\mu_0 + \mu_1) = {number(model.intercept_[0])}"
        )
    part(NUMBERS, [], *worked)
    sources(
        getattr(GaussianClassifier, f"_{model.covariance}"),
        generative.bayes_weights if shared else GaussianClassifier._scores,
    )
