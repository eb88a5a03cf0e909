"""A gesture does one thing, and leaves the rest of the stage as it was."""

import re

import pytest
from playwright.sync_api import expect

ETA = "Learning rate η"
PHONE = (390, 720)
FAULTY_NETWORK = """{
    const sockets = [];
    let held = null;
    WebSocket = class extends WebSocket {
        constructor(...given) {
            super(...given);
            sockets.push(this);
            this.addEventListener('message', (event) => {
                if (!held || !this.url.endsWith('/_stcore/stream')) return;
                event.stopImmediatePropagation();
                held.push([this, event.data]);
            });
        }
    };
    window.network = {
        cut: () => sockets.splice(0).forEach((socket) => socket.close()),
        hold: () => (held = []),
        holds: (text) => held.some(([, data]) => data.byteLength && new TextDecoder().decode(data).includes(text)),
        release() {
            const late = held;
            held = null;
            for (const [socket, data] of late) socket.dispatchEvent(new MessageEvent('message', { data }));
        },
    };
}"""


def x_range(visitor, chart=0, layer=".lp-still"):
    return visitor.stage.locator(layer).nth(chart).evaluate("plot => plot._fullLayout.xaxis.range")


def zoom(visitor, corner, opposite, chart=0):
    mouse, target = visitor.page.mouse, visitor.place(*opposite, chart)
    mouse.move(*visitor.place(*corner, chart))
    mouse.down()
    mouse.move(*target, steps=4)
    mouse.up()
    visitor.settle()


def swipe(visitor, x, y, across, down):
    """A real finger's events, which the browser may turn into a scroll."""
    session = visitor.context.new_cdp_session(visitor.page)
    for step, kind in enumerate(["touchStart", *["touchMove"] * 8]):
        finger = {"x": x + across * step / 8, "y": y + down * step / 8}
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [finger]})
    visitor.page.wait_for_timeout(150)  # a finger that has stopped flings nothing
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    visitor.settle()


def test_the_timeline_stays_at_its_epoch_until_the_run_is_another_and_legends_follow_it(tab):
    label, legend = tab.stage.locator(".lp-epoch"), tab.stage.locator(".lp-legend").last
    tab.open("/logistic?data=stretched&eta=1&epochs=50&panel=decisions").click("Restart")
    expect(legend).to_contain_text("area 0.500")
    tab.slider("Timeline").fill("7")
    expect(legend).not_to_contain_text("area 0.500")
    tab.type("Threshold", 0.8)
    expect(label).to_have_text("epoch 7 / 50")
    paused = tab.equation, tab.stage.locator(".lp-readout").inner_text(), legend.inner_text()
    tab.click("Accuracy")
    expect(label).to_have_text("epoch 7 / 50")
    assert tab.equation == paused[0]
    tab.click("Step forward")
    expect(label).to_have_text("epoch 8 / 50")
    tab.click("Decisions").type("Epochs", 7).click("Decisions")
    expect(label).to_have_text("epoch 7 / 7")
    assert (tab.equation, tab.stage.locator(".lp-readout").inner_text(), legend.inner_text()) == paused


def test_a_box_that_was_typed_in_follows_its_setting_and_a_fix_keeps_the_focus(tab):
    box = tab.open("/linear?data=line&eta=5").box(ETA)
    box.click()
    box.press("End")
    box.press("1")
    box.press("Backspace")
    tab.stage.get_by_role("heading").click()
    tab.page.get_by_role("button", name="Apply fix").first.press("Enter")
    tab.settle()
    assert float(box.input_value()) < 0.3
    assert tab.page.evaluate("Boolean(document.activeElement.closest('.st-key-details'))")


def test_a_double_click_on_the_landscape_only_zooms_out(tab):
    address, whole = tab.open("/linear?data=line").page.url, x_range(tab, 2)
    zoom(tab, (0, -2), (2, -1), chart=2)
    assert x_range(tab, 2) != whole
    tab.page.mouse.dblclick(*tab.place(1, -1.5, chart=2), delay=40)
    assert x_range(tab.settle(), 2) == x_range(tab, 2, ".lp-moving") == pytest.approx(whole, rel=0.05)
    assert tab.page.url == address


def test_a_zoom_outlasts_an_edit_and_only_the_main_button_adds_a_point(visitor):
    points = visitor.open("/linear?data=line").stage.locator(".lp-still").first.locator(".point")
    count = points.count()
    zoom(visitor, (0.5, -3), (2.5, 3))
    zoomed = x_range(visitor)
    assert zoomed == pytest.approx([0.5, 2.5], abs=0.03)
    visitor.click("Edit points").click("Add")
    for button in ("right", "middle", "left"):
        visitor.page.mouse.click(*visitor.place(1, 2), button=button)
    assert x_range(visitor.settle()) == x_range(visitor, 0, ".lp-moving") == zoomed
    assert points.count() == count + 1


def test_a_saved_picture_shows_the_zoom_and_the_epoch_on_screen(tab):
    tab.open("/linear?data=line").slider("Timeline").fill("7")
    zoom(tab.settle(), (0.5, -3), (2.5, 3))
    tab.page.evaluate("() => { Plotly.downloadImage = (figure) => (window.saved = figure) }")
    save = tab.stage.get_by_role("button", name="Save this chart")
    save.first.click()
    assert tab.page.evaluate("saved.layout.xaxis.range") == x_range(tab)
    save.nth(1).click()
    assert tab.page.evaluate("saved.data.find(trace => trace.name === 'train').x.at(-1)") == 7


def test_on_a_phone_sliders_hold_still_and_let_the_page_scroll(visit):
    phone = visit(PHONE, has_touch=True, is_mobile=True).open("/linear?data=line")
    address, track = phone.page.url, phone.slider(ETA).bounding_box()
    swipe(phone, track["x"] + 30, track["y"] + 10, 3, -120)
    assert phone.slider(ETA).bounding_box()["y"] < track["y"] - 50
    assert phone.page.url == address

    track = phone.slider(ETA).bounding_box()
    swipe(phone, track["x"] + 100, track["y"] + 10, track["width"] - 130, 3)
    assert "Diverged" in phone.stage.inner_text()
    assert phone.slider(ETA).bounding_box() == track
    phone.page.touchscreen.tap(track["x"] + 100, track["y"] + 10)
    assert float(phone.settle().box(ETA).input_value()) < 0.01

    phone.page.get_by_test_id("stExpandSidebarButton").tap()
    slider = phone.slider("Points")
    slider.scroll_into_view_if_needed()
    address, track = phone.settle().page.url, slider.bounding_box()
    swipe(phone, track["x"] + track["width"] - 20, track["y"] + track["height"] / 2, 0, -60)
    assert phone.page.url == address
    phone.page.get_by_test_id("stSidebarCollapseButton").get_by_role("button").tap(timeout=5_000)
    expect(phone.page.get_by_test_id("stSidebar")).to_have_attribute("data-collapsed", "true")


def test_code_can_be_copied_where_the_browser_offers_no_clipboard(visitor):
    visitor.page.add_init_script("delete Navigator.prototype.clipboard")  # as on plain http, except at localhost
    block = visitor.open("/linear").click("Export", "tab").page.get_by_test_id("stCode").first
    block.hover()
    block.get_by_role("button", name="Copy").click()
    visitor.page.evaluate("document.body.appendChild(document.createElement('textarea')).focus()")
    visitor.page.keyboard.press("Control+v")
    assert "LinearRegression" in visitor.page.evaluate("document.activeElement.value")


def test_after_a_cut_in_mid_drag_the_address_and_the_run_agree(visitor):
    def agreed():
        eta = visitor.settle().box(ETA).input_value()
        assert re.search(r"eta=([^&]*)", visitor.page.url)[1] == eta
        return float(eta)

    visitor.page.add_init_script(FAULTY_NETWORK)
    page = visitor.open("/linear?data=line&eta=0.1").page
    move = visitor.grab(ETA)
    page.evaluate("network.cut()")
    move(0.3)
    page.mouse.up()
    expect(page).not_to_have_url(re.compile(r"eta=0\.1$"))
    assert agreed() < 0.01

    # The rerun that follows a reconnection may leave before the newest address has arrived.
    before = visitor.equation
    visitor.grab(ETA)
    expect(visitor.stage.locator(".lp-equation")).not_to_have_text(before)
    page.evaluate("network.hold()")
    page.mouse.up()
    page.wait_for_function("network.holds('eta=0.0')")
    page.evaluate("rerun()")
    page.evaluate("network.release()")
    assert agreed() > 0.01


@pytest.mark.parametrize("link", ["/linear?data=line", "/data?data=line"])
def test_the_points_move_before_a_sidebar_slider_is_released_and_the_address_after(tab, link):
    def points():
        return tab.page.locator(".lp-still .point").first.get_attribute("transform")

    page = tab.open(link).page
    address, before = page.url, points()
    move = tab.grab("Noise")
    expect(page.locator(".lp-still .point").first).not_to_have_attribute("transform", before)
    move(0.7)
    page.wait_for_timeout(300)
    assert page.url == address
    page.mouse.up()
    noise = tab.settle().box("Noise").input_value()
    assert f"noise={noise}" in page.url

    page.go_back()  # the whole drag is one step
    expect(page).to_have_url(address)
    expect(tab.box("Noise")).not_to_have_value(noise)
    tab.settle().slider("Seed").press("ArrowRight")
    expect(page).to_have_url(re.compile("data_seed=1"))
    expect(tab.settle().slider("Seed")).to_be_focused()


def test_shading_that_was_moved_in_a_drag_is_that_which_is_drawn_afresh(tab):
    shading = tab.open("/logistic?data=moons&eta=0.0001").stage.locator(".lp-moving .hm image")
    before = shading.get_attribute("href")
    tab.grab(ETA)
    expect(shading).not_to_have_attribute("href", before)
    tab.page.mouse.up()
    tab.settle()
    moved = shading.get_attribute("href")
    tab.reload()
    assert shading.get_attribute("href") == moved


def test_a_tab_that_was_left_empty_out_of_sight_is_filled_with_the_newest_run(visit):
    visitor = visit((1366, 600)).open("/linear?data=line")
    tab = visitor.page.get_by_role("tabpanel").first
    before = tab.inner_text()
    visitor.box("Epochs").fill("1")
    visitor.box("Epochs").press("Enter")
    expect(tab.locator(".lp-owed")).to_have_count(1)
    visitor.page.get_by_role("tab").first.evaluate("tab => tab.scrollIntoView()")
    expect(tab).to_contain_text("after epoch 1.")
    assert tab.inner_text() != before


def test_a_sidebar_slider_leads_back_from_where_there_is_no_model(tab):
    tab.open("/logistic?data=blobs&noise=0.1&where=x1>3")
    assert not tab.stage.count()
    assert "noise=4" in tab.type("Noise", 4).page.url
    assert tab.stage.count()
