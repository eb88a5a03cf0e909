"""The Model part of the verdict, and the links on which the verdict was once wrong."""

import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from benchmarks import verdict
from linear_playground.core import (
    DataError,
    FisherLDA,
    GaussianClassifier,
    LeastSquaresClassifier,
    LinearRegression,
    LogisticRegression,
    OneVsOne,
    PoissonRegression,
    generate,
    prepare,
)
from linear_playground.core.finding import Cure, Evidence
from tests.tables import adult, fitted, generated, kinds, random_classes, sample, table


def found(model, kind):
    (finding,) = (finding for finding in model.findings_ if finding.kind == kind)
    return finding


def actions(finding):
    return [cure.action for cure in finding.cures]


def held_score(model, data):
    return model.score(data.X_test, data.y_test)


def two_irises():
    return prepare(table("iris").query("species != 'setosa'"), "species", features=["petal_length", "petal_width"])


def test_few_well_specified_models_get_a_model_finding():
    cases = [case for family in verdict.SOUND for case in verdict.false_alarms(family, (20, 50, 200, 1_000), 6, seed=1)]
    assert np.mean([bool(alarms) for _, alarms in cases]) <= 0.05


def test_plain_faults_are_named_and_their_cures_help_on_fresh_rows():
    cases = [case for family in verdict.FAULTS for case in verdict.catches(family, (20, 200, 1_000), 3, seed=1)]
    assert np.mean([named for _, named, _ in cases]) >= 0.9
    assert np.mean([helps for _, _, helps in cases if helps is not None]) >= 0.9


def test_a_slight_curve_is_no_finding_however_many_rows_prove_it():
    x, noise = np.random.default_rng(0).normal(size=(2, 100_000))
    assert kinds(LinearRegression().fit(x, x + 0.05 * x**2 + noise)) == []
    assert kinds(LinearRegression().fit(x, x + 0.5 * x**2 + noise)) == ["curved"]


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize(
    "model",
    [LogisticRegression(), GaussianClassifier(), FisherLDA(), OneVsOne(FisherLDA()), OneVsOne(LogisticRegression())],
)
def test_a_sound_model_has_a_sentence_for_each_part(model, classes):
    diagnosis = fitted(model, generated("blobs", classes=classes)).diagnosis_
    assert (diagnosis.training.state, diagnosis.model.state) == ("good", "good")
    assert diagnosis.training.sentence in diagnosis.verdict
    assert diagnosis.model.sentence in diagnosis.verdict
    assert pickle.loads(pickle.dumps(model)).diagnosis_.verdict == diagnosis.verdict
    with pytest.raises(DataError, match="threshold"):
        model.diagnose(1.5)


@pytest.mark.parametrize(
    "model",
    [
        LinearRegression(solver="descent", epochs=1),
        LinearRegression(solver="descent", eta=5),
        LeastSquaresClassifier(),
    ],
)
def test_a_model_that_cannot_be_judged_is_not_called_good(model):
    diagnosis = model.fit(*random_classes(0)).diagnosis_
    assert (diagnosis.model.state, diagnosis.verdict) == ("unknown", "")
    assert diagnosis.model.sentence


def test_four_rows_are_too_few_to_earn_a_good_verdict():
    assert LinearRegression().fit([1, 2, 3, 4], [1.1, 1.9, 3.2, 3.9]).diagnosis_.model.state == "unknown"


@pytest.mark.parametrize("seed", range(12))
def test_thirteen_weights_through_fifteen_points_overfit_though_no_row_is_held_out(seed):
    data = generated("curve", n=15, degree=12, seed=seed)
    model, fresh = fitted(LinearRegression(), data), generate("curve", seed=99, n=500)
    overfit = found(model, "overfit")
    assert (overfit.part, overfit.evidence, len(data.y_test)) == ("model", Evidence("validation"), 0)
    assert "lower_degree" in actions(overfit)
    if overfit.fix:
        cured = fitted(replace(model, **overfit.fix), data)
        assert cured.mean_loss(data.encode(fresh), fresh["y"]) < model.mean_loss(data.encode(fresh), fresh["y"])


def test_a_wild_polynomial_is_sent_to_a_lower_degree_and_never_to_a_higher():
    data = prepare(generate("curve", seed=3, n=20), degree=12, test=generate("curve", seed=4, n=100))
    model = fitted(LinearRegression(), data)
    assert model.findings_[0].cures[0] == Cure("lower_degree", value=3)
    cured = fitted(replace(model, **model.findings_[0].fix), data)
    assert not any("higher_degree" in actions(finding) for finding in cured.findings_)
    assert not cured.diagnosis_.verdict or held_score(cured, data) > 0.5


def test_fixes_do_not_depend_on_the_test_rows():
    data = sample("diabetes", "progression", degree=2, test_fraction=0.7)
    fixes = [
        LinearRegression().fit(data.X_train, data.y_train, validation).findings_[0].fix
        for validation in (None, (data.X_test, data.y_test), (data.X_test, -data.y_test))
    ]
    assert fixes[0] == fixes[1] == fixes[2] != {}


def test_the_fix_for_a_run_on_its_way_to_overfit_does_not_ruin_it():
    data = sample("diabetes", "progression", degree=3)
    model = fitted(LinearRegression(solver="descent"), data)
    cured = fitted(replace(model, **found(model, "unfinished").fix), data)
    assert held_score(cured, data) > held_score(model, data) > 0.4
    assert not {"no_skill", "overfit", "unfinished"} & set(kinds(cured))


def test_the_penalty_for_separable_noise_raises_the_test_accuracy_and_ends_healthy():
    data = generated("blobs", dimensions=100)
    model = fitted(LogisticRegression(solver="descent"), data)
    cured = fitted(replace(model, **model.findings_[0].fix), data)
    assert held_score(cured, data) > held_score(model, data) + 0.05
    assert cured.diagnosis_.verdict


def test_anscombes_sets_are_a_line_a_curve_an_outlier_and_one_deciding_row():
    line, curve, outlier, lever = (
        LinearRegression().fit(rows[["x"]], rows["y"]) for _, rows in table("anscombe").groupby("dataset")
    )
    assert line.diagnosis_.verdict
    assert (kinds(curve), curve.findings_[0].cures[0]) == (["curved"], Cure("square", (0,)))
    assert (kinds(outlier), outlier.findings_[0].fix) == (["influential"], {"loss": "huber"})
    assert (outlier.findings_[0].evidence, lever.findings_[0].evidence.rows) == (Evidence("leverage", rows=(2,)), (7,))
    assert (kinds(lever), lever.findings_[0].cures) == (["influential"], ())


def test_rows_are_places_in_the_callers_x_and_can_be_renumbered():
    x, noise = np.random.default_rng(0).normal(size=(2, 40))
    y, weights = x + 0.2 * noise, np.append([0, 0], np.ones(38))
    y[x.argmax()] -= 20
    finding = found(LinearRegression().fit(x, y, sample_weight=weights), "influential")
    assert finding.cures[-1] == Cure("leave_out", rows=(x.argmax(),))
    assert finding.message.startswith(f"Row {x.argmax() + 1} ")
    assert finding.renumbered(np.arange(40) + 5000).message.startswith(f"Row {x.argmax() + 5000} ")


@pytest.mark.parametrize("model", [LogisticRegression(), GaussianClassifier(), FisherLDA()])
@pytest.mark.parametrize(
    ("settings", "threshold"),
    [
        ({"balance": 0.05, "separation": 1.4}, 0.5),
        ({"balance": 0.05, "separation": 1.4}, 0.95),
        ({"balance": 0.05, "separation": 1.4, "classes": 3}, 0.5),
        ({"balance": 0.1, "separation": 0.5}, 0.5),
    ],
)
def test_a_class_that_is_never_found_is_said_at_any_threshold(model, settings, threshold):
    data = generated("blobs", n=1000, **settings)
    (rare,) = (f for f in fitted(model, data).diagnose(threshold).findings if f.kind == "imbalanced")
    assert rare.fields["code"] == len(model.classes_) - 1
    if len(model.classes_) == 2:
        assert "imbalanced" not in [finding.kind for finding in model.diagnose(rare.cures[0].value).findings]
    if rare.fix:
        assert "imbalanced" not in kinds(fitted(replace(model, **rare.fix), data))


def test_a_heavy_penalty_takes_the_blame_though_accuracy_is_high():
    assert kinds(fitted(LogisticRegression(solver="descent", l2=10), two_irises())) == ["overpenalised"]


def test_naive_bayes_on_adult_is_overconfident_and_not_without_skill():
    model = fitted(GaussianClassifier(covariance="diagonal"), adult())
    assert kinds(model) == ["miscalibrated", "collinear"]
    assert held_score(fitted(replace(model, **model.findings_[0].fix), adult()), adult()) > 0.83


def test_a_crawl_is_unfinished_even_where_the_optimum_is_too_costly_to_know():
    data = prepare(table("mnist_test").head(2_000), "digit", "classification", test_fraction=0)
    model = fitted(LogisticRegression(solver="descent", eta=0.001, scale="max", epochs=20), data)
    assert (kinds(model)[0], model.problem_.optimum, model.diagnosis_.model.state) == ("unfinished", None, "unknown")


def test_unshuffled_rows_in_class_order_are_named_as_the_cause():
    model = fitted(LogisticRegression(solver="descent", shuffle=False, batch_size=1, eta=1), two_irises())
    assert [(f.kind, f.part, f.fix) for f in model.findings_] == [("class_order", "training", {"shuffle": True})]


@pytest.mark.parametrize(
    ("kind", "settings"), [("unfinished", {"eta": 0.0001}), ("batch_noise", {"eta": 2, "batch_size": 4})]
)
def test_on_separable_classes_a_troubled_run_leads_and_has_a_fix(kind, settings):
    data = sample("iris", "species")
    model = fitted(LogisticRegression(solver="descent", **settings), data)
    assert kinds(model) == [kind, "separable"]
    assert kinds(fitted(replace(model, **model.findings_[0].fix), data)) == ["separable"]


def test_a_loss_that_falls_at_every_epoch_is_not_said_to_jump():
    model = fitted(LinearRegression(solver="descent", scale="none", eta=0.28), generated("line"))
    assert (np.diff(model.history_.train_loss) < 0).all()
    assert "falls at every epoch" in found(model, "overshoot").message


def test_only_the_levels_with_one_class_are_said_to_have_one():
    by_level = [
        table("adult_train").groupby(name)["income"].nunique() for name in ("workclass", "education", "native_country")
    ]
    lone = {f"{counts.index.name} = {level}" for counts in by_level for level in counts.index[counts == 1]}
    assert set(found(fitted(LogisticRegression(), adult()), "separated_level").fields["columns"]) == lone
    assert len(lone) == 5


def test_a_run_is_unfinished_until_its_weights_arrive_too():
    data = sample("housing", "median_house_value")
    model, exact = fitted(LinearRegression(solver="descent"), data), fitted(LinearRegression(), data)
    assert model.history_.train_loss[-1] < 1.02 * exact.history_.train_loss[-1]
    assert kinds(model) == ["unfinished"]
    cured = fitted(replace(model, **model.findings_[0].fix), data)
    assert cured.diagnosis_.training.state == "good"
    assert np.abs(cured.weights_ - exact.weights_).max() < 0.2 * np.abs(exact.weights_[1:]).max()


def test_housing_fans_and_has_one_decisive_row():
    data = sample("housing", "median_house_value", test_fraction=0)
    model = fitted(LinearRegression(), data)
    assert set(actions(found(model, "fanning"))) == {"log_target", "robust_errors"}
    assert found(model, "influential").evidence.rows == (model.diagnostics()["cooks_distance"].idxmax(),)


def test_bikes_are_led_to_the_hour_as_a_category_then_to_poisson_and_an_interaction():
    bikes = table("bikes").assign(hour=lambda rows: pd.to_datetime(rows["datetime"]).dt.hour)
    features = ["temp", "humidity", "workingday", "hour"]
    assert LinearRegression().fit(bikes[features], bikes["count"]).findings_[0].cures[0] == Cure("category", (3,))
    X = pd.get_dummies(bikes[features], columns=["hour"], drop_first=True)
    model = LinearRegression().fit(X, bikes["count"])
    assert found(model, "negative_counts").cures == (Cure("model", value="poisson"),)
    assert {X.columns[j][:4] for j in found(model, "interaction").cures[0].columns} == {"work", "hour"}
    counts = PoissonRegression().fit(X, bikes["count"])
    assert found(counts, "overdispersed").fields["dispersion"] == counts.statistics()["dispersion"]


def test_the_titanics_classes_matter_differently_for_the_sexes():
    model = fitted(LogisticRegression(), sample("titanic", "survived", ["sex", "class", "age"]))
    assert set(found(model, "interaction").cures[0].columns) == {0, 1}
    X = pd.get_dummies(table("titanic")[["sex", "class"]], columns=["sex", "class"], drop_first=True)
    assert 0 in found(LogisticRegression().fit(X, table("titanic")["survived"]), "interaction").cures[0].columns


def test_a_table_of_counts_is_judged_as_its_rows_written_out_are():
    rows = table("titanic").assign(female=lambda rows: rows["sex"] == "female")[["female", "class", "survived"]]
    tally = rows.value_counts().reset_index()
    model = LogisticRegression().fit(tally[["female", "class"]], tally["survived"], sample_weight=tally["count"])
    assert (
        kinds(model) == kinds(LogisticRegression().fit(rows[["female", "class"]], rows["survived"])) == ["interaction"]
    )


def test_textbook_data_gets_the_textbooks_findings(shared):
    credit, media = (pd.read_csv(shared / "reference" / f"{name}.csv") for name in ("credit", "advertising"))
    unstable = found(LinearRegression().fit(credit[["Age", "Rating", "Limit"]], credit["Balance"]), "unstable")
    assert (set(unstable.evidence.columns), unstable.fields["vif"]) == ({1, 2}, pytest.approx(160.67, abs=0.01))
    sales = LinearRegression().fit(media[["TV", "radio", "newspaper"]], media["sales"])
    assert sales.findings_[0].cures[0] == Cure("interaction", (0, 1))
    cars = fitted(LinearRegression(), sample("auto_mpg", "mpg", ["horsepower"]))
    assert (kinds(cars), cars.findings_[0].cures[0]) == (["curved", "fanning"], Cure("square", (0,)))


def test_terms_made_from_a_column_are_not_blamed_for_resembling_it():
    x, z, noise = np.random.default_rng(0).uniform(10, 20, (3, 300))
    for X in ([x, x**2], [x, z, x * z], [x, np.log(x)]):
        assert "unstable" not in kinds(LinearRegression().fit(np.column_stack(X), x + noise))


def test_where_a_straight_boundary_has_no_skill_the_missing_term_is_named():
    assert kinds(fitted(LogisticRegression(), generated("xor"))) == ["interaction", "no_skill"]
    model = fitted(GaussianClassifier(), generated("circles"))
    assert (kinds(model), model.findings_[0].fix) == (["curved", "no_skill"], {"covariance": "per_class"})


@pytest.mark.parametrize("seed", range(30))
def test_small_and_awkward_tables_get_a_verdict_without_a_warning(seed):
    rng = np.random.default_rng(seed)
    n, d = int(rng.choice([4, 5, 7, 12, 30, 70])), int(rng.choice([1, 2, 3, 9]))
    X = [rng.normal(size=(n, d)), rng.integers(0, 2, (n, d)), rng.lognormal(0, 3, (n, d)), rng.integers(0, 4, (n, d))]
    X = X[seed % 4] * rng.choice([1, 1e-8, 1e8])
    weights = rng.integers(1, 9, n) if seed % 3 == 0 else None
    own = {"l1": 0.01 * (seed % 5 == 1), "l2": 0.1 * (seed % 7 == 1), "fit_intercept": seed % 6 != 2}
    counts, classes = (
        np.append(1, rng.poisson(rng.choice([0.2, 5]), n - 1)),
        np.append([0, 1], rng.integers(0, 3, n - 2)),
    )
    for model, y in [
        (LinearRegression(**own), counts),
        (LinearRegression(loss="huber", **own), rng.standard_cauchy(n)),
        (PoissonRegression(**own), counts),
        (LogisticRegression(**own), classes),
        (LogisticRegression(solver="descent", **own), classes > 0),
        (GaussianClassifier(covariance=["shared", "per_class", "diagonal"][seed % 3]), classes),
        (FisherLDA(), classes > 0),
    ]:
        diagnosis = model.fit(X, y, sample_weight=weights).diagnosis_
        assert all(part.sentence or part.findings for part in (diagnosis.training, diagnosis.model))
        for finding in diagnosis.findings:
            assert not {"nan", "inf"} & set(finding.message.replace(",", " ").replace(".", " ").split())
            assert (finding.evidence is not None) == (finding.part == "model")
            model.unfitted(**finding.fix)
