import pickle
from datetime import date, timedelta
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

from linear_playground.core import (
    DataError,
    GaussianClassifier,
    LinearRegression,
    LogisticRegression,
    prepare,
    read_table,
)
from linear_playground.core.data.gaps import codes_by_column, without_codes
from tests.tables import fitted, table

close = np.testing.assert_allclose


def frame(n=60, **columns):
    rng = np.random.default_rng(0)
    x = rng.normal(size=n)
    return pd.DataFrame({"x": x, **columns, "y": 2 * x + rng.normal(size=n)})


def cautions(data):
    return {caution.kind: caution.fix for caution in data.cautions}


@pytest.mark.parametrize(
    ("name", "target", "task"),
    [
        ("iris", "species", "classification"),
        ("auto_mpg", "origin", "classification"),
        ("diabetes", "progression", "regression"),
        ("mnist_test", "digit", "regression"),
    ],
)
def test_the_target_is_guessed(name, target, task):
    data = prepare(table(name))
    assert (data.target.name, data.task) == (target, task)
    assert data.notes[0].startswith(f"Predicting “{target}” from")


@pytest.mark.parametrize(
    ("file", "target"),
    [
        ("samples/mnist_test.csv.gz", "column 1"),
        ("reference/vowel_train.csv", "y"),
        ("wild/horse_colic.data", "column 28"),
        ("wild/islr_auto.data", "origin"),
        ("wild/watermelon_gbk.csv", "好瓜"),
        ("wild/china_nbs_gdp_gbk.csv", "1993年"),
    ],
)
def test_the_target_is_guessed_in_real_files(shared, file, target):
    assert prepare(read_table(shared / file).frame).target.name == target


def test_every_wild_file_gives_a_model(shared):
    for path in sorted(
        set((shared / "wild").iterdir())
        - {shared / "wild" / "expected.json", shared / "wild" / "hud_regions_utf16.csv"}
    ):
        data = prepare(read_table(path).frame)
        model = fitted(LogisticRegression() if data.class_names else LinearRegression(), data)
        assert model.score(data.X_train, data.y_train) > 0.3, path.name
        assert not {"编号", "No", "Row", ""} & set(data.features)


@pytest.mark.parametrize(
    ("labels", "positive"),
    [
        ([0, 1, 1], "1"),
        (["no", "Yes", "Yes"], "Yes"),
        ([False, True, True], "True"),
        (["否", "是", "是"], "是"),
        (["cat", "dog", "dog"], "cat"),
        (["M", "F", "F"], "M"),
    ],
)
def test_the_positive_class_says_yes_or_is_the_rarer(labels, positive):
    data = prepare(pd.DataFrame({"x": [3.0, 1, 2], "label": labels}))
    assert data.class_names[1] == positive
    assert data.y_train.tolist() == [int(str(label) == positive) for label in labels]


def test_spellings_of_a_label_are_one_class():
    data = prepare(pd.DataFrame({"x": [5.0, 1, 2, 3, 4], "label": ["y", "Yes", " yes ", "N", "ｎｏ"]}))
    assert data.y_train.tolist() == [1, 1, 1, 0, 0]


def test_several_classes_can_count_as_positive():
    data = prepare(table("mnist_test"), task="classification", positive=range(5, 10), test_fraction=0)
    assert np.array_equal(data.y_train, table("mnist_test")["digit"] >= 5)


def test_a_test_file_is_matched_by_name_and_its_labels_by_spelling():
    train = pd.DataFrame({"Age": [20.0, 30, 50], "income": ["<=50K", "<=50K", ">50K"]})
    data = prepare(train, test=pd.DataFrame({"income": [">50K.", "<=50K."], "age": [60, 10]}))
    assert (data.X_test.tolist(), data.y_test.tolist()) == ([[60], [10]], [1, 0])
    with pytest.raises(DataError, match=r"“rich”.*“<=50K” and “>50K”"):
        prepare(train, test=pd.DataFrame({"income": ["rich"], "Age": [60]}))
    with pytest.raises(DataError, match="lack “Age”"):
        prepare(train, test=pd.DataFrame({"income": [">50K"]}))


@pytest.mark.parametrize("name", ["id", "编号", "", "PassengerId", "Serial No.", "column 1"])
def test_a_row_number_is_left_out_with_a_note(name):
    data = prepare(table("iris").assign(**{name: range(1, 151)})[[name, *table("iris")]])
    assert name not in data.features
    assert f"row number: “{name or '(no name)'}”" in " ".join(data.notes)


@pytest.mark.parametrize("name", ["x", "id", "number of staff"])
def test_a_count_is_the_feature_where_nothing_else_is(name):
    assert prepare(pd.DataFrame({name: [1, 2, 3, 4], "y": [3.0, 5, 8, 9]})).features == [name]


def test_constants_and_free_text_are_left_out_with_a_note():
    data = prepare(frame(flag=1, comment=[f"remark {k}" for k in range(60)]))
    assert data.features == ["x"]
    assert all(words in " ".join(data.notes) for words in ("constant: “flag”", "free text: “comment”"))


def test_categories_are_coded_against_the_most_frequent_level_and_a_gap_is_a_level():
    data = prepare(frame(6, size=["S", "M", "M", None, "m", "L"]))
    assert data.feature_names == ["x", "size = (gap)", "size = L", "size = S"]
    assert data.X_train[:, 1:].tolist() == [[0, 0, 1], [0, 0, 0], [0, 0, 0], [1, 0, 0], [0, 0, 0], [0, 1, 0]]


def test_nothing_is_learnt_from_the_test_rows():
    rows = pd.DataFrame({"x": [1, 2, 9, np.nan, 100, np.nan], "kind": list("aabacc"), "y": [1.5, 2, 3, 4, 5, 6]})
    data = prepare(rows, test_fraction=1 / 3, split="last")
    assert data.X_train[3, 0] == data.X_test[1, 0] == 2
    assert data.feature_names == ["x", "kind = b"]
    assert "never saw “c” in “kind” (2 rows)" in " ".join(data.notes)
    assert np.array_equal(data.encode(rows.iloc[4:, ::-1]), data.X_test)


def test_rows_without_a_target_go_and_gaps_can_be_dropped():
    filled, dropped = (prepare(table("penguins"), "sex", gaps=gaps, test_fraction=0) for gaps in ("fill", "drop"))
    assert len(filled.y_train) == len(dropped.y_train) == 333
    assert "11 rows with no value of “sex”" in " ".join(filled.notes)
    cars = prepare(table("auto_mpg"), "mpg", gaps="drop", test_fraction=0)
    assert (len(cars.y_train), cars.filled, prepare(table("auto_mpg"), "mpg", test_fraction=0).filled) == (
        392,
        0,
        5,
    )


def test_dates_become_days_and_their_order_is_pointed_out():
    data = prepare(frame(day=pd.date_range("2024-03-01", periods=60)))
    assert cautions(data) == {"date_order": {"split": "last"}}
    mended = prepare(frame(day=pd.date_range("2024-03-01", periods=60)), split="last")
    assert (mended.X_test[:, 1].tolist(), mended.cautions) == (list(range(48, 60)), [])
    assert mended.encode(pd.DataFrame({"x": ["1.5"], "day": ["2024-03-11"]})).tolist() == [[1.5, 10]]


def test_the_split_is_seeded_stratified_and_absent_under_30_rows():
    first, again, other = (prepare(table("iris"), split_seed=seed) for seed in (1, 1, 2))
    assert np.bincount(first.y_test).tolist() == [10, 10, 10]
    assert first.test_rows.tolist() == again.test_rows.tolist() != other.test_rows.tolist()
    assert [len(prepare(frame(n)).y_test) for n in (29, 30)] == [0, 6]
    assert 2 in prepare(frame(40).assign(y=["a", "b"] * 19 + ["a", "c"]), test_fraction=0.9).y_train


def test_polynomial_terms_are_named_as_they_are_computed():
    data = prepare(pd.DataFrame({"a": [9.0, 10, 11], "on": [0, 1, 0], "y": [1.5, 2, 4]}), degree=2)
    assert data.feature_names == ["a", "on", "(a − 10)²", "(a − 10) · (on − 0.33)"]
    close(data.X_train[0], [9, 0, 1, 0.33])


def test_a_code_for_gaps_is_pointed_out_and_cured(shared):
    rows = read_table(shared / "wild" / "air_quality_uci.csv").frame
    spoilt = prepare(rows, "CO(GT)")
    mended = prepare(rows, "CO(GT)", **cautions(spoilt)["gap_code"])
    assert {"CO(GT)=-200", "NOx(GT)=-200"} <= set(cautions(spoilt)["gap_code"]["column_gap_codes"])
    assert "gap_code" not in cautions(mended)
    assert fitted(LinearRegression(), mended).score(mended.X_test, mended.y_test) > 0.9


@pytest.mark.parametrize(("odd", "coded"), [(-999, True), (9999, True), (99, False)])
def test_a_code_must_lie_apart_from_the_other_values(odd, coded):
    assert ("gap_code" in cautions(prepare(frame(score=[odd, odd, *range(40, 98)])))) == coded


def test_a_feature_that_gives_the_target_away_is_pointed_out():
    rows = frame()
    assert cautions(prepare(rows.assign(cents=100 * rows["y"]), "y")) == {"leak": {"features": ["x"]}}
    labelled = rows.assign(y=rows["y"] > 0, verdict=np.where(rows["y"] > 0, "pass", "fail"))
    assert cautions(prepare(labelled, "y")) == {"leak": {"features": ["x"]}}
    assert prepare(table("breast_cancer")).cautions == []


@pytest.mark.parametrize("weights", [(1, 1), (1.19, -0.5)])
def test_parts_that_add_up_to_the_target_are_pointed_out(weights):
    rng = np.random.default_rng(0)
    rows = pd.DataFrame(rng.normal(500, 90, (80, 4)).round(2), columns=["heat", "casual", "wind", "members"])
    rows = rows.assign(day=["work", "rest"] * 40, total=(rows[["casual", "members"]] @ weights).round(2))
    rows.loc[3, "wind"] = np.nan
    assert cautions(prepare(rows)) == {"leak": {"features": ["heat", "wind", "day"]}}
    bystander = prepare(rows.assign(mixed=rows["casual"] + rows["heat"]), "total")
    assert cautions(bystander) == {"leak": {"features": ["heat", "wind", "day", "mixed"]}}
    assert prepare(rows.assign(total=rows["total"] + rng.normal(0, 3, 80))).cautions == []


def test_rare_levels_are_pointed_out_and_pooled():
    rows = frame(town=["a"] * 30 + ["b"] * 22 + list("ccddeeff"))
    mended = prepare(rows, test_fraction=0, **cautions(prepare(rows))["rare_levels"])
    assert (mended.feature_names, mended.X_train[:, 2].sum()) == (["x", "town = b", "town = (rare)"], 8)


def test_adult_as_published_gives_the_known_accuracies(shared):
    train, test = (read_table(shared / "samples" / f"adult.{part}.gz").frame for part in ("data", "test"))
    data = prepare(train, test=test)
    close(
        [fitted(model, data).score(data.X_test, data.y_test) for model in (GaussianClassifier(), LogisticRegression())],
        [0.844, 0.852],
        atol=0.0011,
    )


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"target": "colour"}, "no column “colour”"),
        ({"target": "species", "task": "regression"}, "not numbers"),
        ({"target": "petal_length", "task": "classification"}, "too many for classes"),
        ({"features": ["species"]}, "is the target"),
        ({"positive": "rose"}, "some, but not all"),
        ({"degree": 13}, "2,000 columns"),
        ({"split": "last", "test_fraction": 0.4}, "never see that class"),
        ({"test_fraction": 20}, "test_fraction"),
    ],
)
def test_what_cannot_be_done_is_named(settings, cause):
    with pytest.raises(DataError, match=cause):
        prepare(table("iris"), **settings)


def test_merged_spellings_get_a_note_and_case_counts_where_nothing_else_differs():
    data = prepare(frame(gene=["AA", "Aa", "aa", "AA"] * 15, town=["Oslo", "oslo", "Rome"] * 20))
    assert data.feature_names == ["x", "gene = Aa", "gene = aa", "town = Rome"]
    assert "“Oslo” and “oslo”" in " ".join(data.notes)
    assert data.encode({"x": 1, "gene": "aa", "town": "ROME"}).tolist() == [[1, 0, 1, 1]]


def test_a_code_means_the_same_in_every_row():
    rows = frame(low=[-999, -99, *range(58)], wide=np.linspace(-2000, 50, 60))
    data = prepare(rows, gap_codes=[-999, -99], test_fraction=0)
    assert data.X_train[:, 1].min() == 0
    assert data.encode({"x": 0, "low": -99, "wide": -999}).tolist() == [[0, 28.5, -999]]
    assert data.cautions == []


def test_a_frame_from_elsewhere_has_its_numbers_and_dates_recognised():
    steps = np.random.default_rng(1).permutation(60)
    rows = frame(
        day=[date(2024, 1, 1) + timedelta(int(k)) for k in steps],
        price=[Decimal(int(k)) / 4 for k in steps],
        wait=pd.to_timedelta(steps, "h"),
        doors=["?", *"234" * 19, "2", "3"],
        tags=[[k] for k in steps],
    )
    data = pickle.loads(pickle.dumps(prepare(rows, "y", test_fraction=0)))
    assert data.feature_names == ["x", "day (days)", "price", "wait", "doors"]
    close(data.X_train[:, 1:4], steps[:, None] / [1, 4, 24])
    close(data.encode(rows.iloc[3]), data.X_train[3:4])


def test_positive_classes_imply_classification_and_a_short_count_is_a_measurement():
    assert prepare(frame().assign(y=np.arange(60) % 6), positive=[4, 5]).task == "classification"
    assert prepare(frame(20).assign(Experience=range(1, 21))[["Experience", "x", "y"]]).features == ["Experience", "x"]


def test_a_count_from_one_is_a_row_number_in_a_short_table_only_if_it_is_wide():
    rows = pd.DataFrame(np.random.default_rng(0).normal(size=(12, 4)), columns=["size", "floor", "light", "price"])
    rows.insert(0, "Flat", range(1, 13))
    assert prepare(rows).feature_names == ["size", "floor", "light"]
    assert prepare(rows[["Flat", "price"]]).feature_names == ["Flat"]
    assert "week" in prepare(rows.rename(columns={"Flat": "week"})).feature_names


def test_a_gap_cure_touches_only_the_columns_that_it_names(shared):
    rows = read_table(shared / "faults" / "exam.csv").frame
    fix = cautions(prepare(rows))["gap_code"]
    assert fix == {"column_gap_codes": ["siblings=99"]}
    for settings, slope in ((fix, 4.46), ({"gap_codes": [99]}, 4.22)):
        model = fitted(LinearRegression(solver="closed_form"), prepare(rows, test_fraction=0, **settings))
        assert model.coef_[0] == pytest.approx(slope, abs=0.005)


def test_cures_add_up_and_a_name_may_hold_an_equals_sign():
    rows = frame(**{"a=b": [-999, *range(59)], "c": [*range(59), 9999]})
    fix = cautions(prepare(rows, column_gap_codes=["a=b=-999"]))["gap_code"]
    assert fix == {"column_gap_codes": ["a=b=-999", "c=9999"]}
    cured, _ = without_codes(rows, codes_by_column(rows, (), fix["column_gap_codes"]))
    assert cured.isna().sum().tolist() == [0, 1, 1, 0]


@pytest.mark.parametrize("item", ["x", "x=", "x=nan", "z=9"])
def test_a_gap_code_needs_a_column_and_a_number(item):
    with pytest.raises(DataError, match="gap code"):
        prepare(frame(), column_gap_codes=[item])


@pytest.mark.parametrize("cure", [{"column_gap_codes": ["y=-99"]}, {"gap_codes": [-99]}])
def test_a_target_that_a_cure_leaves_with_two_values_is_classes(cure):
    rows = frame().assign(y=[0, 1, -99] * 20)
    assert (prepare(rows).task, prepare(rows, **cure).class_names) == ("regression", ["0", "1"])


@pytest.mark.parametrize(("no", "yes"), [("nein", "Ja"), ("non", "oui"), ("neg", "pos"), ("no", "sí"), ("-", "+")])
def test_the_yes_is_positive_in_other_words_too(no, yes):
    assert prepare(frame(6).assign(y=[no, *[yes] * 5])).class_names == [no, yes]


def test_a_blank_is_the_other_class_of_a_tick():
    rows = read_table(b"x,bought\n1,x\n2,\n4,X\n5,x\n7,\n").frame
    data = prepare(rows, test=rows.iloc[[1, 4]])
    assert (data.class_names, data.y_train.tolist(), data.y_test.tolist()) == (
        ["(blank)", "x"],
        [1, 0, 1, 1, 0],
        [0, 0],
    )


def copies_of_noise(columns=8):
    rng = np.random.default_rng(0)
    rows = pd.DataFrame(rng.normal(size=(60, columns)).round(2)).assign(y=rng.choice(["a", "b"], 60))
    return rows.iloc[rng.integers(60, size=400)].reset_index(drop=True)


@pytest.mark.parametrize("columns", [1, 2, 8, 60])
@pytest.mark.parametrize("numbered", [False, True])
def test_no_test_row_is_a_copy_of_a_training_row(columns, numbered):
    rows = copies_of_noise(columns)
    if numbered:
        rows.insert(0, "id", range(400))
    data = prepare(rows, "y")
    assert 50 < len(data.y_test) < 110
    assert not set(map(tuple, np.c_[data.X_test, data.y_test])) & set(map(tuple, np.c_[data.X_train, data.y_train]))
    dropped = prepare(rows, "y", test_fraction=0, **cautions(data)["repeats"])
    assert (len(dropped.y_train), "repeats" in cautions(dropped)) == (
        len(copies_of_noise(columns).drop_duplicates()),
        False,
    )


@pytest.mark.parametrize(
    ("n", "levels", "columns"), [(400, 2, 4), (400, 5, 3), (2000, 3, 8), (500, 40, 1), (3000, 10, 4)]
)
def test_rows_that_coincide_by_chance_are_no_copies(n, levels, columns):
    rng = np.random.default_rng(0)
    rows = pd.DataFrame(rng.integers(levels, size=(n, columns)))
    for y in (rng.integers(2, size=n), rows.sum(axis=1), rows[0] > 0):
        assert "repeats" not in cautions(prepare(rows.assign(y=y), "y"))


def test_a_caller_learns_the_size_before_it_is_spent():
    def refuse(rows, columns):
        raise DataError(f"{rows} × {columns}")

    with pytest.raises(DataError, match="150 × 14"):
        prepare(table("iris"), degree=2, check=refuse)


def test_too_many_columns_are_not_blamed_on_the_rows():
    with pytest.raises(DataError, match="Choose at most 2,000 features"):
        prepare(pd.DataFrame(np.random.default_rng(0).normal(size=(40, 2002))))


@pytest.mark.parametrize("split", ["first", "last"])
def test_copies_stay_together_in_a_split_by_order_too(split):
    data = prepare(copies_of_noise(), split=split)
    assert len(np.unique(data.X_test, axis=0)) == 12
    assert not set(map(tuple, data.X_test)) & set(map(tuple, data.X_train))


def test_a_column_of_weights_is_neither_target_nor_feature_and_follows_its_rows():
    rows = frame().assign(w=[np.nan, *range(59)])
    data = prepare(rows, weights="w")
    assert (data.target.name, data.features, data.left_out) == ("y", ["x"], 1)
    assert data.weights_train.tolist() == rows["w"].iloc[data.train_rows].tolist()
    assert prepare(rows, features=["x", "w"], weights="w", test=frame()).X_test.shape == (60, 1)
    assert prepare(rows).weights_train is None


@pytest.mark.parametrize(
    ("value", "settings", "cause"),
    [
        (-1, {}, "negative"),
        (0, {}, "no row would count"),
        ("heavy", {}, "must hold numbers"),
        (np.nan, {}, "No row has"),
        (1, {"target": "w"}, "is the target"),
        (1, {"weights": "v"}, "no column “v”"),
    ],
)
def test_weights_that_cannot_be_used_are_named(value, settings, cause):
    with pytest.raises(DataError, match=cause):
        prepare(frame(w=value), **{"weights": "w", **settings})
