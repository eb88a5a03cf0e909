"""Correcting how a file is read. A correction that fails leaves the last good reading, with its controls."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, get_args

import streamlit as st

from linear_playground.core.data.reading import ColumnType
from linear_playground.core.data.reading.charsets import ENCODINGS
from linear_playground.core.words import Text
from linear_playground.ui.data.uploads import Upload
from linear_playground.ui.language import shown, tr
from linear_playground.ui.session.visit import Visit
from linear_playground.ui.widgets.controls import bound, button
from linear_playground.ui.widgets.text import literal, say

Take = Callable[[str, bytes, dict[str, Any]], None]  # a file's name, its bytes, and how to read it
SEPARATORS: dict[str, str] = {
    ",": Text("comma"),
    ";": Text("semicolon"),
    "\t": Text("tab"),
    "whitespace": Text("spaces"),
    "|": Text("vertical bar"),
}
TYPES = {
    "automatic": Text("Automatic"),
    "number": Text("Number"),
    "text": Text("Text"),
    "date": Text("Date"),
    "decimal_point": Text("Decimal point"),
    "decimal_comma": Text("Decimal comma"),
    "date_day_first": Text("Date day first"),
    "date_month_first": Text("Date month first"),
}
TITLES = {
    "data": Text("Correct how the file is read"),
    "test": Text("Correct how the test file is read"),
    "new": Text("Correct how the new rows are read"),
}


@dataclass(frozen=True)
class File:
    """Widgets outlive their tab, so they hold this, which says where the upload is, and not the upload."""

    visit: Visit
    role: str
    take: Take
    is_refused: bool = False

    @property
    def upload(self) -> Upload | None:
        return (self.visit.files.refused if self.is_refused else self.visit.files.uploads).get(self.role)

    def key(self, name: str) -> str:
        return f"refused-{self.role}-{name}" if self.is_refused else f"{self.role}-{name}"

    def reread(self, **changes: Any) -> None:
        if (upload := self.upload) is None:
            return
        options = {name: value for name, value in (upload.options | changes).items() if value is not None}
        self.take(upload.name, upload.raw, options)
        if self.role in self.visit.files.refused and "types" not in changes and options.get("types"):
            # Another layout may have other columns than those whose types were chosen.
            self.take(upload.name, upload.raw, {name: value for name, value in options.items() if name != "types"})

    def retype(self, column: str, kind: str) -> None:
        types = (self.upload.options.get("types", {}) if self.upload else {}) | {column: kind}
        self.reread(types={name: value for name, value in types.items() if value != "automatic"})


def show(visit: Visit, role: str, take: Take, in_use: bool = True) -> None:
    kept, refused = visit.files.uploads.get(role), visit.files.refused.get(role)
    if refused is not None and refused.raw and (kept is None or refused.raw is not kept.raw):
        with st.expander(tr("Try another way to read {file}", file=literal(refused.name)), expanded=kept is None):
            _layout(File(visit, role, take, is_refused=True), refused)
    if kept is not None and kept.raw and in_use:
        file = File(visit, role, take)
        if kept.table is not None and kept.table.encodings:
            _ask_encoding(file, kept.name, kept.table.encodings)
        with st.expander(shown(TITLES[role])):
            _layout(file, kept)
            _types(file, kept)


def _ask_encoding(file: File, name: str, candidates: Mapping[str, str]) -> None:
    say(
        tr("{file} does not say which encoding it has. Which of these looks right?", file=name),
        "info",
        tr("Check the letters."),
    )
    with st.container(horizontal=True):
        for encoding, line in candidates.items():
            label = f"{literal(line)} ({encoding})"
            button(label, partial(file.reread, encoding=encoding), key=file.key(f"is-{encoding}"))


def _choose(file: File, name: str, label: str, choices: dict[str, Any], chosen: object, found: object) -> None:
    """`choices` maps what is shown to the option's value."""
    automatic = tr("Automatic") if found is None or chosen is not None else tr("Automatic ({found})", found=found)
    choices = {automatic: None} | choices
    standing = next((text for text, value in choices.items() if repr(value) == repr(chosen)), automatic)

    def change(text: str) -> None:
        file.reread(**{name: choices[text]})

    bound(
        st.selectbox, file.key(name), standing, change, label, list(choices), list(choices).index(standing), width=210
    )


def _layout(file: File, upload: Upload) -> None:
    table, chosen = upload.table, upload.options.get
    with st.container(horizontal=True):
        if table is not None and table.sheets:
            _choose(file, "sheet", tr("Sheet"), {name: name for name in table.sheets}, chosen("sheet"), table.sheet)
        elif table is None or table.encoding:
            encodings = {name: name for name in (*ENCODINGS, "mac_roman", chosen("encoding")) if name}
            _choose(file, "encoding", tr("Encoding"), encodings, chosen("encoding"), table and table.encoding)
            separators = {shown(name): mark for mark, name in SEPARATORS.items()}
            found = table and SEPARATORS.get(table.separator or "", table.separator)
            _choose(file, "separator", tr("Separator"), separators, chosen("separator"), found)
        else:  # a format that names its own columns
            return
        lines = {tr("There is none"): False} | {tr("Line {n}", n=line + 1): line for line in range(40)}
        header = table and (tr("none") if table.header is None else tr("line {n}", n=table.header + 1))
        _choose(file, "header", tr("Header row"), lines, chosen("header"), header)


def _types(file: File, upload: Upload) -> None:
    types, kinds = upload.options.get("types", {}), ["automatic", *get_args(ColumnType)]
    with st.container(horizontal=True):
        column = st.selectbox(tr("Column"), list(upload.rows.frame.columns), key=file.key("column"), width=210)
        chosen, retype = types.get(column, "automatic"), partial(file.retype, column)

        def spelt(kind: str) -> str:
            return shown(TYPES[kind])

        bound(
            st.selectbox,
            file.key("type"),
            chosen,
            retype,
            tr("Its type"),
            kinds,
            kinds.index(chosen),
            format_func=spelt,
            width=210,
        )
