"""The columns, a page of them at a time: each against the target, and each in a row with its type and role."""

from functools import partial
from html import escape

import streamlit as st

from linear_playground.core.data.columns import MOST_LEVELS
from linear_playground.core.data.dataset import Dataset
from linear_playground.core.words import Text, together
from linear_playground.ui import stage
from linear_playground.ui.data.sources import Rows
from linear_playground.ui.figures import columns as figures
from linear_playground.ui.figures.chart import Chart
from linear_playground.ui.fitting import first_look, roles
from linear_playground.ui.fitting.first_look import Look
from linear_playground.ui.fitting.roles import FEATURE, TARGET, UNUSED, WEIGHT
from linear_playground.ui.fitting.targets import features_of, shown_target, target_column
from linear_playground.ui.language import shown, tr
from linear_playground.ui.session import intake
from linear_playground.ui.session.visit import Visit
from linear_playground.ui.widgets.controls import bound, unfolded
from linear_playground.ui.widgets.text import literal, say

from ..corrections import File
from ..terms import mistakes
from . import live

PAGE = 13  # the target, and three rows of four charts
MOST_CORRELATED = 12
BOX = 135  # pixels
NUMBER, CATEGORY, DATE = "number", "text", "date"  # as a file's columns are read
LABELS = {NUMBER: Text("Number"), CATEGORY: Text("Category"), DATE: Text("Date")}
LABELS |= {TARGET: Text("Target"), FEATURE: Text("Feature"), WEIGHT: Text("Weight"), UNUSED: Text("Unused")}


def show(visit: Visit, table: Rows, data: Dataset | None) -> None:
    look = first_look.look(visit, table, data)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if look.target:
            say(_caption(look), "quiet", tr("Each column against the target."))
        names = _page(look.ranked)
    with st.container():
        live.show(visit, look, partial(_charts, names if len(names) < len(look.ranked) else None))
    with st.container(key="columns"):
        say(tr("A change of type or role takes effect at once."), "quiet", tr("Columns."))
        with st.container():
            mistakes.show_refused(visit, "columns")
        features = set(data.features if data else features_of(visit.settings(), table))
        for name in (name for name in table.columns if name in names):
            _row(visit, table, data, look, name, name in features)
    _correlations(look)


def _caption(look: Look) -> str:
    sentences = [Text("The closest come first.")]
    if look.target and look.target.has_mean:
        sentences.append(Text("Purple is the target's mean."))
    if look.size < look.total:
        sentences.append(Text("It uses {n} of the {total} training rows.", n=look.size, total=look.total))
    if look.size > figures.MOST_POINTS:
        sentences.append(Text("{n} training rows are drawn, spread out where they coincide.", n=figures.MOST_POINTS))
    else:
        sentences.append(Text("The training rows are drawn, spread out where they coincide."))
    return shown(together(*sentences))


def _page(ranked: list[str]) -> list[str]:
    """A wide table is paged, and any column can be looked up."""
    if len(ranked) <= PAGE:
        return ranked
    starts = range(0, len(ranked), PAGE)

    def span(start: int) -> str:
        return tr("{first} to {last} of {n}", first=start + 1, last=min(start + PAGE, len(ranked)), n=len(ranked))

    found = st.selectbox(
        tr("Find a column"), sorted(ranked), None, placeholder=tr("Its name"), key="find-column", width=190
    )
    start = st.selectbox(tr("Columns shown"), starts, format_func=span, disabled=found is not None, width=190)
    return ranked[start : start + PAGE] if found is None else [found]


def _charts(names: list[str] | None, look: Look) -> list[Chart]:
    """Without names, the closest columns, which a drag may add to."""
    charts = []
    for name in (name for name in names or look.ranked[:PAGE] if name in look.relations):
        assert look.target is not None
        variable, title = look.variable(name), f"{name}: {shown(look.relations[name].text)}"
        if figures.is_cut(variable) or figures.is_cut(look.target):
            title = tr("{title} (the {n} commonest levels)", title=title, n=figures.MOST_TICKS)
        charts.append(figures.against(variable, look.target, title))
    return charts


def _row(visit: Visit, table: Rows, data: Dataset | None, look: Look, name: str, is_feature: bool) -> None:
    settings, summary, relation = visit.settings(), look.summary(name), look.relations.get(name)
    targets = data.target.columns if data else [shown_target(settings, table)]
    role = FEATURE if is_feature else UNUSED
    if name in targets or name == settings["weights"]:
        role = TARGET if name in targets else WEIGHT
    bars = "".join(f"<i style='height:{height:.0%}'></i>" for height in summary.bars)
    title, facts = escape(name or tr("(no name)")), escape("; ".join(map(shown, summary.facts)))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.html(
            f"<div class='lp-column'><p><strong>{title}</strong> {facts}</p>"
            f"<span class='lp-bars' role='img' aria-label='{escape(tr('Its distribution'))}'>{bars}</span>"
            f"<span>{escape(shown(relation.text)) if relation else ''}</span></div>"
        )
        if settings["data"] != "drawn":
            _type_box(visit, table, data, name, role)
            _role_box(visit, table, name, role)


def _box(key: str, label: str, options: list[str], value: str, change: "partial[None]") -> None:
    labels = {option: shown(LABELS[option]) for option in options}
    if len(options) == 1:
        st.html(f"<p class='lp-settled'>{escape(labels[value])}</p>", width=BOX)
        return
    look = {"label_visibility": "collapsed", "width": BOX, "filter_mode": None}
    bound(st.selectbox, key, value, change, label, options, options.index(value), labels.get, **look)


def _role_box(visit: Visit, table: Rows, name: str, role: str) -> None:
    """The target keeps its role until another column is given it."""
    options = [TARGET, FEATURE, WEIGHT, UNUSED] if table.columns[name].numeric else [TARGET, FEATURE, UNUSED]
    options = [role] if role == TARGET else list(dict.fromkeys([*options, role]))
    _box(f"role-{name}", tr("Role of {column}", column=literal(name)), options, role, partial(_set_role, visit, name))


def _set_role(visit: Visit, name: str, role: str) -> None:
    if role == TARGET:
        roles.choose_target(visit, name)
    else:
        mistakes.attempt_with(visit, partial(roles.with_role, visit, name, role), unfold=False)


def _type_box(visit: Visit, table: Rows, data: Dataset | None, name: str, role: str) -> None:
    """A file is read again. Numbers from elsewhere become a category in the formula, or as a target by the task."""
    settings, column = visit.settings(), table.columns[name]
    kind = NUMBER if column.numeric else DATE if column.role == "date" else CATEGORY
    is_counted = bool(data and column.numeric and name in [category.name for category in data.encoder.categories])
    is_few = column.numeric and column.distinct <= MOST_LEVELS
    has_file = settings["data"] == "upload" and bool(visit.files.uploads["data"].raw)
    if data and role == TARGET and table.is_either(column) and target_column(settings, table) is column:
        options, kind, change = [NUMBER, CATEGORY], CATEGORY if data.class_names else NUMBER, partial(_set_task, visit)
    elif data and role == FEATURE and (is_counted or (is_few and not has_file)):
        options, kind, change = [NUMBER, CATEGORY], CATEGORY if is_counted else NUMBER, partial(_count, visit, name)
    else:
        options, change = [NUMBER, CATEGORY, DATE] if has_file else [kind], partial(_read_as, visit, name)
    _box(f"type-{name}", tr("Type of {column}", column=literal(name)), options, kind, change)


def _set_task(visit: Visit, kind: str) -> None:
    visit.choices.change(task="regression" if kind == NUMBER else "classification", positive=())


def _count(visit: Visit, name: str, kind: str) -> None:
    mistakes.attempt_with(visit, partial(roles.as_category, visit, name, kind == CATEGORY), unfold=False)


def _read_as(visit: Visit, name: str, kind: str) -> None:
    File(visit, "data", partial(intake.training_table, visit)).retype(name, kind)
    if refused := visit.files.refused.get("data"):  # its usual place is at the top, out of sight
        mistakes.refuse(visit, refused.error)


def _correlations(look: Look) -> None:
    numeric = [name for name in look.ranked if look.columns[name].role == "number"]
    if len(numeric) > 1 and (box := unfolded(Text("Correlations between the columns"))):
        with box:
            names = numeric[:MOST_CORRELATED]
            sentences = [Text("They are of {n:#row}. Near ±1, two features say much the same.", n=look.size)]
            if len(numeric) > len(names):
                sentences.append(Text("These are the {n} columns closest to the target.", n=len(names)))
            say(shown(together(*sentences)), "quiet")
            chart = figures.correlations([look.variable(name) for name in names])
            stage.figures("correlations", [chart], height=9 + 1.6 * len(names))
