"""The ordinary widgets: which data, and which variant of the model. Rarer settings fold away."""

from collections.abc import Sequence
from dataclasses import fields

import streamlit as st

from core.data.dataset import Dataset
from core.data.labels import find_levels
from core.words import count

from . import datasets, dropzone, links, sources
from .drawing import Drawing
from .runs import MODELS
from .settings import SETTINGS
from .sources import GENERATORS, SAMPLES, TITLES, Rows
from .visit import Visit, current
from .widgets import bound, control, literal, say

FIRST = ("n", "noise", "data_seed")
ON_THE_STAGE = ("eta", "epochs", "batch_size", "threshold", "angle", "hand_slope", "hand_intercept", "tool")


def data_controls(visit: Visit, table: Rows | None, data: Dataset | None) -> None:
    settings = visit.settings()
    name, regression = settings["data"], visit.model_page == "linear"
    first = {
        "Generate": "line" if regression else "stretched",
        "Sample": "auto_mpg" if regression else "iris",
        "Upload": "upload",
        "Draw": "drawn",
    }
    kind = (
        "Generate" if name in GENERATORS else "Sample" if name in SAMPLES else "Upload" if name == "upload" else "Draw"
    )
    st.header("Data", anchor=False)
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

    if data is not None:
        say(f"Predicting “{data.target.name}” from {count(len(data.features), 'column')}.")
    if table is None or kind == "Draw":
        return
    if kind != "Generate":
        _target_controls(visit, table, data)
    with st.expander("More data settings"):
        if kind == "Generate":
            for option in sources.generator_options(settings):
                if option not in FIRST:
                    control(option)
            _target_controls(visit, table, data)
        _split_controls(visit, table, data)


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
            "test_fraction",
            value=(0.2 if data is None or len(data.y_test) else 0.0) if fraction is None else fraction,
        )
        if settings["split"] == "random" and fraction != 0:
            control("split_seed")
    if settings["gap_codes"]:
        control("gap_codes", {code: f"{code:g}" for code in settings["gap_codes"]})
    if settings["gap_codes"] or any(column.gaps for column in table.columns.values()):
        control("gaps")
    if data is not None and (settings["pool_below"] or len(data.encoder.numeric) < len(data.features)):
        control("pool_below")


def model_controls(visit: Visit, page: str, data: Dataset | None) -> None:
    settings = visit.settings()
    st.header("Model", anchor=False)
    if page in ("linear", "logistic"):
        straight = data is not None and len(data.feature_names) == 1 and settings["fit_intercept"]
        control("solver", [solver for solver in links.solvers(page) if solver != "hand" or straight])
    else:
        control("covariance" if page == "gaussian" else "within")
    with st.expander("More model settings"):
        control("degree")
        for name in _rarer_settings(visit, page):
            control(name)
        if page == "gaussian" and data is not None:
            _prior_controls(visit, data)
    if data is not None:
        _picture_controls(visit, page, data)


def _rarer_settings(visit: Visit, page: str) -> list[str]:
    """Only those that do something for the chosen solver."""
    settings = visit.settings()
    if page not in ("linear", "logistic"):
        return ["unbiased"] if page == "gaussian" else ["shrinkage"]
    if settings["solver"] in ("closed_form", "hand"):
        return ["l2", "scale", "fit_intercept"]
    stepping = ["decay", "shuffle"] * (settings["solver"] != "newton")
    return [
        "l2",
        "scale",
        "init",
        *stepping,
        "fit_intercept",
        *["seed"] * (bool(stepping) or settings["init"] == "uniform"),
    ]


def _prior_controls(visit: Visit, data: Dataset) -> None:
    priors, names = visit.settings()["priors"], data.class_names
    own = len(priors or ()) == len(names)
    equal = (round(1 / len(names), 3),) * len(names)
    bound(
        st.toggle,
        "own-priors",
        own,
        lambda on: visit.change(priors=equal if on else None),
        "Set the priors",
        value=own,
        help=SETTINGS["priors"].help + " Off, they are the classes' shares.",
    )
    for k, name in enumerate(names if own else ()):

        def change(share: float, k: int = k) -> None:
            visit.change(priors=(*priors[:k], share, *priors[k + 1 :]))

        bound(
            st.number_input,
            f"prior-{k}",
            priors[k],
            change,
            f"Weight of {literal(name)}",
            1e-9,
            1e9,
            priors[k],
            0.05,
            "%g",
        )


def _picture_controls(visit: Visit, page: str, data: Dataset) -> None:
    settings, columns = visit.settings(), data.encoder.base_names
    if page == "lda":
        return
    with st.expander("Picture"):
        if page == "linear":
            control(*(("residuals", None) if len(columns) == 1 else ("view", ["auto", "rows"])))
        elif len(columns) > 2:
            binary = len(data.class_names) == 2
            if binary:
                control("view", ["auto", "slice"])
            for axis in ("x_axis", "y_axis") if not binary or settings["view"] == "slice" else ():
                control(axis, {"": "The most telling column"} | {column: column for column in columns})
        if page == "gaussian":
            control("show_logistic")
        elif settings["solver"] not in ("closed_form", "newton"):
            control("show_exact")
        if page == "logistic":
            if settings["solver"] != "newton":
                control("show_newton")
            if len(columns) <= 2 or len(data.class_names) > 2 or settings["view"] == "slice":
                control("show_least_squares")


def chosen_controls(page: str, names: Sequence[str]) -> None:
    """A lesson's few controls. Those that are dragged stay on the stage."""
    settings, own = current().settings(), {setting.name for setting in fields(MODELS[page])}
    for name in names:
        setting = SETTINGS[name]
        dragged = name in ON_THE_STAGE or (name == "shrinkage" and page == "gaussian")
        applies = name in own if setting.group == "model" else name != "subset" or settings["data"] == "anscombe"
        if applies and not dragged and not setting.many and settings[name] is not None:
            control(name, links.solvers(page) if name == "solver" else None)
