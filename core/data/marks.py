"""What people and programs write in a cell that has no value."""

SPREADSHEET_ERRORS = {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"}
GAPS_IN_TEXT = {"", "?", "NA", "N/A", "n/a", "<NA>", "NaN", "nan", "NULL", "null", "\\N", "-", "--", "–", "—"}
GAPS_IN_TEXT |= SPREADSHEET_ERRORS
# These could be categories among words, but not among numbers or dates.
GAPS = GAPS_IN_TEXT | {"None", "NaT", "n.a.", "missing", "unknown", "nil", ".", "..", "...", "…", "---", "−"}
_FOLDED_GAPS = {mark.casefold() for mark in GAPS}


def is_gap(cell: str) -> bool:
    return cell.casefold() in _FOLDED_GAPS
