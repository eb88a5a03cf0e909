import io
import json

import numpy as np
import pandas as pd
import pytest

from linear_playground.core import prepare, read_table
from linear_playground.core.data.plain import from_plain, to_plain

PARTS = "y ~ hour(sold) + weekday(sold) + month(sold) + year(sold) + sold"
TIMES = {
    "one offset": ["2024-01-01T08:00+09:00", "2024-03-01T00:00+09:00", "2024-07-06T23:30+09:00"],
    "summer time": ["2024-03-31T00:30+01:00", "2024-03-31T03:00+02:00", "2024-10-27T02:30+02:00",
                    "2024-10-27T02:10+01:00"],
    "many places": ["2024-01-01T08:00+09:00", "2023-12-31T18:00-05:00", "2024-02-29T23:00Z", "2024-03-01T05:00+05:45"],
}  # fmt: skip
each_kind = pytest.mark.parametrize("times", TIMES.values(), ids=TIMES)


def csv(times):
    return "\n".join(["sold,y", *(f"{time},{k * k + 0.5}" for k, time in enumerate(times))]).encode()


def expected(times, origin):
    dates, start = [pd.Timestamp(time) for time in times], min(map(pd.Timestamp, origin))
    return [[d.hour, d.day_of_week, d.month, d.year, (d - start) / pd.Timedelta(days=1)] for d in dates]


@each_kind
@pytest.mark.parametrize("others", TIMES.values(), ids=TIMES)
def test_parts_are_as_written_and_elapsed_days_are_true_in_every_table(times, others):
    table = read_table(csv(times))
    new = read_table(csv(others), like=table)
    data = prepare(table.frame, formula=PARTS, test=new.frame)
    np.testing.assert_allclose(data.X_train, expected(times, times))
    typed = {"sold": [pd.Timestamp(time).to_pydatetime() for time in others]}
    for X in (data.X_test, data.new_rows(new).X, data.encode({"sold": others}), data.encode(typed)):
        np.testing.assert_allclose(X, expected(others, times))
    assert data.inputs[1].levels == tuple(sorted({pd.Timestamp(time).hour for time in times}))


@each_kind
def test_offsets_last_through_plain_data(times):
    frame = read_table(csv([*times, ""])).frame
    again = from_plain(json.loads(json.dumps(to_plain(frame))))
    assert to_plain(again) == to_plain(frame)
    np.testing.assert_allclose(prepare(again, formula=PARTS).X_train[:-1], expected(times, times))


def test_a_row_without_an_offset_is_in_the_training_zone():
    times = TIMES["one offset"]
    data = prepare(read_table(csv(times)).frame, formula=PARTS)
    np.testing.assert_allclose(data.encode({"sold": "2024-03-01 08:00"}), expected(["2024-03-01T08:00+09:00"], times))
    assert data.new_rows({"sold": "2030-01-01"}).ranges["sold"] == ("2024-01-01 08:00", "2024-07-06 23:30")


def test_a_difference_is_between_instants():
    flights = b"""left,landed,y
1 Mar 2024 17:00 +09:00,1 Mar 2024 09:00 -08:00,1.5
2 Mar 2024 10:00 GMT,2 Mar 2024 13:00 -05:00,2.5
3 Mar 2024 10:00 +0100,3 Mar 2024 10:00 GMT,4.5"""
    data = prepare(read_table(flights).frame, formula="y ~ I((landed - left) * 24) + hour(landed)")
    np.testing.assert_allclose(data.X_train, [[9, 9], [8, 13], [1, 10]])


@pytest.mark.parametrize(
    ("where", "kept"),
    [
        ('sold >= "2024-01-01"', [0, 2, 3]),
        ('sold < "2024-02-29T23:10Z"', [0, 1, 2]),
        ('sold in ("2024-03-01 05:00", "2023-12-31T23:00Z")', [0, 1, 3]),
        ("hour(sold) < 9", [0, 3]),
    ],
)
def test_a_condition_goes_by_the_clock_unless_it_names_an_offset(where, kept):
    frame = read_table(csv(TIMES["many places"])).frame
    data = prepare(frame, formula="y ~ hour(sold)", where=where, test=frame)
    assert data.train_rows.tolist() == data.test_rows.tolist() == kept


def test_parquet_keeps_its_zone():
    sold, file = pd.to_datetime(TIMES["summer time"], utc=True).tz_convert("Europe/Oslo"), io.BytesIO()
    pd.DataFrame({"sold": sold, "y": [1.5, 2, 4, 3]}).to_parquet(file)
    assert prepare(read_table(file.getvalue()).frame, formula="y ~ hour(sold)").X_train[:, 0].tolist() == [0, 3, 2, 2]
