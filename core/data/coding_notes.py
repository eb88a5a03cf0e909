"""Sentences on how labels, categories and dates became numbers."""

import pandas as pd

from ..words import listing
from .encoding import Category, Encoder, Number
from .labels import GAP, merged_spellings
from .target import Target


def coding_notes(rows: pd.DataFrame, encoder: Encoder, target: Target) -> list[str]:
    notes = []
    if target.positive:
        notes.append(f"The positive class is {listing(target.positive, 10)}.")
    categories = [feature for feature in encoder.features if isinstance(feature, Category)]
    if categories:
        pairs = listing((f"{category.name} = {category.reference}" for category in categories), 12)
        notes.append(f"Categories are coded against their most frequent level: {pairs}.")
    labelled = [category.name for category in categories]
    if target.levels:
        labelled.append(target.name)
    for name in labelled:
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
    dates = [(f.name, f.origin) for f in encoder.features if isinstance(f, Number) and f.origin is not None]
    return notes + [f"The date “{name}” became the days elapsed since {origin:%Y-%m-%d}." for name, origin in dates]
