"""A large file or sheet is read in a quicker way, which must give what the plain way gives."""

import gzip
import io
import re
import zipfile
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest
from openpyxl import Workbook

from linear_playground.core import DataError, read_table
from linear_playground.core.data.reading import files, xlsx

HEADER = "town,size,price,note"
STRAYS = ["", "  ", ",,,", "# checked", "-----", HEADER, "Page 2", "a,1", "a,1,2,x,y,z", "a,1,2,x,,", '"a, b",1']
STRAYS += ['a,1,2,"x', 'a,1,2,"x\ny"', "a,1,2,x\ra,3,4,y", "# a,b,c,d", '"Total, north"']


def text(rng, strays):
    lines = [f"{rng.choice(['north', 'south'])},{rng.integers(99)},{rng.random():.2f},n{k % 3}" for k in range(260)]
    for stray in strays:
        place = rng.integers(100, len(lines))
        lines[place:place] = [stray] * rng.integers(1, 3)
    return "\n".join([HEADER, *lines, "north,1,0.5,n1", ""])


def outcome(content, large, **options):
    with patch.object(files, "ROW_BY_ROW_BYTES", 0 if large else 2**30):
        try:
            table = read_table(content, **options)
        except DataError as error:
            return str(error)
    return table.frame.to_csv(), list(table.frame.dtypes), sorted(table.notes), dict(table.bad_rows)


@pytest.mark.parametrize("seed", range(48))
def test_stray_lines_are_judged_alike_in_a_large_file(seed):
    rng = np.random.default_rng(seed)
    written = text(rng, [STRAYS[seed % len(STRAYS)], *rng.choice(STRAYS, seed // len(STRAYS))])
    written = rng.choice(["", "Sales\n\n"]) + written + rng.choice(["", "\nSource: a survey\n"])
    content = written.replace("\n", rng.choice(["\n", "\r\n"])).replace(",", rng.choice([",", ";"])).encode()
    content = gzip.compress(content) if rng.random() < 0.3 else content
    like = read_table(text(rng, []).encode()) if rng.random() < 0.3 else None
    assert outcome(content, True, like=like) == outcome(content, False, like=like)


def test_a_few_stray_lines_do_not_send_a_large_file_row_by_row():
    content = text(np.random.default_rng(0), ["", "# checked", HEADER, "a,1", "a,1,2,x,y,z"]).encode()
    with patch.object(files, "parse_rows", side_effect=AssertionError):
        assert outcome(content, True)[0].count("\n") > 260


def test_a_bare_carriage_return_above_a_footer_loses_no_row():
    content = (text(np.random.default_rng(0), ["a,1,2,x\ra,3,4,y"]) + "Source: a survey\n").encode()
    assert outcome(content, True) == outcome(content, False)


def long_sheet(**cells):
    book, saved = Workbook(), io.BytesIO()
    book.active.append(["a", "b", "c", "d"])
    for k in range(1_500):
        book.active.append([k, k / 8, "word", k % 7])
    book.active["B1400"].number_format = "0%"
    for place, value in cells.items():
        book.active[place] = value
    book.save(saved)
    return saved.getvalue()


def test_cells_that_are_dropped_unparsed_change_no_look_of_a_sheet():
    archive = zipfile.ZipFile(io.BytesIO(long_sheet(A1300="=1+1", F1200=1, G1200=2, A1600=3, B1600=4)))
    quick = xlsx.sheet_looks(archive, "Sheet")
    with patch.object(xlsx, "_plain_cells", return_value=re.compile(b"(?!)")):
        assert quick == xlsx.sheet_looks(archive, "Sheet")
    assert (quick.rows, quick.columns, sorted(quick.cells)) == (1_600, 7, [0, 1])


def test_a_long_sheet_keeps_its_values():
    pd.testing.assert_series_equal(read_table(long_sheet()).frame["a"], pd.Series(range(1_500), name="a"))


def test_measurements_that_are_sometimes_whole_are_not_read_again_as_codes():
    with patch("linear_playground.core.data.reading.column_types.written_numbers", side_effect=AssertionError):
        assert read_table(b"size,n\n1234,1\n987.65,2\n2345,3\n").frame["size"].tolist() == [1234, 987.65, 2345]
