"""Each lesson's claim, checked against `core` with the settings in the lesson's own file."""

import numpy as np
import pytest

from linear_playground.core import GaussianClassifier, LinearRegression, LogisticRegression
from linear_playground.core.evaluation.metrics import confusion_matrix
from linear_playground.ui.screens.pages import catalogue
from tests.headless import App
from tests.tables import fitted, kinds

close = np.testing.assert_allclose


def walk(name):
    """The app and its run as the lesson opens, and after each step that has a button."""
    lesson = catalogue().lessons[name]
    app = App(f"/{lesson.page.path}?lesson={name}")
    for place in range(-1, sum(bool(step.settings) for step in lesson.steps)):
        if place >= 0:
            app.click("Do it", place)
        yield app, app.scene


def models(name):
    return [run.model for _, run in walk(name)]


def accuracy(model, data):
    return model.score(data.X_train, data.y_train)


def test_all_lesson_files_are_sound():
    assert (len(catalogue().lessons), catalogue().faults) == (13, [])


def test_the_closed_form_beats_the_hand_and_finds_a_slope_near_three():
    by_hand, _, exact = models("least-squares")
    assert exact.history_.train_loss[-1] < by_hand.history_.train_loss[-1] / 3
    assert 0.01 < abs(exact.coef_[0] - 3) < 0.5


def test_descent_agrees_with_the_closed_form_given_epochs_or_scaling():
    runs = [run for _, run in walk("epochs")]
    exact = fitted(LinearRegression(), runs[0].data).coef_
    short, long, scaled = (np.abs(run.model.coef_ - exact).max() for run in runs)
    assert short > 0.3
    assert max(long, scaled) < 0.03
    assert np.abs(exact - [1, 2, 3, 4, 5]).max() > 0.3


def test_the_learning_rates_limit_is_one():
    slow, smooth, swinging, lost = models("learning-rate")
    assert [kinds(model) for model in (slow, smooth, swinging, lost)] == [
        ["unfinished"],
        [],
        [],
        ["diverged"],
    ]
    close(2 / slow.problem_.curvature, 1)
    assert (np.diff(np.sign(np.diff(swinging.history_.weights[:10, 1]))) != 0).all()


def test_small_batches_arrive_sooner_and_then_jitter():
    whole, tens, single, decayed = models("batches")
    assert tens.history_.train_loss[2] < whole.history_.train_loss[2] / 5
    assert (kinds(single), kinds(decayed)) == (["batch_noise"], [])


def test_scaling_turns_hundreds_of_epochs_into_one():
    valley, hurried, bowl = models("scaling")
    assert valley.diagnosis_.converged_epoch > 200
    assert "diverged" in kinds(hurried)
    assert (bowl.diagnosis_.converged_epoch, bowl.eta_) == (1, 0.5)


def test_anscombes_sets_share_one_line():
    *_, (app, _) = walk("outliers")
    for subset in ("I", "II", "III", "IV"):
        assert app.change(subset=subset).stage["equation"] == "ŷ = 0.5·x + 3"
        assert round(app.readout("train R²"), 2) == 0.67


def test_degree_twelve_overfits_and_a_little_l2_cures_it():
    cubic, wild, tamed = (model.history_ for model in models("overfitting"))
    assert wild.train_loss[-1] < cubic.train_loss[-1]
    assert wild.test_loss[-1] > 10 * max(cubic.test_loss[-1], tamed.test_loss[-1])
    assert [kinds(model) for model in models("overfitting")] == [[], ["overfit"], []]


def test_three_newton_steps_do_as_well_as_hundreds_of_descent():
    _, descent, _, newton = models("newton")
    assert descent.history_.train_loss[600] > newton.history_.train_loss[3]
    close(descent.coef_, newton.coef_, rtol=0.02)


def test_adult_goes_from_swinging_to_a_steady_85_percent():
    raw, scaled, steady = (model.history_.test_score[1:] for model in models("oscillation"))
    assert np.ptp(raw) > 0.4
    assert 0.74 < scaled.min() < scaled.max() < 0.84
    close(steady, 0.85, atol=0.006)


def test_far_points_on_their_own_side_drag_only_the_gaussian_boundary():
    scores = [
        [accuracy(fitted(model, run.data), run.data) for model in (GaussianClassifier(), LogisticRegression())]
        for _, run in walk("generative")
    ]
    close([*scores[0], scores[1][1]], 0.94, atol=0.015)
    assert scores[1][0] < 0.89


def test_fishers_direction_beats_the_line_of_the_means():
    close([app.readout("train accuracy") for app, _ in walk("fisher")], [80, 96], atol=2.5)


def test_digits_reach_about_83_percent_one_row_at_a_time():
    single, whole = (model.history_.test_score for model in models("digits"))
    assert 0.81 < single[-1] < 0.86
    assert single[1] > 0.75 > whole[-1]


def test_the_class_prior_as_threshold_matches_equal_priors():
    counts = [
        confusion_matrix(run.data.y_train, run.model.predict(run.data.X_train, app.visit.settings()["threshold"]), 2)
        for app, run in walk("thresholds")
    ]
    assert "Healthy" in list(walk("thresholds"))[-1][0].text
    assert counts[0].trace() == pytest.approx(950, abs=6)
    assert counts[0][1, 1] < 10 < 30 < counts[1][1, 1]
    close(counts[1], counts[2], atol=8)
