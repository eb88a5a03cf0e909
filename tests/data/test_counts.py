import numpy as np
import pytest
from sklearn.linear_model import PoissonRegressor

from linear_playground.core import generate
from linear_playground.core.data.generators import true_weights


@pytest.mark.parametrize("noise", [0, 0.6])
def test_counts_follow_their_true_weights_and_noise_only_spreads_them(noise):
    rows = generate("counts", n=20_000, noise=noise)
    model = PoissonRegressor(alpha=0).fit(rows[["x"]], rows["y"])
    np.testing.assert_allclose([model.intercept_, *model.coef_], true_weights("counts"), atol=0.04)
    means = model.predict(rows[["x"]])
    dispersion = ((rows["y"] - means) ** 2 / means).mean()
    assert dispersion > 2 if noise else dispersion == pytest.approx(1, abs=0.05)


def test_a_steep_slope_still_gives_counts():
    assert generate("counts", slope=100)["y"].max() < 1e9
