"""Settings that name what the table does not have."""

from linear_playground.core import DataError
from linear_playground.core.data.gaps import codes_by_column
from linear_playground.core.data.labels import find_levels, places_among
from linear_playground.core.words import Text, reason, together
from linear_playground.ui.data.sources import Rows
from linear_playground.ui.session.visit import Visit

from .targets import target_column, target_of


def drop_strangers(visit: Visit, table: Rows) -> list[str]:
    """Forget settings that name columns or classes which this table lacks, as an edited link may."""
    notes, codes = list[str](), visit.settings()["column_gap_codes"]
    for code in codes:
        try:
            codes_by_column(table.frame, (), [code])
        except DataError as error:
            codes = tuple(other for other in codes if other != code)
            visit.choices.change(column_gap_codes=codes)
            notes.append(together(reason(error), Text("That code was dropped.")))
    for name in ("target", "features", "weights", "positive"):
        settings = visit.settings()
        value = settings[name]
        if not visit.choices.is_chosen(name) or value is None:
            continue
        if name == "positive":
            if target_column(settings, table).name not in table.columns:  # a formula makes the classes
                continue
            column = table.frame[target_of(settings, table)]
            levels = find_levels(column)[0] if column.nunique() <= 1_000 else []
            strangers = [label for label, place in zip(value, places_among(value, levels), strict=True) if place < 0]
        else:
            strangers = [column for column in (value if name == "features" else [value]) if column not in table.columns]
        if strangers:
            visit.choices.forget([name])
            notes.append(
                Text("This data has no {names}, so “{setting}” has its default.", names=strangers, setting=name)
            )
    return notes
