"""Which rows, which columns, and how they are split."""

import streamlit as st

from linear_playground.core.words import Text
from linear_playground.ui.data.drawing import Drawing
from linear_playground.ui.language import shown, tr
from linear_playground.ui.settings.presets import GENERATORS, SAMPLES, TITLES, generator_options
from linear_playground.ui.widgets.controls import bound, control, unfolded
from linear_playground.ui.widgets.text import say

from .. import dropzone, terms
from ..pages import DATA
from .fields import Context, field

FIRST = ("n", "noise", "data_seed")  # a generator's other settings fold away
COLUMNS = ("target", "features", "positive")
SOURCES = {
    "Generate": Text("Generate", "source of data"),
    "Sample": Text("Sample", "source of data"),
    "Upload": Text("Upload", "source of data"),
    "Draw": Text("Draw", "source of data"),
}


def data_controls(context: Context) -> None:
    settings, data = context.settings, context.data
    st.header(tr("Data"), anchor=False)
    _source_controls(context)
    if data is not None:
        say(tr("Predicting “{target}” from {n:#column}.", target=data.target.name, n=len(data.features)))
    if context.table is None or settings["data"] == "drawn":
        return
    live = context.visit.choices.page.live_settings(settings)
    first, more = [name for name in COLUMNS if name in live], _preparing(context)
    if context.visit.choices.page is DATA:  # it asks for the target itself
        first.remove("target")
    if settings["data"] in GENERATORS:
        first, more = [], [*(name for name in generator_options(settings) if name not in FIRST), *first, *more]
    for name in first:
        field(context, name)
    terms.show(context.visit, context.table, data)
    if box := unfolded(Text("More data settings")):
        with box:
            for name in more:
                field(context, name)


def _source_controls(context: Context) -> None:
    visit, name = context.visit, context.settings["data"]
    page = visit.choices.model_page
    first = {"Generate": page.opens_on, "Sample": page.sample, "Upload": "upload", "Draw": "drawn"}
    kind = {"upload": "Upload", "drawn": "Draw"}.get(name, "Generate" if name in GENERATORS else "Sample")
    bound(
        st.segmented_control,
        "source",
        kind,
        lambda chosen: visit.choices.change(data=first[chosen]),
        Text("Source"),
        list(first),
        format_func=lambda kind: shown(SOURCES[kind]),
        default=kind,
        required=True,
        label_visibility="collapsed",
        width="stretch",
        wrap=False,
    )
    if kind == "Generate":
        control("data", GENERATORS, label_visibility="collapsed")
        for option in FIRST:
            control(option)
    elif kind == "Sample":
        control("data", {sample: TITLES[sample] for sample in SAMPLES}, label_visibility="collapsed")
        say(tr("{about} Credit: {credit}", about=SAMPLES[name]["about"], credit=SAMPLES[name]["credit"]), "quiet")
        if "subsets" in SAMPLES[name]:
            control("subset")
    elif kind == "Upload" and context.table is not None:
        upload, rows = visit.files.uploads["data"], len(context.table.frame)
        say(tr("{file}: {n:#row}. Links do not hold it; a saved experiment does.", file=upload.name, n=rows), "quiet")
        if visit.choices.page is not DATA:
            if upload.table is not None and upload.table.encodings:
                say(tr("Its encoding is a guess. Check its letters on the Data page."), "quiet")
            dropzone.show(visit, tr("Another file"))
    elif kind == "Draw":
        how = tr(
            "Add, move and erase points with the buttons above the chart. Links do not hold them; a saved experiment "
            "does."
        )
        say(how, "quiet")
        st.button(
            tr("Clear the canvas"), on_click=visit.canvas.replace, args=(Drawing(),), disabled=visit.canvas.is_empty
        )


def _preparing(context: Context) -> list[str]:
    """The settings of the split and the coding that this table has a use for."""
    settings, table, data = context.settings, context.table, context.data
    if settings["split"] == "fresh":
        names = ["split"]
    elif context.has_test_table:
        names = ["test_fraction"]
    elif settings["split"] == "random" and settings["test_fraction"] != 0:
        names = ["split", "test_fraction", "split_seed"]
    else:
        names = ["split", "test_fraction"]
    codes = [name for name in ("gap_codes", "column_gap_codes") if settings[name]]
    names += [*codes, "drop_repeats"] if settings["drop_repeats"] else codes
    if codes or (table and any(column.gaps for column in table.columns.values())):
        names.append("gaps")
    if data is not None and (settings["pool_below"] or data.encoder.categories):
        names.append("pool_below")
    if settings["weights"] or settings["data"] not in GENERATORS:
        names.append("weights")
    return names
