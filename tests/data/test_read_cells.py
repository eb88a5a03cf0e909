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
        *["%A, %B %d, %Y", "%Y年%m月%d日", "%Y-%m-%dT00:00:00Z", "%m/%d/%Y 12:00 AM", "%Y-%m-%d 00:00+02:00"],
    ],
)
def test_dates_are_read_in_their_usual_spellings(spelling):
    days = pd.to_datetime(["2024-03-04", "1999-01-31"])
    values, _ = column([*(day.strftime(spelling) for day in days), "?"])
    assert values.dtype.kind == "M"
    assert values.dropna().dt.tz_localize(None).tolist() == days.tolist()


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


@pytest.mark.parametrize("before", [0, 500, 40_000])
def test_leading_zeros_mark_a_code_wherever_they_stand(before):
    cells = [*(str(10_001 + k % 7) for k in range(before)), "00501", "02134"]
    table = read_table("\n".join(["y,zip", *(f"1.5,{cell}" for cell in cells)]).encode())
    assert table.frame["zip"].tolist() == cells
    assert "leading zeros" in " ".join(table.notes)
    assert column(cells[-2:], types={"v": "number"})[0].tolist() == [501, 2134]


@pytest.mark.parametrize(
    ("cells", "values", "note"),
    [
        (["<0.5", "1.2", ">100", "≤ 3", "7"], [0.5, 1.2, 100, 3, 7], "bound"),
        (["<0,5", "<0,5", "<0,5", "1,2"], [0.5, 0.5, 0.5, 1.2], "bound"),
        (["2:51:00", "3:05:10", "59:30"], [10_260, 11_110, 3570], "seconds"),
        (["4:39", "12:01.5"], [279, 721.5], "m:ss were read as seconds"),
        (["08:30", "17:05"], [510, 1025], "h:mm were read as minutes"),
        (["8:30 AM", "12:05 pm"], [510, 725], "minutes"),
        (["08:30", "17:05:30"], [30_600, 61_530], "seconds"),
        (["51.3平米", "80平米"], [51.3, 80], "平米"),
        (["106.5万", "1.2亿", "9800"], [1_065_000, 120_000_000, 9800], "万 = 10,000"),
        (["3.5万元", "12万元"], [35_000, 120_000], "元"),
        (["1.1K", "3M", "950", "2B"], [1100, 3e6, 950, 2e9], "K = 1,000"),
        (["$1.5B", "$2B"], [1.5e9, 2e9], "B = "),
        (["300 K", "273.15 K"], [300, 273.15], "unit"),
        (["5 km", "7 km"], [5, 7], "km"),
        (["5MB", "7MB"], [5, 7], "MB"),
        (["5 Minuten", "7 Minuten"], [5, 7], "Minuten"),
        (["5千克", "7千克"], [5, 7], "千克"),
        (["007.5", "012.0"], [7.5, 12], ""),
        (["00", "01", "23"], [0, 1, 23], ""),
    ],
)
def test_bounds_times_and_short_forms_are_numbers(cells, values, note):
    read, notes = column(cells)
    assert read.tolist() == values
    assert note in notes


@pytest.mark.parametrize(
    "cells",
    [
        ["<=50K", ">50K", "<=50K"],
        ["<18", "18-65", ">65"],
        ["0", "1", "2", ">2"] * 5,
        ["1A", "1B", "2B", "3B", "2A"],
        ["β1", "β2", "β3"],
        ["2室1厅", "3室2厅"],
        ["北京1", "北京2"],
        ["1号线", "2号线"],
        ["10²", "10³"],
        ["2:1", "16:9"],
    ],
)
def test_bands_and_labels_with_digits_stay_text(cells):
    assert column(cells)[0].tolist() == cells


@pytest.mark.parametrize("encoding", [None, "cp1250", "cp1251", "cp1257", "cp437", "cp850", "mac-roman", "latin-1"])
@pytest.mark.parametrize("form", ["£{}", "€{}", "{} €", "{}€", "{} m²", "{}m²", "{} °C", "{}°C"])
def test_a_value_is_a_number_whichever_glyph_its_symbol_decodes_to(form, encoding):
    text = "item,v\n" + "".join(f"a,{form.format(value)}\n" for value in range(30, 60))
    assert read_table(text.encode("cp1252"), encoding=encoding).frame["v"].tolist() == list(range(30, 60))


@pytest.mark.parametrize(
    "cell",
    [
        *["3. März 2024", "Sonntag, 3. März 2024", "03. Mrz 24", "3 mars 2024", "dimanche 3 mars 2024"],
        *["3 de marzo de 2024", "3 marzo 2024", "3 maart 2024", "3 marca 2024", "3 марта 2024 г.", "3 Mart 2024"],
    ],
)
def test_months_are_known_in_other_languages(cell):
    assert column([cell, cell])[0][0] == pd.Timestamp("2024-03-03")
