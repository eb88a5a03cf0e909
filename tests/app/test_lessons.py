"""Each lesson's claims, by arithmetic of the tests' own. Numbers are looked for in the lesson's own words."""

import numpy as np
import pandas as pd
import pytest
from numpy.polynomial import Polynomial
from scipy.special import expit
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import Lasso, LogisticRegression, PoissonRegressor, Ridge
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from linear_playground.ui.screens.pages import catalogue
from linear_playground.ui.settings.presets import FOLDER
from tests.app.course import LESSONS, scene

close = np.testing.assert_allclose


def says(name, *numbers):
    words = " ".join(LESSONS[name].prose())
    assert [number for number in numbers if number.replace("-", "−") not in words] == []


def answer(name, step):
    asked = LESSONS[name].predictions[step]
    return asked.options[asked.answer - 1]


def sample(name):
    return pd.read_csv(next(FOLDER.glob(f"{name}.csv*")))


def rows(name, step=0, **changes):
    """The training rows in the table's own columns, and the test rows."""
    data = scene(name, step, **changes).data
    return np.asarray(data.base_train), data.y_train, np.asarray(data.base_test), data.y_test


def with_ones(X):
    return np.column_stack([np.ones(len(X)), X])


def least_squares(X, y):
    return np.linalg.lstsq(with_ones(X), y)[0]


def r2(y, predicted):
    return 1 - np.mean((y - predicted) ** 2) / np.var(y)


def explained(X, y):
    return r2(y, with_ones(X) @ least_squares(X, y))


def descent(X, y, eta, epochs):
    """Each epoch's weights and loss, from zeros."""
    Z, path = with_ones(X), [np.zeros(X.shape[1] + 1)]
    for _ in range(epochs):
        path.append(path[-1] - eta * 2 * Z.T @ (Z @ path[-1] - y) / len(y))
    return np.array(path), np.mean((np.array(path) @ Z.T - y) ** 2, axis=1)


def standard(X):
    return StandardScaler().fit_transform(X)


def logistic(X, y):
    return LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-9).fit(X, y)


def kinds(name, step=0, **changes):
    return {finding.kind for finding in scene(name, step, **changes).model.findings_}


def test_the_course_is_sound_and_every_lesson_has_a_task_and_an_end():
    assert (len(LESSONS), catalogue().faults) == (26, [])
    for lesson in LESSONS.values():
        assert lesson.chapter
        assert lesson.learnt
        assert lesson.goals or lesson.predictions


def test_a_flat_line_does_best_at_the_mean_and_a_tilted_one_predicts_a_petal():
    flowers, line = sample("iris"), LESSONS["model"].steps[2].settings
    slope, intercept = line["hand_slope"], line["hand_intercept"]
    assert 0.57 < flowers.petal_width.var(ddof=0) < 0.6
    close(least_squares(flowers.petal_length, flowers.petal_width), [intercept, slope], atol=0.02)
    assert answer("model", 3) == f"About {slope * 5 + intercept:.1f} cm"
    says("model", f"{slope} × 5 − {-intercept} = {slope * 5 + intercept:.2f}")


def test_the_least_squares_slope_is_near_three_and_about_twice_the_first_line():
    intercept, slope = least_squares(*rows("least-squares")[:2])
    assert (answer("least-squares", 3), round(slope / 1.5), -1 < intercept < 0) == ("Near 3, but not 3", 2, True)
    says("least-squares", f"{slope:.2f}")


def test_a_point_at_the_end_tilts_the_line_more_than_one_in_the_middle():
    X, y, *_ = rows("outliers")
    order = np.argsort(X[:, 0])
    end, middle = (least_squares(X, y - 3 * (np.arange(15) == order[k]))[1] - least_squares(X, y)[1] for k in (14, 7))
    assert abs(end) > 4 * abs(middle)


def test_anscombes_sets_share_one_line_and_differ_as_described():
    sets = dict(list(sample("anscombe").groupby("dataset")))
    for points in sets.values():
        close(least_squares(points.x, points.y), [3, 0.5], atol=0.003)
        says("outliers", f"R² = {explained(points.x, points.y):.2f}")
    curve, stray = sets["II"], sets["III"].drop(sets["III"].y.idxmax())
    assert min(explained(np.column_stack([curve.x, curve.x**2]), curve.y), explained(stray.x, stray.y)) > 0.9999
    assert sorted(sets["IV"].x.value_counts()) == [1, 10]
    assert answer("outliers", 3) == "No, not at all"


def test_the_year_adds_more_to_a_cars_weight_than_its_engine_does():
    cars = sample("auto_mpg")
    alone = {name: explained(cars[[name]], cars.mpg) for name in ("acceleration", "displacement", "model_year")}
    added = {name: explained(cars[["weight", name]], cars.mpg) for name in ("displacement", "model_year")}
    assert alone["acceleration"] < 0.2 < alone["model_year"] < alone["displacement"] - 0.3
    assert cars.weight.corr(cars.displacement) > 0.9
    assert answer("features", 2) == max(added, key=added.get)
    says("features", f"{least_squares(cars[['weight', 'model_year']], cars.mpg)[2]:.2f} miles")


def test_descent_falls_at_every_step_to_a_floor_above_zero():
    X, y, *_ = rows("descent")
    _, losses = descent(standard(X), y, 0.05, 500)
    close(scene("descent", 3).history.train_loss, losses)
    assert (np.diff(losses) < 1e-15).all()
    assert answer("descent", 3) == f"About {losses[-1]:.2f}"
    says("descent", f"{np.var(y) * (1 - explained(X, y)):.3f}")


def test_each_step_multiplies_the_distance_by_one_less_twice_the_rate():
    X, y, *_ = rows("learning-rate")
    best, losses = least_squares(standard(X), y), {}
    for eta in (0.1, 0.5, 0.9, 1, 1.05):
        path, losses[eta] = descent(standard(X), y, eta, 30)
        close(path[1:] - best, (1 - 2 * eta) * (path[:-1] - best), atol=1e-9)
    close(losses[0.1], losses[0.9])
    close(losses[1], losses[1][0])
    close(scene("learning-rate", 2).history.train_loss, losses[0.9])
    assert (np.diff(losses[1.05]) > 0).all()
    assert answer("learning-rate", 3) == "It never arrives"


def test_descent_ends_on_the_exact_fit_given_epochs_or_scaling_and_not_on_the_truth():
    exact = least_squares(*rows("epochs")[:2])[1:]
    short, long, scaled = (np.abs(scene("epochs", step).model.coef_ - exact).max() for step in (0, 2, 3))
    assert max(long, scaled) < 0.03 < 0.3 < min(short, np.abs(exact - [1, 2, 3, 4, 5]).max())
    assert answer("epochs", 2) == "On the exact fit's weights"


def test_a_narrow_valley_limits_the_rate_and_scaling_makes_it_round():
    X, y, *_ = rows("scaling")
    flat, steep = np.linalg.eigvalsh(2 * with_ones(X).T @ with_ones(X) / len(y))
    floor = np.var(y) * (1 - explained(X, y))
    assert 2 / steep < 0.035 < 1.5 * 2 / steep < 0.02 / flat * 2
    assert descent(X, y, 1 / steep, 100)[1][-1] > 1.2 * floor
    assert min(descent(X, y, eta, 5)[1][-1] for eta in np.geomspace(1e-4, 1, 200)) > 0.34
    close(descent(standard(X), y, 0.5, 1)[1][-1], floor)
    close(scene("scaling", 3).model.coef_, least_squares(X, y)[1:])
    assert answer("scaling", 2) == "No, the run soon blows up"


def test_small_batches_arrive_sooner_and_then_jitter():
    X, y, *_ = rows("batches")
    floor = np.var(y) * (1 - explained(X, y))
    whole, tens, single, decayed = (scene("batches", step).history.train_loss / floor for step in range(4))
    close(whole * floor, descent(standard(X), y, 0.1, 20)[1])
    assert (np.argmax(tens < 1.1) < np.argmax(whole < 1.1) / 3, answer("batches", 1)) == (True, "Fewer")
    assert decayed[-5:].max() < 1.02 < 1.2 < single[-5:].mean()


def test_degree_twelve_overfits_and_a_little_l2_cures_it():
    X, y, X_test, y_test = rows("overfitting")
    cubic, wild = (Polynomial.fit(X[:, 0], y, degree) for degree in (3, 12))
    assert r2(y, wild(X[:, 0])) > r2(y, cubic(X[:, 0]))
    assert r2(y_test, wild(X_test[:, 0])) < 0 < 0.8 < r2(y_test, cubic(X_test[:, 0]))
    assert np.abs(wild.coef).max() > 20 * np.abs(cubic.coef).max()
    assert (answer("overfitting", 2), len(y)) == ("Train rises, test falls", 20)
    data = scene("overfitting", 3).data
    scaling = StandardScaler().fit(data.X_train)
    calm, flat = (
        Ridge(20 * l2).fit(scaling.transform(data.X_train), y).score(scaling.transform(data.X_test), y_test)
        for l2 in (0.001, 1)
    )
    assert flat < 0.5 < 0.85 < calm


def test_a_line_has_bias_a_high_degree_has_variance_and_rows_cure_only_that():
    rng, grid = np.random.default_rng(0), np.linspace(0, 1, 50)

    def errors(degree, n):
        xs = rng.uniform(0, 1, (60, n))
        fits = [Polynomial.fit(x, np.sin(2 * np.pi * x) + 0.3 * rng.normal(size=n), degree)(grid) for x in xs]
        return np.mean((np.median(fits, axis=0) - np.sin(2 * np.pi * grid)) ** 2), np.var(fits, axis=0).mean()

    (stiff, steady), (free, wild), (still_stiff, _), (_, calm) = (errors(d, n) for n in (25, 400) for d in (1, 9))
    assert free < stiff / 10
    assert calm < steady < stiff / 5 < wild
    close(still_stiff, stiff, rtol=0.1)
    assert [answer("bias-variance", step) for step in (2, 4)] == ["Less than the lines did", "The variance of degree 9"]
    assert len(scene("bias-variance", 2, studies=True).studies.redraws) == 30


def test_cross_validation_picks_the_degree_that_the_training_loss_cannot():
    X, y, *_ = rows("cross-validation")
    x, degrees, folds = X[:, 0], range(1, 13), np.arange(30) % 10
    training = [np.mean((Polynomial.fit(x, y, degree)(x) - y) ** 2) for degree in degrees]
    held_out = [
        np.mean([(Polynomial.fit(x[folds != k], y[folds != k], d)(x) - y)[folds == k] ** 2 for k in range(10)])
        for d in degrees
    ]
    assert ((np.diff(training) < 0).all(), answer("cross-validation", 1)) == (True, "12, the highest")
    assert 1 + np.argmin(held_out) == scene("cross-validation", studies=True).studies.validated.tuning.best == 3
    same, _, fresh, y_fresh = rows("cross-validation", 3)
    assert (len(y_fresh), sorted(same[:, 0])) == (200, sorted(x))
    assert r2(y_fresh, Polynomial.fit(x, y, 12)(fresh[:, 0])) < 0
    says("cross-validation", f"R² of {r2(y_fresh, Polynomial.fit(x, y, 3)(fresh[:, 0])):.2f}")


def test_ridge_keeps_every_weight_and_the_lasso_keeps_four():
    X, y, X_test, y_test = rows("lasso")
    scaling, names = StandardScaler().fit(X), sample("diabetes").columns[:10]
    plain, ridge, lasso = (fit.fit(scaling.transform(X), y) for fit in (Ridge(0), Ridge(len(y)), Lasso(15 / 2)))
    assert (np.count_nonzero(ridge.coef_), answer("lasso", 1)) == (10, "None")
    assert list(names[lasso.coef_ != 0]) == ["bmi", "bp", "s3", "s5"]
    close(scene("lasso", 3).model.coef_, lasso.coef_ / scaling.scale_, rtol=0.01)
    says("lasso", *(f"{fit.score(scaling.transform(X_test), y_test):.2f}" for fit in (plain, lasso)))


def test_flippers_tell_a_gentoo_and_bills_help_to_tell_a_male():
    X, y, *_ = rows("classifier")
    gentoo = logistic(X, y)
    assert (round(gentoo.predict_proba([[207]])[0, 1], 1), answer("classifier", 2)) == (0.5, "It could be either")
    mass, male, *_ = rows("classifier", 3)
    says("classifier", f"{gentoo.score(X, y):.0%}", f"only {logistic(mass, male).score(mass, male):.0%}")
    birds = sample("penguins").dropna()
    assert logistic(birds[["body_mass_g", "bill_depth_mm"]], birds.sex == "male").coef_[0, 1] > 1


def test_rings_need_squares_and_moons_need_cubes():
    def accuracy(step, degree):
        X, y, *_ = rows("boundaries", step)
        terms = PolynomialFeatures(degree, include_bias=False).fit_transform(X)
        return LogisticRegression(C=1e4, max_iter=2000).fit(terms, y).score(terms, y)

    assert (round(accuracy(0, 1), 1), answer("boundaries", 1)) == (0.5, "About half the time")
    assert accuracy(3, 2) < 0.9 < min(accuracy(0, 2), accuracy(3, 3) - 0.05)


def test_the_class_prior_as_threshold_matches_equal_priors():
    X, y, *_ = rows("thresholds")
    p = LinearDiscriminantAnalysis().fit(X, y).predict_proba(X)[:, 1]
    says("thresholds", f"{y.sum():.0f} of these", f"finds {(p[y == 1] > 0.5).sum()}.")
    says("thresholds", f"{np.mean((p > 0.5) == y):.0%} accurate", f"{1 - y.mean():.0%} accurate")
    assert answer("thresholds", 1) == "Fewer than 10"
    assert (p[y == 1] > 0.05).mean() > 0.75
    assert np.mean(scene("thresholds", 3).model.predict(X) == (p > 0.05)) > 0.99


def test_far_points_on_their_own_side_drag_only_the_gaussian_boundary():
    def angles(step):
        X, y, *_ = rows("generative", step)
        fits = LinearDiscriminantAnalysis().fit(X, y), logistic(X, y)
        return np.degrees([np.arctan2(*fit.coef_[0]) for fit in fits])

    bells, line = np.abs(angles(2) - angles(0))
    assert abs(np.diff(angles(0))[0]) < 5
    assert (line < 3 < 30 < bells, answer("generative", 2)) == (True, "The bells'")


def test_fishers_direction_gives_up_distance_for_a_smaller_spread():
    X, y, *_ = rows("fisher")
    turns = np.radians(np.arange(180))
    shadows = X @ np.array([np.cos(turns), np.sin(turns)])
    distance = np.abs(shadows[y == 1].mean(axis=0) - shadows[y == 0].mean(axis=0))
    best = np.argmax(distance**2 / (shadows[y == 1].var(axis=0) + shadows[y == 0].var(axis=0)))
    assert distance[best] < 0.9 * distance[0]
    assert distance[0] > 0.99 * distance.max()
    close(scene("fisher", 3).angle, best, atol=1)
    close(best, 135, atol=6)  # across clouds that run at 45°
    assert answer("fisher", 1) == "Yes, one where each is narrower"


def test_three_newton_steps_do_as_well_as_hundreds_of_descent():
    X, y, *_ = rows("newton")
    Z, walked, jumped = with_ones(X), np.zeros(3), np.zeros(3)
    for _ in range(500):
        walked -= 3 * Z.T @ (expit(Z @ walked) - y) / len(y)
    for _ in range(3):
        p = expit(Z @ jumped)
        jumped -= np.linalg.solve(Z.T * p * (1 - p) @ Z, Z.T @ (p - y))
    slow, quick = (np.mean(np.logaddexp(0, Z @ w) - y * (Z @ w)) for w in (walked, jumped))
    assert (quick < slow, answer("newton", 2)) == (True, "About 3")
    close(scene("newton", 1).history.train_loss[500], slow)
    assert np.linalg.norm(scene("newton").model.coef_) < 0.6 * np.linalg.norm(jumped[1:])


def accuracies(run):
    """Of each epoch's weights, on the test rows."""
    weights = run.problem.design.to_user(run.history.scaled[1:])
    return np.mean((with_ones(np.asarray(run.data.X_test)) @ weights.T > 0) == run.data.y_test[:, None], axis=0)


def test_adult_goes_from_swinging_to_a_steady_85_percent():
    runs = [scene("oscillation", step) for step in (0, 2, 3)]
    raw, scaled, steady = map(accuracies, runs)
    sizes = np.asarray(runs[0].data.X_test).max(axis=0)
    assert (sizes.max() > 1e5, np.mean(sizes <= 1) > 0.9) == (True, True)
    assert np.ptp(raw) > 0.4
    assert 0.74 < scaled.min() < scaled.max() < 0.84
    close(steady, 0.85, atol=0.006)
    assert answer("oscillation", 2) == "It helps, but is not enough"


def test_digits_are_learnt_sooner_one_row_at_a_time():
    runs = [scene("digits", step) for step in (0, 3)]
    single, whole = map(accuracies, runs)
    assert single[0] - 0.5 > 0.75 * (single[-1] - 0.5)
    says("digits", f"from {single[-1]:.0%} to {whole[-1]:.0%}")
    assert (single[0] > 0.75 > whole[-1], answer("digits", 3)) == (True, "Worse")


def test_the_cars_residuals_bend_and_then_fan_until_the_log_is_taken():
    X, y, *_ = rows("residuals")
    x = X[:, 0]
    straight, curved, logged = (t - Polynomial.fit(x, t, d)(x) for t, d in ((y, 1), (y, 2), (np.log(y), 2)))
    low, middle, high = (straight[part].mean() for part in (x < 70, (x > 90) & (x < 150), x > 180))
    assert (middle < 0 < min(low, high), answer("residuals", 1)) == (True, "At both ends")
    fan, even = (misses[x < 90].std() / misses[x > 140].std() for misses in (curved, logged))
    assert abs(np.log(even)) < 0.4 < 0.8 < np.log(fan)
    low, high = scene("residuals", 4, studies=True).band(X, "prediction").T
    close(np.mean((low < np.log(y)) & (np.log(y) < high)), 0.95, atol=0.02)
    assert "curved" in kinds("residuals")


def test_the_effect_of_one_feature_depends_on_another():
    X, y, *_ = rows("interactions")
    lower, upper = (np.corrcoef(X[half, 0], y[half])[0, 1] for half in (X[:, 1] < 0, X[:, 1] > 0))
    assert (upper < -0.7 < 0.7 < lower, answer("interactions", 1)) == (True, "It depends on x2")
    assert round(logistic(X, y).score(X, y), 1) == 0.5
    assert np.mean((X.prod(axis=1) < 0) == y) > 0.9
    lived = sample("titanic").groupby(["sex", "class"]).survived.mean()
    says("interactions", *(f"{lived[sex, 2]:.0%} against {lived[sex, 1]:.0%}" for sex in ("female", "male")))


def test_a_count_is_multiplied_by_each_unit():
    X, y, *_ = rows("counts")
    fit = PoissonRegressor(alpha=0, solver="newton-cholesky").fit(X, y)
    one, two, three = fit.predict([[1], [2], [3]])
    says("counts", f"about {one:.1f} at", f"{two:.1f} at", f"here {two / one:.1f}", f"{least_squares(X, y)[0]:.1f} at")
    assert answer("counts", 1).startswith(f"About {three:.0f}:")
    bikes = sample("bikes")
    fit.fit(bikes[["temp"]], bikes["count"])
    weight, explains = fit.coef_[0], fit.score(bikes[["temp"]], bikes["count"])
    says("counts", f"is {weight:.3f}", f"{np.expm1(weight):.0%} more", f"only {explains:.2f}")
    assert bikes["count"].groupby(pd.to_datetime(bikes.datetime).dt.hour).mean().idxmin() == 4
    assert "overdispersed" in kinds("counts", 2)


def test_the_riders_add_up_to_the_count_and_the_weather_explains_a_quarter():
    bikes = sample("bikes")
    assert (bikes.casual + bikes.registered == bikes["count"]).all()
    close(scene("leaks").model.coef_, [0, 0, 1, 1], atol=1e-9)
    X, y, X_test, y_test = rows("leaks", features=("temp", "humidity"))
    says("leaks", f"R² of {r2(y_test, with_ones(X_test) @ least_squares(X, y)):.2f}")


def test_house_values_are_capped_and_income_explains_two_fifths():
    values = sample("housing").median_house_value
    says("your-table", f"as {values.max():,.0f}", f"{(values == values.max()).sum()} districts")
    X, y, X_test, y_test = rows("your-table", 1)
    says("your-table", f"R² of {r2(y_test, with_ones(X_test) @ least_squares(X, y)):.2f}")
    assert y.max() < values.max()


@pytest.mark.parametrize(("name", "step", "kind"), [("learning-rate", 3, "diverged"), ("overfitting", 2, "overfit")])
def test_the_verdict_uses_the_lessons_word(name, step, kind):
    assert kind in kinds(name, step)
