"""The Theory page's pictures show what its algebra says."""

import numpy as np
import pytest

from linear_playground.ui import stage
from linear_playground.ui.screens.theory import demos
from tests.app.test_stage_words import unexplained
from tests.headless import values


@pytest.mark.parametrize("demo", demos.DEMOS.values(), ids=demos.DEMOS)
def test_every_term_of_a_demonstration_explains_itself(demo):
    charts, readout = demo.draw(**{knob.name: knob.start for knob in demo.knobs})
    assert not unexplained({"charts": stage.charts_content(charts), "readout": readout})


@pytest.mark.parametrize("strength", [0, 0.6, 2, 3.5])
def test_each_penaltys_dot_is_the_lowest_point_of_its_curve(strength):
    for chart in demos.penalties(strength)[0]:
        _, curve, dot = chart.run(None)
        assert values(dot["x"])[0] == pytest.approx(values(curve["x"])[values(curve["y"]).argmin()], abs=0.013)


def test_the_steps_down_the_bowl_follow_its_slope():
    (chart,), _ = demos.descent(eta=0.8, curvature=2)
    bowl, steps, _ = chart.run(None)
    x, w = values(bowl["x"]), values(steps["x"])
    np.testing.assert_allclose(np.diff(w), -0.8 * np.interp(w[:-1], x, np.gradient(values(bowl["y"]), x)))
