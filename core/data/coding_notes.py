"""Sentences on how labels, categories and dates became numbers."""

import pandas as pd

from ..words import Text, listing, semicolons
from .encoding import Encoder
from .features import Number
from .labels import GAP, merged_spellings
from .target import Target


def coding_notes(rows: pd.DataFrame, encoder: Encoder, target: Target) -> list[str]:
    notes: list[str] = []
    if target.positive:
        notes.append(Text("The positive class is {positive}.", positive=listing(target.positive, 10)))
    categories = encoder.categories
    pairs = {c.name: f"{c.name} = {c.reference}" for c in categories}
    usual = [pair for name, pair in pairs.items() if name not in encoder.reference]
    if usual and encoder.model:
        notes.append(
            Text("Categories are coded against their first level, as in R: {pairs}.", pairs=listing(usual, 12))
        )
    elif usual:
        notes.append(Text("Categories are coded against their most frequent level: {pairs}.", pairs=listing(usual, 12)))
    if chosen := [pair for name, pair in pairs.items() if name in encoder.reference]:
        notes.append(Text("Categories are coded against the level that you chose: {pairs}.", pairs=listing(chosen, 12)))
    if target.transform:
        notes.append(
            Text(
                "The model fits “{name}”. Predictions of “{raw_name}” itself are corrected for the bias of going back.",
                name=target.name,
                raw_name=target.raw_name,
            )
        )
    labelled = [category.name for category in categories]
    if target.levels:
        labelled.append(target.name)
    for name in (name for name in labelled if name in rows):
        if merged := merged_spellings(rows[name]):
            groups = [listing(group) for group in merged[:3]]
            if len(merged) > 3:
                groups.append(Text("and more"))
            notes.append(
                Text("In “{name}”, these spellings count as one label: {groups}.", name=name, groups=semicolons(groups))
            )
    if gappy := [category.name for category in categories if GAP in (*category.levels, category.reference)]:
        notes.append(Text("A gap in {columns} is a level of its own.", columns=listing(gappy)))
    if pooled := [category.name for category in categories if category.pooled]:
        notes.append(
            Text(
                "The rare levels of {columns} are pooled; where they are still too few, they join the most frequent "
                "level.",
                columns=listing(pooled),
            )
        )
    plain = {origin.sources for origin in encoder.origins if not origin.function}
    dates = [(f.name, f.origin) for f in encoder.features if isinstance(f, Number) and f.origin and (f.name,) in plain]
    return notes + [
        Text("The date “{name}” became the days elapsed since {origin:%Y-%m-%d}.", name=name, origin=origin)
        for name, origin in dates
    ]
