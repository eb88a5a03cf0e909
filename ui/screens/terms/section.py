"""The sidebar's Terms: what is suggested, the changes that a click can make, and the formula that they write."""

from collections.abc import Callable

import streamlit as st

from linear_playground.core.data.dataset import Dataset
from linear_playground.core.words import Text
from linear_playground.ui.data.sources import Rows
from linear_playground.ui.fitting.formulas import current_formula
from linear_playground.ui.language import shown, tr
from linear_playground.ui.session.visit import Visit
from linear_playground.ui.widgets.controls import unfolded

from . import edits, leaving_out, mistakes, suggested
from .edits import Bench

EDITS: dict[str, tuple[Text, Callable[[Bench], None]]] = {
    "log": (Text("Log"), edits.log),
    "square": (Text("Square"), edits.square),
    "ratio": (Text("Ratio"), edits.ratio),
    "date_part": (Text("Date part"), edits.date_part),
    "category": (Text("Category"), edits.category),
    "reference": (Text("Reference"), edits.reference),
    "interaction": (Text("Interaction"), edits.interaction),
    "remove": (Text("Remove"), edits.remove),
    "rows": (Text("Leave out rows"), leaving_out.show),
}
SETTINGS = ("formula", "reference", "where")


def show(visit: Visit, table: Rows, data: Dataset | None) -> None:
    box = unfolded(mistakes.SECTION)
    if box is None:
        return
    settings = visit.settings()
    formula = "" if data is None else current_formula(settings, table, data)
    with box, st.container(key="terms"):
        with st.container():
            if data is not None:
                suggested.show(data.task)
        mistakes.text_box(visit, "formula", formula)
        edit = None
        with st.container():
            mistakes.show_refused(visit, "terms")
        if data is not None:
            labels = {name: shown(label) for name, (label, _) in EDITS.items()}
            edit = st.pills(tr("Change it by clicking"), list(EDITS), format_func=labels.__getitem__, key="edit")
            with st.container():
                if edit:
                    EDITS[edit][1](Bench(visit, table, data, formula))
        with st.container():
            mistake = mistakes.refused(visit)
            if settings["where"] or edit == "rows" or (mistake and "where" in mistake.updates):
                mistakes.text_box(visit, "where")
        if any(settings[name] for name in SETTINGS):
            about = tr("Take off the formula, the reference levels and the condition.")
            st.button(
                tr("Back to plain columns"), on_click=visit.choices.reset, args=SETTINGS, help=about, type="tertiary"
            )
