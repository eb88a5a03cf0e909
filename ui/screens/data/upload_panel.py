"""The Data page's ways in: a file, pasted cells, a test file or a saved experiment, and corrections to reading."""

from typing import Any, get_args

import streamlit as st

from linear_playground.core import DataError
from linear_playground.core.data.reading import ColumnType
from linear_playground.ui.data.uploads import Upload
from linear_playground.ui.export import experiment
from linear_playground.ui.server.memory import release
from linear_playground.ui.session.visit import Visit
from linear_playground.ui.widgets import uploader
from linear_playground.ui.widgets.controls import bound, button
from linear_playground.ui.widgets.text import say

from ..pages import PAGES, catalogue, go_to

ENCODINGS = (
    "utf-8",
    "utf-16",
    "cp1252",
    "cp1250",
    "cp1251",
    "cp1253",
    "cp1254",
    "gb18030",
    "big5",
    "cp932",
    "cp949",
    "mac_roman",
)
SEPARATORS = {",": "comma", ";": "semicolon", "\t": "tab", "whitespace": "spaces", "|": "vertical bar"}


def show(visit: Visit) -> None:
    main, others = st.columns([3, 2], vertical_alignment="bottom")
    with main:
        uploader.uploader(visit, "data", "Drop a table here: CSV, text or Excel")
    with others, st.container(horizontal=True):
        with st.popover("Paste cells"), st.form("paste", clear_on_submit=True, border=False):
            text = st.text_area("Copy cells in a spreadsheet, and paste them here", height=160, width=420)
            if st.form_submit_button("Use these cells") and text.strip():
                uploader.accept(visit, "data", "pasted cells", text.encode(), {"encoding": "utf-8"})
                st.rerun()
        with st.popover("Open an experiment"):
            uploader.receive("experiment", "A saved experiment", lambda _, raw: _open_experiment(visit, raw))
    if refused := visit.files.refused.get("experiment"):
        say(refused.error, "error")
    uploaded = visit.settings()["data"] == "upload" and "data" in visit.files.uploads
    if uploaded:
        with main:
            _test_file(visit)
    for role in ("data", "test"):
        upload = visit.files.refused.get(role) or (visit.files.uploads.get(role) if uploaded else None)
        if upload is not None and upload.raw:
            with st.expander(
                "Correct how the file is read" if role == "data" else "Correct how the test file is read",
                expanded=bool(upload.error),
            ):
                _corrections(visit, role, upload)


def _open_experiment(visit: Visit, raw: bytes) -> None:
    try:
        page = experiment.load(visit, raw, PAGES, catalogue().lessons)
    except DataError as error:
        visit.files.refused["experiment"] = Upload("", error=str(error))
        return
    visit.files.refused = {}
    release(visit)
    go_to(page)


def _test_file(visit: Visit) -> None:
    if "test" not in visit.files.uploads:
        uploader.uploader(visit, "test", "A separate test file, if you have one")
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        test = visit.files.uploads["test"]
        say(f"Test rows come from {test.name}. {' '.join(test.rows.notes)}")
        button("Remove the test file", lambda: visit.files.uploads.pop("test", None))


def _corrections(visit: Visit, role: str, upload: Upload) -> None:
    table, options = upload.table, upload.options

    def reread(**changes: Any) -> None:
        # Another layout has other columns, so the types chosen for the old ones go.
        kept = {name: value for name, value in ({**options, "types": None} | changes).items() if value is not None}
        uploader.accept(visit, role, upload.name, upload.raw, kept)

    def choose(name: str, label: str, choices: dict[str, Any], found: object) -> None:
        """`choices` maps what is shown to the option's value."""
        automatic = "Automatic" if found is None or name in options else f"Automatic ({found})"
        choices = {automatic: None} | choices
        shown = next((text for text, value in choices.items() if repr(value) == repr(options.get(name))), automatic)
        bound(
            st.selectbox,
            f"{role}-{name}",
            shown,
            lambda text: reread(**{name: choices[text]}),
            label,
            list(choices),
            list(choices).index(shown),
            width=210,
        )

    with st.container(horizontal=True):
        if table is not None and table.sheets:
            choose("sheet", "Sheet", {name: name for name in table.sheets}, table.sheet)
        else:
            choose("encoding", "Encoding", {name: name for name in ENCODINGS}, table and table.encoding)
            choose(
                "separator",
                "Separator",
                {name: mark for mark, name in SEPARATORS.items()},
                table and SEPARATORS.get(table.separator or "", table.separator),
            )
        header = table and ("none" if table.header is None else f"line {table.header + 1}")
        choose(
            "header", "Header row", {"There is none": False} | {f"Line {line + 1}": line for line in range(40)}, header
        )
    if table is None:
        return
    with st.container(horizontal=True):
        column = st.selectbox("Column", list(table.frame.columns), key=f"{role}-column", width=210)
        types, kinds = options.get("types", {}), ["automatic", *get_args(ColumnType)]

        def retype(kind: str) -> None:
            reread(types={name: value for name, value in (types | {column: kind}).items() if value != "automatic"})

        chosen = types.get(column, "automatic")
        bound(
            st.selectbox,
            f"{role}-type",
            chosen,
            retype,
            "Its type",
            kinds,
            kinds.index(chosen),
            lambda kind: kind.replace("_", " ").capitalize(),
            width=210,
        )
