"""A newcomer's first gestures: the start page, the explanations, and a chart made large."""

import re

from playwright.sync_api import expect

PHONE = (390, 720)
# Every place that the timeline stands at, however briefly.
WATCH_STEPS = """window.steps = new Set();
new MutationObserver(() => steps.add(document.querySelector('.lp-epoch')?.textContent))
    .observe(document, {subtree: true, childList: true})"""


def test_a_visitor_breaks_the_run_mends_it_and_goes_on_to_a_model_that_plays(visitor):
    page, remark = visitor.page, visitor.stage.get_by_role("status")
    page.add_init_script(WATCH_STEPS)
    visitor.open("/")
    page.wait_for_function("steps.has('step 0 / 40') && steps.size > 5")
    expect(remark).to_contain_text("It learns.")
    visitor.grab("Step size")(0.9)
    expect(remark).to_contain_text("You broke it.")
    page.mouse.up()
    visitor.settle().click("Mend it")
    expect(remark).to_contain_text("It learns.")
    page.get_by_role("button", name="Linear regression").click()
    page.wait_for_function("steps.has('epoch 0 / 100')")
    assert "eta" not in visitor.settle().page.url


def test_with_reduced_motion_nothing_plays_and_a_tap_explains_a_term(visit):
    visitor = visit(PHONE, reduced_motion="reduce", has_touch=True, is_mobile=True)
    visitor.page.add_init_script(WATCH_STEPS)
    tip, term = visitor.open("/").page.get_by_role("tooltip"), visitor.stage.get_by_text("a car", exact=True)
    assert visitor.page.evaluate("[...steps].filter(Boolean)") == ["step 40 / 40"]
    term.tap()
    expect(tip).to_contain_text("Each dot is a real car")
    expect(tip).to_be_in_viewport(ratio=1)
    term.tap()
    expect(tip).to_have_count(0)


def test_the_mouse_and_the_keyboard_ask_what_a_term_means(tab):
    page = tab.open("/linear?n=20").page
    tip = page.get_by_role("tooltip")
    tab.stage.get_by_text("residuals", exact=True).hover()
    expect(tip).to_have_text("By how much the fit misses each training row.")
    page.mouse.move(0, 0)
    expect(tip).to_have_count(0)
    tab.stage.get_by_text("The data and the fit").focus()
    page.keyboard.press("Tab")
    expect(tip).to_have_text("The rows that the model learns from.")
    page.keyboard.press("ArrowRight")
    expect(tip).to_contain_text("these made-up points were scattered around")
    page.keyboard.press("Escape")
    expect(tip).to_have_count(0)


def test_a_chart_made_large_is_in_the_link_and_still_takes_clicks_and_plays(tab):
    page, charts = tab.open("/linear?data=line&n=20").page, tab.stage.locator(".lp-chart")
    large, small = charts.first.bounding_box(), charts.last.bounding_box()
    charts.last.get_by_role("button", name="Make this chart large").press("Enter")
    expect(page).to_have_url(re.compile("large=2"))
    tab.settle().page.wait_for_function("measuring.atRest()")
    assert (charts.last.bounding_box(), charts.first.bounding_box()["x"]) == (large, small["x"])
    page.mouse.click(*tab.place(1, -1, chart=2))
    expect(page).to_have_url(re.compile("start="))
    tab.settle().click("Restart")
    slope, intercept = map(float, re.findall(r"[\d.]+", tab.equation))
    assert (round(slope, 1), round(intercept, 1)) == (1, 1)
    tab.click("Put this chart back")
    assert "large" not in page.url
