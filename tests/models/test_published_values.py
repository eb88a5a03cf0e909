import json

import numpy as np
import pandas as pd
import pytest

from linear_playground.core import FisherLDA, GaussianClassifier, LinearRegression, LogisticRegression
from linear_playground.core.evaluation.metrics import confusion_matrix
from tests.tables import adult, fitted, table

NIST = ["Norris", "Pontius", "NoInt1", "NoInt2", "Filip", "Longley", *(f"Wampler{k}" for k in range(1, 6))]


@pytest.fixture(scope="module")
def reference(shared):
    return json.loads((shared / "reference" / "reference.json").read_text(encoding="utf-8"))


def book(shared, name):
    return pd.read_csv(shared / "reference" / f"{name}.csv")


@pytest.mark.parametrize("name", NIST)
def test_nist_coefficients_are_right_to_five_and_a_half_digits(shared, name):
    certified = json.loads((shared / "nist" / "certified.json").read_text())[name]
    frame = pd.read_csv(shared / "nist" / f"{name}.csv", dtype=float)
    if "columns" in certified:
        X = frame[certified["columns"]].to_numpy()
    else:
        X = frame[["x"]].to_numpy() ** np.arange(1, certified["degree"] + 1)
    summary = LinearRegression(fit_intercept=certified["intercept"]).fit(X, frame["y"]).summary()
    np.testing.assert_allclose(summary["coef"], np.float64(certified["coefficients"]), rtol=10**-5.5)
    np.testing.assert_allclose(
        summary["std_err"],
        np.float64(certified["std_errors"]),
        rtol=1e-5,
        atol=1e-8 * (name in ("Wampler1", "Wampler2")),
    )


def credit_columns(frame):
    return {
        "balance": frame["balance"],
        "income/1000": frame["income"] / 1000,
        "student=Yes": frame["student"] == "Yes",
    }


@pytest.mark.parametrize(
    "case",
    [
        "islr_default_logistic_balance",
        "islr_default_logistic_three",
        "islr_advertising_tv",
        "islr_advertising_all",
        "watermelon_logistic",
    ],
)
def test_coefficients_and_errors_match_the_books(shared, reference, case):
    entry = reference[case]
    frame = book(shared, entry["data"].removesuffix(".csv"))
    frame = frame.assign(**credit_columns(frame)) if "balance" in frame else frame
    y = frame[entry["target"]]
    model, y = (LogisticRegression(), y == entry["positive"]) if "positive" in entry else (LinearRegression(), y)
    summary = model.fit(frame[entry["terms"][1:]], y).summary()
    assert list(summary.index) == entry["terms"]
    if "positive" in entry:
        assert -len(y) * model.history_.train_loss[-1] == pytest.approx(entry["recomputed"]["log_likelihood"])
    else:
        assert model.score(frame[entry["terms"][1:]], y) == pytest.approx(entry["recomputed"]["r_squared"])
    np.testing.assert_allclose(summary["coef"], entry["recomputed"]["coefficients"], rtol=1e-7)
    np.testing.assert_allclose(summary["std_err"], entry["recomputed"]["std_errors"], rtol=1e-5)


@pytest.mark.parametrize("threshold", [0.5, 0.2])
def test_islr_confusion_matrices_need_the_unbiased_covariance(shared, reference, threshold):
    frame = book(shared, "default")
    X, y = (
        np.column_stack([frame["balance"], frame["student"] == "Yes"]),
        (frame["default"] == "Yes").to_numpy(int),
    )
    counts = confusion_matrix(y, GaussianClassifier(unbiased=True).fit(X, y).predict(X, threshold), 2)
    printed = reference["islr_default_lda"]["printed"][f"threshold_{threshold}"]
    assert counts.ravel().tolist() == [printed[cell] for cell in ("tn", "fp", "fn", "tp")]


@pytest.mark.parametrize(
    ("name", "model"),
    [
        ("lda", FisherLDA()),
        ("lda", GaussianClassifier()),
        ("qda", GaussianClassifier(covariance="per_class")),
        ("logistic", LogisticRegression()),
    ],
)
def test_vowel_errors_match_esl(shared, reference, name, model):
    train, test = book(shared, "vowel_train"), book(shared, "vowel_test")
    model.fit(train.drop(columns="y"), train["y"])
    errors = [int((model.predict(part.drop(columns="y")) != part["y"]).sum()) for part in (train, test)]
    expected = reference["esl_vowel_error_rates"]["recomputed"][name]
    assert errors == [expected["train_errors"], expected["test_errors"]]


def test_least_squares_on_class_indicators_makes_esls_vowel_errors(shared):
    train, test = book(shared, "vowel_train"), book(shared, "vowel_test")
    fits = [LinearRegression().fit(train.drop(columns="y"), train["y"] == k) for k in range(1, 12)]
    said = [1 + np.argmax([fit.predict(part.drop(columns="y")) for fit in fits], axis=0) for part in (train, test)]
    assert [(said[0] != train["y"]).sum(), (said[1] != test["y"]).sum()] == [252, 308]


def test_iris_discriminants_match_r():
    X, y = table("iris").drop(columns="species"), table("iris")["species"]
    model = FisherLDA().fit(X, y)
    expected = [
        [0.8293776, 1.5344731, 2.2012117, 2.8104603],
        [0.02410215, 2.16452123, 0.93192121, 2.83918785],
    ]
    np.testing.assert_allclose(np.abs(model.scalings_.T), expected, atol=1e-7)
    np.testing.assert_allclose(model.explained_variance_ratio_, [0.9912, 0.0088], atol=5e-5)
    np.testing.assert_allclose(model.criterion_, [32.191929, 0.285391], atol=1e-6)
    assert (np.flatnonzero(model.predict(X) != y) + 1).tolist() == [71, 84, 134]


def test_watermelon_matches_zhou():
    X, y = table("watermelon")[["density", "sugar"]], table("watermelon")["good"]
    lda = FisherLDA().fit(X, y)
    np.testing.assert_allclose(lda.direction_, [0.14650981657728562, 0.7387155670850031])
    assert (round(lda.criterion_[0], 3), (lda.predict(X) != y).sum()) == (0.103, 5)
    assert round(FisherLDA(within="equal").fit(X, y).criterion_[0], 3) == 0.871
    bayes = GaussianClassifier(covariance="diagonal", unbiased=True).fit(X, y)
    np.testing.assert_allclose(bayes.means_, [[0.496, 0.154], [0.574, 0.279]], atol=5e-4)
    spreads = np.sqrt(bayes.covariance_.diagonal(axis1=1, axis2=2))
    np.testing.assert_allclose(spreads, [[0.195, 0.108], [0.129, 0.101]], atol=5e-4)


@pytest.mark.parametrize(
    ("model", "accuracy"),
    [(GaussianClassifier(), 0.8437), (FisherLDA(), 0.8437), (LogisticRegression(), 0.8526)],
)
def test_adult_accuracy(model, accuracy):
    assert fitted(model, adult()).score(adult().X_test, adult().y_test) == pytest.approx(accuracy, abs=0.002)


def test_full_mnist_one_row_at_a_time_passes_84_percent(shared):
    train, test = (
        pd.read_csv(shared / "samples" / f"mnist_{part}.csv.gz", header=None, dtype=np.uint8).to_numpy()
        for part in ("train", "test")
    )
    model = LogisticRegression(solver="descent", batch_size=1, eta=1e-4, epochs=20, init="uniform", scale="max")
    assert model.fit(train[:, 1:], train[:, 0] >= 5).score(test[:, 1:], test[:, 0] >= 5) > 0.84
