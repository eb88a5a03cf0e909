"""Sentences, lists and small tables as HTML in which a user's words stay words."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape

import numpy as np

from linear_playground.core.evaluation.inference import p_value_text
from linear_playground.core.words import figure
from linear_playground.ui.language import shown


def _escaped(said: str | Exception) -> str:
    return escape(shown(said))


def paragraph(text: str | Exception, tone: str = "plain", heading: str = "") -> str:
    role = ' role="alert"' if tone in ("warning", "error") else ""
    lead = f"<strong>{_escaped(heading)}</strong> " if heading else ""
    return f'<p class="lp-say lp-{tone}"{role}>{lead}{_escaped(text)}</p>'


def bullet_list(lines: Iterable[str]) -> str:
    return f"<ul class='lp-list'>{''.join(f'<li>{_escaped(line)}</li>' for line in lines)}</ul>"


def p_value(value: float) -> str | float:
    """As a table's cell: a number, unless it is too small to be worth its digits."""
    return text if (text := p_value_text(value)).startswith("<") else value


@dataclass(frozen=True)
class Table:
    """The first cell of each row is its heading."""

    caption: str
    head: Sequence[str]
    rows: Iterable[Sequence[object]]
    digits: int = 4

    def _text(self, value: object) -> str:
        if isinstance(value, float):
            return "–" if np.isnan(value) else "∞" if value == np.inf else figure(value, self.digits)
        if isinstance(value, str):
            return _escaped(value)
        return escape(f"{value:,}" if isinstance(value, int | np.integer) else str(value))

    def html(self) -> str:
        top = "".join(f"<th scope='col'>{_escaped(name)}</th>" for name in self.head)
        rows = ([self._text(cell) for cell in row] for row in self.rows)
        body = "".join(
            f"<tr><th scope='row'>{first}</th><td>{'</td><td>'.join(rest)}</td></tr>" for first, *rest in rows
        )
        return (
            f"<div class='lp-table' tabindex='0'><table><caption>{_escaped(self.caption)}</caption>"
            f"<thead><tr>{top}</tr></thead><tbody>{body}</tbody></table></div>"
        )
