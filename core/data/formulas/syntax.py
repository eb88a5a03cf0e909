"""Expressions as trees of six kinds of node. Nothing else can be written, so nothing else can happen."""

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ...words import Text, joined, listing, quoted, together
from .mistakes import FormulaError, Source, Span, closest, replaced

LONGEST, DEEPEST, TALLEST = 5_000, 20, 100  # characters; brackets in brackets; operations on operations
TRANSFORMS = ("log", "log1p", "sqrt")
DATE_PARTS = ("hour", "weekday", "month", "year")
FUNCTIONS = (*TRANSFORMS, "exp", "abs", "I", "C", *DATE_PARTS)
COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
_STRENGTH = {"or": 1, "and": 2, **dict.fromkeys((*COMPARISONS, "in", "not in"), 4), "+": 5, "-": 5}
_STRENGTH |= {"*": 6, "/": 6, "//": 6, "%": 6, "**": 8}
_PREFIX_STRENGTH = {"not": 3, "-": 7, "+": 7}
_TRUTHS = {"True": "True", "TRUE": "True", "False": "False", "FALSE": "False"}
_WORDS = ("and", "or", "not", "in")
_SPELLINGS = {"^": "**", "&": "and", "&&": "and", "|": "or", "||": "or", "!": "not", "=": "==", "%%": "%"}
_SPELLINGS |= {"≤": "<=", "≥": ">=", "≠": "!=", "[": "(", "]": ")"}
_ELSEWHERE = {"ln": "log", "factor": "C", "dayofweek": "weekday"}
# What a Chinese keyboard or a word processor types. One character stands for one, so places in the text hold.
_PLAIN = str.maketrans("（）＋－−＊×／：～，＜＞＝“”‘’", "()+--**/:~,<>=\"\"''")
_LETTER = r"(?:[\w.]|[^\x00-\x7f\s≤≥≠])"
_TOKEN = re.compile(
    rf"""(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?(?!{_LETTER}))
    |(?P<word>{_LETTER}+)
    |(?P<name>`(?:[^`\\]|\\.)*`)
    |(?P<text>"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')
    |(?P<symbol>\*\*|//|[<>=!]=|&&|\|\||%%|\S)""",
    re.VERBOSE | re.DOTALL,
)


class Token(NamedTuple):
    kind: str  # a group of _TOKEN, or "end"
    value: str
    span: Span


@dataclass(frozen=True)
class Node:
    """Nodes that mean the same are equal, wherever they stand and however they were spaced."""

    kind: Literal["column", "number", "text", "call", "operator", "list"]
    value: str
    args: tuple["Node", ...] = ()
    span: Span = field(default=(0, 0), compare=False)
    height: int = field(default=0, compare=False)

    def walk(self) -> Iterator["Node"]:
        yield self
        for arg in self.args:
            yield from arg.walk()

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(node.value for node in self.walk() if node.kind == "column"))

    def calls(self, *functions: str) -> bool:
        return self.kind == "call" and self.value in functions

    def inside(self, *functions: str) -> "Node":
        """Without these functions around it."""
        return self.args[0].inside(*functions) if self.calls(*functions) else self

    @property
    def label(self) -> str:
        """For a chart or a table, where a name needs no backticks."""
        return self.written(backticks=False)

    def written(self, backticks: bool = True) -> str:
        if self.kind == "column":
            return quote(self.value) if backticks else self.value
        if self.kind == "number":
            return self.value
        if self.kind == "text":
            return _enclosed(self.value, '"')
        parts = [arg.written(backticks) for arg in self.args]
        if self.kind != "operator":
            return f"{self.value}({', '.join(parts)})"
        for place, arg in enumerate(self.args):
            binds_alike = arg.strength == self.strength and (place > 0 or self.value in ("**", *COMPARISONS))
            if arg.strength < self.strength or binds_alike:
                parts[place] = f"({parts[place]})"
        if len(parts) == 1:
            return f"not {parts[0]}" if self.value == "not" else self.value + parts[0]
        return "**".join(parts) if self.value == "**" else f" {self.value} ".join(parts)

    @property
    def strength(self) -> int:
        if self.kind != "operator":
            return 9
        return (_PREFIX_STRENGTH if len(self.args) == 1 else _STRENGTH)[self.value]


def quote(name: str) -> str:
    """A column's name as a formula must have it."""
    plain = re.fullmatch(r"[^\W\d][\w.]*", name) and name not in (*_WORDS, *_TRUTHS)
    return name if plain else _enclosed(name, "`")


def _enclosed(text: str, mark: str) -> str:
    return mark + text.replace("\\", "\\\\").replace(mark, "\\" + mark) + mark


def _tokens(source: Source) -> Iterator[Token]:
    if len(source.text) > LONGEST:
        message = Text(
            "The text has {length} characters, over the limit of {most}. Shorten it.",
            length=len(source.text),
            most=LONGEST,
        )
        raise source.mistake(message, (LONGEST, len(source.text)))
    depth = 0
    for found in _TOKEN.finditer(source.text.translate(_PLAIN)):
        kind, value = str(found.lastgroup), found.group()
        if kind in ("name", "text"):
            value = re.sub(r"\\([\\`\"'])", r"\1", source.at(found.span())[1:-1])
        elif kind == "symbol":
            if value in "`\"'":
                raise source.mistake(Text("The quotation mark {value} is never closed.", value=value), found.span())
            value = _SPELLINGS.get(value, value)
            depth += (value == "(") - (value == ")")
            if depth > DEEPEST:
                raise source.mistake(Text("Brackets can be nested {most} deep at most.", most=DEEPEST), found.span())
        yield Token(kind, value, found.span())
    yield Token("end", "", (len(source.text), len(source.text)))


class Reader:
    """Reads expressions from a text, left to right, by the strength with which their operators bind."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.tokens = list(_tokens(source))
        self.place = 0
        self._depth = 0

    @property
    def next(self) -> Token:
        return self.tokens[self.place]

    @property
    def end(self) -> int:
        """Of the token that was taken last."""
        return self.tokens[self.place - 1].span[1]

    def sees(self, *symbols: str) -> bool:
        return self.next.kind in ("symbol", "word") and self.next.value in symbols

    def take(self) -> Token:
        self.place += 1
        return self.tokens[self.place - 1]

    def unexpected(self, wanted: str) -> FormulaError:
        if self.next.kind == "end":
            last = self.tokens[max(self.place - 1, 0)]
            return self.source.mistake(Text("The text ends where {wanted} should follow.", wanted=wanted), last.span)
        found = quoted(self.source.at(self.next.span))
        return self.source.mistake(
            Text("{found} stands where {wanted} should be.", found=found, wanted=wanted), self.next.span
        )

    def close(self, opening: Token) -> None:
        if self.next.kind == "end":
            raise self.source.mistake(Text("This bracket is never closed."), opening.span)
        if not self.sees(")"):
            raise self.unexpected(Text("an operator or a closing bracket"))
        self.take()

    def expression(self, stronger_than: int = 0) -> Node:
        start = self.next.span[0]
        self._depth += 1
        self._check_height(self._depth, self.next.span)
        if self.sees(*_PREFIX_STRENGTH):
            symbol = self.take().value
            left = self._node("operator", symbol, [self.expression(_PREFIX_STRENGTH[symbol])], start)
        else:
            left = self.operand()
        compared = None
        while (symbol := self._infix()) and _STRENGTH[symbol] > stronger_than:
            self.place += len(symbol.split())
            if symbol in ("in", "not in"):
                right = self._list()
            else:
                right = self.expression(_STRENGTH["*" if symbol == "**" else symbol])  # a**b**c is a**(b**c)
            if compared and symbol in COMPARISONS:  # 1 < x < 5
                left = self._node(
                    "operator", "and", [left, self._node("operator", symbol, [compared, right], start)], start
                )
            else:
                left = self._node("operator", symbol, [left, right], start)
            compared = right if symbol in COMPARISONS else None
        self._depth -= 1
        return left

    def _infix(self) -> str:
        if self.sees("not") and self.tokens[self.place + 1][:2] == ("word", "in"):
            return "not in"
        return self.next.value if self.sees(*_STRENGTH) else ""

    def operand(self) -> Node:
        if self.sees("("):
            opening, inner = self.take(), self.expression()
            self.close(opening)
            return inner
        if self.next.kind in ("symbol", "end"):
            raise self.unexpected(Text("a column or a number"))
        kind, value, span = token = self.take()
        if kind == "number":
            return Node("number", repr(float(value)).removesuffix(".0"), span=span)
        if kind == "text":
            return Node("text", value, span=span)
        if kind == "word" and self.sees("("):
            return self._call(token)
        if kind == "word" and value in _TRUTHS:
            return Node("text", _TRUTHS[value], span=span)
        return Node("column", value, span=span)

    def _call(self, name: Token) -> Node:
        known = FUNCTIONS if self.source.setting == "formula" else (*FUNCTIONS, "row")
        if name.value not in known:
            bare = name.value.rpartition(".")[2]
            meant = _ELSEWHERE.get(bare) or next((f for f in known if f.lower() == bare.lower()), None)
            message = Text(
                "There is no function {value}. The functions are {known}.",
                value=quoted(name.value),
                known=joined(known, 20),
            )
            raise self.source.mistake(message, name.span, instead=meant)
        opening = self.take()
        args = [] if name.value == "row" else [self.expression()]
        if self.sees(","):
            message = Text("{value}() takes one argument.", value=name.value)
            if name.value == "C":
                message = Text("C() takes one argument. The reference level is a setting of its own.")
            raise self.source.mistake(message, self.next.span)
        self.close(opening)
        return self._node("call", name.value, args, name.span[0])

    def _list(self) -> Node:
        if not self.sees("("):
            raise self.unexpected(Text("a list in brackets"))
        opening, items = self.take(), [self.expression()]
        while self.sees(","):
            self.take()
            if not self.sees(")"):
                items.append(self.expression())
        self.close(opening)
        for item in items:
            if any(node.kind in ("column", "call") for node in item.walk()):
                message = Text("A list holds only numbers, and text in quotation marks.")
                raise self.source.mistake(message, item.span, instead=_enclosed(self.source.at(item.span), '"'))
        return self._node("list", "", items, opening.span[0])

    def _node(self, kind: Literal["call", "operator", "list"], value: str, args: list[Node], start: int) -> Node:
        height = 1 + max((arg.height for arg in args), default=0)
        self._check_height(height, (start, self.end))
        return Node(kind, value, tuple(args), (start, self.end), height)

    def _check_height(self, height: int, span: Span) -> None:
        if height > TALLEST:
            raise self.source.mistake(Text("An expression can chain {most} operations at most.", most=TALLEST), span)


def check_columns(source: Source, nodes: list[Node], columns: Collection[str]) -> None:
    used = [node for root in nodes for node in root.walk() if node.kind == "column"]
    for node in (node for node in used if node.value not in columns):
        if source.setting == "where" and node.value == "row":
            raise source.mistake(Text("There is no column “row”. A row's number is row()."), node.span, instead="row()")
        nearest, name = closest(node.value, columns), quoted(node.value)
        if nearest is None:
            message = Text(
                "There is no column {name}. The columns are {columns}.", name=name, columns=listing(columns, 12)
            )
            if source.setting == "where":
                message = together(message, Text("Text goes in quotation marks."))
            raise source.mistake(message, node.span)
        error = source.mistake(
            Text("There is no column {name}. Did you mean {nearest}?", name=name, nearest=quoted(nearest)),
            node.span,
            nearest=nearest,
        )
        error.mended = replaced(source.text, {(other.span, quote(nearest)) for other in used if other == node})
        raise error


@contextmanager
def minding_backticks(source: Source, columns: Collection[str]) -> Iterator[None]:
    """A mistake inside a name such as `CO(GT)` or `body mass` is that its backticks are missing."""
    try:
        yield
    except FormulaError as error:
        awkward = [name for name in columns if name.strip() and quote(name) != name and name in source.text[:LONGEST]]
        for name in sorted(awkward, key=len, reverse=True):
            for found in re.finditer(rf"(?<![\w`]){re.escape(name)}(?![\w`])", source.text[:LONGEST]):
                if found.start() <= error.span[0] < found.end():
                    message = Text("The name {name} needs backticks around it.", name=quoted(name))
                    raise source.mistake(message, found.span(), instead=quote(name), nearest=name) from None
        raise
