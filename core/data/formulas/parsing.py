"""A formula as a target and a list of terms.

formulaic arranges the operators. It sees a stand-in for each factor and never the user's own words, since it would
take those for Python. The terms are multiplied out here, where the work can be counted and stopped.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

from ...words import Text, quoted
from ..limits import MAX_ENCODED_COLUMNS
from .mistakes import Source, Span
from .syntax import Node, Reader

Term = tuple[Node, ...]  # the factors that are multiplied
MOST_FACTORS = 6  # in one term
MOST_STEPS = 100_000
DOT = Node("column", ".")


class Summand(NamedTuple):
    """What stands between two of the outermost signs."""

    added: bool
    span: Span  # without its sign


@dataclass(frozen=True)
class Formula:
    source: Source
    target: Node | None
    start: int  # of the right-hand side
    factors: list[Node]  # as written, with dots and numbers
    summands: list[Summand]
    tree: Any  # formulaic's, whose leaves are named for places in `factors`

    def is_dot(self, factor: Node) -> bool:
        """A column may be named ".", in backticks."""
        return factor == DOT and self.source.at(factor.span) == "."

    @property
    def dots(self) -> list[Node]:
        return [factor for factor in self.factors if self.is_dot(factor)]

    def terms(self, dot: Sequence[str] = ()) -> list[Term]:
        """Main effects first, then pairs, and so on. `dot` is the columns that a dot stands for."""
        return _Expansion(self, dot).terms()


def written(term: Term) -> str:
    return ":".join(factor.written() for factor in term)


@cache
def _parser() -> Any:
    # It is slow to import, and most runs have no formula.
    from formulaic.parser import DefaultFormulaParser  # type: ignore[import-untyped]

    return DefaultFormulaParser(include_intercept=False)


def parse(text: str) -> Formula:
    reader = Reader(Source(text))
    target, start = None, 0
    if any(token[:2] == ("symbol", "~") for token in reader.tokens):
        target = None if reader.sees("~") else _target(reader)
        start = reader.take().span[1]
    side = _RightSide(reader)
    summands = side.sum()
    if reader.next.kind != "end":
        raise reader.unexpected(Text("one of + - : * / **"))
    return Formula(reader.source, target, start, side.factors, summands, _parser().get_ast(" ".join(side.outline)))


def _target(reader: Reader) -> Node:
    target = reader.expression()
    if not reader.sees("~"):
        raise reader.unexpected(Text("the ~"))
    if not target.columns:
        raise reader.source.mistake(Text("The target, before the ~, must use a column."), target.span)
    if target.kind == "operator" and target.value == "+":
        message = Text("A model has one target. To predict a sum, put it inside I().")
        raise reader.source.mistake(message, target.span, instead=f"I({reader.source.at(target.span)})")
    return target


class _RightSide:
    """Checks that factors and operators alternate, so that each mistake has a place, and outlines them."""

    def __init__(self, reader: Reader) -> None:
        self.reader = reader
        self.factors: list[Node] = []
        self.outline: list[str] = []

    def sum(self, outermost: bool = True) -> list[Summand]:
        reader, summands = self.reader, list[Summand]()
        while not summands or reader.sees("+", "-"):
            signs = []
            while reader.sees("+", "-"):
                signs.append(reader.take().value)
            added = signs.count("-") % 2 == 0
            if signs:
                self.outline.append("+" if added else "-")
            start = reader.next.span[0]
            self._product(outermost)
            summands.append(Summand(added, (start, reader.end)))
        return summands

    def _product(self, outermost: bool) -> None:
        reader = self.reader
        start, first = reader.next.span[0], self.reader.place
        operands = [self._operand()]
        while reader.sees(":", "*", "/"):
            self.outline.append(reader.take().value)
            operands.append(self._operand())
        for operand in (operand for operand in operands if operand and not operand.columns):
            is_intercept = operand.kind == "number" and operand.value in ("0", "1") and reader.place == first + 1
            if is_intercept and outermost:
                continue
            typed, span = reader.source.at(operand.span), (start, reader.end)
            if operand.kind == "text":
                message = Text("A column's name goes in backticks, not in quotation marks.")
                raise reader.source.mistake(message, operand.span, instead=Node("column", operand.value).written())
            message = Text(
                "{typed} uses no column, so it is not a term. Arithmetic goes inside I().", typed=quoted(typed)
            )
            arithmetic = f"I({reader.source.at(span)})" if len(operands) > 1 else None
            raise reader.source.mistake(message, span, instead=arithmetic)

    def _operand(self) -> Node | None:
        """The factor, unless it is a group in brackets."""
        reader, factor = self.reader, None
        if reader.sees("("):
            opening = reader.take()
            self.outline.append("(")
            self.sum(outermost=False)
            reader.close(opening)
            self.outline.append(")")
        elif reader.next.kind in ("symbol", "end"):
            raise reader.unexpected(Text("a term"))
        else:
            factor = self._add(reader.operand())
        if reader.sees("**"):
            self.outline.append(reader.take().value)
            power = reader.operand()
            if power.kind != "number" or power.value not in map(str, range(1, MOST_FACTORS + 1)) or reader.sees("**"):
                message = Text(
                    "Outside I(), ** crosses terms, and takes a whole number from 1 to {most}. The power of a column "
                    "is written I(x**2).",
                    most=MOST_FACTORS,
                )
                raise reader.source.mistake(message, power.span)
            self._add(power)
        return factor

    def _add(self, factor: Node) -> Node:
        self.outline.append(f"f{len(self.factors)}")
        self.factors.append(factor)
        return factor


_Terms = dict[frozenset[int], tuple[int, ...]]  # a:b is b:a, but keeps the order in which it was first written


class _Expansion:
    def __init__(self, formula: Formula, dot: Sequence[str]) -> None:
        self.formula, self.dot = formula, dot
        self.numbers: dict[Node, int] = {}
        self.steps = 0

    def terms(self) -> list[Term]:
        terms = sorted(self._of(self.formula.tree).values(), key=len)
        factors = list(self.numbers)
        return [tuple(factors[number] for number in term) for term in terms]

    def _of(self, tree: Any) -> _Terms:
        operations = []
        while len(getattr(tree, "args", ())) == 2:  # a long sum leans left, too deep for recursion
            operations.append((tree.operator.symbol, tree.args[1]))
            tree = tree.args[0]
        if hasattr(tree, "args"):
            terms = self._of(tree.args[0]) if tree.operator.symbol == "+" else {}
        else:
            terms = self._leaf(self._factor(tree))
        for symbol, right in reversed(operations):
            terms = self._apply(symbol, terms, right)
        return terms

    def _factor(self, leaf: Any) -> Node:
        return self.formula.factors[int(leaf.token.removeprefix("f"))]

    def _leaf(self, factor: Node) -> _Terms:
        if factor.kind == "number":
            return {}
        factors = (
            [Node("column", name, span=factor.span) for name in self.dot] if self.formula.is_dot(factor) else [factor]
        )
        return self._add({}, ((self.numbers.setdefault(each, len(self.numbers)),) for each in factors))

    def _apply(self, symbol: str, left: _Terms, tree: Any) -> _Terms:
        if symbol == "**":
            terms = left
            for _ in range(int(self._factor(tree).value) - 1):
                terms = self._add(dict(terms), (a + b for a in terms.values() for b in left.values()))
            return terms
        right = self._of(tree)
        if symbol == "+":
            return self._add(left, right.values())
        if symbol == "-":
            for key in right:
                left.pop(key, None)
            return left
        if symbol == "/":
            parents = tuple(dict.fromkeys(number for term in left.values() for number in term))
            return self._add(left, (parents + term for term in right.values()))
        crossed = self._add({}, (a + b for a in left.values() for b in right.values()))
        return crossed if symbol == ":" else self._add(left, [*right.values(), *crossed.values()])

    def _add(self, terms: _Terms, more: Iterable[tuple[int, ...]]) -> _Terms:
        source = self.formula.source
        whole = (self.formula.start, len(source.text))
        for term in more:
            key = frozenset(term)
            terms.setdefault(key, tuple(dict.fromkeys(term)))
            self.steps += 1
            if len(key) > MOST_FACTORS:
                raise source.mistake(Text("An interaction can join {most} factors at most.", most=MOST_FACTORS), whole)
            if len(terms) > MAX_ENCODED_COLUMNS or self.steps > MOST_STEPS:
                message = Text(
                    "The formula multiplies out to too many terms; the limit is {most}. Cross fewer columns.",
                    most=MAX_ENCODED_COLUMNS,
                )
                raise source.mistake(message, whole)
        return terms
