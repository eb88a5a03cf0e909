"""Experiments are written and read in pieces, and are still plain JSON."""

import json
from unittest.mock import patch

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as some

from linear_playground.core import DataError
from linear_playground.core.data import limits
from linear_playground.core.data.plain import from_plain, to_plain
from linear_playground.ui.export import long_json

TEXT = some.lists(some.sampled_from(['"', "\\", ",", "]", "[", "好", "\n", '{"values":[', "a"])).map("".join)
ROW = some.tuples(
    some.none() | TEXT,
    some.none() | some.floats(allow_nan=False, allow_infinity=False),
    some.integers(-(2**63), 2**63 - 1),
)


def loaded(text, size=7):
    return long_json.load((text[at : at + size] for at in range(0, len(text), size)), lambda _: None)


@given(some.lists(ROW, min_size=1, max_size=60), TEXT, some.sampled_from([None, 1]))
def test_any_table_comes_back_however_it_is_cut_or_laid_out(rows, name, indent):
    frame = pd.DataFrame(rows, columns=[name, "values", "columns"]).astype({name: "str", "values": float})
    with patch.multiple(long_json, ROWS=5, VALUES=2, LETTERS=60, _LONGEST_KEY=30):
        plain = json.loads(b"".join(long_json.pieces({"note": name, "columns": frame})))
        assert plain == {"note": name, "columns": to_plain(frame)}
        plain["columns"] = (
            [dict(reversed(column.items())) for column in plain["columns"]] if indent else plain["columns"]
        )
        back = loaded(json.dumps(plain, indent=indent, ensure_ascii=False))
    assert back["note"] == name
    pd.testing.assert_frame_equal(from_plain(back["columns"]), from_plain(to_plain(frame)), check_exact=True)


def test_text_that_is_cut_short_anywhere_is_refused():
    text = json.dumps({"columns": to_plain(pd.DataFrame({"a": ["x,y", None, "]"], "b": [1, 2, 3]}))})
    for end in range(len(text)):
        with pytest.raises(ValueError):  # noqa: PT011
            loaded(text[:end])


def test_the_cell_limit_holds_for_each_table_before_the_rest_is_read():
    columns = to_plain(pd.DataFrame(0, range(100), list("abc")))
    with patch.object(limits, "MAX_CELLS", 300):
        assert len(loaded(json.dumps({"data": {"columns": columns}, "test": {"columns": columns}}))) == 2
        with pytest.raises(DataError, match="limit of 300 cells"):
            loaded(json.dumps({"columns": columns * 2})[:-50])
