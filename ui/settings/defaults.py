"""What a setting is when nobody has chosen it, and which choices another one outdates."""

from typing import Any

from linear_playground.core import DataError
from linear_playground.core.data.formulas.parsing import parse

from .presets import declared
from .table import DATA_SETTINGS, DEFAULTS
from .values import Settings

# These name a column, a class or a weight, or are in the target's units. They mean nothing once those are others.
ABOUT_COLUMNS = frozenset({"x_axis", "y_axis", "axes", "start", "angle", "hand_slope", "hand_intercept", "tune"})
ABOUT_TARGET = ABOUT_COLUMNS | {"threshold", "priors", "l1", "delta"}
ABOUT_DATA = ABOUT_TARGET | DATA_SETTINGS | {"pins", "tool", "view", "errors"}


def completed(chosen: Settings, beneath: Settings | None = None) -> dict[str, Any]:
    """Every setting: the table's defaults, then the data set's, then those `beneath`, then the chosen ones."""
    values: dict[str, Any] = DEFAULTS | dict(declared(chosen["data"])) | dict(beneath or {})
    if values["target"] and chosen.get("target") not in (None, values["target"]):
        features = tuple(name for name in values["features"] or () if name != chosen["target"])
        values |= {"features": features or None, "positive": None}
    if values["positive"] and _predicts_another(chosen.get("formula") or "", values["target"]):
        values["positive"] = None
    return values | dict(chosen)


def _predicts_another(formula: str, target: str | None) -> bool:
    try:
        node = parse(formula).target if formula else None
    except DataError:  # preparing the data will point at it
        return False
    return node is not None and node.inside("C", "I").label != target


def differences(settings: Settings) -> dict[str, Any]:
    """The fewest choices that give these settings. `data` is always among them."""
    retargeted = completed({name: settings[name] for name in ("data", "target", "formula")})
    plain = completed({"data": settings["data"]})
    usual = retargeted | {"data": None, "target": plain["target"], "formula": plain["formula"]}
    return {name: value for name, value in settings.items() if value != usual[name]}


def outdated(before: Settings, updates: Settings) -> frozenset[str]:
    """The choices that lose their meaning with these updates."""
    changed = {name for name, value in updates.items() if value != before[name]}
    if "data" in changed:
        return ABOUT_DATA
    if "target" in changed:
        return ABOUT_TARGET | {"features", "formula", "positive", "weights"}
    if "positive" in changed:
        return ABOUT_TARGET
    if changed & {"classes", "dimensions"}:
        return ABOUT_COLUMNS | {"threshold", "formula"}
    if changed & {"features", "formula", "reference"}:
        return ABOUT_COLUMNS
    if changed & {"init", "scale", "fit_intercept", "degree"}:
        return frozenset({"start"})
    return frozenset()
