"""A model page is one object. Shared code asks it, and never asks which one it is."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

import pandas as pd

from linear_playground.core.arrays import Array
from linear_playground.core.data.dataset import Dataset
from linear_playground.core.models.base import Model
from linear_playground.ui.figures.chart import Chart
from linear_playground.ui.figures.scenes.base import Scene
from linear_playground.ui.fitting import gathering
from linear_playground.ui.fitting.jobs import Job
from linear_playground.ui.fitting.runs import Companion, Recipe, Request, Run, no_studies
from linear_playground.ui.session.visit import Visit
from linear_playground.ui.settings.page import Page
from linear_playground.ui.settings.table import SETTINGS
from linear_playground.ui.settings.values import Settings
from linear_playground.ui.stage import Json

PANELS = SETTINGS["panel"].options  # the choices of side charts, by name
S = TypeVar("S", bound=Scene)
Builder = Callable[[Any], Chart]


@dataclass(frozen=True)
class Controls:
    """The names of the settings that do something, by where each is shown."""

    first: Sequence[str]
    more: Sequence[str]
    picture: Sequence[str]
    stage: Sequence[str]


@dataclass(frozen=True)
class StageLayout:
    charts: Sequence[Builder]  # the main one first
    sliders: Sequence[Json] = ()
    switches: Sequence[Json] = ()
    status: str = ""
    optional: Sequence[Json] = ()  # switches that a lesson has only if it asks for them
    timeline: Json | None = None  # its unit and total, for a run that can be played
    editable: bool = True  # is the main chart drawn in the data's own columns, where there are only two?


@dataclass(frozen=True)
class Matrix:
    title: str
    values: Array
    rows: Sequence[str]
    columns: Sequence[str]


@dataclass(frozen=True)
class Coefficients:
    """The fitted numbers, in the user's units and names. The table's columns are named as in its download."""

    table: pd.DataFrame
    remarks: Sequence[str] = ()
    matrices: Sequence[Matrix] = ()
    exactly: Settings = field(default_factory=dict)  # the settings for a textbook's fit, where this is not one
    headings: Mapping[str, str] = field(default_factory=dict)  # on screen, of the columns that the page has named
    title: str = ""  # of a table that holds no coefficients


def headings(*names: str) -> dict[str, str]:
    """A DataFrame keeps only a Text's English, by which this finds it again."""
    return {str(name): name for name in names}


@dataclass(frozen=True, kw_only=True, eq=False)
class ModelPage(Page, Generic[S]):
    """`S` is the scene that `fit` makes, and that the other functions are given."""

    task: str
    about: str
    model: type[Model]
    fit: Callable[[Request], Run]
    controls: Callable[[Settings, Dataset | None], Controls]  # without data, all that any data could use
    charts: Callable[[S], StageLayout]
    equation: Callable[[S, int], str]
    coefficients: Callable[[S], Coefficients]
    maths: Callable[[Any], None]  # given the model
    scikit_learn: Callable[[S], list[str]]  # the body of a function that returns the same fit
    thumbnail: Settings  # what the start page shows of it
    study: Callable[[Request, S], tuple[Scene, list[Job]]] = no_studies
    companions: Callable[[Settings], list[Companion]] = lambda settings: []
    pictures: Callable[[S], list[Callable[[S], Chart | None]]] = lambda scene: []
    remark: Callable[[S], str] = lambda scene: ""  # in place of the verdict, on a fit of the visitor's own making
    suits: Callable[[Dataset], bool] = lambda data: True  # of the data sets for its task
    after_fit: Callable[[S], list[str]] = lambda scene: []  # lines of the exported script

    @property
    def recipe(self) -> Recipe:
        return Recipe(self.model, self.task, self.fit, self.study)

    def work(self, visit: Visit) -> gathering.Work:
        """Raises DataError where the settings and the data give no model."""
        with visit.lock:
            return gathering.gather(visit, self.recipe, self.companions(visit.settings()))

    def main_picture(self, scene: S) -> Chart:
        """The stage's main chart at the end of the run, as one still layer."""
        return self.charts(scene).charts[0](scene).frozen(scene)

    def model_settings(self, settings: Settings) -> set[str]:
        controls = self.controls(settings, None)
        return {*controls.first, *controls.more, *controls.picture, *controls.stage, "tool"}


AnyModelPage = ModelPage[Any]
