import json
import pickle
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest

from linear_playground.core import DataError, LinearRegression, prepare, read_table
from linear_playground.core.data.preparing import MissingTarget
from linear_playground.core.data.reading import Reading
from tests.data.files import xlsx
from tests.tables import table

TRAIN = """ref;size;sold;zip;kids;weight;region;price
a;1.792;25/01/2024;02134;0;5 kg;NA;178.475,84
b;867;03/02/2024;10001;1;6 kg;EU;98.254,99
c;2.865;04/03/2024;02134;3+;7 kg;AS;279.035,12
d;929;05/04/2024;10001;0;absent;EU;100.556,44
e;2.184;06/05/2024;07030;3+;9 kg;NA;217.020,02
"""
TRAINED = read_table(TRAIN.encode(), types={"kids": "text"})


def new(text, like=TRAINED, **options):
    return read_table(text.encode(), like=like, **options)


@pytest.fixture(params=["table", "saved", "frame"])
def like(request):
    saved = Reading.from_plain(json.loads(json.dumps(TRAINED.reading.to_plain())))
    assert saved == TRAINED.reading
    return {"table": TRAINED, "saved": saved, "frame": TRAINED.frame}[request.param]


def test_columns_keep_their_training_types_under_any_spelling_of_their_names(like):
    frame = new("SIZE;Zip;kids;region\n1.250;10001;0;NA\n980;10001;1;NA\n", like).frame
    assert frame.to_dict("list") == {
        "SIZE": [1250, 980],
        "Zip": ["10001"] * 2,
        "kids": ["0", "1"],
        "region": ["NA"] * 2,
    }


@pytest.mark.parametrize(
    ("text", "sizes"),
    [
        ("size\n1.250", [1250]),
        ("ref;size\nn;1,250", [1.25]),
        ('ref,size\nn,"1,250"', [1250]),
        ('ref,size\nn,"1,250"\nm,980.5', [1250, 980.5]),
        ("size;price\n1,250;10.5", [1250]),
        ("size\n" + "".join(f"1.{k}\n" for k in range(200, 230)) + "98.5", [*range(1200, 1230), 98.5]),
    ],
)
def test_the_training_decimal_mark_holds_unless_the_file_plainly_has_another(text, sizes):
    assert new(text).frame["size"].tolist() == sizes


def test_a_workbooks_own_numbers_are_never_read_by_the_training_decimal_mark():
    frame = read_table(xlsx([["size", "price"], [1.234, "1.500,5"], [2.345, 7.125]]), like=TRAINED).frame
    assert frame.to_dict("list") == {"size": [1.234, 2.345], "price": [1500.5, 7.125]}


@pytest.mark.parametrize(
    ("cells", "months"),
    [
        (["01/11/2024"], [11]),
        (["45370"], [3]),
        (["01/11/2024", "01/31/2024"], [1, 1]),
        (["2024-01-11", "3. März 2024"], [1, 3]),
    ],
)
def test_the_training_date_order_holds_unless_the_file_plainly_has_another(cells, months):
    assert new("\n".join(["ref,sold", *(f"n,{cell}" for cell in cells)])).frame["sold"].dt.month.tolist() == months


def test_times_keep_their_unit_when_a_spreadsheet_has_added_seconds():
    laps = read_table(b"lap,y\n4:39,1\n5:10,2\n4:55,3")
    assert (
        new("lap\n4:40:00\n", laps).frame["lap"].tolist() == new("lap\n0:04:40\n", laps).frame["lap"].tolist() == [280]
    )


def test_a_corrected_encoding_carries_over_but_not_to_a_file_in_unicode():
    trained = read_table("town,y\nKöln,1\nBonn,2".encode("mac-roman"), encoding="mac-roman")
    for encoding in ("mac-roman", "utf-8", "utf-16"):
        assert read_table("town\nKöln".encode(encoding), like=trained).frame["town"].tolist() == ["Köln"]


def test_every_row_comes_back_and_one_that_cannot_be_predicted_says_why():
    rows = new(
        "name;size;weight\n# 1 depot;900;5\nEast; West;900;5\n;;\nSouth;big;5\nNorth;900;300 g\n"
        "Far;9.000;absent\nTotal;900;5\n"
    )
    found = prepare(TRAINED.frame, "price", features=["size", "weight"]).new_rows(rows)
    assert rows.text["name"].tolist() == ["# 1 depot", "East", "", "South", "North", "Far", "Total"]
    assert found.usable.tolist() == [True, False, False, False, False, True, True]
    causes = ["4 cells", "no value", "“big” in “size”", "not in kg"]
    assert all(cause in problem for cause, problem in zip(causes, found.problems[1:5], strict=True))
    assert found.X[found.usable].tolist() == [[900, 5], [9000, 6.5], [900, 5]]
    assert (list(found.outside), list(found.filled)) == (["size"], ["weight"])
    assert found.outside["size"].nonzero()[0].tolist() == found.filled["weight"].nonzero()[0].tolist() == [5]
    assert "867 to 2,865" in found.remarks[5]


@pytest.mark.parametrize("last", ["Total;;30", "Total;3;30", "Source: us"])
def test_a_real_total_in_a_test_file_is_not_tested_on(last):
    rows = new(f"ref;size;price\nn;1;10\nm;2;20\n{last}")
    assert (len(rows.frame), list(rows.bad_rows)) == (3, [2])
    assert prepare(TRAINED.frame, "price", features=["size"], test=rows.frame).y_test.tolist() == [10, 20]


@pytest.mark.parametrize("large", [False, True])
def test_every_cell_comes_back_as_written(large):
    cells = [["1234567890123456789", "007", "1.250", "NA"], ["", "+0012", "980", "a b "]] * 3
    text = "\n".join(";".join(row) for row in [["account", "code", "size", "note"], *cells])
    with patch("linear_playground.core.data.reading.files.ROW_BY_ROW_BYTES", 0 if large else 2**18):
        rows = pickle.loads(pickle.dumps(new(text)))
    assert rows.text.to_numpy().tolist() == cells
    assert (list(rows.text), rows.frame["size"].tolist()) == (list(rows.frame), [1250, 980] * 3)


def test_a_table_without_names_takes_no_new_row_for_its_header():
    trained = read_table(b"p,x,s\ne,x,s\np,b,y")
    assert new("e,b,y\np,x,s", trained).frame.shape == (2, 3)


def test_a_code_that_a_spreadsheet_stripped_of_its_zeros_is_still_its_level():
    data = prepare(TRAINED.frame, "price", features=["zip"])
    assert np.array_equal(data.new_rows(new("zip\n7030\n2134")).X, data.encode({"zip": ["07030", "02134"]}))


def test_rows_from_a_frame_are_judged_one_by_one_too():
    data = prepare(TRAINED.frame, "price", features=["size", "sold", "region"], degree=2)
    found = data.new_rows(
        {
            "size": ["900", "big", "1e200", "900"],
            "sold": ["2024-02-01", "2024-02-01", "2024-02-01", "soon"],
            "region": ["AF", "EU", "EU", "EU"],
        }
    )
    assert found.usable.tolist() == [True, False, False, False]
    assert np.isfinite(found.X).all()
    assert found.unseen["region"].tolist() == [True, False, False, False]
    with pytest.raises(DataError, match="lack “sold”"):
        data.new_rows({"size": 1, "region": "EU"})


def test_a_value_beyond_the_training_rows_is_marked():
    found = prepare(table("auto_mpg"), "mpg", features=["horsepower"], test_fraction=0).new_rows(
        {"horsepower": [400, 230]}
    )
    assert (found.outside["horsepower"].tolist(), found.ranges["horsepower"]) == ([True, False], ("46", "230"))


def test_a_gap_code_in_the_test_table_alone_is_pointed_out():
    train = pd.DataFrame({"x": np.arange(40.0), "y": np.arange(40.0) ** 1.5})
    test = pd.DataFrame({"x": [3, -999], "y": [5, 9]})
    (caution,) = prepare(train, test=test).cautions
    assert caution.fix == {"column_gap_codes": ["x=-999"]}
    assert prepare(train, test=test, **caution.fix).X_test.tolist() == [[3], [19.5]]


@pytest.mark.parametrize("text", ["size\n900", "size;price\n900;"])
def test_a_test_table_without_the_target_has_an_error_of_its_own(text):
    with pytest.raises(MissingTarget):
        prepare(TRAINED.frame, "price", features=["size"], test=new(text).frame)


@pytest.mark.parametrize("plain", [{}, [], {**TRAINED.reading.to_plain(), "columns": {"x": {"type": "colour"}}}])
def test_a_damaged_reading_is_refused(plain):
    with pytest.raises(DataError, match="damaged"):
        Reading.from_plain(plain)


@pytest.mark.parametrize(
    ("train", "rows", "place", "expected"),
    [
        ("sales_train", "sales_new_dates", 0, 859),
        ("flats_train", "flats_new", 0, 125_000),
        ("sales_train", "sales_new_levels", 2, 1090),
    ],
)
def test_new_rows_get_the_right_predictions(shared, train, rows, place, expected):
    trained = read_table(shared / "faults" / f"{train}.csv")
    data = prepare(trained.frame)
    model = LinearRegression(solver="closed_form").fit(data.X_train, data.y_train)
    found = data.new_rows(read_table(shared / "faults" / f"{rows}.csv", like=trained))
    assert model.predict(found.X)[place] == pytest.approx(expected, rel=0.01)


@pytest.mark.parametrize("train", ["houses_train", "houses_cp1252"])
def test_a_test_file_has_the_levels_that_were_learnt(shared, train):
    trained = read_table(shared / "faults" / f"{train}.csv")
    data = prepare(trained.frame, "price", test=read_table(shared / "faults" / "houses_test.csv", like=trained).frame)
    model = LinearRegression(solver="closed_form").fit(data.X_train, data.y_train)
    assert model.score(data.X_test, data.y_test) == pytest.approx(0.955, abs=0.002)
    assert not data.new_rows(read_table(shared / "faults" / "houses_new.csv", like=trained)).unseen


@pytest.mark.parametrize(("trained", "value"), [("0.1", 0.12), ("10", 12), ("10%", 12)])
def test_a_percentage_takes_the_training_tables_scale(trained, value):
    assert new("a\n12%", read_table(f"a,y\n{trained},1".encode())).frame["a"][0] == pytest.approx(value)


def test_separators_that_trail_the_names_alone_lose_no_text():
    with patch("linear_playground.core.data.reading.files.ROW_BY_ROW_BYTES", 0):
        assert new("ref;size;;\n" + "n;0900\n" * 5).text["size"].tolist() == ["0900"] * 5
