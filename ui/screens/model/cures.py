"""A finding's cures, as the settings that one click would change."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from linear_playground.core import Finding
from linear_playground.core.data.features import Number, Origin
from linear_playground.core.data.formulas import editing
from linear_playground.core.finding import Cure
from linear_playground.core.words import Text, joined, quoted, rounded
from linear_playground.ui.figures.scenes.base import Scene
from linear_playground.ui.fitting.tuning import top_degree
from linear_playground.ui.models import BY_PATH
from linear_playground.ui.models.page import AnyModelPage
from linear_playground.ui.settings.pins import short_label, value_text
from linear_playground.ui.settings.values import Settings


@dataclass(frozen=True)
class Offer:
    sentence: Text  # what it does, for the first cure
    label: Text  # for its button, where it is not the first
    settings: Settings
    page: AnyModelPage | None = None  # to go to
    formula: str = ""  # of the model that it leads to, as a suggestion would write it, if it changes the terms


def offers(finding: Finding, scene: Scene, formula: str | None) -> list[Offer]:
    """Best first. `formula` is that of what is fitted now; None where the terms cannot be changed."""
    found: list[Offer] = []
    for cure in finding.cures or [Cure("fix")]:
        offer = _offer(cure, finding, scene, formula)
        if offer and all((offer.settings, offer.page) != (other.settings, other.page) for other in found):
            found.append(offer)
    return found


def _setting(fix: Settings) -> Offer:
    changes = joined(
        Text("{setting} to {value}", setting=short_label(name), value=value_text(name, value))
        for name, value in fix.items()
    )
    return Offer(Text("The fix sets {changes}.", changes=changes), Text("Set {changes}", changes=changes), fix)


def _offer(cure: Cure, finding: Finding, scene: Scene, formula: str | None) -> Offer | None:
    settings, data = scene.settings, scene.data
    match cure.action:
        case "fix" if finding.fix:
            return _setting(finding.fix)
        case "threshold" if isinstance(cure.value, float):
            offer = _setting({"threshold": rounded(cure.value, 3)})
            return replace(offer, settings={**offer.settings, "panel": "decisions"})
        case "robust_errors" if settings["errors"] != "robust":
            return Offer(Text("The fix uses robust standard errors."), Text("Use robust errors"), {"errors": "robust"})
        case "model":
            page = BY_PATH[str(cure.value)]
            sentence = Text("The fix opens {model} on this data.", model=page.title)
            return Offer(sentence, Text("Use {model}", model=page.title), {}, page)
        case "lower_degree" if settings["degree"] > 1:
            return _setting({"degree": _degree_kept(scene, int(cure.value) if cure.value else None)})
        case "higher_degree" if settings["degree"] < top_degree(data):
            return _setting({"degree": settings["degree"] + 1})
        case "leave_out" if formula is not None:
            numbers = (data.train_rows[list(cure.rows)] + 1).tolist()
            return Offer(
                Text("The fix leaves out {rows:#row}.", rows=len(numbers)),
                Text("Leave out {rows:#row}", rows=len(numbers)),
                {"where": editing.leave_out(settings["where"], numbers)},
            )
        case "square" if len(data.features) == 1 and not data.formula:
            if settings["degree"] >= top_degree(data):
                return None
            same = editing.add_square(formula, data.features[0]) if formula else ""
            return replace(_setting({"degree": settings["degree"] + 1}), formula=same)
    if formula is None or (found := _new_terms(cure, scene, formula)) is None:
        return None
    sentence, label, new = found
    if new == formula:
        return None
    terms = [data.encoder.origins[j].term for j in cure.columns]
    if cure.action == "interaction":
        same = editing.add_interaction(formula, *terms)
    else:
        same = editing.add_product(formula, {terms[0]: 0.0}) if cure.action == "square" else new
    return Offer(sentence, label, {"formula": new}, formula=same)


def _degree_kept(scene: Scene, columns: int | None) -> int:
    """The highest degree whose terms are all among so many leading columns."""
    if columns is None:
        return max(1, int(scene.settings["degree"]) // 2)
    encoder = scene.data.encoder
    first = len(encoder.names) - len(encoder.products)
    dropped = [term.total() for place, term in enumerate(encoder.products, first) if place >= columns]
    return min(dropped, default=scene.settings["degree"]) - 1


def _is_penalised(scene: Scene) -> bool:
    run = scene.as_run()
    return bool(run and run.problem.regulariser)


def _date(scene: Scene, origin: Origin) -> Number | None:
    """The feature, if this term is a date as it stands."""
    source = next(feature for feature in scene.data.encoder.features if feature.name == origin.sources[0])
    return source if isinstance(source, Number) and source.origin is not None and not origin.function else None


def _centres(scene: Scene, columns: Sequence[int]) -> dict[str, float | str]:
    """Where each term of a product is measured from.

    Far from zero, a product mostly repeats its own factors, and a penalty would hold it at nothing. A date has no zero.
    """
    data, centres = scene.data, dict[str, float | str]()
    for j in columns:
        origin, x = data.encoder.origins[j], np.asarray(data.X_train)[:, j]
        if date := _date(scene, origin):
            middle = date.written(x.mean())
            centres[origin.term] = middle if np.ptp(x) < 10 else middle.partition(" ")[0]
        elif _is_penalised(scene):
            centres[origin.term] = round(float(x.mean()), -int(np.floor(np.log10(x.std() / 3))))
        else:
            centres[origin.term] = 0.0
    return centres


def _new_terms(cure: Cure, scene: Scene, formula: str) -> tuple[Text, Text, str] | None:
    """The offer's sentence, its label and its formula."""
    data = scene.data
    origins = [data.encoder.origins[j] for j in cure.columns]
    numeric = bool(origins) and all(origin.kind == "number" for origin in origins)
    plain = numeric and not origins[0].function
    simple = all(origin.kind != "product" for origin in origins)
    column = origins[0].sources[0] if origins else data.target.raw_name
    name = quoted(editing.label_of(origins[0].term) if numeric and cure.action != "drop" else column)
    match cure.action:
        case "square" if numeric:
            sentence = Text("The fix adds the square of {column}.", column=name)
            return sentence, Text("Add its square"), editing.add_product(formula, _centres(scene, cure.columns))
        case "log" if plain:
            sentence = Text("The fix takes the log of {column}.", column=name)
            return sentence, Text("Take its log"), editing.wrap(formula, column, str(cure.value or "log"))
        case "category" if numeric:
            if date := _date(scene, origins[0]):
                new = editing.date_as_category(formula, origins[0].term, date.written(0))
            elif plain:
                new = editing.as_category(formula, column)
            else:
                new = editing.term_as_category(formula, origins[0].term)
            sentence = Text("The fix treats {column} as a category.", column=name)
            return sentence, Text("Treat it as a category"), new
        case "interaction" if simple and origins[0].term != origins[1].term:
            first, second = (origin.term for origin in origins)
            sentence = Text(
                "The fix lets the effect of {first} depend on {second}.",
                first=[editing.label_of(first)],
                second=[editing.label_of(second)],
            )
            if numeric and _is_penalised(scene):
                return (
                    sentence,
                    Text("Add the interaction"),
                    editing.add_product(formula, _centres(scene, cure.columns)),
                )
            return sentence, Text("Add the interaction"), editing.add_interaction(formula, first, second)
        case "log_target" if data.target.transform is None:
            sentence = Text("The fix predicts the log of {column}.", column=name)
            return sentence, Text("Take the target's log"), editing.transform_target(formula, str(cure.value))
        case "drop" if simple and len(origins[0].sources) == 1 and len(data.features) > 1:
            sentence = Text("The fix leaves out {column}.", column=name)
            return sentence, Text("Leave out {column}", column=name), editing.drop_column(formula, column)
    return None
