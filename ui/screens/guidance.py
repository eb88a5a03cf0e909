"""When the data does not give a model: why, and one click to something that does."""

from contextlib import suppress

import streamlit as st

from linear_playground.core import DataError
from linear_playground.core.data.dataset import Dataset
from linear_playground.core.data.formulas.mistakes import FormulaError
from linear_playground.core.words import Text
from linear_playground.ui.data.sources import Rows
from linear_playground.ui.fitting import datasets
from linear_playground.ui.fitting.stale_settings import drop_strangers
from linear_playground.ui.language import shown, tr
from linear_playground.ui.models import MODELS
from linear_playground.ui.session.budget import Busy, Refused
from linear_playground.ui.session.visit import Visit
from linear_playground.ui.settings.presets import GENERATORS
from linear_playground.ui.widgets.text import literal, say, warnings
from linear_playground.ui.widgets.waiting import waiting

from . import dropzone
from .pages import go_to
from .terms import mistakes

NO_UPLOAD = Text(
    "No file has been uploaded yet. If you followed a link: uploaded data is not in it, so ask for the file or the "
    "saved experiment. If it was here before, the server has restarted, or let it go while you were away: upload it "
    "again."
)


def open_table(visit: Visit) -> Rows | None:
    """The chosen table, with the settings made to fit it."""
    table = datasets.rows(visit, visit.settings())
    notes = []
    if table is not None and visit.settings()["data"] != "drawn":
        with suppress(DataError):  # no target can be guessed, which preparing the data will say
            notes = drop_strangers(visit, table)
    visit.choices.notes += notes
    warnings(notes)
    return table


def open_data(visit: Visit) -> tuple[Rows | None, Dataset | None, DataError | None]:
    """For the pages that serve both tasks: the table, and its data set or why there is none."""
    table = open_table(visit)
    if table is None:
        return None, None, None
    try:
        with waiting(tr("Preparing the rows…"), table.frame.size):
            return table, datasets.natural(visit, table), None
    except DataError as error:
        return table, None, error


def way_out(visit: Visit, table: Rows | None, fault: DataError | None) -> None:
    choices = visit.choices
    if table is None:
        say(shown(NO_UPLOAD), "info")
        dropzone.show(visit, tr("Your table"))
    elif isinstance(fault, FormulaError):
        mistakes.show_fault(visit, fault)
        return
    else:
        say(shown(fault or ""), "warning")
    with st.container(horizontal=True):
        if isinstance(fault, Busy):
            st.button(tr("Try again"), type="primary")
        if isinstance(fault, Refused) and (degree := visit.settings()["degree"]) > 1:
            st.button(
                tr("Lower the degree to {n}", n=degree - 1), on_click=choices.change, kwargs={"degree": degree - 1}
            )
        if table is not None and isinstance(fault, datasets.Unsuitable):
            other = next(page for page in MODELS if page.task != choices.page.task)
            if st.button(tr("Use {model} on this data", model=shown(other.title).lower()), type="primary"):
                go_to(other)
            if visit.settings()["formula"]:
                st.button(tr("Go on without the formula"), on_click=choices.reset, args=("formula",))
            if visit.settings()["data"] not in GENERATORS:
                _offer_targets(visit, table)
        elif table is not None and choices.is_chosen(*datasets.PREPARING):
            label = tr("Reset the target, features and split")
            st.button(label, type="primary", on_click=choices.reset, args=datasets.PREPARING)
        st.button(
            tr("Use example data that suits this page"), on_click=choices.change, kwargs={"data": choices.page.opens_on}
        )


def _offer_targets(visit: Visit, table: Rows) -> None:
    """Those that suit only this page's task come first."""
    useful = [column for column in reversed(table.columns.values()) if column.role in ("number", "category")]
    if visit.choices.page.task == "regression":
        suited = [column for column in useful if column.can_be_measured]
    else:
        suited = [column for column in useful if column.can_be_classes and column.distinct > 1]
    for column in sorted(suited, key=lambda column: column.can_be_classes and column.can_be_measured)[:2]:
        label = tr("Predict {column} instead", column=literal(column.name))
        st.button(label, on_click=visit.choices.change, kwargs={"target": column.name, "formula": ""})
