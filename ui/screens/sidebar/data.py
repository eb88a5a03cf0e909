"""Which rows, which columns, and how they are split."""

import streamlit as st

from linear_playground.core.data.dataset import Dataset
from linear_playground.core.data.labels import find_levels
from linear_playground.core.words import count
from linear_playground.ui.data import sources
from linear_playground.ui.data.drawing import Drawing
from linear_playground.ui.data.sources import GENERATORS, SAMPLES, TITLES, Rows
from linear_playground.ui.fitting import datasets
from linear_playground.ui.session.visit import Visit
from linear_playground.ui.widgets import uploader as dropzone
from linear_playground.ui.widgets.controls import bound, control, say, unfolded

FIRST = ("n", "noise", "data_seed")  # a generator's other settings fold away


def data_controls(visit: Visit, table: Rows | None, data: Dataset | None) -> None:
    settings = visit.settings()
    st.header("Data", anchor=False)
    kind = _source_controls(visit, table)
    if data is not None:
        say(f"Predicting “{data.target.name}” from {count(len(data.features), 'column')}.")
    if table is None or kind == "Draw":
        return
    if kind != "Generate":
        _target_controls(visit, table, data)
    if box := unfolded("More data settings"):
        with box:
            if kind == "Generate":
                for option in sources.generator_options(settings):
                    if option not in FIRST:
                        control(option)
                _target_controls(visit, table, data)
            _split_controls(visit, table, data)


def _source_controls(visit: Visit, table: Rows | None) -> str:
    """Returns the kind of source."""
    name, regression = visit.settings()["data"], visit.model_page == "linear"
    first = {
        "Generate": "line" if regression else "stretched",
        "Sample": "auto_mpg" if regression else "iris",
        "Upload": "upload",
        "Draw": "drawn",
    }
    kind = (
        "Generate" if name in GENERATORS else "Sample" if name in SAMPLES else "Upload" if name == "upload" else "Draw"
    )
    bound(
        st.segmented_control,
        "source",
        kind,
        lambda chosen: visit.change(data=first[chosen]),
        "Source",
        list(first),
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
        say(f"{SAMPLES[name]['about']} Credit: {SAMPLES[name]['credit']}", "quiet")
        if "subsets" in SAMPLES[name]:
            control("subset")
    elif kind == "Upload" and table is not None:
        say(
            f"{visit.uploads['data'].name}: {count(len(table.frame), 'row')}. Links do not "
            "hold it; a saved experiment does.",
            "quiet",
        )
        if visit.page != "data":
            dropzone.uploader(visit, "data", "Another file")
    elif kind == "Draw":
        say(
            "Add, move and erase points with the buttons above the chart. Links do not "
            "hold them; a saved experiment does.",
            "quiet",
        )
        st.button(
            "Clear the canvas",
            on_click=visit.replace_drawing,
            args=(Drawing(),),
            disabled=not len(visit.drawing.points),
        )
    return kind


def _target_controls(visit: Visit, table: Rows, data: Dataset | None) -> None:
    settings, names = visit.settings(), list(table.columns)
    target = data.target.name if data else datasets.shown_target(settings, table)
    labels = {name: name or "(no name)" for name in names}
    control("target", labels, target)
    chosen = settings["features"] or (data.features if data and len(data.features) <= 10 else ())
    others = {name: label for name, label in labels.items() if name != target}
    control("features", others, [name for name in chosen if name in others], placeholder="All useful columns")
    column = table.columns[target]
    if visit.page != "linear" and column.can_be_classes and (data is None or data.class_names):
        levels = data.target.levels if data else find_levels(table.frame[target])[0]
        control(
            "positive",
            {level: level for level in levels},
            data.target.positive if data else [],
            placeholder="None: keep all classes apart",
        )


def _split_controls(visit: Visit, table: Rows, data: Dataset | None) -> None:
    settings = visit.settings()
    separate = table.test is not None or (settings["data"] == "upload" and "test" in visit.uploads)
    if separate and settings["split"] != "fresh":
        bound(
            st.toggle,
            "use-test",
            settings["test_fraction"] != 0,
            lambda on: visit.change(test_fraction=None if on else 0.0),
            "Test on the separate test rows",
            value=settings["test_fraction"] != 0,
        )
    else:
        control("split", ["random", "fresh"] if settings["data"] in GENERATORS else ["random", "last", "first"])
    if not separate:
        fraction = settings["test_fraction"]
        control(
            "test_fraction", value=(0.2 if data is None or len(data.y_test) else 0.0) if fraction is None else fraction
        )
        if settings["split"] == "random" and fraction != 0:
            control("split_seed")
    if settings["gap_codes"]:
        control("gap_codes", {code: f"{code:g}" for code in settings["gap_codes"]})
    if settings["gap_codes"] or any(column.gaps for column in table.columns.values()):
        control("gaps")
    if data is not None and (settings["pool_below"] or len(data.encoder.numeric) < len(data.features)):
        control("pool_below")
