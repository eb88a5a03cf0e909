"""From a fresh page to a better model, by mouse alone."""

import pytest


def test_the_page_leads_from_bikes_to_three_quarters(visitor):
    visitor.open("/data?data=bikes").click("Get the exact fit")
    assert visitor.number("train R²") == pytest.approx(0.24, abs=0.01)
    sidebar = visitor.page.get_by_test_id("stSidebar")
    sidebar.get_by_text("Terms", exact=True).click()
    for suggestion in ("Add the hour of datetime", "Add workingday × C(hour(datetime))"):
        sidebar.get_by_role("button", name=suggestion).click()
        visitor.settle()
    assert visitor.number("train R²") == pytest.approx(0.75, abs=0.005)
    assert visitor.reload().number("train R²") == pytest.approx(0.75, abs=0.005)
    visitor.check()


def test_a_typed_mistake_keeps_the_model_until_it_is_mended(visitor):
    equation = visitor.open("/linear?data=auto_mpg&solver=closed_form").equation
    visitor.page.get_by_text("Terms", exact=True).click()
    box = visitor.settle().page.get_by_role("textbox", name="Formula")
    box.fill("mpg ~ horsepower + wieght")
    box.blur()
    assert visitor.settle().page.locator("mark").inner_text() == "wieght"
    assert (visitor.equation, box.input_value()) == (equation, "mpg ~ horsepower + wieght")
    assert visitor.click("Use weight").equation != equation
    assert box.input_value() == "mpg ~ horsepower + weight"
    visitor.check()
