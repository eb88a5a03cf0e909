"""What the settings' formula and reference levels say about a table."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from linear_playground.core import DataError
from linear_playground.core.data.columns import MOST_LEVELS, Column, default_features
from linear_playground.core.data.dataset import Dataset
from linear_playground.core.data.formulas import editing
from linear_playground.core.data.formulas.parsing import Formula, parse
from linear_playground.core.data.formulas.syntax import COMPARISONS, Node
from linear_playground.ui.data.sources import Rows
from linear_playground.ui.settings.values import Settings

TRUTHS = (*COMPARISONS, "in", "not in", "and", "or", "not")


def formula_text(settings: Settings) -> str:
    """Empty where there is none. A drawing takes none."""
    return "" if settings["data"] == "drawn" else str(settings["formula"]).strip()


def parsed(settings: Settings) -> Formula | None:
    """None also where it has a mistake, which preparing the data will point at."""
    try:
        return parse(text) if (text := formula_text(settings)) else None
    except DataError:
        return None


def target_node(settings: Settings, table: Rows) -> Node | None:
    """What stands before the ~, if this table has its columns."""
    formula = parsed(settings)
    target = formula.target if formula else None
    return target if target and all(name in table.columns for name in target.columns) else None


def _is_truth(node: Node) -> bool:
    return node.kind == "operator" and node.value in TRUTHS


def described(target: Node, table: Rows) -> Column:
    """A formula's target, as if it were a column of the table."""
    node, source = target.inside("I"), table.columns[target.columns[0]]
    if node.kind == "column":
        return source
    if _is_truth(node.inside("C", "I")):
        return Column(node.label, "category", source.gaps, 2, numeric=False, whole=False)
    if node.calls("C"):
        return replace(source, name=node.label, role="category", numeric=False)
    return Column(node.label, "number", source.gaps, MOST_LEVELS + 1, numeric=True, whole=False)


def columns_in_use(formula: Formula, dot: Sequence[str]) -> list[str]:
    try:
        terms = formula.terms(dot)
    except DataError:
        return []
    return list(dict.fromkeys(name for term in terms for factor in term for name in factor.columns))


def reference_levels(settings: Settings, table: Rows) -> dict[str, str]:
    """A level whose category has left the model waits for it to come back."""
    if not settings["reference"]:
        return {}
    names = [column.name for column in table.columns.values() if not column.numeric and column.role != "date"]
    formula = parsed(settings)
    for factor in formula.factors if formula else ():
        inner = factor.inside("C", "I")
        if factor.inside("I").calls("C") or _is_truth(inner):
            names.append(f"({inner.label})" if inner.kind == "operator" else inner.label)
    return {
        name: item.removeprefix(f"{name}=")
        for item in settings["reference"]
        if (name := category_of(item, names)) is not None
    }


def category_of(item: str, names: Iterable[str]) -> str | None:
    """Of "column=level", where either may hold an = of its own."""
    return max((name for name in names if item.startswith(f"{name}=")), key=len, default=None)


def current_formula(settings: Settings, table: Rows, data: Dataset) -> str:
    """The formula of what is fitted now, with its target, whether or not one was written. A drawing has none."""
    if settings["data"] == "drawn":
        return ""
    target = data.target.columns[0]
    if data.formula is None:
        everything = [name for name in default_features(table.columns, target) if name != settings["weights"]]
        return editing.formula_of(target, data.features, everything)
    return data.formula if parse(data.formula).target else editing.set_target(data.formula, target)


def logarithm_for(table: Rows, column: str) -> str | None:
    """The one that has a value in every row: "log", "log1p" where there are zeros, or None."""
    if not table.columns[column].numeric:
        return None
    least = table.with_gaps()[column].min()
    return "log" if least > 0 else "log1p" if least == 0 else None
