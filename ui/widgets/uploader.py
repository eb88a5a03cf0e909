"""Taking in a file. One that cannot be read leaves the data and the settings as they were."""

import ctypes
import gc
import sys
from collections.abc import Callable
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner_utils.script_run_context import get_script_run_ctx

from linear_playground.ui.data import uploads
from linear_playground.ui.session.visit import Screen, Visit

from . import controls as widgets

FORMATS = "CSV, TSV, text or .data, gzipped or not, or an Excel .xlsx workbook."


def receive(visit: Visit, slot: str, label: str, take: Callable[[str, bytes], None], **options: Any) -> None:
    """An uploader that hands each file over once, and then lets go of it."""
    file = st.file_uploader(label, key=visit.key(slot), **options)
    if file is None:
        return
    with st.spinner(f"Reading {file.size / 1e6:,.1f} MB…", show_time=True):
        visit.key(slot, renew=True)
        # Streamlit would keep the bytes until the session ends.
        if context := get_script_run_ctx():
            context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)  # type: ignore[attr-defined]
        take(file.name, file.getvalue())
    st.rerun()


def uploader(visit: Visit, role: str, label: str) -> None:
    """`role` is "data", "test" or "new"."""
    receive(visit, f"upload-{role}", label, lambda name, raw: accept(visit, role, name, raw, {}), help=FORMATS)
    if refused := visit.refused.get(role):
        kept = " The data in use is unchanged." * (role != "new")
        widgets.say(refused.error + kept, "error", f"{refused.name} was not read.")


def accept(visit: Visit, role: str, name: str, raw: bytes, options: dict[str, Any]) -> None:
    upload = uploads.read(name, raw, options)
    if upload.error:
        visit.refused[role] = upload
        return
    visit.refused.pop(role, None)
    earlier, visit.uploads[role] = visit.uploads.get(role), upload
    if role == "test":
        visit.reset("test_fraction")
    if role == "data":
        if earlier is not None and earlier.raw is not raw:  # another file, not the same one corrected
            visit.forget_columns()
            visit.uploads = {"data": upload}
        visit.change(data="upload")
    if role != "new":
        release(visit)


def release(visit: Visit) -> None:
    """Give back the memory of data that has been replaced, now rather than at Python's leisure."""
    visit.kept, visit.screen = {}, Screen()
    gc.collect()
    # The C library on Linux keeps freed memory for reuse: 600 MB after MNIST. Others have no such call.
    if sys.platform == "linux":
        getattr(ctypes.CDLL(None), "malloc_trim", int)(0)
