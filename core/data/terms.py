"""A formula's terms as columns of numbers."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import product
from math import prod

import numpy as np

from ..arrays import Array
from ..words import Text, quoted
from .features import Category, Feature, Origin
from .formulas.binding import Model
from .formulas.contrasts import Piece, pieces
from .formulas.evaluating import Numbers, Scope, as_column
from .formulas.parsing import Term, written
from .formulas.syntax import TRANSFORMS, Node
from .limits import MAX_ENCODED_COLUMNS

Monomial = frozenset[tuple[Node, int]]


@dataclass(frozen=True)
class Factor:
    node: Node
    name: str
    category: Category | None
    span: slice | None  # among the base columns, if it is a source column as it stands


Part = tuple[int, int]  # a factor's number, and the place of a level among its `levels`; −1 for the reference


class Terms:
    """Each column is a product of parts: a numeric factor, or one level of a categorical one."""

    def __init__(
        self,
        model: Model,
        sources: Mapping[str, tuple[Feature, slice]],
        training: Scope,
        learn: Callable[..., Category],
    ) -> None:
        self.model = model
        self.factors: list[Factor] = []
        self.columns: list[list[Part]] = []
        self.origins: list[Origin] = []
        numbers: dict[Node, int] = {}
        spanned: dict[frozenset[int], set[frozenset[int]]] = defaultdict(set, {frozenset(): {frozenset()}})
        for term in model.terms:
            for node in term:
                if _meaning(node, sources) not in numbers:
                    numbers[_meaning(node, sources)] = len(self.factors)
                    self.factors.append(_factor(node, sources, training, learn))
            own = list(dict.fromkeys(numbers[_meaning(node, sources)] for node in term))
            numeric = frozenset(k for k in own if self.factors[k].category is None)
            varying = [k for k in own if (category := self.factors[k].category) and category.levels]
            for piece in pieces(varying, spanned[numeric]):
                self._add(term, {k: self._places(k, piece) for k in own if k in numeric or k in piece})
        self.names = [" · ".join(self._name(*part) for part in parts) for parts in self.columns]

    def _places(self, k: int, piece: Piece) -> range:
        category = self.factors[k].category
        return range(-1 if piece[k] else 0, len(category.levels)) if category else range(1)

    def _add(self, term: Term, places: dict[int, range]) -> None:
        width = prod(map(len, places.values()))
        if len(self.columns) + width > MAX_ENCODED_COLUMNS:
            raise self.model.source.mistake(
                Text(
                    "With {term}, the formula would make {columns} columns or more; the limit is {most}. Leave a term "
                    "out, or pool the rare levels.",
                    term=quoted(written(term)),
                    columns=len(self.columns) + width,
                    most=MAX_ENCODED_COLUMNS,
                ),
                (min(node.span[0] for node in term), max(node.span[1] for node in term)),
            )
        sources = tuple(dict.fromkeys(name for node in term for name in node.columns))
        if len(term) > 1:
            origin = Origin(written(term), sources, "product")
        else:
            is_level = self.factors[next(iter(places))].category is not None
            origin = Origin(written(term), sources, "level" if is_level else "number", _function(term[0]))
        for chosen in product(*reversed(places.values())):  # the first factor's levels change fastest
            self.columns.append(list(zip(places, reversed(chosen), strict=True)))
            self.origins.append(origin)

    def _name(self, k: int, place: int) -> str:
        factor = self.factors[k]
        if factor.category is None:
            return factor.name
        return f"{factor.name} = {factor.category.reference if place < 0 else factor.category.levels[place]}"

    @property
    def made_categories(self) -> list[tuple[Node, Category]]:
        """Those that are no column of the table, such as the hour of a date."""
        return [(f.node, f.category) for f in self.factors if f.category and f.span is None]

    def write(self, base: Array, scope: Scope) -> Array:
        """NaN where a term has no value."""
        blocks = [self._block(factor, base, scope) for factor in self.factors]
        X = np.ones((len(self.columns), len(base)))
        with np.errstate(over="ignore", invalid="ignore"):
            for row, parts in zip(X, self.columns, strict=True):
                for k, place in parts:
                    row *= blocks[k][place] if place >= 0 else 1 - blocks[k].sum(axis=0)
        return X.T

    def _block(self, factor: Factor, base: Array, scope: Scope) -> Array:
        if factor.span is not None:
            return base.T[factor.span]
        value = scope.value(factor.node)
        if factor.category is None:
            assert isinstance(value, Numbers)
            return value.values[None]
        block = np.empty((len(factor.category.levels), len(base)), dtype=bool)
        factor.category.write(as_column(value), block)
        return block

    def variables(self) -> dict[int, Node]:
        """The columns that a degree raises: numeric main effects, but not powers or products of the others."""
        plain = {
            j: self.factors[parts[0][0]].node.inside("I")
            for j, parts in enumerate(self.columns)
            if self.origins[j].kind == "number"
        }
        nodes = set(plain.values())
        return {j: node for j, node in plain.items() if (atoms := set(_atoms(node))) == {node} or not atoms <= nodes}

    def monomials(self) -> set[Monomial]:
        """The products that the formula has already."""
        return {
            frozenset(Counter(atom for k, _ in parts for atom in _atoms(self.factors[k].node)).items())
            for parts in self.columns
            if not any(self.factors[k].category for k, _ in parts)
        }


def _atoms(node: Node) -> Iterator[Node]:
    """I(x**2 * z) is x, x and z."""
    node = node.inside("I")
    if node.kind == "operator" and node.value == "*":
        for arg in node.args:
            yield from _atoms(arg)
    elif node.kind == "operator" and node.value == "**" and node.args[1].label in map(str, range(2, 31)):
        yield from [node.args[0].inside("I")] * int(node.args[1].value)
    else:
        yield node


def _meaning(node: Node, sources: Mapping[str, tuple[Feature, slice]]) -> Node:
    """A column of text is the same factor with and without C()."""
    inner = node.inside("C", "I")
    return inner if inner.kind == "column" and isinstance(sources[inner.value][0], Category) else node


def _factor(
    node: Node, sources: Mapping[str, tuple[Feature, slice]], training: Scope, learn: Callable[..., Category]
) -> Factor:
    if (meant := _meaning(node, sources)).kind == "column":
        feature, span = sources[meant.value]
        if isinstance(feature, Category):
            return Factor(node, feature.name, feature, span)
        return Factor(node, feature.names[0], None, span)
    value = training.value(node)
    if isinstance(value, Numbers) and value.kind == "number" and not node.inside("I").calls("C"):
        return Factor(node, node.label, None, None)
    inner = node.inside("C", "I")
    name = f"({inner.label})" if inner.kind == "operator" else inner.label
    return Factor(node, name, learn(name, as_column(value)), None)


def _function(node: Node) -> str:
    node = node.inside("C", "I")
    if node.kind == "column":
        return ""
    return node.value if node.calls(*TRANSFORMS) and node.args[0].kind == "column" else "other"
