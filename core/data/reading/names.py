"""The columns' names: as typed, and each different."""

import unicodedata

from ...words import Text
from .layout import Layout
from .notes import Notes


def column_names(layout: Layout, notes: Notes) -> list[str]:
    typed = [unicodedata.normalize("NFC", cell) for cell in layout.header.cells] if layout.header else []
    typed = (typed + [""] * layout.fields)[: layout.fields]
    # Columns are numbered from the table's edge, which in a sheet need not be column A.
    edge = next((j for j, cells in enumerate(layout.sample) if typed[j] or any(cells)), 0)
    names: list[str] = []
    taken, copies = set(typed), dict.fromkeys(typed, 0)
    for j, name in enumerate(typed):
        # R and pandas leave the name of their first column, the row names, empty.
        if not name and not (layout.header and j == edge):
            name = f"column {j - edge + 1}"
        unique = name
        if copies.get(name) or (name != typed[j] and name in taken):
            while unique in taken:
                copies[name] = max(copies.get(name, 0), 1) + 1
                unique = f"{name} ({copies[name]})"
            notes.column(unique, Text("renamed, because an earlier column has the same name."))
        copies[name] = max(copies.get(name, 0), 1)
        taken.add(unique)
        names.append(unique)
    return names
