"""A finding's cures, as the settings that one click would change."""

from dataclasses import dataclass

from linear_playground.core import Finding
from linear_playground.core.data.formulas import editing
from linear_playground.core.finding import Cure
from linear_playground.core.words import count, rounded
from linear_playground.ui.figures.scene import Scene
from linear_playground.ui.fitting.tuning import top_degree
from linear_playground.ui.models import MODELS
from linear_playground.ui.models.page import AnyModelPage
from linear_playground.ui.settings.pins import short_label, value_text
from linear_playground.ui.settings.values import Settings


@dataclass(frozen=True)
class Offer:
    does: str  # what follows "The fix" in a sentence
    label: str  # for its button, where it is not the first
    settings: Settings
    page: AnyModelPage | None = None  # to go to


def offers(finding: Finding, scene: Scene, formula: str | None) -> list[Offer]:
    """Best first. `formula` is that of what is fitted now; None where the terms cannot be changed."""
    found = (_offer(cure, finding, scene, formula) for cure in finding.cures or [Cure("fix")])
    return [offer for offer in found if offer is not None]


def _setting(fix: Settings) -> Offer:
    changes = " and ".join(f"{short_label(name)} to {value_text(name, value)}" for name, value in fix.items())
    return Offer(f"sets {changes}", f"Set {changes}", fix)


def _offer(cure: Cure, finding: Finding, scene: Scene, formula: str | None) -> Offer | None:
    settings, data = scene.settings, scene.data
    match cure.action:
        case "fix" if finding.fix:
            return _setting(finding.fix)
        case "threshold" if isinstance(cure.value, float):
            offer = _setting({"threshold": rounded(cure.value, 3)})
            return Offer(offer.does, offer.label, {**offer.settings, "panel": "decisions"})
        case "robust_errors" if settings["errors"] != "robust":
            return Offer("uses robust standard errors", "Use robust errors", {"errors": "robust"})
        case "model":
            page = next(page for page in MODELS if page.path == cure.value)
            return Offer(f"opens {page.title} on this data", f"Use {page.title}", {}, page)
        case "lower_degree" if settings["degree"] > 1:
            return _setting({"degree": _degree_kept(scene, int(cure.value) if cure.value else None)})
        case "higher_degree" if settings["degree"] < top_degree(data):
            return _setting({"degree": settings["degree"] + 1})
        case "leave_out" if formula is not None:
            numbers = (data.train_rows[list(cure.rows)] + 1).tolist()
            rows = f"row {numbers[0]:,}" if len(numbers) == 1 else f"these {count(len(numbers), 'row')}"
            return Offer(
                f"leaves out {rows}", f"Leave out {rows}", {"where": editing.leave_out(settings["where"], numbers)}
            )
    return _term_offer(cure, scene, formula)


def _degree_kept(scene: Scene, columns: int | None) -> int:
    """The highest degree whose terms are all among so many leading columns."""
    if columns is None:
        return max(1, int(scene.settings["degree"]) // 2)
    encoder = scene.data.encoder
    first = len(encoder.names) - len(encoder.products)
    dropped = [term.total() for place, term in enumerate(encoder.products, first) if place >= columns]
    return min(dropped, default=scene.settings["degree"]) - 1


def _term_offer(cure: Cure, scene: Scene, formula: str | None) -> Offer | None:
    data = scene.data
    origins = [data.encoder.origins[j] for j in cure.columns]
    plain = bool(origins) and origins[0].kind == "number" and not origins[0].function
    if cure.action == "square" and len(data.features) == 1 and not data.formula:
        degree = scene.settings["degree"]
        return _setting({"degree": degree + 1}) if degree < top_degree(data) else None
    if formula is None:
        return None
    column = origins[0].sources[0] if origins else data.target.raw_name
    match cure.action:
        case "square" if plain:
            does, label, new = f"adds the square of {column}", "Add its square", editing.add_square(formula, column)
        case "log" if plain:
            function = str(cure.value or "log")
            does, label, new = f"takes the log of {column}", "Take its log", editing.wrap(formula, column, function)
        case "category" if plain:
            does, label, new = (
                f"treats {column} as a category",
                "Treat it as a category",
                editing.as_category(formula, column),
            )
        case "interaction" if (
            all(origin.kind != "product" for origin in origins) and origins[0].term != origins[1].term
        ):
            first, second = (origin.term for origin in origins)
            does, label = f"lets the effect of {first} depend on {second}", "Add the interaction"
            new = editing.add_interaction(formula, first, second)
        case "log_target" if data.target.transform is None:
            does, label, new = (
                f"predicts the log of {column}",
                "Take the target's log",
                editing.transform_target(formula, str(cure.value)),
            )
        case "drop" if len(origins[0].sources) == 1 and len(data.features) > 1 and origins[0].kind != "product":
            does, label, new = f"leaves out {column}", f"Leave out {column}", editing.drop_column(formula, column)
        case _:
            return None
    return None if new == formula else Offer(does, label, {"formula": new})
