import random
import re

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.driver import Server, Visitor

STANDARD = "/logistic?data=blobs&n=500&solver=descent&eta=0.1&epochs=100&batch_size=16"
ETA = "Learning rate η"


def axes(visitor):
    return visitor.stage.locator(".lp-still").evaluate_all(
        "plots => plots.map(({_fullLayout: f}) => [f.xaxis.range, f.yaxis.range])"
    )


def test_dragging_eta_repaints_before_the_release_and_back_undoes_it_in_one_step(visitor):
    before, still = visitor.open(STANDARD).equation, axes(visitor)
    address, move = visitor.page.url, visitor.grab(ETA)
    for share in (0.1, 0.2, 0.3, 0.35):
        painted = visitor.painted
        move(share)
        expect(visitor.stage).not_to_have_attribute("data-painted", str(painted))
    expect(visitor.stage.locator(".lp-equation")).not_to_have_text(before)
    assert (visitor.page.url, axes(visitor)) == (address, still)
    visitor.page.mouse.up()
    assert f"eta={visitor.settle().box(ETA).input_value()}&" in visitor.page.url != address
    visitor.page.go_back()
    expect(visitor.box(ETA)).to_have_value("0.1")
    assert visitor.settle().equation == before


def test_a_drag_repaints_through_streamlit_where_its_own_socket_is_refused(visitor):
    visitor.page.add_init_script(
        """WebSocket = new Proxy(WebSocket, {
            construct: (Socket, [url, ...rest]) => new Socket(url.replace(/stage-line.*/, 'stage-line/none'), ...rest),
        })"""
    )
    before = visitor.open(STANDARD).equation
    visitor.grab(ETA)(0.2)
    expect(visitor.stage.locator(".lp-equation")).not_to_have_text(before)
    visitor.page.mouse.up()
    assert f"eta={visitor.settle().box(ETA).input_value()}&" in visitor.page.url


def test_back_undoes_a_page_switch_in_one_step(visitor):
    visitor.open("/linear?data=curve").go("Logistic").page.go_back()
    assert visitor.settle().page.url.endswith("/linear?data=curve")
    assert visitor.equation.startswith("ŷ")


@pytest.mark.parametrize(
    ("link", "respelt"),
    [
        (
            "/linear?lesson=batches",
            "/linear?data=line&n=50&intercept=1&test_fraction=0&eta=0.1&epochs=20&scale=standard&lesson=batches&step=0",
        ),
        ("/logistic?embed=true", "/logistic?data=stretched&embed=true"),
        ("/linear?eta=0.010&data=line&epochs=many", "/linear?data=line&eta=0.01"),
    ],
)
def test_a_link_is_one_step_of_the_history_however_it_is_spelt(visitor, link, respelt):
    equation = visitor.open("/lessons").open(link).equation
    visitor.type(ETA, 0.002).page.go_back()
    assert (visitor.settle().page.url, visitor.equation) == (visitor.url + respelt, equation)
    visitor.page.go_back()
    assert visitor.page.url == f"{visitor.url}/lessons"


def test_a_folded_setting_changes_the_run_and_stays_in_view(visitor):
    visitor.open("/linear").page.get_by_text("More model settings").click()
    visitor.page.get_by_text("Fit an intercept").click()
    expect(visitor.stage.locator(".lp-equation")).to_have_text(re.compile(r"·x$"))
    expect(visitor.settle().page.get_by_text("Fit an intercept")).to_be_visible()
    assert "fit_intercept=false" in visitor.page.url


def test_sliders_work_by_keyboard_and_auto_comes_back(visitor):
    visitor.open("/linear")
    auto = visitor.box(ETA).input_value()
    for name in (ETA, "Epochs", "Batch size"):
        value = float(visitor.box(name).input_value())
        visitor.slider(name).press("ArrowLeft")
        assert float(visitor.settle().box(name).input_value()) < value
    visitor.slider("Batch size").press("End")
    assert visitor.settle().click("Auto").box(ETA).input_value() == auto
    assert visitor.page.url.endswith("/linear?data=line&epochs=90")


def test_the_timeline_moves_the_charts_the_equation_and_the_numbers(visitor):
    final, loss = visitor.open("/linear").equation, visitor.number("loss")
    label = visitor.stage.locator(".lp-epoch")
    visitor.click("Restart")
    assert (visitor.equation, label.inner_text()) == ("ŷ = 0·x + 0", "epoch 0 / 100")
    assert visitor.click("Step forward").click("Step forward").click("Step back").number("loss") > 2 * loss
    curves = visitor.stage.locator(".lp-moving").nth(1)
    uncovered = float(re.search(r"100% - ([\d.]+)px", curves.evaluate("plot => plot.style.clipPath"))[1])
    assert curves.bounding_box()["x"] + uncovered == pytest.approx(visitor.place(1, 0, chart=1)[0], abs=1.5)
    visitor.click("Play")
    expect(label).to_have_text("epoch 100 / 100")
    assert visitor.equation == final


def test_a_run_that_blows_up_says_so_and_its_fix_recovers(visitor):
    assert "Diverged" in visitor.open("/linear").type(ETA, 5).stage.inner_text()
    assert visitor.click("Apply fix").page.locator(".st-key-finding .lp-good").count() == 2
    assert "pinned: η 5" in visitor.text


def test_a_long_run_shows_progress_and_a_new_setting_cancels_it(visitor):
    visitor.page.goto(f"{visitor.url}/logistic?data=adult&epochs=2000&batch_size=1")
    expect(visitor.stage.get_by_role("progressbar")).to_be_visible()
    epoch = visitor.stage.locator(".lp-epoch")
    expect(epoch).not_to_have_text(epoch.inner_text())
    visitor.type("Epochs", 2)
    expect(epoch).to_have_text("epoch 2 / 2")


@pytest.mark.parametrize(
    ("change", "query", "shown"),
    [
        (lambda tab: tab.page.get_by_role("radio", name="Generate").click(), "data=stretched", "·x1"),
        (lambda tab: tab.pick("Data set", "Iris"), "data=iris", "petal"),
        (lambda tab: tab.pick("Target", "sex"), "data=adult&target=sex", "Female"),
        (lambda tab: tab.page.get_by_role("radio", name="Upload").click(), "data=upload", "No file"),
    ],
    ids=["source", "sample", "target", "upload"],
)
def test_the_data_can_be_changed_in_mid_training(visitor, change, query, shown):
    visitor.page.goto(f"{visitor.url}/logistic?data=adult&epochs=2000&batch_size=1")
    expect(visitor.stage.get_by_role("progressbar")).to_be_visible(timeout=60_000)
    change(visitor)
    expect(visitor.page.get_by_test_id("stMain")).to_contain_text(shown, timeout=60_000)
    if query != "data=upload":
        visitor.type("Epochs", 2)
    assert visitor.settle().page.url.split("?")[1].split("&epochs")[0] == query


def test_an_untouched_page_still_answers_after_a_server_restart(browser):
    with Server() as server:
        visitor = Visitor(browser, server.url).open("/linear?data=line&eta=0.05")
        before = visitor.equation
        with visitor.page.expect_websocket(lambda socket: "stage-line" in socket.url, timeout=120_000):
            server.restart()
        assert visitor.settle().type(ETA, 0.002).equation != before
        visitor.context.close()


def test_no_quick_click_is_lost_as_a_note_leaves_the_page(visitor):
    mouse = visitor.open("/logistic?data=drawn&tool=move").page.mouse
    for x in (2, 4, 6, 8):
        mouse.click(*visitor.place(x, 5))
        visitor.page.wait_for_timeout(300)
    expect(visitor.settle().stage.locator(".lp-still .point")).to_have_count(4)


def test_watermelon_is_drawn_on_all_three_classifiers_and_follows_the_page(visitor):
    visitor.open("/logistic").click("Sample", "radio").choose("Data set", "Watermelon")
    for title in ("Logistic", "Gaussian", "LDA"):
        visitor.go(title)
        expect(visitor.stage.locator(".lp-still").first.locator(".point")).to_have_count(17)
        assert visitor.number("train accuracy") == 70.6
    assert "holds classes" in visitor.go("Linear").text


def test_the_threshold_moves_the_boundary_the_matrix_and_the_point_on_the_curve(visitor):
    def marks():
        return visitor.stage.locator(".lp-moving").evaluate_all("plots => plots.map(plot => plot.innerHTML)")

    visitor.open("/logistic?data=blobs&balance=0.2").type("Threshold", 0.6)
    before = marks()
    assert float(visitor.click("Class prior").box("Threshold").input_value()) == pytest.approx(0.2, abs=0.005)
    assert all(old != new for old, new in zip(before, marks(), strict=True))
    assert "Confusion matrix" in visitor.stage.inner_text()


def test_clicking_the_landscape_chooses_the_start(visitor):
    visitor.open("/linear").page.mouse.click(*visitor.place(3, -1, chart=2))
    slope, intercept = re.fullmatch(r"ŷ = (.+)·x − (.+)", visitor.settle().click("Restart").equation).groups()
    assert [float(slope), float(intercept)] == pytest.approx([3, 1], abs=0.06)


def test_points_can_be_drawn_dragged_erased_and_restored(visitor):
    mouse = visitor.open("/linear?data=drawn&solver=closed_form").page.mouse

    def slope():
        return float(visitor.settle().equation.split()[2].removesuffix("·x").replace("−", "-"))

    for x in (2, 5, 8):
        mouse.click(*visitor.place(x, x))
        visitor.settle()
    assert slope() == pytest.approx(1, abs=0.02)
    visitor.click("Move")
    mouse.move(*visitor.place(8, 8))
    mouse.down()
    mouse.move(*visitor.place(8, 1), steps=5)
    expect(visitor.stage.locator(".lp-equation")).to_contain_text("ŷ = −0.1")
    mouse.up()
    visitor.settle().click("Erase")
    mouse.click(*visitor.place(8, 1))
    assert slope() == pytest.approx(1, abs=0.02)
    visitor.click("Undo")
    assert slope() < 0


def test_editing_a_sample_keeps_its_model_until_a_point_changes(visitor):
    before = visitor.open("/gaussian?data=watermelon").click("Edit points").click("+ yes").equation
    visitor.page.mouse.click(*visitor.place(0.3, 0.1))
    assert visitor.settle().equation != before
    assert visitor.click("Undo").equation == before


def test_a_sweep_cell_opens_its_run(visitor):
    visitor.open("/compare?data=line&compare=sweep").page.mouse.click(*visitor.place(4, 0))
    expect(visitor.box(ETA)).to_have_value("0.01")
    assert visitor.settle().box("Batch size").input_value() == "1"


def test_a_moving_curve_can_be_hovered_and_follows_a_zoom(visitor):
    mouse = visitor.open("/linear").page.mouse
    mouse.move(*visitor.place(60, visitor.number("loss"), chart=1), steps=4)
    expect(visitor.stage.locator(".hovertext")).to_be_visible()
    mouse.move(*visitor.place(1, -1))
    mouse.down()
    mouse.move(*visitor.place(2, 1), steps=4)
    mouse.up()
    visitor.type("Epochs", 5)
    spans = visitor.stage.locator(".lp-moving").first.evaluate("plot => plot._fullLayout.xaxis.range")
    assert spans == axes(visitor)[0][0] == pytest.approx([1, 2], abs=0.03)


def test_marks_moved_in_place_match_those_drawn_afresh(visitor):
    def shapes():
        paths = visitor.stage.locator(".lp-moving .trace path")
        return paths.evaluate_all("paths => paths.map(p => `${p.getAttribute('d')} ${p.getAttribute('transform')}`)")

    for link in ("/linear?data=line", "/logistic?data=wine", "/logistic?data=blobs&dimensions=3"):
        visitor.open(link).type(ETA, 0.001).type(ETA, 0.02)
        moved = shapes()
        visitor.reload()
        assert shapes() == moved


def test_a_chart_saves_as_an_image_with_both_layers(visitor):
    image = Image.open(visitor.open("/linear").download("Save this chart")).convert("RGB")
    colours = {colour for _, colour in image.getcolors(2**24)}
    assert {(0x1F, 0x86, 0xD1), (0x8A, 0x63, 0xE8)} <= colours


@pytest.mark.parametrize(("page", "present"), [("linear", "false"), ("logistic", "true"), ("lda", "true")])
def test_the_stage_fits_a_projector_and_loads_nothing_from_elsewhere(visitor, page, present):
    requested = []
    visitor.page.on("request", lambda request: requested.append(request.url))
    box = visitor.open(f"/{page}?present={present}").stage.bounding_box()
    assert box["y"] + box["height"] < 768
    assert visitor.stage.evaluate("stage => stage.scrollWidth <= stage.clientWidth")
    assert visitor.page.get_by_test_id("stSidebar").is_visible() == (present == "false")
    assert [url for url in requested if url.startswith("http") and not url.startswith(visitor.url)] == []


def test_a_phone_needs_no_sideways_scrolling(visit):
    phone = visit((390, 800), has_touch=True, color_scheme="dark")
    for path in ("/", "/logistic", "/linear?lesson=batches", "/compare", "/data"):
        assert phone.open(path).page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")
        phone.check()


def test_present_stays_on_back_at_the_gallery_and_over_a_reload_of_theory(visitor):
    present = visitor.page.get_by_role("switch", name="Present")
    visitor.open("/lessons").page.locator(".st-key-gallery a").first.click()
    expect(visitor.page.locator(".lp-step")).to_be_visible()
    visitor.settle().page.get_by_text("Present", exact=True).click()
    visitor.settle().page.evaluate("history.go(-2)")
    expect(visitor.page.locator(".st-key-gallery")).to_be_visible()
    visitor.settle()
    expect(present).to_be_checked()
    visitor.go("Theory").reload()
    expect(present).to_be_checked()


def test_plotly_comes_compressed_and_may_be_kept_for_good(visitor):
    with visitor.page.expect_response("**/plotly.min.js") as fetched:
        visitor.open("/linear")
    address, headers = fetched.value.url, fetched.value.all_headers()
    assert (headers["content-encoding"], headers["cache-control"]) == ("gzip", "max-age=31536000, immutable")
    outdated = visitor.page.request.get(re.sub(r"/[0-9a-f]{8}/", "/0/", address), headers={"Accept-Encoding": ""})
    assert (outdated.headers["cache-control"], outdated.body()) == ("no-store", fetched.value.body())
    assert visitor.page.request.get(address.replace("plotly.min.js", "files.py")).status == 404


def test_an_impatient_random_walk_ends_in_the_picture_that_its_address_gives(visitor):
    rng, page = random.Random(3), visitor.open("/logistic?data=moons").page
    for step in range(27):
        action, sliders = (
            rng.choice(["drag", "drag", "page", "data", "play", "back"]),
            visitor.stage.locator(".lp-slider [type=range]"),
        )
        if action == "drag" and sliders.count():
            sliders.first.focus()
            for _ in range(6):
                page.keyboard.press(rng.choice(["ArrowLeft", "PageUp", "PageDown", "End"]))
        elif action == "page":
            page.get_by_test_id("stHeader").get_by_role(
                "link", name=rng.choice(["Logistic", "Gaussian", "LDA"])
            ).click()
        elif action == "data":
            page.get_by_role("radio", name=rng.choice(["Generate", "Sample"])).click()
        elif action == "play":
            page.evaluate("document.querySelector('.lp-timeline:not([hidden]) .lp-play')?.click()")
        elif step > 12 and page.evaluate("navigation.currentEntry.index") > 1:
            page.go_back()
        if step % 9 == 8:
            expect(visitor.settle().stage.get_by_role("button", name="Pause")).to_have_count(0)
            visitor.check()
            other = Visitor(visitor.context, "").open(page.url)
            assert other.stage.inner_text() == visitor.stage.inner_text()
            other.page.close()
