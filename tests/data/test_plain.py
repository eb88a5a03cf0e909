import json

import numpy as np
import pandas as pd
import pytest

from linear_playground.core import DataError
from linear_playground.core.data import limits, plain

FRAME = pd.DataFrame(
    {
        "n": [1, 2, 3, 70_000, 5],
        "x": [0.1, np.nan, 3, 4, 5],
        "zip": pd.Series(["02134", "NA", None, None, "1"], dtype="str"),
        "when": pd.to_datetime(["2024-01-31", "2024-02-01", None, None, "2024-02-02 08:30"], format="ISO8601"),
    }
)


@pytest.mark.parametrize("piece", [2, 100])
@pytest.mark.parametrize("given", [list, iter])
def test_a_table_comes_back_the_same_in_pieces_of_any_size(piece, given, monkeypatch):
    monkeypatch.setattr(plain, "PIECE", piece)
    back = plain.from_plain(given(json.loads(json.dumps(plain.to_plain(FRAME)))))
    pd.testing.assert_frame_equal(back.astype({"n": "int64"}), FRAME)


@pytest.mark.parametrize("given", [list, iter])
def test_the_cell_limit_holds_for_plain_data(given, monkeypatch):
    monkeypatch.setattr(limits, "MAX_CELLS", 19)
    with pytest.raises(DataError, match="limit"):
        plain.from_plain(given(plain.to_plain(FRAME)))
