"""Taking in a file. One that cannot be read leaves the data and the settings as they were."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from linear_playground.ui.data import uploads
from linear_playground.ui.server import sessions
from linear_playground.ui.server.memory import release
from linear_playground.ui.session.visit import Visit

from .state import widget_key
from .text import say

FORMATS = "CSV, TSV, text or .data, gzipped or not, or an Excel .xlsx workbook."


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


def uploader(visit: Visit, role: str, label: str) -> None:
    """`role` is "data", "test" or "new"."""
    receive(f"upload-{role}", label, lambda name, raw: accept(visit, role, name, raw, {}), help=FORMATS)
    if refused := visit.files.refused.get(role):
        kept = "" if role == "new" else " The data in use is unchanged."
        say(refused.error + kept, "error", f"{refused.name} was not read.")


def accept(visit: Visit, role: str, name: str, raw: bytes, options: dict[str, Any]) -> None:
    upload = uploads.read(name, raw, options)
    if upload.error:
        visit.files.refused[role] = upload
        return
    visit.files.refused.pop(role, None)
    earlier, visit.files.uploads[role] = visit.files.uploads.get(role), upload
    if role == "test":
        visit.choices.reset("test_fraction")
    if role == "data":
        if earlier is not None and earlier.raw is not raw:  # another file, not the same one corrected
            visit.choices.forget_upload()
            visit.files.uploads = {"data": upload}
        visit.choices.change(data="upload")
    if role != "new":
        release(visit)
