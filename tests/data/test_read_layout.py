import pandas as pd
import pytest

from linear_playground.core.data.reading import read_table
from linear_playground.core.errors import DataError

CLEAN = {"x": [1, 3, 5], "y": [2, 4, 7]}


def read(text, **options):
    return read_table(text.encode(), **options)


def contents(table):
    return table.frame.astype(object).where(table.frame.notna(), None).to_dict("list")


@pytest.mark.parametrize(
    "text",
    [
        "x;y\n1;2\n3;4\n5;7",
        "x\ty\r\n1\t2\r\n3\t4\r\n5\t7\r\n",
        "x,y\r1,2\r3,4\r5,7\r",
        "  x   y\n  1\t2\n 3  4 \n5 7\n\n\n",
        "x, y\n1, 2\n3, 4\n5, 7",
        '\ufeff"x","y"\n"1","2"\n"3","4"\n"5","7"',
    ],
)
def test_a_dialect_changes_nothing(text):
    table = read(text)
    assert (contents(table), table.notes, table.header) == (CLEAN, [], 0)


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("x,y\n1,2,\n3,4,\n5,7,", "neither a name nor a value"),
        (",x,y,,\n,1,2,,\n,3,4,,\n,5,7,,", "neither a name nor a value"),
        ("| x | y |\n|---|---|\n| 1 | 2 |\n| 3 | 4 |\n| 5 | 7 |", "neither a name nor a value"),
        ("x,y\n1,2\nx,y\n3,4\n5,7", "Line 3: skipped as a repeat of the header"),
        ("x,y\n1,2\n\n\ufeffX,Y\n3,4\n5,7", "Line 4: skipped as a repeat of the header"),
        ("x,y\n1,2\n3,4\n5,7\nTotal,13", "Line 5: skipped as a total"),
        ("x,y\n1,2\n3,4\n5,7\n\n合计,13\nSource: us, 2024,", "Lines 6 and 7: skipped as a total or footer"),
        ("x,y\n1,2\n3,4\n5,7\n,\n,\n\n", "Lines 5 and 6: empty"),
        ("x,y\n,\n1,2\n3,4\n5,7", "Line 2: skipped for holding no data"),
        ("x,y\n1,2\n  \n3,4\n5,7", "Line 3: empty"),
        ("x,y\n1,2\n# later, again\n3,4\n5,7", "Line 3: skipped as a comment"),
        ("x,y\n1,2\nSecond day\n3,4\n5,7", "Line 3: skipped as a remark"),
        ("x,y\n1,2\n3,4\n8,8,8\n5,7", "Line 4: skipped for having more"),
        ('x,y\n1,2\n3,"4\n5,7', "Line 3: a quotation mark"),
        ("x,y\ns,m/s\n1,2\n3,4\n5,7", "Line 2: skipped as units"),
        ("x,y\n-,-\n1,2\n3,4\n5,7", "Line 2: skipped as units"),
        ("x,y\n,(kg)\n1,2\n3,4\n5,7", "Line 2: skipped as units"),
        ("sep=;\nx;y\n1;2\n3;4\n5;7", "Line 1: skipped"),
        ("Results,\n,\nx,y\n1,2\n3,4\n5,7", "Line 1: skipped as text above the table"),
        ("Results, 2024\nx,y\n1,2\n3,4\n5,7", "Line 1: skipped as text above the table"),
        ("Rain, wind, sun and snow\nx,y\n1,2\n3,4\n5,7", "Line 1: skipped as text above the table"),
        ("Made,2024-01-31\nBy,us\n\nx,y\n1,2\n3,4\n5,7", "Lines 1 and 2: skipped"),
        ("Size,Size\nx,y\n1,2\n3,4\n5,7", "Line 1: skipped"),
        ("# made by us\n# x y\n1 2\n3 4\n5 7", "Line 1: skipped"),
        ("# about\n" * 300 + "x,y\n1,2\n3,4\n5,7", "and 295 more: skipped"),
        ("```csv\nx,y\n1,2\n3,4\n5,7\n```", "Line 6: skipped"),
    ],
)
def test_what_is_not_data_is_left_out_with_a_note(text, note):
    table = read(text)
    assert contents(table) == CLEAN
    assert note in " ".join(table.notes)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("country,2019,2020\nPeru,1.5,2.5\nChad,3,4", ["country", "2019", "2020"]),
        (
            "Source,Bank,\n\nUpdated,2024-01-31,\n\nland,2019,2020\nPeru,1,2\nChad,3,4",
            ["land", "2019", "2020"],
        ),
        ("2019,2020\n1,2\n3,4", ["2019", "2020"]),
        ("0,1\n.5,.3\n.2,.1", ["0", "1"]),
        (",0,1\n0,5,3\n1,2,1", ["", "0", "1"]),
        ("id,400.5,401.5\n1,7,3\n2,2,1", ["id", "400.5", "401.5"]),
        ("land,1/22/20,1/23/20\nPeru,1,2\nChad,3,4", ["land", "1/22/20", "1/23/20"]),
        ("colour,size\nred,S\nblue,M", ["colour", "size"]),
        ("Survey\ncolour,size\nred,S\nblue,M", ["colour", "size"]),
        ("#,% fat\n1,2\n3,4", ["#", "% fat"]),
        ("# of rooms,price\n1,2\n3,4", ["# of rooms", "price"]),
        ('"x" "y"\n"a" 2.5 3\n"b" 4 5', ["", "x", "y"]),
        ("a,a,,a (2)\n1,2,3,4\n5,6,7,9", ["a", "a (3)", "column 3", "a (2)"]),
        (
            '<b>x</b>,$a_1$,*w*,:red[x],"""); import os"\n1,2,3,4,5\n5,4,3,2,2',
            ["<b>x</b>", "$a_1$", "*w*", ":red[x]", '"); import os'],
        ),
    ],
)
def test_column_names_are_found_and_kept_as_typed(text, names):
    frame = read(text).frame
    assert (list(frame), len(frame)) == (names, 2)


@pytest.mark.parametrize(
    "text",
    [
        "1,2,3\n4,5,6\n7,8,9",
        "1\n2\n3",
        "p,x,s\ne,x,s\np,b,y",
        "1,a,NR\n2,b,3\n3,c,4",
        "Al,1\nBo,absent\nCy,3",
        "about 34.6,78.1,0\n30.2,43.8,0\n35.8,72.9,1",
        "?,2,a\n3,4,b\n5,6,a",
        "1990,2001\n1985,1999\n1970,2003",
        "2024-01-01,1\n2024-01-02,2\n2024-01-03,5",
    ],
)
def test_a_first_row_of_data_is_not_taken_for_names(text):
    table = read(text)
    assert (table.header, len(table.frame), table.frame.columns[0]) == (None, 3, "column 1")


@pytest.mark.parametrize(
    "values", [["John Smith", "Jane Doe"], ["Paris", "New York", "Rome, Italy"], ["Room 1", "Room 2", "Hall"]]
)
def test_one_column_is_not_split_at_its_punctuation(values):
    assert contents(read("\n".join(["name", *values]))) == {"name": values}


def test_a_short_row_ends_in_gaps_and_is_named_by_its_line_in_the_file():
    table = read('a,b,c\n"two\nlines",1,2\nz,3\nw,5,6')
    assert contents(table) == {"a": ["two\nlines", "z", "w"], "b": [1, 3, 5], "c": [2, None, 6]}
    assert table.notes[0].startswith("Line 4: fewer than the 3 cells")


def test_an_open_quote_does_not_swallow_the_rows_up_to_the_next_quote():
    assert contents(read('a,b\n"x,1\ny,2\n"z",3')) == {"a": ["x", "y", "z"], "b": [1, 2, 3]}


@pytest.mark.parametrize("last", ["Total,3,4", "Cy,,", "Average,1,1"])
def test_a_last_row_that_belongs_is_kept(last):
    assert len(read(f"who,x,y\nMen,1,2\nTotal,1,2\nWomen,2,2\n{last}").frame) == 4


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("x,y\n", "no rows of data"),
        ("x,y\n1,5,2,25\n3,5,4,25", "2 names but the rows have 4"),
        ("x,y\n" + "1,a\n1,a\n1,a\n2,b,c\n" * 5, "Lines 5, 9, 13, 17 and 21 have more"),
    ],
)
def test_a_table_that_cannot_be_made_out_is_refused(text, message):
    with pytest.raises(DataError, match=message):
        read(text)


def test_the_header_can_be_chosen():
    text = "Title\n\n1,2\n3,4\n5,6"
    assert list(read(text, header=True).frame) == ["1", "2"]
    assert contents(read(text, header=3)) == {"3": [5], "4": [6]}
    assert contents(read("a,b\nc,d", header=False)) == {"column 1": ["a", "c"], "column 2": ["b", "d"]}
    with pytest.raises(DataError, match="Line 10 holds no column names"):
        read(text, header=9)


def test_the_separator_can_be_chosen():
    assert contents(read("x:y\n1:2\n3:4\n5:7", separator=":")) == CLEAN
    assert read("x y\n1 2", separator=" ").separator == "whitespace"
    with pytest.raises(DataError, match="one character"):
        read("x::y", separator="::")


def test_the_reported_settings_read_the_same_table_again():
    text = "Title\n\nx;y\n1,5;2\n3;4"
    first = read(text)
    again = read(text, encoding=first.encoding, separator=first.separator, header=first.header)
    pd.testing.assert_frame_equal(first.frame, again.frame)


@pytest.mark.parametrize(
    "text",
    [
        "name,town,2020\nAl,Rome,3.5\nBo,Oslo,4\nCy,Bonn,7",
        "name,town,2020\n" + "".join(f"n{k},Rome,{1200 + 310 * k}\n" for k in range(3)),
        "2020,name,town\n5,Al,Rome\n7,Bo,Oslo\n9,Cy,Bonn",
        "name,town,2020\nAl,Rome,won\nBo,Oslo,lost\nCy,Bonn,won",
    ],
)
def test_one_year_among_words_is_a_name(text):
    assert list(read(text).frame) == text.split("\n")[0].split(",")


@pytest.mark.parametrize("text", ["Al,Rome,1999\nBo,Oslo,1985\nCy,Bonn,2001", "Al,1999\nBo,1250\nCy,3400"])
def test_one_year_above_its_like_is_data(text):
    assert len(read(text).frame) == 3


def test_cells_may_be_parted_by_full_width_commas():
    assert contents(read("面积，价格\n51.3，106\n80，250")) == {"面积": [51.3, 80], "价格": [106, 250]}


def test_bounds_in_the_first_or_last_row_are_neither_units_nor_a_footer():
    assert contents(read("a,b\n<0.5,<0.1\n1.5,2\n2.5,3\n3.5,4\n<0.5,")) == {
        "a": [0.5, 1.5, 2.5, 3.5, 0.5],
        "b": [0.1, 2, 3, 4, None],
    }
