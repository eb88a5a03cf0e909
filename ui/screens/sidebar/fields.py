"""The widget of any setting, in the sidebar or on a lesson's card. Some depend on the data."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import streamlit as st

from linear_playground.core.data.dataset import Dataset
from linear_playground.core.data.labels import find_levels
from linear_playground.core.words import Text, together
from linear_playground.ui.data.sources import Rows
from linear_playground.ui.fitting import formulas, roles
from linear_playground.ui.fitting.separate_tests import separate_test
from linear_playground.ui.fitting.targets import shown_target
from linear_playground.ui.language import tr
from linear_playground.ui.session.visit import Visit
from linear_playground.ui.settings.presets import GENERATORS, SAMPLES, TITLES
from linear_playground.ui.settings.table import SETTINGS
from linear_playground.ui.settings.values import Settings
from linear_playground.ui.widgets.controls import bound, control
from linear_playground.ui.widgets.text import literal

from ..terms import mistakes

MOST_LISTED = 10  # features that are named in their box without having been chosen


@dataclass(frozen=True)
class Context:
    visit: Visit
    table: Rows | None
    data: Dataset | None  # None where the table and the settings give none

    @property
    def settings(self) -> Settings:
        return self.visit.settings()

    @property
    def columns(self) -> dict[str, str]:
        """With a label for each."""
        return {name: name or tr("(no name)") for name in self.table.columns} if self.table else {}

    @property
    def target(self) -> str:
        if self.data:
            return self.data.target.columns[0]
        return shown_target(self.settings, self.table) if self.table else ""

    @property
    def has_test_table(self) -> bool:
        return self.table is not None and separate_test(self.visit, self.settings, self.table) is not None


def field(context: Context, name: str) -> None:
    if name in _OWN_WAY:
        _OWN_WAY[name](context)
    else:
        control(name)


def _data(context: Context) -> None:
    control("data", {name: TITLES[name] for name in (*GENERATORS, *SAMPLES, context.settings["data"])})


def _target(context: Context) -> None:
    if context.table:
        control("target", context.columns, context.target, also={"formula": ""})


def _features(context: Context) -> None:
    data = context.data
    others = {name: label for name, label in context.columns.items() if name != context.target}
    if formulas.formula_text(context.settings):
        _features_of_formula(context, others)
        return
    chosen = context.settings["features"] or (data.features if data and len(data.features) <= MOST_LISTED else ())
    control("features", others, [name for name in chosen if name in others], placeholder=tr("All useful columns"))


def _features_of_formula(context: Context, others: dict[str, str]) -> None:
    """Here too a column can be added or taken out, and the formula follows."""
    visit, data = context.visit, context.data
    shown = data.features if data and len(data.features) <= 3 * MOST_LISTED else []
    shown = [name for name in shown if name in others]

    def change(chosen: list[str]) -> None:
        added, removed = [name for name in chosen if name not in shown], [name for name in shown if name not in chosen]
        mistakes.attempt_with(visit, partial(roles.with_features, visit, added, removed))

    about = tr("Those that the formula uses. Taking one out takes out all of its terms.")
    options = {
        "format_func": others.get,
        "help": about,
        "placeholder": tr("Those of the formula"),
        "disabled": not data,
    }
    bound(st.multiselect, "features", shown, change, SETTINGS["features"].label, list(others), shown, **options)


def _typed(name: str, context: Context) -> None:
    table, data, standing = context.table, context.data, ""
    if name == "formula" and table and data:
        standing = formulas.current_formula(context.settings, table, data)
    mistakes.text_box(context.visit, name, standing)
    if (mistake := mistakes.refused(context.visit)) and name in mistake.updates:
        mistakes.show_refused(context.visit, f"refused-{name}")


def _reference(context: Context) -> None:
    visit, chosen = context.visit, list(context.settings["reference"])
    categories = context.data.encoder.categories if context.data else []
    names = [category.name for category in categories]
    levels = [f"{category.name}={level}" for category in categories for level in category.sizes]

    def change(items: list[str]) -> None:
        newest = {formulas.category_of(item, names) or item: item for item in items}
        visit.choices.change(reference=tuple(newest.values()))

    setting, options = SETTINGS["reference"], list(dict.fromkeys([*chosen, *levels]))
    bound(st.multiselect, "reference", chosen, change, setting.label, options, chosen, help=setting.help)


def _positive(context: Context) -> None:
    table, data = context.table, context.data
    if table is None or not (data.class_names if data else table.columns[context.target].can_be_classes):
        return
    levels = data.target.levels if data else find_levels(table.with_gaps()[context.target])[0]
    positive, change = data.target.positive if data else [], context.visit.choices.change
    if len(levels) == 2 and len(positive) == 1:
        bound(
            st.radio,
            "positive",
            positive[0],
            lambda level: change(positive=(level,)),
            tr("Positive class"),
            sorted(levels),
            sorted(levels).index(positive[0]),
            literal,
            horizontal=True,
            help=tr("It counts as “yes”, and the other as “no”."),
        )
    else:
        control(
            "positive", {level: level for level in levels}, positive, placeholder=tr("None: keep all classes apart")
        )


def _weights(context: Context) -> None:
    numeric = [name for name, column in context.table.columns.items() if column.numeric] if context.table else []
    options = {None: tr("None: each row counts once")} | {name: name for name in numeric if name != context.target}
    control("weights", options)


def _split(context: Context) -> None:
    generated = context.settings["data"] in GENERATORS
    control(
        "split",
        list(dict.fromkeys(["random", *(["fresh"] if generated else ["last", "first"]), context.settings["split"]])),
    )


def _test_fraction(context: Context) -> None:
    fraction, change = context.settings["test_fraction"], context.visit.choices.change
    if context.has_test_table:
        label, on = tr("Test on the separate test rows"), fraction != 0
        bound(st.toggle, "use-test", on, lambda on: change(test_fraction=None if on else 0.0), label, value=on)
    else:
        automatic = 0.2 if context.data is None or len(context.data.y_test) else 0.0
        control("test_fraction", value=automatic if fraction is None else fraction)


def _gap_codes(context: Context) -> None:
    control("gap_codes", {code: f"{code:g}" for code in (-999.0, -99.0, -1.0, 999.0, *context.settings["gap_codes"])})


def _column_gap_codes(context: Context) -> None:
    usual = (
        [f"{name}=-999" for name, column in context.table.columns.items() if column.numeric] if context.table else []
    )
    chosen = context.settings["column_gap_codes"]
    control("column_gap_codes", {code: code for code in (*chosen, *usual[:50])}, accept_new_options=True)


def _solver(context: Context) -> None:
    straight = context.data is not None and len(context.data.feature_names) == 1 and context.settings["fit_intercept"]
    control("solver", [solver for solver in context.visit.choices.page.solvers if solver != "hand" or straight])


def _folds(context: Context) -> None:
    numbers = sorted({2, 3, 5, 10, 20, context.settings["folds"]} - {None, "loo"})
    control("folds", {None: tr("Auto")} | {number: str(number) for number in numbers} | dict(SETTINGS["folds"].options))


def _view(context: Context) -> None:
    control("view", ["auto", "rows" if context.visit.choices.page.task == "regression" else "slice"])


def _axis(name: str, context: Context) -> None:
    columns = context.data.encoder.base_names if context.data else []
    control(name, {"": tr("The most telling column")} | {column: column for column in columns}, also={"view": "slice"})


def _priors(context: Context) -> None:
    if context.data is None:
        return
    priors, names, change = context.settings["priors"], context.data.class_names, context.visit.choices.change
    own, equal = len(priors or ()) == len(names), (round(1 / len(names), 3),) * len(names)
    about = together(SETTINGS["priors"].help, Text("Off, they are the classes' shares."))
    bound(
        st.toggle,
        "own-priors",
        own,
        lambda on: change(priors=equal if on else None),
        tr("Set the priors"),
        own,
        help=about,
    )

    def reweigh(k: int, share: float) -> None:
        change(priors=(*priors[:k], share, *priors[k + 1 :]))

    for k, name in enumerate(names if own else ()):
        label = tr("Weight of {name}", name=literal(name))
        bound(st.number_input, f"prior-{k}", priors[k], partial(reweigh, k), label, 1e-9, 1e9, priors[k], 0.05, "%g")


_OWN_WAY: dict[str, Callable[[Context], None]] = {
    "data": _data,
    "target": _target,
    "features": _features,
    "formula": partial(_typed, "formula"),
    "reference": _reference,
    "where": partial(_typed, "where"),
    "positive": _positive,
    "weights": _weights,
    "split": _split,
    "test_fraction": _test_fraction,
    "gap_codes": _gap_codes,
    "column_gap_codes": _column_gap_codes,
    "solver": _solver,
    "folds": _folds,
    "view": _view,
    "x_axis": partial(_axis, "x_axis"),
    "y_axis": partial(_axis, "y_axis"),
    "priors": _priors,
}
