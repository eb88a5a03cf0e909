import contextlib
import csv
import datetime
import gzip
import io
import random
from unittest.mock import patch

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from linear_playground.core.data import limits
from linear_playground.core.data.reading import read_table
from linear_playground.core.errors import DataError

TEXT = 'Title\nwho,when,x\n"Zoë, A",2024-01-31,1.5\nBo,2024-02-01,?\nCy,2024-02-02,"1,200.5"\n'.encode()


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
        for cell in sheet["E"]:
            cell.number_format = "0%"
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()


def in_one_go():
    """Treat every file as a large one."""
    return patch("linear_playground.core.data.reading.files.ROW_BY_ROW_BYTES", 0)


BOOK = workbook(
    About=[["Read me first"]],
    Data=[
        [None, "Results"],
        [],
        [None, "when", "x", "ok", "share"],
        [None, datetime.datetime(2024, 1, 31), 1.234, True, 0.07],
        [None, datetime.datetime(2024, 2, 1, 8), "n/a", False, 0.5],
        [None, "Total", 1.234],
    ],
)


def test_a_path_bytes_and_gzip_give_the_same_table(tmp_path):
    expected = read_table(TEXT).frame
    for name, content in {"a.csv": TEXT, "b.gz": gzip.compress(TEXT), "misnamed.xlsx": TEXT}.items():
        (tmp_path / name).write_bytes(content)
        for source in (tmp_path / name, str(tmp_path / name), content):
            pd.testing.assert_frame_equal(read_table(source).frame, expected)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-32"])
def test_every_form_of_unicode_gives_the_same_table(encoding):
    pd.testing.assert_frame_equal(read_table(TEXT.decode().encode(encoding)).frame, read_table(TEXT).frame)


def test_a_letter_far_down_the_file_decides_the_encoding():
    text = "x,who\n" + "1,Bo\n" * 100_000 + "2,Größe und Qualität\n"
    assert read_table(text.encode("cp1252")).frame["who"].iloc[-1] == "Größe und Qualität"


def test_a_sheet_follows_the_same_rules_as_text():
    table = read_table(BOOK)
    assert (table.sheets, table.sheet, table.header, table.encoding) == (["About", "Data"], "Data", 2, None)
    assert table.frame.fillna({"x": 0}).to_dict("list") == {
        "when": [pd.Timestamp("2024-01-31"), pd.Timestamp("2024-02-01 08:00")],
        "x": [1.234, 0],
        "ok": ["True", "False"],
        "share": [7, 50],
    }


@pytest.mark.parametrize("sheet", ["B", "b", 1])
def test_a_sheet_can_be_chosen(sheet):
    book = workbook(A=[["x"], [1]], B=[["y"], [2]])
    assert read_table(book, sheet=sheet).frame.to_dict("list") == {"y": [2]}


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", {}, "workbook is damaged"),
        (b"<!DOCTYPE html>\n<html>", {}, "web page"),
        (b'[\n {"x": 1}]', {}, "JSON"),
        (random.Random(0).randbytes(2000), {"name": "noise.csv"}, "noise.csv: .*binary"),
        (gzip.compress(TEXT)[:-12], {}, "cut short"),
        (BOOK[:-100], {}, "damaged"),
        (BOOK, {"sheet": "Other"}, "“About” and “Data”"),
        (TEXT, {"encoding": "klingon"}, "not a known encoding"),
        (TEXT, {"encoding": "ascii"}, "Choose another encoding"),
        ("no such file.csv", {}, "cannot be opened"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_named(source, options, message):
    with pytest.raises(DataError, match=message):
        read_table(source, **options)


@pytest.mark.parametrize(
    ("limit", "source"),
    [
        ("MAX_FILE_BYTES", TEXT),
        ("MAX_UNPACKED_BYTES", gzip.compress(TEXT)),
        ("MAX_UNPACKED_BYTES", BOOK),
        ("MAX_CELLS", TEXT),
        ("MAX_CELLS", BOOK),
    ],
    ids=["file", "gzip", "xlsx", "text cells", "xlsx cells"],
)
def test_a_limit_is_met_before_anything_is_parsed(monkeypatch, limit, source):
    monkeypatch.setattr(limits, limit, 5)
    monkeypatch.delattr(pd, "read_csv")
    with pytest.raises(DataError, match="limit"):
        read_table(source)


VALUES = [
    st.integers(-(10**12), 10**12),
    st.floats(-1e6, 1e6).map(lambda value: round(value, 2)),
    st.floats(allow_nan=False, allow_infinity=False).filter(lambda value: round(value, 3) != value),
    st.sampled_from(["red", "dark blue", "a, b", "x;y", 'say "hi"', "two\nlines", "Zoë", "好瓜"]),
    st.dates(datetime.date(1900, 1, 1), datetime.date(2100, 1, 1)).map(pd.Timestamp),
]


@st.composite
def written_tables(draw):
    rows = draw(st.integers(3, 12))
    kinds = [VALUES[0], *draw(st.lists(st.sampled_from(VALUES), min_size=1, max_size=4))]
    columns = [draw(st.lists(kind, min_size=rows, max_size=rows)) for kind in kinds]
    columns[-1][1] = draw(st.sampled_from([columns[-1][1], None]))
    separator = draw(st.sampled_from(",;\t| "))
    decimal, gap = draw(st.sampled_from(".,")), draw(st.sampled_from(["?", "n/a"]))
    spelling = draw(st.sampled_from(["%Y-%m-%d", "%d.%m.%Y", "%d %b %Y"]))

    def cell(value):
        if isinstance(value, pd.Timestamp):
            return value.strftime(spelling)
        return repr(value).replace(".", decimal) if isinstance(value, float) else gap if value is None else value

    text = io.StringIO()
    ending = draw(st.sampled_from(["\n", "\r\n", "\r"]))
    quoting = draw(st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]))
    writer = csv.writer(text, delimiter=separator, lineterminator="\r\n", quoting=quoting)
    text.write(draw(st.sampled_from(["", "Results\r\n\r\n", "# made, by us.\r\n"])))
    names = [f"column {j + 1}" for j in range(len(columns))]
    if draw(st.booleans()):
        names = list("abcde"[: len(columns)])
        writer.writerow(names)
    writer.writerows([cell(value) for value in row] for row in zip(*columns, strict=True))
    content = text.getvalue().replace("\r\n", ending).encode(draw(st.sampled_from(["utf-8", "utf-16"])))
    return draw(st.sampled_from([bytes, gzip.compress]))(content), dict(zip(names, columns, strict=True))


@given(written_tables(), st.sampled_from([contextlib.nullcontext, in_one_go]))
def test_random_tables_in_random_dialects_read_back(written, way):
    content, expected = written
    with way():
        frame = read_table(content).frame
    assert frame.astype(object).where(frame.notna(), None).to_dict("list") == expected


@pytest.mark.parametrize("clean", ["1,a,2.5", "a,b,c", "a,1,2"])
@pytest.mark.parametrize(
    "odd",
    [
        "",
        ",,",
        "x,y,z",
        "X,Y,Z",
        "1,a",
        "1,a,",
        "1,a,2,3",
        '1,"a,2',
        "# a,b,c",
        "Total,,9",
        "1,a\0,2",
    ],
)
@pytest.mark.parametrize("rows_after", [0, 3])
def test_a_large_file_gives_what_a_small_one_would(clean, odd, rows_after):
    content = "\n".join(["x,y,z", *[clean] * 120, odd, *[clean] * rows_after]).encode()
    small = read_table(content)
    with in_one_go():
        large = read_table(content)
    pd.testing.assert_frame_equal(large.frame, small.frame)
    assert large.notes == small.notes


@pytest.mark.parametrize("content", [TEXT, gzip.compress(TEXT), BOOK], ids=["text", "gzip", "xlsx"])
@pytest.mark.parametrize("way", [contextlib.nullcontext, in_one_go])
def test_damaged_bytes_give_a_table_or_a_data_error(content, way):
    rng = random.Random(0)
    for _ in range(60):
        damaged = bytearray(content)
        for _ in range(rng.randint(1, 4)):
            at = rng.randrange(len(damaged) + 1)
            damaged[at : at + rng.choice([0, 1, 9])] = rng.choice([rng.randbytes(2), b'"', b"\n", b",", b""])
        with way(), contextlib.suppress(DataError):
            frame = read_table(bytes(damaged)).frame
            assert len(frame)
            assert frame.columns.is_unique


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize("footer", [["Total,,9"], ["", "Total,,9", "Source: us, 2024", "", ""], [",,", ",,"], ["", ""]])
def test_a_large_file_with_a_footer_is_still_parsed_in_one_go(footer, ending):
    content = ending.join(["x,y,z", *["1,a,2.5", "2,b,"] * 90, *footer]).encode()
    small = read_table(content)
    with in_one_go(), patch("linear_playground.core.data.reading.files.parse_rows", side_effect=AssertionError):
        large = read_table(content)
    pd.testing.assert_frame_equal(large.frame, small.frame)
    assert (len(large.frame), large.notes) == (180, small.notes)


def test_where_the_encoding_is_unsure_the_candidates_are_shown():
    content = "item,price\ntea,£37\njam,£4\n".encode("cp1252")
    table = read_table(content)
    assert next(iter(table.encodings)) == table.encoding
    assert table.encodings["cp1252"] == "tea,£37"
    assert read_table(content, encoding="cp1252").encodings == read_table(TEXT).encodings == {}
