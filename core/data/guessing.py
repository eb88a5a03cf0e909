"""The columns that a person would most likely want to predict."""

import re
from pathlib import PurePath

import pandas as pd

from .columns import Column, guess_target

_SAYS_TARGET = {"target", "label", "outcome", "response", "y", "result", "diagnosis", "目标", "标签", "结果", "类别"}
_OUTCOMES = {
    *("price", "salary", "wage", "sales", "revenue", "profit", "cost", "charges", "rent", "value", "tip", "demand"),
    *("yield", "quality", "score", "grade", "strength", "progression", "mpg", "consumption", "expectancy", "count"),
    *("cnt", "survived", "survival", "died", "death", "default", "churn", "churned", "attrition", "exited", "fraud"),
    *(
        "spam",
        "disease",
        "admit",
        "admitted",
        "approved",
        "passed",
        "purchased",
        "bought",
        "converted",
        "species",
        "class",
    ),
    *("preis", "prix", "precio", "preço", "цена", "价格", "房价", "销量", "成绩"),
}
_VAGUE = {"value", "score", "grade", "count", "class", "cost", "quality"}  # as often features as targets
_CIRCUMSTANCES = {
    *("year", "yr", "month", "day", "weekday", "hour", "date", "time", "season", "latitude", "longitude", "lat", "lon"),
    *("lng", "zip", "zipcode", "postcode", "code", "id", "name", "sex", "gender", "origin", "country", "region"),
    *("city", "state", "fold", "split", "source", "comment", "note", "notes"),
}


def likely_targets(frame: pd.DataFrame, columns: dict[str, Column], title: str = "") -> list[str]:
    """Every column that could be predicted, the likeliest first. `title` is the name of the file."""
    candidates = [c for c in columns.values() if c.role in ("number", "category") and c.distinct > 1]
    if not candidates:
        return []
    by_place = guess_target(frame, columns)
    is_spatial = {"x", "y", "z"} <= {name.casefold() for name in columns}
    titled = set(_words(PurePath(title).name))

    def merit(column: Column) -> float:
        words = _words(column.name)
        score = 0.0 if is_spatial and words == ["y"] else _by_name(words)
        if column.name == by_place:
            score += 2.3 if column.distinct == 2 else 2
        if column is candidates[0]:  # the other place where tables keep their target
            score += 0.75
        if titled.intersection(words):
            score += 1.5 if titled.issuperset(words) else 0.5
        if column.gaps > len(frame) / 2 or not (column.can_be_measured or column.can_be_classes):
            score -= 3
        return score

    return [column.name for column in sorted(candidates, key=merit)[::-1]]  # of equals, the later


def _words(name: str) -> list[str]:
    """Of SalePrice, sale_price or "Sale price ($)": sale and price."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", re.sub(r"\(.*?\)", " ", name[:200]))
    return re.findall(r"[^\W_]+", spaced.casefold())


def _by_name(words: list[str]) -> float:
    """A name's last word says what it holds: a price year is a year. Only a plain name outweighs the last place."""
    if not words:
        return 0
    if words[-1] in _CIRCUMSTANCES:
        return -3
    if len(words) == 1 and words[0] in _SAYS_TARGET:
        return 5
    if words[-1] in _OUTCOMES - _VAGUE or words[-2:] in (["house", "value"], ["home", "value"]):
        return 2.5 if len(words) == 1 else 2.1
    return 1.1 if {words[0], words[-1]} & (_SAYS_TARGET | _OUTCOMES) else 0
