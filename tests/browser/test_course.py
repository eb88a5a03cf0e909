"""The lesson's card and the gallery, as a learner uses them."""

from playwright.sync_api import expect


def test_a_goal_ticks_under_the_hand_and_a_new_tab_continues_from_there(visitor):
    page = visitor.open("/linear?lesson=model").page
    visitor.grab("Intercept")(0.89)
    expect(page.locator(".lp-goal")).to_have_attribute("data-state", "met")
    page.mouse.up()
    visitor.settle().click("Next")

    visitor.page = page = visitor.context.new_page()
    visitor.open("/lessons")
    expect(page.locator(".lp-badge")).to_have_text("1 of 3 steps")
    page.get_by_role("link", name="Continue").click()
    expect(page.locator(".lp-step strong")).to_have_text("Step 2 of 3")
    visitor.settle().go("Lessons").click("Reset").click("Forget my progress")
    expect(page.get_by_role("link", name="Start the course")).to_be_visible()
    assert page.evaluate("localStorage.getItem('lp-course')") is None


def test_the_keyboard_goes_from_a_prediction_to_the_next_lesson_without_a_page_load(visitor):
    page = visitor.open("/linear?lesson=model&step=3").page
    page.evaluate("window.loadedOnce = true")
    page.get_by_role("button", name="About 1.7 cm").press("Enter")
    expect(page.locator(".lp-step-right")).to_be_focused()
    visitor.settle()
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".lp-step", has_text="What you learnt")).to_be_focused()
    page.get_by_role("link", name="Next lesson").press("Enter")
    expect(page.get_by_role("heading", name="Least squares")).to_be_visible()
    visitor.settle().check()
    assert page.evaluate("window.loadedOnce")


def test_what_would_give_a_prediction_away_is_blurred_until_it_is_made(visitor):
    number = visitor.open("/logistic?lesson=boundaries").stage.locator(".lp-readout b").first
    expect(number).not_to_have_css("filter", "none")
    visitor.click("Nearly always")
    expect(number).to_have_css("filter", "none")
