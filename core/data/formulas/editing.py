"""Changes to a formula's text, one for each click. What they do not touch stays as it was typed."""

from collections.abc import Iterable, Mapping, Sequence

from ...errors import DataError, check_choice
from ...words import Text
from .conditions import clauses, parse_condition
from .mistakes import Source, replaced
from .parsing import Formula, Summand, Term, parse, written
from .syntax import DATE_PARTS, TRANSFORMS, Node
from .syntax import quote as quote

MOST_LISTED = 12  # more features than this are written as a dot, where that is shorter
_WRAPPERS = (*TRANSFORMS, "C")


def formula_of(target: str, features: Sequence[str], everything: Sequence[str] = ()) -> str:
    """`everything` is the columns that a dot would stand for."""
    right = " + ".join(map(quote, features))
    if len(features) > MOST_LISTED and everything:
        chosen, usual = set(features), set(everything)
        less = [f"- {quote(name)}" for name in everything if name not in chosen and name != target]
        more = [f"+ {quote(name)}" for name in features if name not in usual]
        right = min(right, " ".join([".", *less, *more]), key=len)
    return f"{quote(target)} ~ {right}"


def rewritten(formula: Formula, changes: Mapping[Summand, str | None]) -> str:
    """With other text for some summands. None takes one out."""
    text, pieces, end = formula.source.text, list[str](), formula.start
    for summand in formula.summands:
        sign, end = text[end : summand.span[0]], summand.span[1]
        new = changes.get(summand, formula.source.at(summand.span))
        if new is not None:
            became_first = not pieces and summand.added and summand != formula.summands[0]
            pieces.append((" " if became_first else sign) + new)
    if not pieces:
        raise DataError(Text("That would leave the formula without a term. Add another one first."))
    return (text[: formula.start] + "".join(pieces)).strip()


def _keys(terms: Iterable[Term]) -> set[frozenset[Node]]:
    return set(map(frozenset, terms))


def _terms(formula: Formula, summand: Summand, dot: Sequence[str] = (".",)) -> list[Term]:
    """Without the table, a dot is a term like any other."""
    return parse(formula.source.at(summand.span)).terms(dot)


def _only(formula: Formula, terms: set[frozenset[Node]], added: bool) -> list[Summand]:
    """The summands of this sign that hold nothing but these terms."""
    return [s for s in formula.summands if s.added == added and set() < _keys(_terms(formula, s)) <= terms]


def is_same(first: str, second: str) -> bool:
    """In whatever order their terms and factors stand."""
    one, other = parse(first), parse(second)
    return one.target == other.target and _keys(one.terms(["."])) == _keys(other.terms(["."]))


def add_term(formula: str, term: str) -> str:
    parsed, wanted = parse(formula), _keys(parse(term).terms(["."]))
    dot = [name for factor in parse(term).factors for name in factor.columns]
    if subtracted := _only(parsed, wanted, added=False):
        parsed = parse(rewritten(parsed, dict.fromkeys(subtracted)))
    # A dot is known to cover a column only where that column had to be subtracted from it.
    present = _keys(parsed.terms(dot if subtracted else ["."]))
    return parsed.source.text if wanted <= present else f"{parsed.source.text.rstrip()} + {term.strip()}"


def remove_term(formula: str, term: str) -> str:
    parsed, unwanted = parse(formula), parse(term).terms()
    dot = [name for each in unwanted for factor in each for name in factor.columns]
    text = rewritten(parsed, dict.fromkeys(_only(parsed, _keys(unwanted), added=True)))
    left = _keys(parse(text).terms(dot))
    return " - ".join([text, *(written(each) for each in unwanted if frozenset(each) in left)])


def _dots_as(formula: Formula, change: str) -> str:
    alone = {summand.span for summand in formula.summands if summand.added}
    changes = [(dot.span, f". {change}" if dot.span in alone else f"(. {change})") for dot in formula.dots]
    return replaced(formula.source.text, changes)


def _from_dot(formula: Formula, column: str) -> bool:
    """Whether a dot would bring this column in."""
    return _keys(formula.terms([column, "."])) != _keys(formula.terms(["."]))


def wrap(formula: str, column: str, function: str | None) -> str:
    """Put a function around a column wherever it is a factor, in place of any that it has. None unwraps it."""
    if function is not None:
        check_choice("function", function, _WRAPPERS)
    parsed, bare = parse(formula), Node("column", column)
    new = f"{function}({quote(column)})" if function else quote(column)
    subtracted = {summand.span for summand in parsed.summands if parsed.dots and not summand.added}
    found = [f for f in parsed.factors if f.inside(*_WRAPPERS) == bare and f.span not in subtracted]
    parsed = parse(replaced(formula, [(factor.span, new) for factor in found]))
    if function and _from_dot(parsed, column):
        return _dots_as(parsed, f"- {quote(column)} + {new}")
    twins = [summand for summand in parsed.summands if summand.added and parsed.source.at(summand.span) == new]
    return rewritten(parsed, dict.fromkeys(twins[1:])) if found else add_term(formula, new)


def as_category(formula: str, column: str) -> str:
    return wrap(formula, column, "C")


def _factor(term: str) -> Node:
    return parse(term).factors[0].inside("C", "I")


def label_of(term: str) -> str:
    """A main effect, as a sentence would name it."""
    return _factor(term).label


def term_as_category(formula: str, term: str) -> str:
    """For a term that is made from columns, such as a part of a date."""
    node = _factor(term)
    found = [factor for factor in parse(formula).factors if factor.inside("I") == node]
    return replaced(formula, [(factor.span, f"C({node.written()})") for factor in found])


def _centred(term: str, centre: float | str) -> Node:
    if isinstance(centre, str):
        return Node("operator", "-", (_factor(term), Node("text", centre)))
    if not centre:
        return _factor(term)
    return Node("operator", "-" if centre > 0 else "+", (_factor(term), Node("number", f"{abs(centre):.15g}")))


def date_as_category(formula: str, term: str, first: str) -> str:
    """Its levels are the days since the first date."""
    return remove_term(add_term(formula, f"C({_centred(term, first).written()})"), term)


def add_product(formula: str, centres: Mapping[str, float | str]) -> str:
    """Of two numeric terms, or the square of one. Each is measured from its centre: a number, or a date."""
    parts = tuple(_centred(term, centre) for term, centre in centres.items())
    product = Node("operator", "*", parts) if len(parts) > 1 else Node("operator", "**", (*parts, Node("number", "2")))
    return add_term(formula, f"I({product.written()})")


def add_square(formula: str, column: str) -> str:
    """Of the column as the formula has it: beside log(x), the square of log(x)."""
    bare, factors = Node("column", column), parse(formula).factors
    base = next((f for f in factors if f.calls(*TRANSFORMS) and f.args == (bare,)), bare)
    return add_term(formula, f"I({base.written()}**2)")


def add_ratio(formula: str, top: str, bottom: str) -> str:
    return add_term(formula, f"I({quote(top)} / {quote(bottom)})")


def add_date_part(formula: str, column: str, part: str) -> str:
    """Hours, weekdays and months go round, so they are categories. A year is a number, which can be extended."""
    check_choice("part", part, DATE_PARTS)
    term = f"{part}({quote(column)})"
    return add_term(formula, term if part == "year" else f"C({term})")


def add_interaction(formula: str, first: str, second: str) -> str:
    """With both main effects, without which an interaction depends on where each column's zero lies."""
    return add_term(add_term(add_term(formula, first), second), f"{first}:{second}")


def _with_target(formula: Formula, target: str) -> str:
    if formula.target is None:
        return f"{target} ~ {formula.source.text[formula.start :].strip()}"
    return f"{target} ~{formula.source.text[formula.start :]}"


def transform_target(formula: str, function: str | None) -> str:
    """In place of any transform that it has. None takes it off."""
    parsed = parse(formula)
    if parsed.target is None:
        raise DataError(Text("The formula names no target. Write one before a ~."))
    raw = parsed.target.inside("I")
    raw = raw.args[0] if raw.calls(*TRANSFORMS) else raw
    if function is None:
        return _with_target(parsed, f"I({raw.written()})" if raw.kind == "operator" else raw.written())
    check_choice("function", function, TRANSFORMS)
    return _with_target(parsed, f"{function}({raw.written()})")


def set_target(formula: str, column: str) -> str:
    """Terms that use the new target go. If no other is left, a dot takes their place."""
    parsed = parse(formula)
    if not any(column in factor.columns for factor in parsed.factors):
        return _with_target(parsed, quote(column))
    if all(any(column in factor.columns for factor in term) for term in parsed.terms(["."])):
        return f"{quote(column)} ~ ."
    return _with_target(parse(_without(parsed, column)), quote(column))


def _without(formula: Formula, column: str) -> str:
    changes: dict[Summand, str | None] = {}
    for summand in formula.summands:
        terms = _terms(formula, summand)
        kept = [term for term in terms if not any(column in factor.columns for factor in term)]
        if len(kept) < len(terms):
            sign = " + " if summand.added else " - "
            changes[summand] = sign.join(written(term).replace("`.`", ".") for term in kept) or None
    return rewritten(formula, changes)


def drop_column(formula: str, column: str) -> str:
    """Take out every term that uses the column."""
    parsed = parse(_without(parse(formula), column))
    return _dots_as(parsed, f"- {quote(column)}")


def leave_out(where: str | None, rows: Iterable[int]) -> str:
    """A condition that also leaves out these rows, counted from 1."""
    text, numbers = (where or "").strip(), {int(row) for row in rows}
    if not numbers:
        return text
    node = parse_condition(Source(text, "where")) if text else None
    for clause in clauses(node) if node else ():
        if clause.kind == "operator" and clause.value == "not in" and clause.args[0].calls("row"):
            listed = clause.args[1]
            if all(item.value.isdecimal() for item in listed.args):
                numbers |= {int(item.value) for item in listed.args}
                return replaced(text, [(listed.span, _listed(numbers))])
    return add_clause(text, f"row() not in {_listed(numbers)}")


def add_clause(where: str, clause: str) -> str:
    """A condition that asks for both."""
    if not where.strip():
        return clause
    node = parse_condition(Source(where, "where"))
    return f"({where}) and {clause}" if node.kind == "operator" and node.value == "or" else f"{where} and {clause}"


def _listed(numbers: set[int]) -> str:
    return f"({', '.join(map(str, sorted(numbers)))})"
