"""The value of an expression in each row."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import Literal

import numpy as np
import pandas as pd

from ...arrays import Array
from ...words import Text, joined, listing, quoted, together
from ..columns import is_number, numbers
from ..labels import find_levels, key, places_among, places_of
from ..times import clocks, from_iso, instants, is_date
from .mistakes import TEST_TABLE, FormulaError, Source, closest, replaced
from .syntax import COMPARISONS, DATE_PARTS, Node

EPOCH = pd.Timestamp(0, tz="UTC", unit="s")
MOST_WORK = 500_000_000  # operations × rows
_FUNCTIONS: dict[str, Callable[[Array], Array]] = {
    "log": np.log, "log1p": np.log1p, "sqrt": np.sqrt, "exp": np.exp, "abs": np.abs, "-": np.negative, "+": np.positive,
}  # fmt: skip
_OPERATORS: dict[str, Callable[[Array, Array], Array]] = {
    "+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide, "//": np.floor_divide, "%": np.mod, "**": np.power,
    "==": np.equal, "!=": np.not_equal, "<": np.less, "<=": np.less_equal, ">": np.greater, ">=": np.greater_equal,
}  # fmt: skip
_NEEDS = {"log": Text("a number above 0"), "log1p": Text("a number above −1"), "sqrt": Text("a number of 0 or more")}


@dataclass(frozen=True)
class Numbers:
    """NaN is a gap. A truth is 0 or 1, and a date is the days since 1970."""

    values: Array
    kind: Literal["number", "truth", "date"] = "number"
    clock: Array | None = None  # of dates: the same by their own clocks, as they were written


@dataclass(frozen=True)
class Labels:
    values: "pd.Series"
    levels: Sequence[str]


Value = Numbers | Labels


def value_of(column: "pd.Series") -> Value:
    if is_number(column):
        return Numbers(numbers(column))
    if is_date(column):
        return Numbers(days(column), "date", days(clocks(column)))
    return Labels(column, find_levels(column)[0])


def from_days(since: Array) -> pd.DatetimeIndex:
    """Days as floats blur a time by microseconds, which must not put 13:00 in the twelfth hour."""
    return pd.DatetimeIndex(np.round(since * 86_400_000).astype("datetime64[ms]"))


def days(dates: "pd.Series") -> Array:
    return ((instants(dates) - EPOCH) / pd.Timedelta(days=1)).to_numpy(np.float64, na_value=np.nan)


def as_column(value: Value) -> "pd.Series":
    if isinstance(value, Labels):
        return value.values
    column = pd.Series(value.values)
    return column.map({0.0: "False", 1.0: "True"}) if value.kind == "truth" else column


@dataclass(frozen=True)
class Fault:
    """An operation that has no value in some rows, though its arguments have."""

    node: Node
    rows: Array  # a mask
    only_zeros: bool  # its argument is 0 in all of them

    @property
    def reason(self) -> str:
        name = quoted(self.node.label)
        if self.node.calls(*_NEEDS):
            return Text("{name} needs {needs}", name=name, needs=_NEEDS[self.node.value])
        if self.node.kind == "operator" and self.node.value in ("/", "//", "%") and self.only_zeros:
            return Text("{name} divides by 0", name=name)
        return Text("{name} is too large or is no real number", name=name)

    @property
    def sentence(self) -> Text:
        return Text("{reason}.", reason=self.reason)

    def mistake(self, source: Source, factors: Sequence[Node], places: Array, table: str) -> FormulaError:
        """`places` are the rows' places in the table."""
        rows = (places[self.rows] + 1).tolist()
        which = joined(rows[:6], 5, len(rows))
        if len(rows) == 1:
            message = Text(
                "{reason}, which leaves 1 row of the {table} without a value: row {which}.",
                reason=self.reason,
                table=table,
                which=which,
            )
        else:
            message = Text(
                "{reason}, which leaves {rows} rows of the {table} without a value: rows {which}.",
                reason=self.reason,
                rows=len(rows),
                table=table,
                which=which,
            )
        offers_log1p = self.node.calls("log") and self.only_zeros
        if offers_log1p:
            cure = Text(
                "Use {label}, the log of 1 more, or leave those rows out.",
                label=Node("call", "log1p", self.node.args).label,
            )
        else:
            cure = Text("Change the term, or leave those rows out.")
        error = source.mistake(together(message, cure), self.node.span)
        error.rows, error.in_test_table = rows, table is TEST_TABLE
        if offers_log1p:
            starts = {node.span[0] for factor in factors for node in factor.walk() if node == self.node}
            error.mended = replaced(source.text, [((start, start + len("log")), "log1p") for start in starts])
        return error


def check_work(source: Source, nodes: Sequence[Node], rows: int) -> None:
    operations = sum(node.kind in ("call", "operator") for root in nodes for node in root.walk())
    if operations * rows > MOST_WORK:
        message = Text(
            "{operations} operations on each of {rows} rows would take too long. Use fewer.",
            operations=operations,
            rows=rows,
        )
        raise source.mistake(message, (0, len(source.text)))


@dataclass
class Scope:
    """Some rows, in which expressions are evaluated."""

    source: Source
    column: Callable[[str], Value]
    size: int
    held: Mapping[Node, float | Array] = field(default_factory=dict)  # expressions whose values are given
    strict: bool = False  # a label that no row has is a mistake
    faults: list[Fault] = field(default_factory=list)

    @classmethod
    def of(cls, source: Source, rows: pd.DataFrame, strict: bool = False) -> "Scope":
        seen: dict[str, Value] = {}

        def column(name: str) -> Value:
            if name not in seen:
                seen[name] = value_of(rows[name])
            return seen[name]

        return cls(source, column, len(rows), strict=strict)

    def value(self, node: Node) -> Value:
        """With a value for each row."""
        value = self._value(node)
        if isinstance(value, Labels):
            return value
        return replace(value, values=np.broadcast_to(value.values, self.size))

    def truth(self, node: Node) -> Array:
        value = self._numbers(node)
        if value.kind != "truth":
            message = Text(
                "{label} is neither true nor false. Compare it with something, as in x > 0.", label=quoted(node.label)
            )
            raise self.source.mistake(message, node.span)
        return value.values

    def _value(self, node: Node) -> Value:
        if node.kind == "column":
            return self.column(node.value)
        if node.kind == "number":
            return self._checked(node, np.array(float(node.value)), [])
        if node.kind == "text":
            raise self.source.mistake(Text("Text can only be compared with a column."), node.span)
        if node.calls("row"):
            return Numbers(np.arange(1.0, self.size + 1))
        if node.calls("I", "C"):
            return self._value(node.args[0])
        if node.calls(*DATE_PARTS):
            return Numbers(np.asarray(self.held[node], float) if node in self.held else self._part(node))
        if node.value in ("and", "or", "not"):
            return Numbers(self._logic(node), "truth")
        if node.value in (*COMPARISONS, "in", "not in"):
            return Numbers(self._comparison(node), "truth")
        return self._arithmetic(node)

    def _numbers(self, node: Node) -> Numbers:
        value = self._value(node)
        if isinstance(value, Numbers):
            return value
        if not set(map(key, value.levels)) <= {"true", "false"}:
            message = Text(
                "{label} holds text, such as {levels}, where numbers are needed.",
                label=quoted(node.label),
                levels=listing(value.levels[:2]),
            )
            raise self.source.mistake(message, node.span)
        places = places_of(value.values, ["False", "True"])
        return Numbers(np.where(places < 0, np.nan, places), "truth")

    def _arithmetic(self, node: Node) -> Numbers:
        minus_text = node.value == "-" and node.args[-1].kind == "text"
        if minus_text and (later := self._numbers(node.args[0])).kind == "date":
            return Numbers(np.subtract(*self._sides(later, node.args[1])))
        args = [self._numbers(arg) for arg in node.args]
        dates = [arg.kind == "date" for arg in args]
        if any(dates) and (node.value, dates) != ("-", [True, True]):
            message = Text("Dates can be compared, subtracted from each other, or put in hour, weekday, month or year.")
            raise self.source.mistake(message, node.span)
        values = [arg.values for arg in args]
        with np.errstate(all="ignore"):
            result = _FUNCTIONS[node.value](*values) if len(args) == 1 else _OPERATORS[node.value](*values)
        return self._checked(node, result, values)

    def _checked(self, node: Node, result: Array, args: list[Array]) -> Numbers:
        given = np.ones(np.shape(result), dtype=bool)
        for arg in args:
            given &= ~np.isnan(arg)
        failed = given & ~np.isfinite(result)
        if failed.any():
            fault = Fault(node, np.broadcast_to(failed, self.size), bool(args) and not (failed & (args[-1] != 0)).any())
            if not any(part.kind == "column" or part.calls("row") for part in node.walk()):
                raise self.source.mistake(fault.sentence, node.span)
            self.faults.append(fault)
        return Numbers(np.where(given & ~failed, result, np.nan))

    def _part(self, node: Node) -> Array:
        date = self._value(node.args[0])
        if not isinstance(date, Numbers) or date.clock is None:
            message = Text(
                "{function}() needs a date, and {label} was not read as one.",
                function=node.value,
                label=quoted(node.args[0].label),
            )
            raise self.source.mistake(message, node.span)
        moments = from_days(date.clock)
        part = "day_of_week" if node.value == "weekday" else node.value
        return np.asarray(getattr(moments, part), dtype=np.float64)

    def _logic(self, node: Node) -> Array:
        """A gap is unknown, so that "false and unknown" is still false."""
        left, *others = (self.truth(arg) for arg in node.args)
        if node.value == "not":
            return 1 - left
        deciding = float(node.value == "or")
        return np.where((left == deciding) | (others[0] == deciding), deciding, left * others[0])

    def _comparison(self, node: Node) -> Array:
        left, right = node.args
        symbol = node.value
        if left.kind in ("text", "number") and right.kind != "list":
            left, right, symbol = right, left, symbol.translate(str.maketrans("<>", "><"))
        value, items = self._value(left), right.args if right.kind == "list" else (right,)
        if isinstance(value, Labels):
            if symbol not in ("==", "!=", "in", "not in"):
                message = Text("{label} holds text, which is compared with ==, != or in.", label=quoted(left.label))
                raise self.source.mistake(message, node.span)
            return np.asarray(self._among(value, left, items) == (symbol in ("==", "in")), dtype=np.float64)
        pairs = [self._sides(value, item) for item in items]
        if right.kind == "list":
            among = reduce(np.logical_or, (ours == theirs for ours, theirs in pairs))
            return np.where(np.isnan(value.values), np.nan, among == (symbol == "in"))
        ours, theirs = pairs[0]
        return np.where(np.isnan(ours) | np.isnan(theirs), np.nan, _OPERATORS[symbol](ours, theirs))

    def _sides(self, to: Numbers, node: Node) -> tuple[Array, Array]:
        """What is compared. A date that is written with no offset is compared with each row's own clock."""
        if node.kind == "text" and to.clock is not None:
            date = from_iso(pd.Series([node.value]))
            if date.notna().all():
                return to.clock if date.dt.tz is None else to.values, np.asarray(days(date)[0])
        elif node.kind == "text":
            number = {"True": 1.0, "False": 0.0}.get(node.value, pd.to_numeric(node.value, errors="coerce"))
            if np.isfinite(number):
                return to.values, np.asarray(number, np.float64)
        elif ((other := self._numbers(node)).kind == "date") == (to.kind == "date"):
            return to.values, other.values
        wanted = Text('a date, written as "2024-03-31"') if to.kind == "date" else Text("a number")
        raise self.source.mistake(
            Text("{found} stands where {wanted} should be.", found=quoted(self.source.at(node.span)), wanted=wanted),
            node.span,
        )

    def _among(self, labels: Labels, name: Node, items: Sequence[Node]) -> Array:
        """A gap in text is a level of its own, so it equals no label."""
        if items[0].columns:
            other = self._value(items[0])
            if not isinstance(other, Labels):
                message = Text(
                    "{label} holds text, and {other} does not.", label=quoted(name.label), other=quoted(items[0].label)
                )
                raise self.source.mistake(message, items[0].span)
            ours, theirs = (each.values.map(key, na_action="ignore").to_numpy(object) for each in (labels, other))
            return np.asarray(ours == theirs)
        words = [item.value if item.kind == "text" else item.label for item in items]
        places = places_among(words, labels.levels)
        if self.strict and (places < 0).any():
            first = int(np.argmax(places < 0))
            meant = closest(words[first], labels.levels[:1000])
            message = Text(
                "No row has {words} in {label}, only {levels}.",
                words=quoted(words[first]),
                label=quoted(name.label),
                levels=listing(labels.levels),
            )
            raise self.source.mistake(message, items[first].span, instead=meant and Node("text", meant).written())
        levels = [*labels.levels, *(word for word, place in zip(words, places, strict=True) if place < 0)]
        return np.isin(places_of(labels.values, levels), places_among(words, levels))
