import contextlib
import datetime
import gzip
import random
import re
import zipfile
from decimal import Decimal
from io import BytesIO
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from linear_playground.core import DataError, read_table
from linear_playground.core.data import limits
from tests.data.files import ods, ods_cell, saved, xlsx, zipped

FRAME = pd.DataFrame(
    {
        "n": [1, 2, 3],
        "x": [1.234, np.nan, 5.1],
        "town": pd.Series(["Köln", "a & b", "Köln"], dtype="str"),
        "when": pd.to_datetime(["2024-01-31", "2024-02-01", "2024-02-02"]).as_unit("us"),
    }
)
CSV = FRAME.to_csv(index=False).encode()
ARFF = """% Made up
@RELATION towns
@attribute n integer
@attribute x real
@attribute town {Köln,'a & b'}
@attribute when date "yyyy-MM-dd"
@data
1,1.234,Köln,2024-01-31
2,?,'a & b',2024-02-01
3,5.1,Köln,2024-02-02
""".encode()
ODS = ods(
    [
        ">" + "".join(ods_cell(name, "string") for name in FRAME),
        *(
            f">{ods_cell(n)}{ods_cell(x) if x == x else '<table:table-cell/>'}"
            + ods_cell(town.replace("&", "&amp;"), "string")
            + ods_cell(when.date(), "date")
            for n, x, town, when in FRAME.itertuples(index=False)
        ),
        'table:number-rows-repeated="1048000"><table:table-cell table:number-columns-repeated="16000"/>',
    ]
)
XLS = (Path(__file__).parent / "results.xls").read_bytes()
FILES = {
    "xlsx": saved(FRAME.to_excel, index=False),
    "ods": ODS,
    "parquet": saved(FRAME.to_parquet),
    "stata 114": saved(FRAME.to_stata, write_index=False, version=114),
    "stata 118": saved(FRAME.to_stata, write_index=False, version=118),
    "arff": ARFF,
    "zip": zipped({"towns/towns.csv": CSV, "towns/README.txt": "About", "__MACOSX/towns/._towns.csv": "\0"}),
}


def contents(table):
    return table.frame.astype(object).where(table.frame.notna(), None).to_dict("list")


@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_table_packed_or_not(name, tmp_path):
    (tmp_path / "table").write_bytes(FILES[name])
    packed = [] if name == "zip" else [zipped({"table": FILES[name]})]
    for source in (FILES[name], tmp_path / "table", gzip.compress(FILES[name]), *packed):
        pd.testing.assert_frame_equal(read_table(source).frame, FRAME, check_dtype=name != "arff")


@pytest.mark.parametrize("name", FILES)
def test_every_format_can_be_read_like_a_training_table(name):
    table = read_table(FILES[name], like=read_table(CSV, types={"n": "text"}))
    assert table.frame["n"].tolist() == ["1", "2", "3"]
    assert table.text["x"].tolist() == ["1.234", "", "5.1"]


@pytest.mark.parametrize("content", [*FILES.values(), XLS], ids=[*FILES, "xls"])
def test_every_format_keeps_to_the_cell_limit(content, monkeypatch):
    monkeypatch.setattr(limits, "MAX_CELLS", 11)
    with pytest.raises(DataError, match="limit"):
        read_table(content)


@pytest.mark.parametrize("content", [*FILES.values(), XLS], ids=[*FILES, "xls"])
def test_a_damaged_file_gives_a_table_or_a_data_error(content):
    rng = random.Random(0)
    for _ in range(6 if content is XLS else 40):
        damaged = bytearray(content)
        for _ in range(3):
            damaged[rng.randrange(len(damaged))] = rng.choice([0, 127, 255, rng.randrange(256)])
        with contextlib.suppress(DataError):
            assert len(read_table(bytes(damaged)).frame)
    with pytest.raises(DataError):
        read_table(content[:60])


def test_an_xls_sheet_follows_the_same_rules():
    table = read_table(XLS)
    assert (table.sheets, table.sheet, table.header) == (["About", "Data"], "Data", 2)
    assert contents(table) == {
        "group": ["Köln", "Köln", "Bonn"],
        "when": list(pd.date_range("2024-01-29", periods=3)),
        "x": [1.234, 2, 3.5],
        "zip": ["02134", "10001", "00501"],
    }


def test_an_xls_sheet_is_read_as_it_is_shown():
    table = read_table(Path(__file__).parent / "formats.xls")
    assert contents(table) == {
        "share": [12, 7.5, 100],  # in the formats 0%, 0.00% and 0.0%
        "lettered": [12, 7.5, 100],  # 0"%"
        "zip": ["02134", "10001", "00501"],  # 00000
        "day": list(pd.date_range("2024-01-29", periods=3)),  # Chinese Excel's built-in format 31
    }
    assert any("Line 3: hidden" in note for note in table.notes)


def formatted(values, code):
    def change(sheet):
        for cell in sheet["B"][1:]:
            cell.number_format = code

    return xlsx([["n", "v"], *enumerate(values)], change)


@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (12, r"0.0\%", 12),
        (12, '0" %"', 12),
        (0.12, "0.0%_)", 12),
        (0.12, '0%;-0%;"-"', 12),
        (0.12, "[Red]0.00%", 12),
        (1200.5, "[$€-407] #,##0.00", 1200.5),
        (2134, "00000", "02134"),
        (datetime.time(2, 51), "h:mm", 10_260),
        (datetime.timedelta(hours=26, seconds=1.5), "[h]:mm:ss.0", 93_601.5),
        (45_000, 'yyyy"年"m"月"d"日"', pd.Timestamp("2023-03-15")),
    ],
)
def test_a_cell_is_read_as_it_is_shown(value, code, shown):
    assert read_table(formatted([value] * 2, code)).frame["v"].tolist() == [shown] * 2


@pytest.mark.parametrize("number", [27, 31, 36, 50, 57, 58])
def test_built_in_east_asian_formats_are_dates(number):
    with zipfile.ZipFile(BytesIO(formatted([45_000, 45_001], "0.00"))) as book:
        members = {name: book.read(name) for name in book.namelist()}
    members["xl/styles.xml"] = re.sub(b'numFmtId="2"', b'numFmtId="%d"' % number, members["xl/styles.xml"])
    assert read_table(zipped(members)).frame["v"][0] == pd.Timestamp("2023-03-15")


def test_merged_labels_are_filled_down_and_hidden_rows_and_unsaved_formulas_are_named():
    def change(sheet):
        sheet.merge_cells("A2:A4")
        sheet.row_dimensions[3].hidden = True

    table = read_table(xlsx([["group", "x"], ["a", 1], [None, 2], [None, "=1+2"], ["b", 4], [None, 5]], change))
    assert contents(table) == {"group": ["a", "a", "a", "b", None], "x": [1, 2, None, 4, 5]}
    assert all(words in " ".join(table.notes) for words in ("Line 3: hidden", "Line 4: a formula has no saved value"))


def test_an_ods_sheet_is_read_as_it_is_shown():
    rest = ods_cell(0.12, "percentage") + ods_cell("PT02H51M00S", "time")
    table = read_table(
        ods(
            [
                ">" + "".join(ods_cell(name, "string") for name in ("group", "share", "lap")),
                ">" + ods_cell("a", "string", 'table:number-rows-spanned="3"') + rest,
                f'table:number-rows-repeated="2" table:visibility="collapse"><table:covered-table-cell/>{rest}',
                ">" + ods_cell("b", "string") + ods_cell(0.5, "percentage") + ods_cell("PT26H00M00S", "time"),
            ]
        )
    )
    assert contents(table) == {"group": list("aaab"), "share": [12, 12, 12, 50], "lap": [10_260] * 3 + [93_600]}
    assert "Lines 3 and 4: hidden" in " ".join(table.notes)


def test_a_value_in_a_far_corner_is_refused_before_the_sheet_is_loaded():
    far = 'table:number-rows-repeated="1000000">' + ods_cell(1, more='table:number-columns-repeated="16000"')
    for content in (xlsx([["x"], [1]], lambda sheet: sheet.cell(1_048_576, 16_384, 1)), ods([far])):
        with pytest.raises(DataError, match="limit"):
            read_table(content)


def test_parquet_types_become_numbers_dates_and_text():
    frame = pd.DataFrame(
        {
            "small": np.float32([5.1, 0.2]),
            "count": pd.array([1, None], "Int8"),
            "price": [Decimal("1.10"), Decimal("2.25")],
            "flag": [True, False],
            "grade": pd.Categorical(["1", "2"]),
            "day": [datetime.date(2024, 1, 31), None],
            "at": pd.to_datetime(["2024-01-31 02:00+02:00"] * 2),
            "wait": pd.to_timedelta([1, 2], "min"),
        },
        index=pd.Index(["a", "b"], name="key"),
    )
    assert contents(read_table(saved(frame.to_parquet))) == {
        "key": ["a", "b"],
        "small": [5.1, 0.2],
        "count": [1, None],
        "price": [1.1, 2.25],
        "flag": ["True", "False"],
        "grade": ["1", "2"],
        "day": [pd.Timestamp("2024-01-31"), None],
        "at": [pd.Timestamp("2024-01-31 02:00+02:00")] * 2,
        "wait": [60, 120],
    }


LONG = pd.DataFrame({"text": ["x" * 3000] * 100})


def with_shared_text():
    with zipfile.ZipFile(BytesIO(xlsx([[7]] * 100))) as book:
        members = {name: book.read(name) for name in book.namelist()}
    sheet = "xl/worksheets/sheet1.xml"
    members[sheet] = members[sheet].replace(b't="n"><v>7', b't="s"><v>0')
    return zipped(members | {"xl/sharedStrings.xml": f"<sst><si><t>{'x' * 3000}</t></si></sst>"})


@pytest.mark.parametrize(
    "content",
    [
        saved(LONG.to_parquet),
        saved(LONG.to_stata, version=118),
        with_shared_text(),
        ods(['table:number-rows-repeated="100">' + ods_cell("x" * 3000, "string")]),
    ],
    ids=["parquet", "stata", "xlsx", "ods"],
)
def test_a_text_that_is_stored_once_counts_at_its_full_size(content, monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 100_000)
    with pytest.raises(DataError, match="Unpacked"):
        read_table(content)


@pytest.mark.parametrize("version", [114, 118])
def test_stata_labels_name_categories_but_leave_measurements_alone(version):
    frame = pd.DataFrame({"sex": [1, 2, 1], "age": [30, 99, 41]})
    labels = {"sex": {1: "f", 2: "m"}, "age": {99: "refused"}}
    table = read_table(saved(frame.to_stata, write_index=False, value_labels=labels, version=version))
    assert contents(table) == {"sex": ["f", "m", "f"], "age": [30, 99, 41]}


def test_arff_levels_are_text_even_where_they_are_digits():
    table = read_table(b"@relation r\n@attribute x numeric\n@attribute class {1,2,3}\n@data\n5,1\n6,3\n7,?\n")
    assert contents(table) == {"x": [5, 6, 7], "class": ["1", "3", None]}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (zipped({"train.csv": CSV, "test.csv": CSV}), "“train.csv” and “test.csv”"),
        (zipped({"README": "About"}), "no table"),
        (zipped({"inner.zip": FILES["zip"]}), "another archive"),
        (zipped({"[Content_Types].xml": "", "word/document.xml": ""}), "document"),
        (saved(pd.DataFrame({"x": [[1], [2]]}).to_parquet), "lists"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_without_one_plain_table_is_refused(content, message):
    with pytest.raises(DataError, match=message):
        read_table(content)


def test_typed_text_among_a_sheets_numbers_is_read_to_their_size():
    table = read_table(xlsx([["a", "b"], [2012.5, 1.234], ["2.013", 2.013], [2011, "1.500"]]))
    assert contents(table) == {"a": [2012.5, 2013, 2011], "b": [1.234, 2.013, 1.5]}


@pytest.mark.parametrize("content", [*FILES.values(), XLS], ids=[*FILES, "xls"])
def test_a_caller_can_refuse_the_memory_that_a_reading_would_take(content):
    class OverBudget(DataError):
        pass

    def check(size):
        if size > 100:
            raise OverBudget("Too large.")

    with pytest.raises(OverBudget, match=r"^Too large"):
        read_table(content, name="table", check=check)
