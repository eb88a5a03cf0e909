"""`where`: the rows that a model may use."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...arrays import Array
from ...words import Text, quoted
from ..columns import is_number
from ..features import dates_of
from ..frames import counterparts, matched
from ..gaps import Codes, without_codes
from ..target import measured
from ..times import is_date, placed, zone_of
from .evaluating import Scope, check_work
from .mistakes import Source
from .syntax import Node, Reader, check_columns, minding_backticks


def parse_condition(source: Source) -> Node:
    reader = Reader(source)
    node = reader.expression()
    if reader.next.kind != "end":
        raise reader.unexpected(Text("a comparison, “and” or “or”"))
    return node


def clauses(node: Node) -> Iterator[Node]:
    """The conditions that must all hold."""
    if node.kind == "operator" and node.value == "and":
        for arg in node.args:
            yield from clauses(arg)
    else:
        yield node


@dataclass(frozen=True)
class Condition:
    source: Source
    node: Node

    @classmethod
    def read(cls, text: str, columns: Collection[str]) -> "Condition":
        source = Source(text, "where")
        with minding_backticks(source, columns):
            node = parse_condition(source)
            check_columns(source, [node], columns)
        return cls(source, node)

    def kept(self, frame: pd.DataFrame, notes: list[str]) -> Array:
        truth = self._truth([self.node], frame, strict=True)
        kept, condition = truth == 1, quoted(self.source.text)
        if kept.sum() < 2:
            message = Text(
                "{condition} holds in {rows:#row}, and a model needs two. Loosen it.",
                condition=condition,
                rows=int(kept.sum()),
            )
            raise self.source.mistake(message, (0, len(self.source.text)))
        notes.append(
            Text(
                "Only rows with {condition} are used: {rows:#row} left out.",
                condition=condition,
                rows=int((~kept).sum()),
            )
        )
        if unknown := int(np.isnan(truth).sum()):
            notes.append(
                Text("A gap or an undefined value leaves the condition open in {unknown} of those.", unknown=unknown)
            )
        return np.asarray(kept)

    def kept_for_testing(self, test: pd.DataFrame, like: pd.DataFrame, codes: Codes, notes: list[str]) -> Array:
        """Row numbers belong to the training table, and a test table need not have every column."""
        present = counterparts(self.node.columns, test.columns)
        applying = [
            clause
            for clause in clauses(self.node)
            if set(clause.columns) <= present.keys() and not any(node.calls("row") for node in clause.walk())
        ]
        rows = without_codes(matched(test, list(present), Text("test rows")), codes)[0]
        for name in present:
            if is_number(like[name]):
                rows[name] = measured(rows[name], name)
            elif is_date(like[name]):
                rows[name] = placed(dates_of(rows[name], name), zone_of(like[name]))
        kept = self._truth(applying, rows, strict=False) == 1
        if not kept.all():
            notes.append(Text("The condition leaves out {rows:#row} of the test table.", rows=int((~kept).sum())))
        if lacking := [name for name in self.node.columns if name not in present]:
            notes.append(
                Text(
                    "The test table lacks {name}, so the condition on it does not apply there.", name=quoted(lacking[0])
                )
            )
        return np.asarray(kept)

    def _truth(self, nodes: list[Node], rows: pd.DataFrame, strict: bool) -> Array:
        check_work(self.source, nodes, len(rows))
        scope, truth = Scope.of(self.source, rows, strict), np.ones(len(rows))
        for node in nodes:
            truth = truth * scope.truth(node)
        return truth
