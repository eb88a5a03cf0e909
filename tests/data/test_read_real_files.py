import json

import numpy as np
import pandas as pd
import pytest

from linear_playground.core.data.reading import read_table


def expectations(folder):
    listed = json.loads((folder / "expected.json").read_text(encoding="utf-8"))
    return {name: facts for name, facts in listed.items() if not name.startswith("_")}


def test_published_tables_read_as_expected_with_no_options(shared):
    for name, facts in expectations(shared / "wild").items():
        table = read_table(shared / "wild" / name)
        frame, layout = table.frame, facts["read"]
        assert frame.shape == (facts["n_rows"], facts["n_columns"]), name
        numbered = [f"column {j + 1}" for j in range(facts["n_columns"])]
        assert list(frame) == (facts["columns"] or numbered), name
        numeric = [j for j, dtype in enumerate(frame.dtypes) if dtype.kind in "if"]
        assert numeric == facts["numeric_columns"], name
        column = frame.iloc[:, facts["sum"]["column"]]
        assert column.sum() == pytest.approx(facts["sum"]["value"]), name
        assert column.isna().sum() == facts["sum"]["n_missing"], name
        assert table.separator == layout["delimiter"], name
        assert table.header == (layout["lines_before_header"] if layout["header"] else None), name


def test_legacy_encodings_give_the_right_letters(shared):
    for name, facts in expectations(shared / "encodings").items():
        table = read_table(shared / "encodings" / name)
        assert table.separator.join(table.frame) == facts["first_line"], name
        told = read_table(shared / "encodings" / name, encoding=facts["encoding"])
        pd.testing.assert_frame_equal(table.frame, told.frame)
        assert len(table.frame) == 5, name


@pytest.mark.parametrize("folder", ["samples", "reference", "nist"])
def test_clean_files_read_as_pandas_reads_them(shared, folder):
    for path in (shared / folder).glob("*.csv"):
        pd.testing.assert_frame_equal(read_table(path).frame, pd.read_csv(path, skipinitialspace=True), obj=path.name)


def test_floats_are_the_nearest_to_what_is_written(shared):
    for path in (shared / "nist").glob("*.csv"):
        written = [[float(cell) for cell in line.split(",")] for line in path.read_text().splitlines()[1:]]
        assert np.array_equal(read_table(path).frame, written), path.name


@pytest.mark.parametrize(("published", "clean"), [("adult.data", "adult_train"), ("adult.test", "adult_test")])
def test_adult_as_published_matches_its_clean_copy(shared, published, clean):
    frame = read_table(shared / "samples" / f"{published}.gz").frame
    expected = read_table(shared / "samples" / f"{clean}.csv.gz").frame
    frame["column 15"] = frame["column 15"].str.rstrip(".")
    pd.testing.assert_frame_equal(frame.set_axis(expected.columns, axis=1), expected)


def test_mnist_keeps_its_first_row_and_gets_one_note(shared):
    table = read_table(shared / "samples" / "mnist_test.csv.gz")
    assert table.frame.shape == (10_000, 785)
    assert set(table.frame.dtypes) == {np.dtype("int64")}
    assert len(table.notes) == 1


def test_na_among_ordinary_words_is_a_gap(shared):
    assert read_table(shared / "wild" / "islr_heart.csv").frame["Thal"].isna().sum() == 2
