"""The question of what to predict, and the two ways on to the model that suits the answer."""

from dataclasses import replace
from functools import partial

import streamlit as st

from linear_playground.core.data.columns import numbers
from linear_playground.core.data.dataset import Dataset
from linear_playground.core.models.trained import TrainedModel
from linear_playground.core.words import Text
from linear_playground.ui.fitting import roles
from linear_playground.ui.language import shown, tr
from linear_playground.ui.models import MODELS
from linear_playground.ui.models.page import AnyModelPage
from linear_playground.ui.session.visit import Visit
from linear_playground.ui.widgets.controls import bound
from linear_playground.ui.widgets.text import say

from ..pages import go_to
from ..sidebar import Context

QUESTION = Text("Which column do you want to predict?")


def show(context: Context) -> None:
    visit, data = context.visit, context.data
    pages = [page for page in MODELS if data and page.task == data.task and page.suits(data)]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if context.settings["data"] != "drawn":
            _ask(visit, context.columns, context.target)
        if pages:
            _doors(visit, pages[0])
    if data is None or context.table is None:
        return
    others = pages[1:]
    column = context.table.columns.get(data.target.name)
    if data.class_names and column and column.can_be_measured:
        y = numbers(context.table.frame[column.name].iloc[data.train_rows])
        measured = replace(data, y_train=y, y_test=y[:0])
        others += [page for page in MODELS if page.task == "regression" and page.suits(measured)]
    with st.container(horizontal=True, vertical_alignment="center", key="other-models"):
        say(_summary(data, pages[0]), "quiet")
        for page in others:
            if st.button(shown(page.title), type="tertiary", icon=":material/arrow_forward:"):
                go_to(page)


def _ask(visit: Visit, columns: dict[str, str], target: str) -> None:
    names, choose = list(columns), partial(roles.choose_target, visit)
    bound(st.selectbox, "target", target, choose, shown(QUESTION), names, names.index(target), columns.get, width=300)


def _doors(visit: Visit, page: AnyModelPage) -> None:
    assert issubclass(page.model, TrainedModel)
    about = tr("{model} by gradient descent, step by step.", model=page.title)
    if st.button(tr("Watch it learn"), type="primary", icon=":material/play_arrow:", help=about):
        visit.choices.change_on(page, solver="descent")
        visit.screen.autoplay = True
        go_to(page)
    about = tr("{model}, solved at once, with its coefficients and checks.", model=page.title)
    if st.button(tr("Get the exact fit"), type="primary", icon=":material/target:", help=about):
        visit.choices.change_on(page, solver=page.model.exact_solver)
        go_to(page)


def _summary(data: Dataset, page: AnyModelPage) -> str:
    train, test = len(data.y_train), len(data.y_test)
    return tr(
        "Both open {model}, with {train} training and {test} test rows.", model=page.title, train=train, test=test
    )
