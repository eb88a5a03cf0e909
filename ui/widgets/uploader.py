"""Taking in a file."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from linear_playground.core.words import Text, together
from linear_playground.ui.data.uploads import Upload
from linear_playground.ui.language import all_shown, shown, tr
from linear_playground.ui.server import sessions

from .state import widget_key
from .text import say

FORMATS = Text(
    "CSV, TSV or other text; a workbook (.xlsx, .xls, .ods); Parquet, Stata (.dta) or ARFF. It may be gzipped, or "
    "alone in a zip."
)


def receive(slot: str, label: str, take: Callable[[str, bytes], None], **options: Any) -> None:
    """An uploader that hands each file over once, and then lets go of it."""
    file = st.file_uploader(shown(label), key=widget_key(slot), **all_shown(options))
    _hand_over(slot, [] if file is None else [file], take)


def receive_all(slot: str, label: str, take: Callable[[str, bytes], None]) -> None:
    """The same, for many files at once."""
    _hand_over(slot, st.file_uploader(shown(label), key=widget_key(slot), accept_multiple_files=True), take)


def _hand_over(slot: str, files: Sequence[UploadedFile], take: Callable[[str, bytes], None]) -> None:
    if not files:
        return
    with st.spinner(tr("Reading {size:,.1f} MB…", size=sum(file.size for file in files) / 1e6), show_time=True):
        widget_key(slot, renew=True)
        for file in files:
            sessions.forget_file(file.file_id)
            take(file.name, file.getvalue())
    st.rerun()


def refusal(refused: Upload | None, kept: Upload | None) -> None:
    """Why the last file, or the last way to read it, was not taken, and what is in use instead."""
    if refused is None:
        return
    if kept is None:
        say(refused.error, "error", Text("{name} was not read.", name=refused.name))
    elif refused.raw and refused.raw is kept.raw:
        say(
            together(refused.error, Text("It is still read as before.")),
            "error",
            Text("{name} cannot be read in that way.", name=refused.name),
        )
    else:
        say(
            together(refused.error, Text("{name} is still in use.", name=kept.name)),
            "error",
            Text("{name} was not read.", name=refused.name),
        )
