"""The maths of Fisher's discriminant."""

from linear_playground.core import FisherLDA
from linear_playground.core.models import generative
from linear_playground.core.words import Text

from .latex import ALGORITHM, MODEL, NUMBERS, STRATEGY, beside, matrix, number, part, sources


def show(model: FisherLDA) -> None:
    binary, pooled = len(model.classes_) == 2, model.within == "pooled"
    part(
        MODEL,
        [
            Text(
                "Project each row on a direction. There, each class is a bell of one shared width, and Bayes' rule "
                r"weighs the bells by the classes' shares $\pi_k$."
            )
        ],
        beside([r"z = w^\top x", r"p(k \mid x) \propto \pi_k\, \mathcal N(z;\, w^\top \mu_k, \sigma^2)"]),
    )
    if binary:
        between = r"(\mu_0 - \mu_1)(\mu_0 - \mu_1)^\top"
    elif pooled:
        between = r"\sum_k n_k (\mu_k - \mu)(\mu_k - \mu)^\top"
    else:
        between = r"\sum_k (\mu_k - \mu)(\mu_k - \mu)^\top"
    scatter = r"\sum_{i \in k} (x_i - \mu_k)(x_i - \mu_k)^\top"
    within = rf"\sum_k {scatter}" if pooled else rf"\sum_k \frac1{{n_k}} {scatter}"
    formulas = [beside([r"J(w) = \frac{w^\top S_b\, w}{w^\top S_w\, w}", f"S_b = {between}", f"S_w = {within}"])]
    if model.shrinkage:
        shrink = r"S_w \leftarrow (1 - s)\, S_w + s \operatorname{diag}(S_w)"
        formulas.append(beside([shrink, f"s = {number(model.shrinkage)}"]))
    part(STRATEGY, [Text("Put the class means far apart, for their spread.")], *formulas)
    solution = r"S_b\, w = J\, S_w\, w"
    if binary:
        solution = rf"{solution} \quad \Longrightarrow \quad w = S_w^{{-1}} (\mu_1 - \mu_0)"
    part(ALGORITHM, [Text("The best direction solves an eigenvalue problem.")], solution)
    if model.criterion_.size:
        means = [rf"\mu_{k} = {matrix(mean)}" for k, mean in enumerate(model.means_[:4])]
        scatters = [f"S_w = {matrix(model.within_)}", f"S_b = {matrix(model.between_)}"]
        part(
            NUMBERS,
            [Text("$w$ is the direction in use, and $J$ is its own.")],
            beside([rf"\pi = {matrix(model.priors_)}", *means]),
            beside([*scatters, f"w = {matrix(model.direction_)}", f"J = {number(model.criterion_[0])}"]),
        )
    sources(FisherLDA._learn, generative.whitener)
