"""Tables as CSV that a spreadsheet opens properly."""

import pandas as pd

from linear_playground.ui.language import tr

FORMULA = r"[=+\-@\t\r]"  # a spreadsheet would run text that starts so
# But not one number, however it is written, or a telephone number: with a single sign there is nothing to work out.
NUMBER = "[+-][$€£¥]? ?[.,]?[0-9][0-9.,' \u00a0\u202f]*(?:[eE][+-]?[0-9]+)? ?[%$€£¥]?"


def to_csv(frame: pd.DataFrame) -> bytes:
    """An apostrophe keeps such text as text, and the byte-order mark tells Excel that this is UTF-8."""
    safe = frame.set_axis(_guarded(frame.columns.to_series()), axis=1)
    for place, (_, column) in enumerate(frame.items()):
        if column.dtype.kind in "OT":
            safe.isetitem(place, _guarded(column).array)
    return safe.to_csv(index=False, lineterminator="\r\n").encode("utf-8-sig")


def _guarded(cells: "pd.Series") -> "pd.Series[str]":
    text = cells.astype("str")
    return text.mask(text.str.match(FORMULA) & ~text.str.fullmatch(NUMBER), "'" + text)


def beside(rows: pd.DataFrame, added: pd.DataFrame) -> pd.DataFrame:
    """More columns for the same rows. One whose name is taken gets another, so that nothing is overwritten."""
    taken, names = set(rows.columns), []
    for name in added.columns:
        while name in taken:
            name = tr("{name} (new)", name=name)
        taken.add(name)
        names.append(name)
    return pd.concat([rows.reset_index(drop=True), added.set_axis(names, axis=1)], axis=1)
