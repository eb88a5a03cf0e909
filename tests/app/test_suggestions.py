"""The terms that are suggested are those that made the data, and none where none did."""

import numpy as np
import pandas as pd
import pytest

from linear_playground.core import LinearRegression, LogisticRegression, PoissonRegression, prepare
from linear_playground.core.selection.steps import finish
from linear_playground.ui.data.sources import Rows
from linear_playground.ui.fitting.suggestions import suggesting
from linear_playground.ui.settings.defaults import completed

MODELS = [LinearRegression, LogisticRegression, PoissonRegression]


def table(rng, n=600):
    columns = {"a": rng.normal(size=n), "b": rng.normal(size=n), "size": rng.lognormal(size=n)}
    when = pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(0, 8_000, n), "h")
    return pd.DataFrame(columns | {"grade": rng.integers(1, 6, n), "when": when})


def outcome(rng, model, score):
    if model is LinearRegression:
        return score + rng.normal(size=len(score))
    if model is PoissonRegression:
        return rng.poisson(np.exp(np.clip(score / 2, -5, 5)))
    return (score + rng.logistic(size=len(score)) > np.median(score)).astype(int)


def suggested(frame, model=LinearRegression, features=("a", "b", "size", "grade"), **options):
    task = "classification" if model is LogisticRegression else "regression"
    data = prepare(frame, "y", task, features=features, **options)
    found = finish(suggesting(completed({"data": "upload"}), Rows(frame), data, model)).found
    return [(each.candidate.kind, *each.candidate.names) for each in found]


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize(
    ("term", "made"),
    [
        (("square", "a"), lambda f: f["a"] ** 2),
        (("log", "size"), lambda f: 2 * np.log(f["size"])),
        (("interaction", "a", "b"), lambda f: 2 * f["a"] * f["b"]),
        (("category", "grade"), lambda f: 3 * (f["grade"] % 2)),
        (("weekday", "when"), lambda f: 3 * (f["when"].dt.day_of_week > 4)),
    ],
)
def test_the_missing_term_comes_first(model, term, made):
    frame = table(rng := np.random.default_rng(0))
    assert suggested(frame.assign(y=outcome(rng, model, frame["b"] + made(frame))), model)[0] == term


@pytest.mark.parametrize("model", MODELS)
def test_a_right_model_seldom_gets_a_suggestion(model):
    alarms = 0
    for seed in range(10):
        frame = table(rng := np.random.default_rng(seed), (40, 300)[seed % 2])
        alarms += bool(suggested(frame.assign(y=outcome(rng, model, frame["a"] - frame["b"])), model))
    assert alarms <= 1


def test_the_test_rows_have_no_say():
    frame = table(rng := np.random.default_rng(0))
    y = frame["b"] + rng.normal(size=600) + 9 * frame["a"] ** 2 * (frame.index >= 300)
    assert suggested(frame.assign(y=y), split="last", test_fraction=0.5) == []


def test_a_target_with_misses_in_percent_is_offered_its_log():
    frame = table(rng := np.random.default_rng(0))
    assert suggested(frame.assign(y=np.exp(frame["a"] + rng.normal(size=600) / 2)))[-1] == ("log_target", "y")
    assert suggested(frame.assign(y=10 + 2 * frame["a"] + rng.normal(size=600))) == []


def test_no_term_is_made_of_a_column_that_gives_the_target_away():
    frame = table(rng := np.random.default_rng(0))
    y = frame["a"] + rng.normal(size=600)
    bent = frame.assign(y=y, b=y + 0.02 * y**2)
    assert not [term for term in suggested(bent) if "b" in term]
    assert suggested(frame.assign(y=frame["when"].dt.hour)) == []
    cancelled = frame.assign(y=(y > 0).astype(int), when=frame["when"].where((y > 0) ^ (rng.random(600) < 0.05)))
    assert suggested(cancelled, LogisticRegression) == []


def test_the_interaction_is_found_among_many_columns():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(1_000, 40))).add_prefix("x ")
    frame["y"] = frame["x 17"] * frame["x 31"] + rng.normal(size=1_000)
    assert suggested(frame, features=None)[0] == ("interaction", "`x 17`", "`x 31`")
