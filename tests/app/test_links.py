import hashlib
from functools import cache
from urllib.parse import urlencode

import pytest
from hypothesis import given
from hypothesis import strategies as st

from linear_playground.core import generate
from linear_playground.ui.models.linear import LINEAR
from linear_playground.ui.settings import links
from linear_playground.ui.settings.defaults import completed
from linear_playground.ui.settings.pins import Pin
from linear_playground.ui.settings.presets import GENERATORS
from linear_playground.ui.settings.table import DEFAULTS, SETTINGS, checked
from tests.headless import App

pytestmark = pytest.mark.usefixtures("no_studies")


@cache
def usual_equation():
    return App("/logistic?data=blobs").stage["equation"]


def test_the_address_holds_data_and_what_differs_from_the_defaults():
    app = App("/logistic?data=blobs&n=500&solver=descent&eta=0.1&epochs=100&batch_size=16")
    assert app.visit.address[1] == {"data": ["blobs"], "n": ["500"], "eta": ["0.1"], "batch_size": ["16"]}


@given(
    st.lists(st.text(st.characters(exclude_characters="\0"), max_size=6), min_size=1, max_size=3),
    st.floats(1e-9, 100),
    st.text(max_size=6),
)
def test_any_settings_survive_a_link(features, eta, target):
    chosen = {
        "data": "upload",
        "target": target,
        "features": tuple(features),
        "eta": eta,
        "shuffle": False,
        "pins": (
            Pin.of(DEFAULTS | {"eta": eta, "start": (1.0, eta), "threshold": 0.3}, 2),
            Pin.of(DEFAULTS | {"formula": target}, 0),
        ),
    }
    assert links.from_query(LINEAR, links.to_query(LINEAR, completed(chosen)), {}) == (chosen, [])


@pytest.mark.parametrize(
    "fault",
    [
        "eta=-1",
        "eta=nan",
        "epochs=999999",
        "epochs=2.5",
        "n=1e9",
        "solver=closed_form",
        "scale=huge",
        "target=nothing",
        "features=x1,ghost",
        "positive=Z",
        "lesson=none",
        "colour=red",
        "pin=eta%3Dx",
    ],
)
def test_a_bad_value_falls_back_with_a_note(fault):
    app = App(f"/logistic?data=blobs&{fault}")
    assert len(app.visit.choices.notes) == 1
    assert app.stage["equation"] == usual_equation()


@pytest.mark.parametrize("text", ["", '<b>,"', "1e400", "1"])
def test_no_text_in_a_link_gives_a_traceback(text):
    """What the table refuses never reaches the page, so all of that goes in one link. Free text goes by itself."""
    taken = checked(dict.fromkeys(SETTINGS, text))[0]
    free = [name for name in taken if SETTINGS[name].kind is str and taken[name] != DEFAULTS[name]]
    for names in (SETTINGS.keys() - taken, taken.keys() - free, *([name] for name in free)):
        query = dict.fromkeys(names, text) | {"data": "blobs", "n": 30, "epochs": 3}
        app = App(f"/logistic?{urlencode(query)}")
        assert app.stages or "lp-warning" in app.text or "lp-error" in app.text


@pytest.mark.parametrize(("data", "words"), [("upload", "uploaded data is not in it"), ("drawn", "not part of a link")])
def test_a_link_to_private_data_says_that_the_data_is_not_in_it(data, words):
    assert words in App(f"/logistic?data={data}").text


def test_the_generators_output_never_changes():
    text = "".join(
        generate(name, 7).to_csv(float_format="%.8f", lineterminator="\n") for name in GENERATORS if name != "counts"
    )
    assert hashlib.sha256(text.encode()).hexdigest()[:16] == "6df62382af9ac9ae"
