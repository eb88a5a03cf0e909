"""Formulas give the columns and the fits of statsmodels."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from patsy import dmatrix

from linear_playground.core import DataError, LinearRegression, prepare, read_table
from linear_playground.core.data.formulas.mistakes import FormulaError
from tests.data.tables import mixed

ROWS = mixed()


def whole(formula, frame=ROWS, **settings):
    return prepare(frame, formula=formula, test_fraction=0, **settings)


def fitted(data):
    return sm.OLS(data.y_train, sm.add_constant(np.asarray(data.X_train))).fit()


def same_columns(ours, theirs):
    ours, theirs = (sorted(map(tuple, np.round(np.asarray(X).T, 8) + 0.0)) for X in (ours, theirs))
    return len(ours) == len(theirs) and np.allclose(ours, theirs)


def refusal(formula, frame=ROWS, **settings):
    with pytest.raises(FormulaError) as caught:
        whole(formula, frame, **settings)
    return caught.value


@pytest.mark.parametrize(
    "right",
    [
        "x * z", "a * b", "a:b", "a + a:b", "b + a:b", "a / b", "a / x", "x:a", "x + x:a", "a:b:x", "a:b:C(k)",
        "a * b * C(k) - a:b", "(a + b + x)**2", "(a + b) / x", "a / (b + x)", "(x + z):(a + b)", "x * z - x", "x:x",
        "a:b + b:C(k)", "a:x + b:x", "x:z:a + x:z", "1 + x", "x - 1 + 1", "C(a) + k", "k + C(k):x", "x + a * b:z",
        "log(x) + sqrt(x) + exp(z) + abs(z) + log1p(x)", "I(x**2) + I(-z**2) + I(2**-z) + I(x / (z + 9) - 1)",
        "I(x > 2)", "I(x > 2):z", "C(k % 2) * x", "I(a == 'p') + I((x > 2) * z)", "I(x // 2) + I(x - (z - k))",
    ],
)  # fmt: skip
def test_the_columns_are_those_of_patsy(right):
    theirs = dmatrix(right, {**ROWS, **{name: getattr(np, name) for name in ("log", "log1p", "sqrt", "exp")}})
    data = whole(f"y ~ {right}")
    assert same_columns(data.X_train, np.asarray(theirs)[:, 1:])
    assert len(set(data.feature_names)) == data.X_train.shape[1] == len(data.encoder.origins)
    np.testing.assert_allclose(data.encoder.expand(data.base_train), data.X_train)


def test_random_sets_of_interactions_are_coded_as_patsy_codes_them():
    rng = np.random.default_rng(0)
    for _ in range(60):
        terms = [rng.choice(["a", "b", "C(k)", "x", "z"], rng.integers(1, 5), replace=False) for _ in range(4)]
        right = " + ".join(map(":".join, terms))
        assert same_columns(whole(f"y ~ {right}").X_train, np.asarray(dmatrix(right, ROWS))[:, 1:]), right


def test_a_fit_with_a_chosen_reference_and_some_rows_matches_statsmodels():
    data = whole("log(y) ~ a * x", reference={"a": "r"}, where="z < 1 and b != 'v'")
    theirs = smf.ols("np.log(y) ~ C(a, Treatment('r')) * x", ROWS.query("z < 1 and b != 'v'")).fit()
    np.testing.assert_allclose(LinearRegression().fit(data.X_train, data.y_train).coef_, theirs.params.iloc[1:])
    assert data.feature_names == ["a = p", "a = q", "x", "a = p · x", "a = q · x"]


@pytest.mark.parametrize(
    ("file", "formula", "expected"),
    [
        ("reference/advertising.csv", "sales ~ TV * radio", [6.7502, 0.019101, 0.028860, 0.0010865]),
        ("samples/auto_mpg.csv", "mpg ~ horsepower + I(horsepower^2)", [56.900, -0.46619, 0.0012305]),
    ],
)
def test_the_textbook_coefficients_are_found(shared, file, formula, expected):
    data = whole(formula, read_table(shared / file).frame, gaps="drop")
    np.testing.assert_allclose(fitted(data).params, expected, rtol=5e-5)


def test_the_hour_of_the_day_explains_the_bikes(shared):
    bikes, start = read_table(shared / "samples/bikes.csv.gz").frame, "count ~ temp + humidity + weather + workingday"
    more = ["", " + C(hour(datetime))", " + C(hour(datetime)) * workingday"]
    assert [round(fitted(whole(start + each, bikes)).rsquared, 4) for each in more] == [0.2430, 0.6133, 0.7501]


def test_the_poisson_fit_of_the_bikeshare_is_the_textbooks(shared):
    frame = read_table(shared / "reference/bikeshare.csv").frame
    data = whole("bikers ~ C(mnth) + C(hr) + workingday + temp + weathersit", frame)
    found = sm.GLM(data.y_train, sm.add_constant(np.asarray(data.X_train)), sm.families.Poisson()).fit().params[1:]
    named = dict(zip(data.feature_names, found, strict=True))
    assert (named["workingday"], named["temp"]) == pytest.approx((0.014665, 0.785292), abs=1e-6)


def test_sex_and_class_interact_on_the_titanic(shared):
    frame = read_table(shared / "samples/titanic.csv").frame
    both = [whole(f"survived ~ sex {sign} C(class)", frame) for sign in "+*"]
    small, large = (sm.Logit(d.y_train, sm.add_constant(np.asarray(d.X_train))).fit(disp=0) for d in both)
    assert 2 * (large.llf - small.llf) == pytest.approx(28.79, abs=0.005)
    assert both[0].identity == both[1].identity


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        *((name, name) for name in ("class", "lambda", "in", "if", "log", "C", "面积", "x.1", "2017年", "मूल्य", "f0")),
        *((name, f"`{name}`") for name in ("body mass", "a~b", '"); import os', "1", ".", "True", "（米）")),
        ("a`b", r"`a\`b`"),
    ],
)
def test_any_name_can_be_used(name, typed):
    data = whole(f"y ~ {typed} + log({typed}):a", ROWS.rename(columns={"x": name}))
    np.testing.assert_array_equal(data.X_train, whole("y ~ x + log(x):a").X_train)


def test_a_chinese_keyboards_punctuation_is_understood():
    assert whole("y ～ log（x）＋ a：z").feature_names == whole("y ~ log(x) + a:z").feature_names


def test_a_dot_is_the_default_features_or_those_given():
    frame = ROWS.assign(id=range(len(ROWS)))
    assert whole("log(y) ~ . - t - z", frame, weights="k").features == ["x", "a", "b"]
    assert whole("y ~ .**2", features=["x", "z"]).feature_names == ["x", "z", "x · z"]


def test_target_and_features_must_agree_with_the_formula():
    assert whole("log(y) ~ x", target="y", features=["x"]).target.name == "log(y)"
    assert whole("~ x", target="z").target.name == "z"
    assert "the target is “z”" in str(refusal("y ~ x", target="z"))
    assert "the features are “z”" in str(refusal("y ~ x", features=["z"]))


def test_the_parts_of_a_date_are_those_of_its_own_time_zone():
    frame = ROWS.assign(t=ROWS.t.dt.tz_localize("Asia/Tokyo"))
    data = whole("y ~ hour(t) + weekday(t) + month(t) + year(t)", frame)
    np.testing.assert_array_equal(
        data.X_train.T, [frame.t.dt.hour, frame.t.dt.day_of_week, frame.t.dt.month, frame.t.dt.year]
    )


def test_a_degree_adds_only_the_powers_that_the_formula_lacks():
    data = whole("y ~ x * z + I(x**2) + a", degree=2)
    assert fitted(data).ssr == pytest.approx(smf.ols("y ~ x * z + I(x**2) + I(z**2) + a", ROWS).fit().ssr)
    assert np.linalg.matrix_rank(data.X_train) == data.X_train.shape[1]


def test_a_comparison_can_be_the_target():
    data = whole("I(y > 20) ~ x")
    assert data.class_names == ["False", "True"]
    np.testing.assert_array_equal(data.y_train, ROWS.y > 20)


def test_a_bare_square_is_pointed_out():
    assert any("write I(x**2)" in note for note in whole("y ~ x^2").notes)


@pytest.mark.parametrize(
    ("formula", "place", "mended"),
    [
        ("y ~ Z + I(Z**2)", "Z", "y ~ z + I(z**2)"),
        ("y ~ x + body mass", "mass", "y ~ x + `body mass`"),
        ("y ~ np.log(x)", "np.log", "y ~ log(x)"),
        ("y ~ as.factor(k)", "as.factor", "y ~ C(k)"),
        ("y ~ 2 * x", "2 * x", "y ~ I(2 * x)"),
        ("y ~ x - 1", "1", "y ~ x"),
        ("y ~ 0 + x", "0", "y ~ x"),
        ("y ~ 'x'", "'x'", "y ~ x"),
        ("y + z ~ x", "y + z", "I(y + z) ~ x"),
        ("y ~ I(a == 'pp')", "'pp'", 'y ~ I(a == "p")'),
        ("y ~ log(x", "(", None),
        ("y ~ x +", "+", None),
        ("y ~ x ~ z", "~", None),
        ("y ~ log(a)", "a", None),
        ("y ~ hour(x)", "hour(x)", None),
        ("y ~ C(t)", "C(t)", None),
        ("y ~ x + log(y)", "y", None),
        ("y ~ 1", " 1", None),
        ("y ~ I(x + 9**9**9)", "9**9**9", None),
    ],
)
def test_a_mistake_is_pointed_at(formula, place, mended):
    error = refusal(formula, ROWS.assign(**{"body mass": ROWS.x}))
    assert error.text == formula
    assert error.text[slice(*error.span)].endswith(place)
    assert error.mended == mended


def test_the_log_of_zero_names_its_rows_and_offers_log1p():
    frame = ROWS.copy()
    frame.loc[[2, 40], ["x", "y"]] = 0
    error = refusal("z ~ log(x) + log(x):a", frame)
    assert (error.rows, error.mended) == ([3, 41], "z ~ log1p(x) + log1p(x):a")
    assert "rows 3 and 41" in str(error)
    assert refusal("log(y) ~ z", frame).mended == "log1p(y) ~ z"
    assert refusal("y ~ log(z)").mended is None
    assert len(whole("log(y) ~ log(x)", frame, where="x > 0").y_train) == len(frame) - 2
    assert "of the test table" in str(refusal("log(y) ~ z", test=frame))
    assert refusal("log(y) ~ z", test=frame).in_test_table


@pytest.mark.parametrize(
    "right",
    [
        "__import__('os').getcwd()", "I(x.__class__)", "{x}", "I([x for x in z])", "I(lambda: 1)", "x | z", "I(x; z)",
        "(" * 500 + "x" + ")" * 500, "I(" + "-" * 3000 + "x)", "I(" + "x+" * 2000 + "x)", "I(" + "x**" * 1500 + "x)",
        "x+" * 9000 + "x", "(x + z)**99999", "x**2**2", "*".join(f"I(x+{k})" for k in range(40)), "I(x * 1e999)",
        "(" + "+".join(f"I(x+{k})" for k in range(100)) + ")**6", "u:v", "\0",
    ],
    ids=lambda right: repr(right[:20]),
)  # fmt: skip
def test_code_and_huge_formulas_are_refused(right):
    frame = ROWS.assign(u=[f"u{k % 100}" for k in range(len(ROWS))], v=[f"v{k // 2}" for k in range(len(ROWS))])
    assert refusal(f"y ~ {right}", frame).text == f"y ~ {right}"


def random_text(rng, depth):
    if not depth or rng.random() < 0.25:
        return rng.choice(["x", "z", "a", "b", "t", "k", ".", "1", "0", "2", "'p'", "True", "'2024-05-01'", "row()"])
    if rng.random() < 0.4:
        return f"{rng.choice(['log', 'exp', 'I', 'C', 'hour', '', '-', 'not '])}({random_text(rng, depth - 1)})"
    symbol = rng.choice(["+", "-", "*", ":", "/", "**", ">", "==", "and", "in", "%", ",", "~"])
    return f"{random_text(rng, depth - 1)} {symbol} {random_text(rng, depth - 1)}"


@pytest.mark.parametrize("shape", ["y ~ {}", "y ~ I({})", "y ~ C({}):x", "{} ~ z", None])
def test_any_text_is_a_formula_or_a_clear_error(shape):
    rng, accepted = np.random.default_rng(1), 0
    for _ in range(100):
        text = random_text(rng, rng.integers(1, 4))
        try:
            data = prepare(
                ROWS.head(12), **({"formula": shape.format(text)} if shape else {"where": f"x > 1 or ({text}) > 0"})
            )
        except DataError:
            continue
        accepted += 1
        assert all(np.isfinite(data.sweep(each.name, 3).X).all() for each in data.inputs), text
    assert accepted


def test_formulaic_is_not_imported_without_a_formula():
    code = "import sys, linear_playground.core; sys.exit('formulaic' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.parametrize(
    ("where", "kept"),
    [
        ("1 < x <= 3", ROWS.x.between(1, 3)),
        ("not (a == 'P' or z > 0)", (ROWS.a != "p") & (ROWS.z <= 0)),
        ("a = 'q' & !(k == 1) | z < -1", (ROWS.a == "q") & (ROWS.k != 1) | (ROWS.z < -1)),
        ("a in ['p', 'r'] and k not in (2)", (ROWS.a != "q") & (ROWS.k != 2)),
        ("row() not in (1, 17)", ~ROWS.index.isin([0, 16])),
        ("t >= '2024-03-01' and hour(t) < 12", (ROWS.t >= "2024-03-01") & (ROWS.t.dt.hour < 12)),
    ],
)
def test_where_keeps_its_rows_before_the_split(where, kept):
    data = prepare(ROWS, "y", where=where)
    assert sorted([*data.train_rows, *data.test_rows]) == list(np.flatnonzero(kept))
    assert len(data.test_rows) == round(kept.sum() / 5)
    assert any(f"{(~kept).sum()} rows left out" in note for note in data.notes)


def test_where_leaves_out_a_row_whose_gap_decides():
    frame = pd.DataFrame({"x": [1, np.nan, np.nan, 4, 5], "z": [0, 0, 1, 0, 0], "y": [1.0, 2, 3, 4, 6]})
    assert list(prepare(frame, where="x > 0 or z == 1").train_rows) == [0, 2, 3, 4]


def test_where_reads_a_test_table_with_the_training_tables_types():
    data = prepare(ROWS, formula="log(y) ~ x", where="z < 1 and month(t) > 2", test=ROWS.astype(str))
    assert list(data.test_rows) == list(data.train_rows)


def test_row_numbers_do_not_apply_to_a_test_table():
    data = prepare(ROWS, "y", where="row() != 1 and z < 1", test=ROWS)
    assert list(data.test_rows) == list(np.flatnonzero(ROWS.z < 1))


@pytest.mark.parametrize("where", ["x", "x > 1e9", "a > 'p'", "a == 'nowhere'", "t > 3", "x > 'few'", "xx > 1", "x >"])
def test_a_mistake_in_where_says_so(where):
    assert refusal("y ~ x", where=where).setting == "where"


def test_an_unseen_level_is_predicted_alike_whatever_the_reference():
    new, found = {"a": "never", "x": 1.0}, []
    for level in "pqr":
        data = whole("y ~ a * x", reference={"a": level})
        found.append(LinearRegression().fit(data.X_train, data.y_train).predict(data.encode(new))[0])
    assert found == pytest.approx([found[0]] * 3)


@pytest.mark.parametrize("reference", [{"a": "s"}, {"x": 1}, {"nothing": "p"}, "a"])
def test_a_reference_must_be_a_level_of_a_category(reference):
    with pytest.raises(DataError, match="reference"):
        whole("y ~ a + x", reference=reference)


def test_a_new_row_says_why_its_log_is_impossible():
    data = whole("y ~ log(x) + C(year(t))")
    new = data.new_rows({"x": [1.0, 0.0, np.nan], "t": ["2031-01-01", "2024-02-01", "2024-02-01"]})
    assert new.problems == ["", "“log(x)” needs a number above 0.", ""]
    assert "never saw “2031” in “year(t)”" in new.remarks[0]
    assert np.isfinite(new.X).all()
    assert new.X[2, 0] == pytest.approx(np.log(ROWS.x.median()))
    with pytest.raises(FormulaError, match="above 0"):
        data.encode({"x": -1, "t": "2024-02-01"})


def test_the_cure_of_a_leak_is_a_formula():
    frame = ROWS.assign(twice=2 * ROWS.y)
    for formula in ("log(y) ~ x * twice", "log(y) ~ . - t"):
        (leak,) = [caution for caution in whole(formula, frame).cautions if caution.kind == "leak"]
        assert "twice" not in whole(leak.fix["formula"], frame).features
