"""A change that would give no data set is not made. What was typed stays, with a pointer to the mistake."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from html import escape
from typing import Any

import streamlit as st

from linear_playground.core import DataError
from linear_playground.core.data.formulas import editing
from linear_playground.core.data.formulas.mistakes import FormulaError, Span
from linear_playground.core.words import Text, reason, together
from linear_playground.ui.fitting import attempts, datasets
from linear_playground.ui.language import shown, tr
from linear_playground.ui.session.visit import Visit
from linear_playground.ui.settings.table import SETTINGS
from linear_playground.ui.widgets.controls import bound, button
from linear_playground.ui.widgets.text import literal, say

SECTION = Text("Terms")
TYPED = ("formula", "where")
AROUND = 40  # letters shown on each side of a mistake
MOST_LEFT_OUT = 200  # rows that a condition may list


@dataclass(frozen=True)
class Mistake:
    """Plain values, since the error itself would keep a whole table alive."""

    message: str
    updates: dict[str, Any]  # that were asked for
    setting: str = ""  # whose text is at fault, if any is
    text: str = ""
    span: Span = (0, 0)
    mended: str | None = None
    rows: tuple[int, ...] = ()

    @classmethod
    def of(cls, error: DataError, updates: dict[str, Any]) -> "Mistake":
        if not isinstance(error, FormulaError):
            return cls(reason(error), updates)
        if error.drops_intercept:
            updates = updates | {"fit_intercept": False}
        few = len(error.rows) <= MOST_LEFT_OUT and not error.in_test_table
        rows = tuple(error.rows) if few else ()
        return cls(reason(error), updates, error.setting, error.text, error.span, error.mended, rows)


def _state(visit: Visit) -> tuple[Any, ...]:
    settings = visit.settings()
    return settings["data"], id(visit.files.uploads.get("data")), *(settings[name] for name in datasets.PREPARING)


def refused(visit: Visit) -> Mistake | None:
    """The last attempt, if it failed and the data's settings have not changed since."""
    state, mistake = st.session_state.get("refused-change", (None, None))
    return mistake if state == _state(visit) else None


def _forget() -> None:
    st.session_state.pop("refused-change", None)


def _remember(visit: Visit, mistake: Mistake) -> None:
    st.session_state["refused-change"] = _state(visit), mistake


def refuse(visit: Visit, message: str) -> None:
    _remember(visit, Mistake(message, {}))


def attempt_with(visit: Visit, updates: Callable[[], dict[str, Any]], unfold: bool = True) -> None:
    """For updates that may themselves be refused, as an edit of a formula may. The Terms section says why."""
    asked: dict[str, Any] = {}
    with visit.lock:
        _forget()
        try:
            asked = updates()
            attempts.change(visit, **asked)
        except DataError as error:
            _remember(visit, Mistake.of(error, asked))
            if unfold:
                st.session_state[SECTION] = True


def attempt(visit: Visit, **updates: Any) -> None:
    attempt_with(visit, lambda: updates)


def text_box(visit: Visit, name: str, standing: str = "", place: str = "") -> None:
    """For one of TYPED. `standing` is what it shows while the setting is empty."""
    setting, mistake = SETTINGS[name], refused(visit)
    text = visit.settings()[name] or standing
    if mistake:
        text = mistake.updates.get(name, text)

    def typed(new: str) -> None:
        attempt(visit, **{name: new.strip()})

    about = shown(together(setting.help, Text("It takes effect when you leave the box.")))
    bound(st.text_area, f"{place}{name}", text, typed, shown(setting.label), text, height="content", help=about)


def show_refused(visit: Visit, place: str) -> None:
    """`place` tells its buttons from those elsewhere on the page."""
    mistake = refused(visit)
    if mistake is None:
        return
    _explain(mistake, tr("Not applied."))
    with st.container(horizontal=True):
        _mends(visit, mistake, place)
        button(tr("Discard it"), _forget, key=f"{place}-discard")


def show_fault(visit: Visit, error: FormulaError) -> None:
    """A mistake that is in the settings themselves, as from a link."""
    mistake = Mistake.of(error, {})
    is_formula = error.setting == "formula"
    _explain(mistake, tr("There is a mistake in the formula.") if is_formula else tr("Check the condition."))
    text_box(visit, error.setting, place="faulty-")
    with st.container(horizontal=True):
        _mends(visit, mistake, "faulty")
        label = tr("Go on without the formula") if is_formula else tr("Keep all rows")
        button(label, partial(attempt, visit, **{error.setting: ""}))


def _explain(mistake: Mistake, heading: str) -> None:
    say(shown(mistake.message), "error", heading)
    if not mistake.setting:
        return
    (start, end), text = mistake.span, mistake.text
    before, after = _shortened(text[:start][::-1])[::-1], _shortened(text[end:])
    marked = _shortened(text[start:end], 4 * AROUND) or " "
    st.html(f"<p class='lp-formula'>{escape(before)}<mark>{escape(marked)}</mark>{escape(after)}</p>")


def _shortened(text: str, most: int = AROUND) -> str:
    return text if len(text) <= most else f"{text[:most]}…"


def _mends(visit: Visit, mistake: Mistake, place: str) -> None:
    if mistake.mended is not None:
        mended = partial(attempt, visit, **mistake.updates | {mistake.setting: mistake.mended})
        button(_mend_label(mistake, mistake.mended), mended, key=f"{place}-mend", type="primary")
    if mistake.rows and mistake.setting == "formula":

        def without_rows() -> dict[str, Any]:
            where = mistake.updates.get("where", visit.settings()["where"])
            return mistake.updates | {"where": editing.leave_out(where, mistake.rows)}

        label = tr("Leave out {n:#row}", n=len(mistake.rows))
        button(label, partial(attempt_with, visit, without_rows), key=f"{place}-rows")


def _mend_label(mistake: Mistake, mended: str) -> str:
    """It names what will stand in place of the mistake, where nothing else changes."""
    before, after = mistake.text[: mistake.span[0]], mistake.text[mistake.span[1] :]
    instead = mended[len(before) : len(mended) - len(after)]
    if instead.strip() and f"{before}{instead}{after}" == mended and len(instead) <= AROUND:
        return tr("Use {text}", text=literal(instead))
    return tr("Mend it", "a formula")
