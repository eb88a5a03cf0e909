"""From settings and a data set to a fitted model. Each step is kept under a key of just what it depends on."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple

from linear_playground.core.arrays import Array
from linear_playground.core.data.dataset import Dataset
from linear_playground.core.models.base import Model
from linear_playground.ui.figures.scenes.base import Scene
from linear_playground.ui.session.cache import Cache, Key
from linear_playground.ui.settings.table import DEFAULTS, FITTED, SETTINGS
from linear_playground.ui.settings.values import Settings

from .jobs import Job

# Any other setting of a model may change how its rows are posed, as a loss's own does.
AFTER_POSING = ("l1", "l2", "covariance", "priors", "shrinkage", "unbiased", "within")
STEPPING = ("solver", "eta", "epochs", "batch_size", "decay", "shuffle", "init", "seed")


class Keys(NamedTuple):
    """So moving η redoes only the last."""

    data: Key
    posed: Key  # the rows, scaled for one kind of model
    problem: Key  # with all that decides the best fit
    run: Key  # with the way there

    @property
    def rows(self) -> Key:
        """The table, which outlasts a change of the degree or the split."""
        assert self.data.parent is not None
        return self.data.parent

    @classmethod
    def of(cls, data: Key, model: type[Model], settings: Settings) -> "Keys":
        deciding = [name for name in setting_names(model) if name not in STEPPING]
        posed = data.then("posed", model, *(settings[name] for name in deciding if name not in AFTER_POSING))
        problem = posed.then("problem", *(settings[name] for name in deciding))
        return cls(data, posed, problem, problem.then("run", *(settings[name] for name in FITTED)))


def setting_names(model: type[Model]) -> list[str]:
    return [setting.name for setting in fields(model) if setting.name in SETTINGS]


@dataclass(frozen=True)
class Request:
    """All that a fit is made from."""

    model: type[Any]
    settings: Settings
    data: Dataset
    keys: Keys
    cache: Cache
    sketch: dict[str, Any] = field(default_factory=dict)  # a drawing's part of the scene

    def unfitted(self, **changes: Any) -> Any:
        return self.model(**{name: self.settings[name] for name in setting_names(self.model)} | changes)

    @property
    def split(self) -> tuple[Array, Array, tuple[Array, Array], Array | None]:
        """The arguments of `fit`."""
        data = self.data
        return data.X_train, data.y_train, (data.X_test, data.y_test), data.weights_train


@dataclass(frozen=True)
class Run:
    """It may be under way, not finished: advance its job."""

    scene: Scene
    job: Job = field(default_factory=Job)
    notes: Sequence[str] = ()  # on settings that could not be followed


def plain_fit(request: Request) -> Run:
    """For a model that needs nothing but its `fit`."""
    return Run(Scene(settings=request.settings, data=request.data, model=request.unfitted().fit(*request.split)))


def no_studies(request: Request, scene: Scene) -> tuple[Scene, list[Job]]:
    return scene, []


@dataclass(frozen=True)
class Recipe:
    """How one kind of model is fitted."""

    model: type[Model]
    task: str
    fit: Callable[[Request], Run] = plain_fit
    study: Callable[[Request, Any], tuple[Scene, list[Job]]] = no_studies  # further work, for the main run alone


@dataclass(frozen=True)
class Companion:
    """Another run on the same charts."""

    label: str
    colour: str
    recipe: Recipe
    settings: Settings


def as_usual(settings: Settings) -> dict[str, Any]:
    """The same columns and the same view, with every setting of the model at its default."""
    return {**settings, **{name: DEFAULTS[name] for name in FITTED if name != "degree"}}
