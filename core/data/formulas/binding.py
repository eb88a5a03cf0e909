"""A formula and a table together: which columns it uses, and whether it has a value in every row."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import pandas as pd

from ...words import Text, listing, quoted
from ..columns import Column, check_named, default_features, guess_target
from . import editing
from .evaluating import Numbers, Scope, as_column, check_work
from .mistakes import Source
from .parsing import Formula, Term, parse
from .syntax import Node, check_columns, minding_backticks


@dataclass(frozen=True)
class Model:
    """A formula with its dots filled in."""

    formula: Formula
    target: Node
    terms: list[Term]

    @property
    def source(self) -> Source:
        return self.formula.source

    @property
    def factors(self) -> list[Node]:
        return list(dict.fromkeys(factor for term in self.terms for factor in term))

    @property
    def features(self) -> list[str]:
        return list(dict.fromkeys(name for factor in self.factors for name in factor.columns))

    @property
    def notes(self) -> list[str]:
        """x**2 is x crossed with itself, in R too, which surprises everyone once."""
        return [
            Text(
                "Outside I(), ** crosses terms, so {source} is just {label}. For the power, write I({base}**{value}).",
                source=quoted(self.source.at((base.span[0], power.span[1]))),
                label=quoted(base.label),
                base=base.written(),
                value=power.value,
            )
            for base, power in pairwise(self.formula.factors)
            if self.source.at((base.span[1], power.span[0])).strip() in ("**", "^") and not self.formula.is_dot(base)
        ]

    def check(self, nodes: Sequence[Node], rows: pd.DataFrame, table: str, strict: bool) -> None:
        """The rows' index is their place in the table."""
        nodes = [node for node in nodes if node.kind != "column"]
        check_work(self.source, nodes, len(rows))
        scope = Scope.of(self.source, rows, strict)
        for node in nodes:
            value = scope.value(node)
            if isinstance(value, Numbers) and value.kind == "date":
                message = Text(
                    "{label} is a date. Use its column as it is, or a part such as C(month(…)).",
                    label=quoted(node.label),
                )
                raise self.source.mistake(message, node.span)
            for fault in scope.faults:
                raise fault.mistake(self.source, [self.target, *self.formula.factors], rows.index.to_numpy(), table)

    def column(self, node: Node, rows: pd.DataFrame) -> "pd.Series":
        if node.kind == "column":
            return rows[node.value]
        return as_column(Scope.of(self.source, rows).value(node)).set_axis(rows.index)


def bind(
    text: str,
    frame: pd.DataFrame,
    columns: dict[str, Column],
    target: str | None,
    features: Sequence[str] | None,
    weights: str | None,
) -> Model:
    with minding_backticks(Source(text), columns):
        formula = parse(text)
        named = [factor for factor in formula.factors if not formula.is_dot(factor)]
        check_columns(formula.source, [formula.target, *named] if formula.target else named, columns)
    _check_intercept(formula)
    check_named([name for name in (target, *(features or ())) if name is not None], columns)
    free = {name: column for name, column in columns.items() if name != weights}
    outcome = formula.target or Node("column", guess_target(frame, free) if target is None else target)
    if target is not None and target not in outcome.columns:
        message = Text(
            "The formula predicts {label}, but the target is {target}. Give only one.",
            label=quoted(outcome.label),
            target=quoted(target),
        )
        raise formula.source.mistake(message, outcome.span)
    dot = default_features(free, outcome.columns[0]) if features is None else features
    model = Model(formula, outcome, formula.terms([name for name in dot if name not in (*outcome.columns, weights)]))

    used, right = model.features, (formula.start, len(text))
    if not used:
        raise formula.source.mistake(Text("The formula leaves no term to predict from. Add one after the ~."), right)
    if set(outcome.columns) <= set(used):
        twice = next(
            node for factor in model.factors for node in factor.walk() if node == Node("column", outcome.columns[0])
        )
        message = Text("{outcome} is the target, so it cannot be in the terms too.", outcome=listing(outcome.columns))
        raise formula.source.mistake(message, twice.span)
    if features is not None and not formula.dots and set(features) - {weights} != set(used) - {weights}:
        message = Text(
            "The formula uses {used}, but the features are {features}. Give only one.",
            used=listing(used),
            features=listing(features),
        )
        raise formula.source.mistake(message, right)
    return model


def _check_intercept(formula: Formula) -> None:
    """A model adds the intercept itself, so a formula that took it away would be ignored in silence."""
    constants = {factor.span: factor.value for factor in formula.factors if factor.kind == "number"}
    said = [summand for summand in formula.summands if summand.span in constants]
    if said and said[-1].added != (constants[said[-1].span] == "1"):
        error = formula.source.mistake(
            Text(
                "The intercept belongs to the model, not to the formula. Take this out of the formula, and switch the "
                "model's intercept off (fit_intercept=False)."
            ),
            said[-1].span,
        )
        error.drops_intercept = True
        if len(said) < len(formula.summands):
            error.mended = editing.rewritten(formula, dict.fromkeys(said))
        raise error
