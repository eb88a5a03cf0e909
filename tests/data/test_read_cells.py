import numpy as np
import pandas as pd
import pytest

from linear_playground.core.data.reading import read_table
from linear_playground.core.errors import DataError


def column(cells, separator=",", **options):
    """Read the cells as the column `v`, beside a row number."""
    rows = [f'{i}{separator}"{cell}"' for i, cell in enumerate(cells)]
    table = read_table("\n".join([f"i{separator}v", *rows]).encode(), **options)
    return table.frame["v"], " ".join(table.notes)


def test_semicolons_go_with_decimal_commas():
    assert read_table(b"x;y\n1,5;2,25").frame.to_dict("list") == {"x": [1.5], "y": [2.25]}


def test_one_column_of_decimal_commas_is_one_column():
    assert read_table(b"x\n1,5\n2,25").frame.to_dict("list") == {"x": [1.5, 2.25]}


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ("1,234.50", 1234.5),
        ("$1,200", 1200),
        ("12%", 12),
        ("1.234,5 €", 1234.5),
        ("1\u202f234,5", 1234.5),
        ("1'234.5", 1234.5),
        ("12,34,567", 1234567),
        ("−4", -4),
        ("(1,300.5)", -1300.5),
        ("-$5", -5),
        ("$(5)", -5),
        ("300-", -300),
        ("１２", 12),
        ("1,5E-3", 0.0015),
        ("5 kg", 5),
        ("36 months", 36),
        ("1" + "0" * 25, 1e25),
    ],
)
def test_numbers_are_read_however_they_are_dressed(cell, value):
    assert column([cell, "7", "8"])[0].tolist() == [value, 7, 8]


def test_gap_marks_among_numbers_are_counted_and_never_categories():
    values, notes = column(["1", "?", "-", "n/a", "#DIV/0!", "None", "N.A.", "2.5"])
    assert values.dropna().tolist() == [1, 2.5]
    assert "6 gaps" in notes


@pytest.mark.parametrize("before", [3, 40_000])
def test_a_word_among_numbers_is_a_gap_named_by_its_line(before):
    values, notes = column([*range(before), "about 5", 7])
    assert (values.dtype, values.isna().sum()) == (np.float64, 1)
    assert f"“about 5” on line {before + 2}" in notes


def test_infinity_is_a_gap_with_a_note():
    values, notes = column(["1", "inf", "-Infinity", "9" * 400])
    assert values.isna().tolist() == [False, True, True, True]
    assert "infinite" in notes


@pytest.mark.parametrize(
    "cells",
    [
        ["None", "Mild", "Severe"],
        ["NA", "EU", "AS"],
        ["+", "-", "+"],
        ["TRUE", "false", "TRUE"],
        ["0", "1", "2", "3+"] * 5,
        ["5 kg", "300 g", "2 kg"],
        ["10th", "11th", "9th"],
        ["1.2.10", "1.3.11", "2.0.1"],
        ["18.00.00", "19.00.00", "10.00.00"],
        ["=1+1", "yes", "Yes", ">50K."],
    ],
)
def test_categories_stay_as_they_are_written(cells):
    values, _ = column(cells)
    assert (values.dtype, values.tolist()) == ("str", cells)


def test_text_is_stripped_and_its_gap_marks_are_gaps():
    values, _ = column([" yes ", "yes\xa0", "?", "", "NA", "Zoe\u0308", "Zoë"])
    assert values.fillna("gap").tolist() == ["yes", "yes", "gap", "gap", "gap", "Zoë", "Zoë"]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("a\tb\n1,234\t1\n2,5\t1", 1.234),
        ("a\tb\n1,234\t1\n1,000,000\t1", 1234),
        ("a\tb\n1,234\t0,5\n2,345\t1", 1.234),
        ("a;b\n1,234;0.5\n2,345;1", 1234),
        ("a;b\n1.234;0,5\n2.345;1", 1234),
    ],
)
def test_an_ambiguous_number_is_settled_by_its_column_or_its_file(text, value):
    table = read_table(text.encode())
    assert table.frame["a"][0] == value
    assert "ambiguous" not in " ".join(table.notes)


@pytest.mark.parametrize(
    ("cell", "separator", "guess", "other", "corrected"),
    [
        ("1,234", ",", 1234, "decimal_comma", 1.234),
        ("1,234", ";", 1.234, "decimal_point", 1234),
        ("1.234", ";", 1.234, "decimal_comma", 1234),
        ("03/04/2024", ",", pd.Timestamp("2024-03-04"), "date_day_first", pd.Timestamp("2024-04-03")),
        ("03/04/2024", ";", pd.Timestamp("2024-04-03"), "date_month_first", pd.Timestamp("2024-03-04")),
    ],
)
def test_what_nothing_settles_is_named_and_can_be_corrected(cell, separator, guess, other, corrected):
    values, notes = column([cell, cell], separator)
    assert (values[0], "ambiguous" in notes) == (guess, True)
    values, notes = column([cell, cell], separator, types={"v": other})
    assert (values[0], "ambiguous" in notes) == (corrected, False)


@pytest.mark.parametrize(
    "spelling",
    [
        *["%Y-%m-%d", "%Y/%m/%d", "%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y", "%d-%b-%y", "%d %B %Y", "%b %d, %Y"],
        *["%A, %B %d, %Y", "%Y年%m月%d日", "%Y-%m-%dT00:00:00Z", "%m/%d/%Y 12:00 AM", "%Y-%m-%d 02:00+02:00"],
    ],
)
def test_dates_are_read_in_their_usual_spellings(spelling):
    days = pd.to_datetime(["2024-03-04", "1999-01-31"])
    values, _ = column([*(day.strftime(spelling) for day in days), "?"])
    assert values.dtype.kind == "M"
    assert values.dropna().tolist() == days.tolist()


def test_another_column_settles_which_is_the_day():
    frame = read_table(b"start,end\n03/04/2024,25/04/2024\n05/06/2024,07/06/2024").frame
    assert frame["start"].dt.month.tolist() == [4, 6]


@pytest.mark.parametrize(
    ("cells", "wanted", "first"),
    [
        (["007", "010"], "text", "007"),
        (["1", "a", "b", "c"], "number", 1),
        (["20240131", "20240201"], "date", pd.Timestamp("2024-01-31")),
        (["45322", "45323"], "date", pd.Timestamp("2024-01-31")),
    ],
)
def test_a_type_can_be_forced(cells, wanted, first):
    assert column(cells, types={"v": wanted})[0][0] == first


@pytest.mark.parametrize(
    ("types", "message"),
    [
        ({"v": "number"}, "not numbers"),
        ({"v": "date"}, "not dates"),
        ({"w": "text"}, "no column “w”"),
        ({"v": "colour"}, "not a column type"),
    ],
)
def test_an_impossible_type_is_refused(types, message):
    with pytest.raises(DataError, match=message):
        column(["red", "blue"], types=types)


def test_many_columns_share_one_note():
    text = ";".join(f"c{j}" for j in range(784)) + ("\n" + ";".join(["0,5"] * 784)) * 3
    assert len(read_table(text.encode()).notes) == 1
