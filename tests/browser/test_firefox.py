"""The main path in a second engine."""

import pytest

from tests.browser.firefox import firefox

EQUATION = ".lp-equation"
POINTS = "[...document.querySelector('.lp-still').querySelectorAll('.point')].map((p) => p.getBoundingClientRect())"


@pytest.fixture
def fox(tmp_path_factory):
    with firefox(tmp_path_factory.mktemp("profile")) as tab:
        yield tab


def test_a_visitor_drags_fixes_plays_draws_and_uploads_in_firefox(fox, server, tmp_path):
    before = fox.open(f"{server.url}/linear?data=line&residuals=squares").text(EQUATION)
    track = fox.box("document.querySelector('.lp-stage .lp-slider [type=range]')")
    middle = track["y"] + track["height"] / 2
    fox.mouse((track["x"] + 0.5 * track["width"], middle), "down", (track["x"] + 0.9 * track["width"], middle))
    fox.wait("document.querySelector('.lp-status').innerText === 'Diverged'")
    assert "eta=" not in fox.evaluate("location.search")
    fox.mouse("up")
    assert "eta=" in fox.settle().evaluate("location.search")

    assert fox.click("Apply fix").text(EQUATION) == before
    assert fox.click("Restart").text(EQUATION) == "ŷ = 0·x + 0"
    fox.click("Play").wait("document.querySelector('.lp-epoch').innerText === 'epoch 100 / 100'")

    count = len(fox.click("Edit points").click("Add").evaluate(POINTS))
    x, y = fox.evaluate("measuring.ruler(document.querySelector('.lp-still')).place(0.5, 2.5)")
    fox.mouse((x, y), "down", "up")
    boxes = fox.settle().evaluate(POINTS)
    assert len(boxes) == count + 1
    assert any(box["left"] < x < box["right"] and box["top"] < y < box["bottom"] for box in boxes)
    assert fox.evaluate("measuring.survey()")["faults"] == []

    table = tmp_path / "table.csv"
    table.write_text("x,y\n" + "".join(f"{k / 2},{1.5 * k + 1}\n" for k in range(30)))
    fox.open(f"{server.url}/data?data=upload").upload(table)
    assert fox.click("Get the exact fit").text(EQUATION) == "ŷ = 3·x + 1"
    assert fox.errors == []
