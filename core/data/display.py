"""A short summary in HTML, as a notebook shows it. All text is escaped here, and nowhere else."""

from collections.abc import Sequence
from html import escape

import pandas as pd

from ..words import Text, figure

MOST_ROWS = 20
MOST_COLUMNS = 12
MOST_NOTES = 8


def card(title: str, facts: str, table: pd.DataFrame, notes: Sequence[str]) -> str:
    parts = [f"<p><strong>{escape(title)}</strong><br>{escape(facts)}</p>"]
    shown = table.iloc[:MOST_ROWS, :MOST_COLUMNS]
    parts.append(shown.to_html(na_rep="–", float_format=lambda value: figure(value, 4), border=0))
    lines = list(notes[:MOST_NOTES])
    if shown.shape != table.shape:
        lines.insert(
            0,
            Text(
                "This is the start of a table of {rows:#row} and {columns:#column}.",
                rows=len(table),
                columns=table.shape[1],
            ),
        )
    if len(notes) > MOST_NOTES:
        lines.append(Text("The first {shown} of {notes} notes are shown.", shown=MOST_NOTES, notes=len(notes)))
    if lines:
        parts.append(f"<ul>{''.join(f'<li>{escape(line)}</li>' for line in lines)}</ul>")
    # Without these classes, a notebook would typeset a name such as $a_1$ as a formula.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'
