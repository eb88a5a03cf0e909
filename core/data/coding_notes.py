"""Sentences on how labels, categories and dates became numbers."""

import pandas as pd

from ..words import listing
from .encoding import Encoder
from .features import Number
from .labels import GAP, merged_spellings
from .target import Target


def coding_notes(rows: pd.DataFrame, encoder: Encoder, target: Target) -> list[str]:
    notes = []
    if target.positive:
        notes.append(f"The positive class is {listing(target.positive, 10)}.")
    categories = encoder.categories
    usual = "their first level, as in R" if encoder.model else "their most frequent level"
    for chosen, against in ((False, usual), (True, "the level that you chose")):
        if pairs := [f"{c.name} = {c.reference}" for c in categories if (c.name in encoder.reference) == chosen]:
            notes.append(f"Categories are coded against {against}: {listing(pairs, 12)}.")
    if target.transform:
        notes.append(
            f"The model fits “{target.name}”. Predictions of “{target.raw_name}” itself are corrected for the bias "
            "of going back."
        )
    labelled = [category.name for category in categories]
    if target.levels:
        labelled.append(target.name)
    for name in (name for name in labelled if name in rows):
        if merged := merged_spellings(rows[name]):
            groups = "; ".join(listing(group) for group in merged[:3])
            if len(merged) > 3:
                groups += "; and more"
            notes.append(f"In “{name}”, these spellings count as one label: {groups}.")
    if gappy := [category.name for category in categories if GAP in (*category.levels, category.reference)]:
        notes.append(f"A gap in {listing(gappy)} is a level of its own.")
    if pooled := [category.name for category in categories if category.pooled]:
        notes.append(
            f"The rare levels of {listing(pooled)} are pooled; where they are still too few, "
            "they join the most frequent level."
        )
    plain = {origin.sources for origin in encoder.origins if not origin.function}
    dates = [(f.name, f.origin) for f in encoder.features if isinstance(f, Number) and f.origin and (f.name,) in plain]
    return notes + [f"The date “{name}” became the days elapsed since {origin:%Y-%m-%d}." for name, origin in dates]
