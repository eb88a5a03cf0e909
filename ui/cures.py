"""What in the data would mislead, each with its one-click cure."""

from functools import partial

import streamlit as st

from core.data.dataset import Dataset

from . import widgets
from .settings import SETTINGS
from .sources import GENERATORS
from .visit import Visit

CURES = {
    "gap_code": "Treat it as a gap",
    "date_order": "Test on the newest rows",
    "leak": "Leave out",
    "rare_levels": "Pool the rare levels",
}


def cautions(visit: Visit, data: Dataset) -> None:
    """Made-up data holds no surprises."""
    if visit.settings()["data"] in (*GENERATORS, "drawn"):
        return
    for caution in data.cautions:
        fix = {name: SETTINGS[name].check(value) for name, value in caution.fix.items()}
        with st.container(horizontal=True, vertical_alignment="center"):
            widgets.say(caution.message, "warning", "Check the data.")
            widgets.button(CURES[caution.kind], partial(visit.change, **fix))
