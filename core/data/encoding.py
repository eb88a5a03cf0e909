"""Rows of a table as X: the source columns, then a formula's terms, then the products that a degree adds."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement
from math import comb

import numpy as np
import pandas as pd

from ..arrays import Array
from ..errors import DataError
from ..words import Text, listing, together
from .columns import is_number
from .features import RARE, Category, Feature, Number, Origin, dates_of, learn_category, learn_number
from .formulas.binding import Model
from .formulas.evaluating import EPOCH, Fault, Labels, Numbers, Scope, Value, as_column, days, from_days
from .formulas.mistakes import Source
from .formulas.syntax import Node, quote
from .labels import GAP, spelt
from .limits import MAX_CELLS, MAX_ENCODED_COLUMNS
from .terms import Terms
from .times import clocks, is_date

__all__ = ["Category", "Encoder", "Held", "Number", "SizeCheck"]

SizeCheck = Callable[[int, int], None]  # given the rows and columns of X, it may raise
Held = Mapping[Node, float | Array]  # parts of dates, with the values that they are given
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True)
class Encoded:
    base: Array
    X: Array  # NaN in the rows of `faults`
    counts: dict[str, int]  # for each feature, the values that were filled or never seen before
    faults: list[Fault]


class Encoder:
    """`features`, `base_names` and `numeric` describe the source columns; `names` and `origins` describe X."""

    def __init__(
        self,
        rows: pd.DataFrame,
        degree: int,
        pool_below: int,
        total_rows: int,
        check: SizeCheck | None = None,
        reference: Mapping[str, object] | None = None,
        model: Model | None = None,
    ) -> None:
        self.degree, self.pool_below, self.reference, self.model = degree, pool_below, reference or {}, model
        counted = _only_as_categories(self.model)
        self.features = [self._learn(str(name), column, name in counted) for name, column in rows.items()]
        self.base_names = [name for feature in self.features for name in feature.names]
        ends = np.cumsum([len(feature.names) for feature in self.features]).tolist()
        self.sources = {f.name: (f, slice(end - len(f.names), end)) for f, end in zip(self.features, ends, strict=True)}
        self.numeric = [int(span.start) for f, span in self.sources.values() if isinstance(f, Number)]
        self._terms = None
        if self.model:
            _check_size(len(self.base_names), total_rows, self.features, 1)
            self._terms = Terms(self.model, self.sources, self.scope(rows), self._learn_category)
        self._plain_names = self._terms.names if self._terms else self.base_names
        variables = self._terms.variables() if self._terms else dict.fromkeys(self.numeric)
        width = len(self._plain_names) + comb(len(variables) + self.degree, self.degree) - 1 - len(variables)
        _check_size(width, total_rows, self.features, self.degree, len(self._plain_names) if self._terms else 0)
        if check:
            check(total_rows, width + len(self.base_names) if self._terms else width)
        self.centres: dict[int, float] = {}
        self.products = self._learn_products(rows, variables) if self.degree > 1 else []
        self.names = self._plain_names + [" · ".join(self._power(*pair) for pair in t.items()) for t in self.products]

    def _learn(self, name: str, column: "pd.Series", as_category: bool) -> Feature:
        if not as_category and (is_number(column) or is_date(column)):
            return learn_number(name, column)
        return self._learn_category(name, column)

    def _learn_category(self, name: str, column: "pd.Series") -> Category:
        return learn_category(name, column, self.pool_below, self.reference.get(name), self.model is not None)

    def _learn_products(self, rows: pd.DataFrame, variables: Mapping[int, Node | None]) -> list[Counter[int]]:
        plain, binary = self._plain(self._base(rows)[0], self.scope(rows)), set()
        for j in variables:
            self.centres[j] = _tidy_mean(plain[:, j])
            if len(np.unique(plain[:, j])) <= 2:  # its square is itself again
                binary.add(j)
        degrees = range(2, self.degree + 1)
        products = [Counter(t) for d in degrees for t in combinations_with_replacement(variables, d)]
        written = self._terms.monomials() if self._terms else set()
        return [
            term
            for term in products
            if all(term[j] == 1 for j in binary & term.keys())
            and frozenset((variables[j], power) for j, power in term.items()) not in written
        ]

    def _power(self, j: int, power: int) -> str:
        centre, name = self.centres[j], self._plain_names[j]
        base = f"({name} {'−' if centre > 0 else '+'} {abs(centre):.15g})" if centre else name
        return base + (str(power).translate(_RAISED) if power > 1 else "")

    @property
    def straight(self) -> bool:
        """Whether X is the base columns themselves."""
        return self.names == self.base_names

    @property
    def categories(self) -> list[Category]:
        """Those of the table, and those that a formula makes."""
        if self._terms:
            return [factor.category for factor in self._terms.factors if factor.category]
        return [feature for feature in self.features if isinstance(feature, Category)]

    @property
    def origins(self) -> list[Origin]:
        """For each column of X. A product that the degree adds has no term of a formula."""
        if self._terms:
            plain = self._terms.origins
        else:
            plain = [
                Origin(quote(f.name), (f.name,), "number" if isinstance(f, Number) else "level")
                for f in self.features
                for _ in f.names
            ]
        sources = (dict.fromkeys(name for j in term for name in plain[j].sources) for term in self.products)
        return plain + [Origin("", tuple(names), "product") for names in sources]

    @property
    def terms(self) -> list[str]:
        return list(dict.fromkeys(origin.term for origin in self.origins if origin.term))

    def encoded(self, rows: pd.DataFrame) -> Encoded:
        (base, counts), scope = self._base(rows), self.scope(rows)
        X = self.with_products(self._plain(base, scope))
        counts |= {category.name: int(category.unseen(values).sum()) for category, values in self._made(rows)}
        counts = {name: number for name, number in counts.items() if number}
        return Encoded(base if self._terms else X[:, : base.shape[1]], X, counts, scope.faults)

    def encode(self, rows: pd.DataFrame) -> tuple[Array, dict[str, int]]:
        """X, and for each feature the values that were filled or never seen before."""
        found = self.checked(rows, Text("new rows"))
        return found.X, found.counts

    def checked(self, rows: pd.DataFrame, table: str) -> Encoded:
        """Refuses rows in which a term has no value. Their index is their place in the table."""
        found, model = self.encoded(rows), self.model
        if model and found.faults:
            raise found.faults[0].mistake(model.source, model.formula.factors, rows.index.to_numpy(), table)
        return found

    def _base(self, rows: pd.DataFrame) -> tuple[Array, dict[str, int]]:
        base = np.empty((len(self.base_names), len(rows)))
        return base.T, {name: f.write(rows[name], base[span]) for name, (f, span) in self.sources.items()}

    def _plain(self, base: Array, scope: Scope) -> Array:
        return self._terms.write(base, scope) if self._terms else base

    def with_products(self, plain: Array) -> Array:
        """Powers of a centred column stay distinct where raw ones blur. Any products that `plain` has are replaced."""
        width = len(self._plain_names)
        if not self.products:
            return plain[:, :width]
        X = np.empty((len(self.names), len(plain)))
        X[:width] = plain.T[:width]
        with np.errstate(over="ignore", invalid="ignore"):  # a model names an overflow when it meets one
            for row, term in zip(X[width:], self.products, strict=True):
                row[:] = np.prod([(plain[:, j] - self.centres[j]) ** power for j, power in term.items()], axis=0)
        return X.T

    def expand(self, base: Array, held: Held | None = None) -> Array:
        """X for any values of the base columns. A row that is not `defined` moves into the training range."""
        if not self._terms:
            return self.with_products(base)
        scope = self._scope_of(base, held)
        plain = self._terms.write(base, scope)
        if (undefined := _undefined(scope)).any():
            base = np.array(base, dtype=np.float64)
            for f, span in self.sources.values():
                if isinstance(f, Number):
                    base[undefined, span] = base[undefined, span].clip(f.low, f.high)
            plain = self._terms.write(base, self._scope_of(base, held))
        return self.with_products(np.nan_to_num(plain, nan=0.0))

    def defined(self, base: Array, held: Held | None = None) -> Array:
        """The rows in which every term has a value."""
        scope = self._scope_of(base, held)
        self._plain(base, scope)
        return ~_undefined(scope)

    @property
    def _source(self) -> Source:
        return self.model.source if self.model else Source("")

    def scope(self, rows: pd.DataFrame) -> Scope:
        """With the gaps filled."""

        def column(name: str) -> Value:
            feature = self.sources[name][0]
            if isinstance(feature, Category):
                return Labels(rows[name], _labels(feature))
            filled = np.empty((1, len(rows)))
            feature.write(rows[name], filled)
            return _numbers(feature, filled[0], rows[name])

        return Scope(self._source, column, len(rows))

    def _scope_of(self, base: Array, held: Held | None = None) -> Scope:
        def column(name: str) -> Value:
            feature, span = self.sources[name]
            if isinstance(feature, Number):
                return _numbers(feature, base[:, span.start])
            shares = np.column_stack([base[:, span], 1 - base[:, span].sum(axis=1)])
            levels = np.array([*feature.levels, feature.reference], dtype=object)
            return Labels(pd.Series(levels[shares.argmax(axis=1)]), _labels(feature))

        return Scope(self._source, column, len(base), held or {})

    def _made(self, rows: pd.DataFrame) -> list[tuple[Category, "pd.Series"]]:
        made, scope = self._terms.made_categories if self._terms else [], self.scope(rows)
        return [(category, as_column(scope.value(node)).set_axis(rows.index)) for node, category in made]

    def labelled(self, rows: pd.DataFrame) -> list[tuple[Category, "pd.Series"]]:
        """Each category, with its labels in these rows."""
        return [(f, rows[f.name]) for f in self.features if isinstance(f, Category)] + self._made(rows)

    def remarks(self, counts: Mapping[str, int], new: pd.DataFrame) -> list[str]:
        """Sentences on what `encode` counted. Only `new` rows can hold a level that training never saw."""
        filled = {f.name: counts[f.name] for f in self.features if isinstance(f, Number) and f.name in counts}
        notes: list[str] = []
        if filled:
            notes.append(
                Text(
                    "{gaps:#gap} in {columns} took the training median.",
                    gaps=sum(filled.values()),
                    columns=listing(filled),
                )
            )
        for f, labels in self.labelled(new) if counts else ():
            if f.name not in counts or (unseen := spelt(labels[f.unseen(labels)])).empty:
                continue
            notes.append(
                Text(
                    "Training never saw {unseen} in “{name}” ({rows:#row}), so that counts as “{commonest}”.",
                    unseen=listing(unseen.unique(), 3),
                    name=f.name,
                    rows=len(unseen),
                    commonest=f.commonest,
                )
            )
        return notes


def _only_as_categories(model: Model | None) -> set[str]:
    """The columns that stand nowhere but directly inside C()."""
    counted, others = set[str](), set[str]()
    for factor in model.factors if model else ():
        is_counted = factor.calls("C") and factor.args[0].kind == "column"
        (counted if is_counted else others).update(factor.columns)
    return counted - others


def _labels(category: Category) -> list[str]:
    return [level for level in (*category.sizes, *category.pooled) if level not in (GAP, RARE)]


def _numbers(feature: Number, values: Array, column: "pd.Series | None" = None) -> Numbers:
    """A date tells the time as `column` has it. Without one, and in its gaps, it does so in the training zone."""
    if feature.origin is None:
        return Numbers(np.asarray(values))
    since = values + (feature.origin - EPOCH) / pd.Timedelta(days=1)
    moments = pd.Series(from_days(since))
    clock = days(clocks(moments.dt.tz_localize("UTC").dt.tz_convert(feature.origin.tz)))
    if column is not None:
        written = days(clocks(dates_of(column, feature.name)))
        clock = np.where(np.isnan(written), clock, written)
    return Numbers(since, "date", clock)


def _undefined(scope: Scope) -> Array:
    return np.asarray(np.logical_or.reduce([np.zeros(scope.size, dtype=bool), *(f.rows for f in scope.faults)]))


def _tidy_mean(values: Array) -> float:
    """The mean, rounded to about a tenth of the spread, so that a term's name states it exactly."""
    spread = values.std()
    return round(float(values.mean()), 1 - int(np.floor(np.log10(spread)))) + 0.0 if 0 < spread < np.inf else 0.0


def _check_size(columns: int, rows: int, features: Sequence[Feature], degree: int, of_terms: int = 0) -> None:
    """`of_terms` is how many of the columns a formula makes."""
    if not columns:
        raise DataError(Text("The chosen features never vary in the training rows. Choose other features."))
    if columns <= MAX_ENCODED_COLUMNS and columns * rows <= MAX_CELLS:
        return
    widest = max(features, key=lambda feature: len(feature.names))
    base = of_terms or sum(len(feature.names) for feature in features)
    most = min(MAX_ENCODED_COLUMNS, MAX_CELLS // rows)
    if base <= most and degree > 1:
        cure = Text("Lower the degree, or choose fewer features.")
    elif of_terms:
        cure = Text("Leave some terms out of the formula, or pool the rare levels.")
    elif len(features) <= most:
        cure = Text(
            "Leave out “{name}”, whose levels make {columns} columns, or pool the rare levels.",
            name=widest.name,
            columns=len(widest.names),
        )
    elif columns > MAX_ENCODED_COLUMNS:
        cure = Text(
            "Choose at most {most} features. If each column is one case, turn the table so that each is a row.",
            most=most,
        )
    else:
        cure = Text("Choose at most {most} features, or use at most {rows} rows.", most=most, rows=MAX_CELLS // columns)
    excess = Text(
        "These features would make {columns} columns and {cells} cells; the limits are {most_columns} columns and "
        "{most_cells} cells.",
        columns=columns,
        cells=columns * rows,
        most_columns=MAX_ENCODED_COLUMNS,
        most_cells=MAX_CELLS,
    )
    raise DataError(together(excess, cure))
