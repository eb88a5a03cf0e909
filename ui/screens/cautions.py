"""What in the data would mislead, each with its one-click cure."""

from functools import partial

import streamlit as st

from linear_playground.core import Finding
from linear_playground.core.data.dataset import Dataset
from linear_playground.core.words import Text, joined
from linear_playground.ui.language import shown, tr
from linear_playground.ui.session.visit import Visit
from linear_playground.ui.settings.presets import GENERATORS
from linear_playground.ui.settings.table import SETTINGS
from linear_playground.ui.widgets.controls import button
from linear_playground.ui.widgets.text import literal, say

CURES = {
    "gap_code": Text("Treat it as a gap in {columns}"),
    "repeats": Text("Drop the copies"),
    "date_order": Text("Test on the newest rows"),
    "leak": Text("Leave out"),
    "rare_levels": Text("Pool the rare levels"),
}


def _label(caution: Finding) -> str:
    """A cure that changes values names the columns that it touches."""
    if caution.kind != "gap_code":
        return shown(CURES[caution.kind])
    columns = caution.fields["columns"]
    where = joined(map(literal, columns)) if len(columns) <= 3 else Text("those {n} columns", n=len(columns))
    return shown(CURES[caution.kind]).format(columns=shown(where))


def show(visit: Visit, data: Dataset) -> None:
    """Made-up data holds no surprises."""
    if visit.settings()["data"] in (*GENERATORS, "drawn"):
        return
    for caution in data.cautions:
        fix = {name: SETTINGS[name].check(value) for name, value in caution.fix.items()}
        with st.container(horizontal=True, vertical_alignment="center"):
            say(caution.message, "warning", tr("Check the data."))
            if fix:
                button(_label(caution), partial(visit.choices.change, **fix))
