"""Taking in a file."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from linear_playground.ui.data.uploads import Upload
from linear_playground.ui.server import sessions

from .state import widget_key
from .text import say

FORMATS = (
    "CSV, TSV or other text; a workbook (.xlsx, .xls, .ods); Parquet, Stata (.dta) or ARFF. "
    "It may be gzipped, or alone in a zip."
)


def receive(slot: str, label: str, take: Callable[[str, bytes], None], **options: Any) -> None:
    """An uploader that hands each file over once, and then lets go of it."""
    file = st.file_uploader(label, key=widget_key(slot), **options)
    if file is None:
        return
    with st.spinner(f"Reading {file.size / 1e6:,.1f} MB…", show_time=True):
        widget_key(slot, renew=True)
        sessions.forget_file(file.file_id)
        take(file.name, file.getvalue())
    st.rerun()


def refusal(refused: Upload | None, kept: Upload | None) -> None:
    """Why the last file, or the last way to read it, was not taken, and what is in use instead."""
    if refused is None:
        return
    if kept is None:
        say(refused.error, "error", f"{refused.name} was not read.")
    elif refused.raw and refused.raw is kept.raw:
        say(f"{refused.error} It is still read as before.", "error", f"{refused.name} cannot be read in that way.")
    else:
        say(f"{refused.error} {kept.name} is still in use.", "error", f"{refused.name} was not read.")
